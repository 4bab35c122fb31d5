// Written by `cargo shaders`. Digest: eda9e82b29bf420dfc174532f4dae0380b85668719b6fc193e76b02fa3b441fa
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

fragment void main0()
{
}
