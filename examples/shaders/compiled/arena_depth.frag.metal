// Written by `cargo shaders`. Digest: eea058cb82584e952ea8039c06140a63722c3b6e8f52aebaad0bde53597edcea
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

fragment void main0()
{
}
