// Written by `cargo shaders`. Digest: 84903c3af19bb39c0f05f505b5238d131bd6e7ca9a0f14feca976c6dc06c4acf
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

fragment void main0()
{
}
