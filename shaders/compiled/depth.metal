// Written by `cargo shaders`. Digest: 8ac95ad209c88745b0caeeab1682583b01f83ee15c4664b9c26b5db2f191684c
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

fragment void main0()
{
}
