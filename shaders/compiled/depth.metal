// Written by `cargo shaders`. Digest: a81f0a324f70506bba61afdd9780e354de172c8150005c48f8d169c0d3a75897
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

fragment void main0()
{
}
