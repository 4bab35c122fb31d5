// Written by `cargo shaders`. Digest: 18c8f3dbb2d8777686964873f17134bf4e7a6a42b56eb431df9aedd8d07c7cd0
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

fragment void main0()
{
}
