// Written by `cargo shaders`. Digest: b7bad7b8646849e6657470b28a0bc2256189d27fbc282897790890a40172662b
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
    uint framed;
    uint states;
    uint chunks;
    uint appearances;
    uint rigs;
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

struct Tally
{
    uint tally[1];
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
uint sum_before(thread const uint& cell, constant Plan& plan, device Cells& v_225)
{
    uint param = cell / 256u;
    uint param_1 = v_225.cells[cell];
    uint param_2 = v_225.cells[segment_total(param, plan)];
    return saturating_add(param_1, param_2);
}

static inline __attribute__((always_inline))
uint take(thread const uint& list, thread const uint& block, thread const uint& count, constant Plan& plan, device Cells& v_225)
{
    uint cell = (list * plan.blocks) + block;
    uint param = cell;
    uint place = sum_before(param, plan, v_225);
    uint param_1 = v_225.cells[cell];
    uint param_2 = count;
    v_225.cells[cell] = saturating_add(param_1, param_2);
    return place;
}

static inline __attribute__((always_inline))
uint first_view_entry(constant Plan& plan)
{
    return plan.first_entry + plan.states;
}

static inline __attribute__((always_inline))
void append(thread const uint& list, thread const uint& block, thread const uint& character, constant Plan& plan, device Cells& v_225, device Lists& v_282)
{
    uint param = list;
    uint param_1 = block;
    uint param_2 = 1u;
    uint _271 = take(param, param_1, param_2, plan, v_225);
    uint place = _271;
    if (place < plan.view_entries)
    {
        v_282.lists[first_view_entry(plan) + place] = character;
    }
}

static inline __attribute__((always_inline))
Condition condition_of(thread const uint& list, constant Plan& plan, const device Tables& v_173)
{
    uint2 words = v_173.tables[list % plan.lists_per_side].xy;
    return Condition{ words.x, words.y };
}

static inline __attribute__((always_inline))
bool meets(thread const uint2& choices, thread const Condition& condition)
{
    uint part = condition.part - 1u;
    bool _72 = condition.part == 0u;
    bool _94;
    if (!_72)
    {
        uint _79;
        if (part < 32u)
        {
            _79 = choices.x;
        }
        else
        {
            _79 = choices.y;
        }
        _94 = ((_79 >> (part & 31u)) & 1u) != 0u;
    }
    else
    {
        _94 = _72;
    }
    bool shown = _94;
    bool _109;
    if (shown)
    {
        _109 = ((condition.absent_from_sets >> ((choices.y >> 24u) & 31u)) & 1u) == 0u;
    }
    else
    {
        _109 = shown;
    }
    return _109;
}

static inline __attribute__((always_inline))
uint next_list(thread uint& list, thread const uint2& choices, constant Plan& plan, const device Tables& v_173)
{
    for (;;)
    {
        uint _195 = list;
        uint _196 = _195 + uint(1);
        list = _196;
        uint param = _196;
        Condition condition = condition_of(param, plan, v_173);
        bool _201 = condition.part == 0u;
        bool _207;
        if (_201)
        {
            _207 = condition.absent_from_sets == 0u;
        }
        else
        {
            _207 = _201;
        }
        if (_207)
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
uint first_culled_list(constant Plan& plan)
{
    return plan.views * plan.lists_per_view;
}

static inline __attribute__((always_inline))
uint first_pose_list(constant Plan& plan)
{
    return first_culled_list(plan) + (plan.views * 2u);
}

static inline __attribute__((always_inline))
uint first_rows_list(constant Plan& plan)
{
    return first_pose_list(plan) + 16u;
}

kernel void main0(constant Plan& plan [[buffer(0)]], const device Shown& _384 [[buffer(1)]], const device Tables& v_173 [[buffer(2)]], device Cells& v_225 [[buffer(3)]], device Lists& v_282 [[buffer(4)]], device Keys& _343 [[buffer(5)]], device Tally& _533 [[buffer(6)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]], uint3 gl_WorkGroupID [[threadgroup_position_in_grid]])
{
    uint block = gl_GlobalInvocationID.x;
    uint view = gl_WorkGroupID.y;
    uint first = block * plan.block_size;
    uint _310;
    if (block < plan.blocks)
    {
        _310 = first + plan.block_size;
    }
    else
    {
        _310 = 0u;
    }
    uint end = _310;
    uint param_8;
    uint2 param_9;
    uint index = first;
    for (;;)
    {
        bool _329 = view < plan.views;
        bool _338;
        if (_329)
        {
            _338 = index < min(end, plan.characters);
        }
        else
        {
            _338 = _329;
        }
        if (_338)
        {
            uint key = _343.keys[(view * plan.characters) + index];
            if (key == 4294967295u)
            {
                uint _416 = index;
                index = _416 + uint(1);
                continue;
            }
            uint list = key & 2147483647u;
            uint param = list;
            uint param_1 = block;
            uint param_2 = index;
            append(param, param_1, param_2, plan, v_225, v_282);
            if (false && (list != key))
            {
                uint2 choices = uint2(_384.shown_appearances[index].choices[0], _384.shown_appearances[index].choices[1]);
                uint param_3 = list;
                uint2 param_4 = choices;
                uint _396 = next_list(param_3, param_4, plan, v_173);
                list = _396;
                uint _415;
                for (; list != 4294967295u; param_8 = list, param_9 = choices, _415 = next_list(param_8, param_9, plan, v_173), list = _415)
                {
                    uint param_5 = list;
                    uint param_6 = block;
                    uint param_7 = index;
                    append(param_5, param_6, param_7, plan, v_225, v_282);
                }
            }
            uint _416 = index;
            index = _416 + uint(1);
            continue;
        }
        else
        {
            break;
        }
    }
    uint rows_before = v_282.lists[2u * first_rows_list(plan)];
    uint entries_before = v_282.lists[(2u * first_rows_list(plan)) + 1u];
    uint refused = 0u;
    uint index_1 = first;
    for (;;)
    {
        bool _440 = view == plan.views;
        bool _449;
        if (_440)
        {
            _449 = index_1 < min(end, plan.states);
        }
        else
        {
            _449 = _440;
        }
        if (_449)
        {
            uint key_1 = _343.keys[(view * plan.characters) + index_1];
            if (key_1 == 4294967295u)
            {
                uint _524 = index_1;
                index_1 = _524 + uint(1);
                continue;
            }
            uint size_class = key_1 % 16u;
            uint rows = key_1 / 16u;
            uint param_10 = first_rows_list(plan) + size_class;
            uint param_11 = block;
            uint param_12 = rows;
            uint _479 = take(param_10, param_11, param_12, plan, v_225);
            uint row = _479 - rows_before;
            bool fits = (row + rows) <= plan.own_rows;
            uint param_13 = first_pose_list(plan) + size_class;
            uint param_14 = block;
            uint param_15 = 1u;
            uint _499 = take(param_13, param_14, param_15, plan, v_225);
            v_282.lists[(plan.first_entry + _499) - entries_before] = fits ? index_1 : 4294967295u;
            _343.keys[(view * plan.characters) + index_1] = plan.first_own_row + row;
            refused += uint(!fits);
            uint _524 = index_1;
            index_1 = _524 + uint(1);
            continue;
        }
        else
        {
            break;
        }
    }
    if (refused > 0u)
    {
        uint _536 = atomic_fetch_add_explicit((device atomic_uint*)&_533.tally[1], refused, memory_order_relaxed);
    }
}
