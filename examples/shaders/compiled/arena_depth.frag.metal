// Written by `cargo shaders`. Digest: 20974f670f47d71c7e642afbbc433df0da47ab6141b973cf6b8fdbf985fa3753
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

fragment void main0()
{
}
