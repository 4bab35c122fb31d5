// Written by `cargo shaders`. Digest: 551c47e63644c3a49eb5b5a7ca577be4356d391d72c65635f973ef511e0340f5
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

fragment void main0()
{
}
