// The sizes of one frame's work, shared by the crowd's compute passes.
//
// Culling is a counting sort. Each character gets a key in each view, naming a *list*: one for each
// view, handedness, rig and level. It may be in more, for its parts: see `parts.glsl`. Characters are
// taken in *blocks*, and a *cell* counts one block's members of one *band* of depth in one list. A prefix
// sum over the cells then says where each block writes. So a list runs roughly from the front, which
// spares the shading of hidden pixels, and within a band it keeps frame order.
//
// The lists after those have one band. CULL_CAUSES for each view only count. Then POSE_CLASSES lists of the
// characters that need a pose of their own, largest on screen first, and as many again that count those
// poses' rows and so place them in memory.
//
// After the cells comes a *request* for each shared pose: zero unless a character in view needs it.

layout(set = 2, binding = 0, std140) uniform Plan {
    uint characters;
    uint framed;         // how many of them, the first, come from a frame and not a population
    uint states;         // the characters, then with motion vectors each one a frame ago
    uint chunks;         // of states, over both frames
    uint appearances;    // uploaded, for the first so many characters
    uint rigs;           // one more than the highest number in use
    uint views;
    uint lists_per_side; // over all rigs in use
    uint lists_per_view; // those, then with mirrored characters the same again
    uint batches;        // over all rigs in use
    uint block_size;
    uint blocks;
    uint cells;
    uint shared_poses;   // a whole number of segments
    uint first_entry;    // in `lists`, past each list's start and length: one for each state's pose
    uint view_entries;   // the most for all views, which come after those
    uint first_own_row;  // in `poses`
    uint own_rows;
    uint serial;
    float pose_error;    // in pixels
    float level_error;
    float snap; // the most that the rasteriser's rounding moves a vertex, in pixels
} plan;

// A frame is PLAIN if no state is extended and no rig in use has appearances. Its shaders then leave all
// that out, and need fewer registers.
#ifdef PLAIN
const bool IS_PLAIN = true;
#else
const bool IS_PLAIN = false;
#endif

const uint NONE = 0xffffffffu;
const uint POSE_CLASSES = 16u;
const uint SEGMENT = 256u; // cells that one thread sums
const uint GROUP = 64u;

const uint CULLED_TOO_SMALL = 0u;
const uint CULLED_OCCLUDED = 1u;
const uint CULL_CAUSES = 2u;

uint first_culled_list() { return plan.views * plan.lists_per_view; }
uint first_pose_list() { return first_culled_list() + plan.views * CULL_CAUSES; }
uint first_rows_list() { return first_pose_list() + POSE_CLASSES; }

const uint BANDS = 4u;

uint cell_of(uint list, uint band, uint block) {
    return (list + min(list, first_culled_list()) * (BANDS - 1u) + band) * plan.blocks + block;
}

uint first_view_entry() { return plan.first_entry + plan.states; }

uint request_cell(uint shared_pose) { return plan.cells + shared_pose; }
uint segment_total(uint segment) { return plan.cells + plan.shared_poses + 4u * segment; }

// Row counts can overflow, and only need to compare as too large.
uint saturating_add(uint a, uint b) { return min(a + b, 0x7fffffffu); }

const uint MAX_VIEWS = 16u;
const uint MAX_LEVELS = 12u;

// The *tally* is what the CPU reads back: a header, each rig's own poses by cause, and the length of
// each list before the pose lists.
const uint TALLY_SERIAL = 0u;
const uint TALLY_REFUSED = 1u;
const uint TALLY_HEADER_WORDS = 2u;
const uint POSED_NEAR = 0u;
const uint POSED_BLENDING = 1u;
const uint POSED_OVERRIDDEN = 2u;
const uint POSE_CAUSES = 3u;

uint first_list_tally() { return TALLY_HEADER_WORDS + plan.rigs * POSE_CAUSES; }
