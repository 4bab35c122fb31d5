// Written by `cargo shaders`. Digest: 1b44a712c1c6ed6d510d0b1efb6712767b2d1d6ba1ecbbe301959f36d909ed32
#pragma clang diagnostic ignored "-Wmissing-prototypes"
#pragma clang diagnostic ignored "-Wunused-variable"

#include <metal_stdlib>
#include <simd/simd.h>
#include <metal_atomic>

using namespace metal;

struct Condition
{
    uint part;
    uint absent_from_sets;
};

struct Plan
{
    uint characters;
    uint states;
    uint chunks;
    uint appearances;
    uint views;
    uint lists_per_side;
    uint lists_per_view;
    uint batches;
    uint block_size;
    uint blocks;
    uint cells;
    uint shared_poses;
    uint first_entry;
    uint view_entries;
    uint first_own_row;
    uint own_rows;
    uint serial;
    float pose_error;
    float level_error;
};

struct Tables
{
    uint4 tables[1];
};

struct Cells
{
    uint cells[1];
};

struct Lists
{
    uint lists[1];
};

struct Keys
{
    uint keys[1];
};

struct ShownAppearance
{
    uint choices[2];
    uint colors[3];
    uint gain[2];
    float scale;
    float pivot[3];
};

struct Shown
{
    ShownAppearance shown_appearances[1];
};

struct Instance
{
    float4 world[3];
    uint4 details;
};

struct Instances
{
    Instance instances[1];
};

struct ViewTally
{
    uint levels[12];
    uint triangles[2];
};

struct Tally
{
    uint serial;
    uint poses_wanted;
    uint poses_refused;
    ViewTally views[16];
};

struct Counts
{
    Tally tally;
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

static inline __attribute__((always_inline))
uint segment_total(thread const uint& segment, constant Plan& plan)
{
    return (plan.cells + plan.shared_poses) + (4u * segment);
}

static inline __attribute__((always_inline))
uint saturating_add(thread const uint& a, thread const uint& b)
{
    return min((a + b), 2147483647u);
}

static inline __attribute__((always_inline))
uint sum_before(thread const uint& cell, constant Plan& plan, device Cells& v_214)
{
    uint param = cell / 256u;
    uint param_1 = v_214.cells[cell];
    uint param_2 = v_214.cells[segment_total(param, plan)];
    return saturating_add(param_1, param_2);
}

static inline __attribute__((always_inline))
uint take(thread const uint& list, thread const uint& block, thread const uint& count, constant Plan& plan, device Cells& v_214)
{
    uint cell = (list * plan.blocks) + block;
    uint param = cell;
    uint place = sum_before(param, plan, v_214);
    uint param_1 = v_214.cells[cell];
    uint param_2 = count;
    v_214.cells[cell] = saturating_add(param_1, param_2);
    return place;
}

static inline __attribute__((always_inline))
uint first_view_entry(constant Plan& plan)
{
    return plan.first_entry + plan.states;
}

static inline __attribute__((always_inline))
void append(thread const uint& list, thread const uint& block, thread const uint& character, constant Plan& plan, device Cells& v_214, device Lists& v_271)
{
    uint param = list;
    uint param_1 = block;
    uint param_2 = 1u;
    uint _260 = take(param, param_1, param_2, plan, v_214);
    uint place = _260;
    if (place < plan.view_entries)
    {
        v_271.lists[first_view_entry(plan) + place] = character;
    }
}

static inline __attribute__((always_inline))
Condition condition_of(thread const uint& list, constant Plan& plan, const device Tables& v_162)
{
    uint2 words = v_162.tables[list % plan.lists_per_side].xy;
    return Condition{ words.x, words.y };
}

static inline __attribute__((always_inline))
bool meets(thread const uint2& choices, thread const Condition& condition)
{
    uint part = condition.part - 1u;
    bool _70 = condition.part == 0u;
    bool _92;
    if (!_70)
    {
        uint _77;
        if (part < 32u)
        {
            _77 = choices.x;
        }
        else
        {
            _77 = choices.y;
        }
        _92 = ((_77 >> (part & 31u)) & 1u) != 0u;
    }
    else
    {
        _92 = _70;
    }
    bool shown = _92;
    bool _107;
    if (shown)
    {
        _107 = ((condition.absent_from_sets >> ((choices.y >> 24u) & 31u)) & 1u) == 0u;
    }
    else
    {
        _107 = shown;
    }
    return _107;
}

static inline __attribute__((always_inline))
uint next_list(thread uint& list, thread const uint2& choices, constant Plan& plan, const device Tables& v_162)
{
    for (;;)
    {
        uint _184 = list;
        uint _185 = _184 + uint(1);
        list = _185;
        uint param = _185;
        Condition condition = condition_of(param, plan, v_162);
        bool _190 = condition.part == 0u;
        bool _196;
        if (_190)
        {
            _196 = condition.absent_from_sets == 0u;
        }
        else
        {
            _196 = _190;
        }
        if (_196)
        {
            return 4294967295u;
        }
        uint2 param_1 = choices;
        Condition param_2 = condition;
        if (meets(param_1, param_2))
        {
            return list;
        }
        continue;
    }
}

static inline __attribute__((always_inline))
uint first_pose_list(constant Plan& plan)
{
    return plan.views * plan.lists_per_view;
}

static inline __attribute__((always_inline))
uint first_rows_list(constant Plan& plan)
{
    return first_pose_list(plan) + 16u;
}

kernel void main0(constant Plan& plan [[buffer(0)]], const device Keys& _332 [[buffer(1)]], const device Shown& _374 [[buffer(2)]], const device Tables& v_162 [[buffer(3)]], device Cells& v_214 [[buffer(4)]], device Lists& v_271 [[buffer(5)]], device Instances& _506 [[buffer(6)]], device Counts& _531 [[buffer(7)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]], uint3 gl_WorkGroupID [[threadgroup_position_in_grid]])
{
    uint block = gl_GlobalInvocationID.x;
    uint view = gl_WorkGroupID.y;
    uint first = block * plan.block_size;
    uint _299;
    if (block < plan.blocks)
    {
        _299 = first + plan.block_size;
    }
    else
    {
        _299 = 0u;
    }
    uint end = _299;
    uint param_8;
    uint2 param_9;
    uint index = first;
    for (;;)
    {
        bool _318 = view < plan.views;
        bool _327;
        if (_318)
        {
            _327 = index < min(end, plan.characters);
        }
        else
        {
            _327 = _318;
        }
        if (_327)
        {
            uint key = _332.keys[(view * plan.characters) + index];
            if (key == 4294967295u)
            {
                uint _406 = index;
                index = _406 + uint(1);
                continue;
            }
            uint list = key & 2147483647u;
            uint param = list;
            uint param_1 = block;
            uint param_2 = index;
            append(param, param_1, param_2, plan, v_214, v_271);
            if (false && (list != key))
            {
                uint2 choices = uint2(_374.shown_appearances[index].choices[0], _374.shown_appearances[index].choices[1]);
                uint param_3 = list;
                uint2 param_4 = choices;
                uint _386 = next_list(param_3, param_4, plan, v_162);
                list = _386;
                uint _405;
                for (; list != 4294967295u; param_8 = list, param_9 = choices, _405 = next_list(param_8, param_9, plan, v_162), list = _405)
                {
                    uint param_5 = list;
                    uint param_6 = block;
                    uint param_7 = index;
                    append(param_5, param_6, param_7, plan, v_214, v_271);
                }
            }
            uint _406 = index;
            index = _406 + uint(1);
            continue;
        }
        else
        {
            break;
        }
    }
    uint rows_before = v_271.lists[2u * first_rows_list(plan)];
    uint entries_before = v_271.lists[(2u * first_rows_list(plan)) + 1u];
    uint refused = 0u;
    uint index_1 = first;
    for (;;)
    {
        bool _430 = view == plan.views;
        bool _439;
        if (_430)
        {
            _439 = index_1 < min(end, plan.states);
        }
        else
        {
            _439 = _430;
        }
        if (_439)
        {
            uint key_1 = _332.keys[(view * plan.characters) + index_1];
            if (key_1 == 4294967295u)
            {
                uint _517 = index_1;
                index_1 = _517 + uint(1);
                continue;
            }
            uint size_class = key_1 % 16u;
            uint rows = key_1 / 16u;
            uint param_10 = first_rows_list(plan) + size_class;
            uint param_11 = block;
            uint param_12 = rows;
            uint _469 = take(param_10, param_11, param_12, plan, v_214);
            uint row = _469 - rows_before;
            bool fits = (row + rows) <= plan.own_rows;
            uint param_13 = first_pose_list(plan) + size_class;
            uint param_14 = block;
            uint param_15 = 1u;
            uint _489 = take(param_13, param_14, param_15, plan, v_214);
            v_271.lists[(plan.first_entry + _489) - entries_before] = fits ? index_1 : 4294967295u;
            if (fits)
            {
                ((device uint*)&_506.instances[index_1].details)[2u] = plan.first_own_row + row;
            }
            else
            {
                refused++;
            }
            uint _517 = index_1;
            index_1 = _517 + uint(1);
            continue;
        }
        else
        {
            break;
        }
    }
    if (refused > 0u)
    {
        uint _535 = atomic_fetch_add_explicit((device atomic_uint*)&_531.tally.poses_refused, refused, memory_order_relaxed);
    }
}
