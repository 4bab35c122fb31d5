// Written by `cargo shaders`. Digest: 1c7d51edb86f5253f217224db516634f04d108d44da0c7b6c368d9c23dda350b
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct main0_in
{
    float2 uv [[user(locn2)]];
};

fragment void main0(main0_in in [[stage_in]])
{
    if (in.uv.y < 0.5)
    {
        discard_fragment();
    }
}
