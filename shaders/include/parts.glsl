// The tables that the compute passes read for characters with parts. `directory.rs` writes them.
//
// A level has one list for everybody at it, and after that a list for each condition that some of its
// draws have. So a part costs triangles only for the characters that show it.

// A condition for each list of one side of one view. Then the rigs' regions.
layout(set = 0, binding = TABLES_BINDING, std430) readonly buffer Tables { uvec4 tables[]; };

// A key is a list times BANDS, plus a band. This marks one whose level has such lists.
const uint KEY_HAS_PARTS = 1u << 31;

Condition condition_of(uint list) {
    uvec2 words = tables[list % plan.lists_per_side].xy;
    return Condition(words.x, words.y);
}

// The first list after `list`, at the same level, that a character belongs in; or NONE.
uint next_list(uint list, uvec2 choices) {
    for (;;) {
        Condition condition = condition_of(++list);
        if (condition.part == 0u && condition.absent_from_sets == 0u) {
            return NONE;
        }
        if (meets(choices, condition)) {
            return list;
        }
    }
}
