// Written by `cargo shaders`. Digest: 3e0ca0bbe04660b86f89aba3305291595b627e16edcb8e7b53f62d0448747089
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

fragment void main0()
{
}
