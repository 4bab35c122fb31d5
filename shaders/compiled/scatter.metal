// Written by `cargo shaders`. Digest: 76b0bd691c951b433c0896ba227908e461a2aaa193d9767a30cf8e8835063add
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
    float snap;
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
uint first_culled_list(constant Plan& plan)
{
    return plan.views * plan.lists_per_view;
}

static inline __attribute__((always_inline))
uint cell_of(thread const uint& list, thread const uint& band, thread const uint& block, constant Plan& plan)
{
    return (((list + (min(list, first_culled_list(plan)) * 3u)) + band) * plan.blocks) + block;
}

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
uint sum_before(thread const uint& cell, constant Plan& plan, device Cells& v_245)
{
    uint param = cell / 256u;
    uint param_1 = v_245.cells[cell];
    uint param_2 = v_245.cells[segment_total(param, plan)];
    return saturating_add(param_1, param_2);
}

static inline __attribute__((always_inline))
uint take(thread const uint& cell, thread const uint& count, constant Plan& plan, device Cells& v_245)
{
    uint param = cell;
    uint place = sum_before(param, plan, v_245);
    uint param_1 = v_245.cells[cell];
    uint param_2 = count;
    v_245.cells[cell] = saturating_add(param_1, param_2);
    return place;
}

static inline __attribute__((always_inline))
uint first_view_entry(constant Plan& plan)
{
    return plan.first_entry + plan.states;
}

static inline __attribute__((always_inline))
void append(thread const uint& cell, thread const uint& character, constant Plan& plan, device Cells& v_245, device Lists& v_292)
{
    uint param = cell;
    uint param_1 = 1u;
    uint _281 = take(param, param_1, plan, v_245);
    uint place = _281;
    if (place < plan.view_entries)
    {
        v_292.lists[first_view_entry(plan) + place] = character;
    }
}

static inline __attribute__((always_inline))
Condition condition_of(thread const uint& list, constant Plan& plan, const device Tables& v_193)
{
    uint2 words = v_193.tables[list % plan.lists_per_side].xy;
    return Condition{ words.x, words.y };
}

static inline __attribute__((always_inline))
bool meets(thread const uint2& choices, thread const Condition& condition)
{
    uint part = condition.part - 1u;
    bool _75 = condition.part == 0u;
    bool _97;
    if (!_75)
    {
        uint _82;
        if (part < 32u)
        {
            _82 = choices.x;
        }
        else
        {
            _82 = choices.y;
        }
        _97 = ((_82 >> (part & 31u)) & 1u) != 0u;
    }
    else
    {
        _97 = _75;
    }
    bool shown = _97;
    bool _112;
    if (shown)
    {
        _112 = ((condition.absent_from_sets >> ((choices.y >> 24u) & 31u)) & 1u) == 0u;
    }
    else
    {
        _112 = shown;
    }
    return _112;
}

static inline __attribute__((always_inline))
uint next_list(thread uint& list, thread const uint2& choices, constant Plan& plan, const device Tables& v_193)
{
    for (;;)
    {
        uint _215 = list;
        uint _216 = _215 + uint(1);
        list = _216;
        uint param = _216;
        Condition condition = condition_of(param, plan, v_193);
        bool _221 = condition.part == 0u;
        bool _227;
        if (_221)
        {
            _227 = condition.absent_from_sets == 0u;
        }
        else
        {
            _227 = _221;
        }
        if (_227)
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
    return first_culled_list(plan) + (plan.views * 2u);
}

static inline __attribute__((always_inline))
uint first_rows_list(constant Plan& plan)
{
    return first_pose_list(plan) + 16u;
}

kernel void main0(constant Plan& plan [[buffer(0)]], const device Shown& _401 [[buffer(1)]], const device Tables& v_193 [[buffer(2)]], device Cells& v_245 [[buffer(3)]], device Lists& v_292 [[buffer(4)]], device Keys& _353 [[buffer(5)]], device Tally& _560 [[buffer(6)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]], uint3 gl_WorkGroupID [[threadgroup_position_in_grid]])
{
    uint block = gl_GlobalInvocationID.x;
    uint view = gl_WorkGroupID.y;
    uint first = block * plan.block_size;
    uint _320;
    if (block < plan.blocks)
    {
        _320 = first + plan.block_size;
    }
    else
    {
        _320 = 0u;
    }
    uint end = _320;
    uint param_12;
    uint2 param_13;
    uint index = first;
    for (;;)
    {
        bool _339 = view < plan.views;
        bool _348;
        if (_339)
        {
            _348 = index < min(end, plan.characters);
        }
        else
        {
            _348 = _339;
        }
        if (_348)
        {
            uint key = _353.keys[(view * plan.characters) + index];
            if (key == 4294967295u)
            {
                uint _437 = index;
                index = _437 + uint(1);
                continue;
            }
            uint list = (key & 2147483647u) / 4u;
            uint band = key % 4u;
            uint param = list;
            uint param_1 = band;
            uint param_2 = block;
            uint param_3 = cell_of(param, param_1, param_2, plan);
            uint param_4 = index;
            append(param_3, param_4, plan, v_245, v_292);
            if (true && (key >= 2147483648u))
            {
                uint2 choices = uint2(_401.shown_appearances[index].choices[0], _401.shown_appearances[index].choices[1]);
                uint param_5 = list;
                uint2 param_6 = choices;
                uint _413 = next_list(param_5, param_6, plan, v_193);
                list = _413;
                uint _436;
                for (; list != 4294967295u; param_12 = list, param_13 = choices, _436 = next_list(param_12, param_13, plan, v_193), list = _436)
                {
                    uint param_7 = list;
                    uint param_8 = band;
                    uint param_9 = block;
                    uint param_10 = cell_of(param_7, param_8, param_9, plan);
                    uint param_11 = index;
                    append(param_10, param_11, plan, v_245, v_292);
                }
            }
            uint _437 = index;
            index = _437 + uint(1);
            continue;
        }
        else
        {
            break;
        }
    }
    uint rows_before = v_292.lists[2u * first_rows_list(plan)];
    uint entries_before = v_292.lists[(2u * first_rows_list(plan)) + 1u];
    uint refused = 0u;
    uint index_1 = first;
    for (;;)
    {
        bool _461 = view == plan.views;
        bool _470;
        if (_461)
        {
            _470 = index_1 < min(end, plan.states);
        }
        else
        {
            _470 = _461;
        }
        if (_470)
        {
            uint key_1 = _353.keys[(view * plan.characters) + index_1];
            if (key_1 == 4294967295u)
            {
                uint _551 = index_1;
                index_1 = _551 + uint(1);
                continue;
            }
            uint size_class = key_1 % 16u;
            uint rows = key_1 / 16u;
            uint param_14 = first_rows_list(plan) + size_class;
            uint param_15 = 0u;
            uint param_16 = block;
            uint param_17 = cell_of(param_14, param_15, param_16, plan);
            uint param_18 = rows;
            uint _503 = take(param_17, param_18, plan, v_245);
            uint row = _503 - rows_before;
            bool fits = (row + rows) <= plan.own_rows;
            uint param_19 = first_pose_list(plan) + size_class;
            uint param_20 = 0u;
            uint param_21 = block;
            uint param_22 = cell_of(param_19, param_20, param_21, plan);
            uint param_23 = 1u;
            uint _526 = take(param_22, param_23, plan, v_245);
            v_292.lists[(plan.first_entry + _526) - entries_before] = fits ? index_1 : 4294967295u;
            _353.keys[(view * plan.characters) + index_1] = plan.first_own_row + row;
            refused += uint(!fits);
            uint _551 = index_1;
            index_1 = _551 + uint(1);
            continue;
        }
        else
        {
            break;
        }
    }
    if (refused > 0u)
    {
        uint _563 = atomic_fetch_add_explicit((device atomic_uint*)&_560.tally[1], refused, memory_order_relaxed);
    }
}
