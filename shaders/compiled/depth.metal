// Written by `cargo shaders`. Digest: 8f245a348c19bd22ec442ab58729327f7fc31df27a5f240daa8a3d3426cc019e
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

fragment void main0()
{
}
