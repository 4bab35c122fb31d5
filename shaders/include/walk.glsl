// The stack for a walk of a skeleton, in the order that `rig/skeleton.rs` plans.
//
// The joint walked last is the next one's parent more often than not, so it is kept apart, and goes on
// the stack only where the skeleton branches. Indexing an array would put it in scratch memory, so
// only DEEP does.

const uint WALK_SLOTS = 18u;
const uint SHALLOW_WALK_SLOTS = 5u;

// What a joint hands down to its children.
struct Walked {
    mat3x4 model;
#ifdef OVERRIDES
    mat2x4 limb;
#endif
};

#ifdef OVERRIDES
const Walked ABOVE_ROOTS = Walked(mat3x4(1.0), mat2x4(NO_TURN, NO_TURN));
#else
const Walked ABOVE_ROOTS = Walked(mat3x4(1.0));
#endif

Walked last_walked = ABOVE_ROOTS;
uint last_slot = 0u;

#ifdef DEEP
Walked branches[WALK_SLOTS];

void store_branch(uint slot, Walked walked) { branches[slot] = walked; }
Walked load_branch(uint slot) { return slot == 0u ? ABOVE_ROOTS : branches[slot]; }
#else
// The first slot is always the same, and the last has no branch.
Walked branch_1 = ABOVE_ROOTS, branch_2 = ABOVE_ROOTS, branch_3 = ABOVE_ROOTS;

void store_branch(uint slot, Walked walked) {
    if (slot == 1u) branch_1 = walked;
    if (slot == 2u) branch_2 = walked;
    if (slot == 3u) branch_3 = walked;
}

Walked load_branch(uint slot) {
    Walked walked = ABOVE_ROOTS;
    if (slot == 1u) walked = branch_1;
    if (slot == 2u) walked = branch_2;
    if (slot == 3u) walked = branch_3;
    return walked;
}
#endif

// Starts a step from the parent in one slot to its child in another, and returns the parent.
Walked leave(uint from, uint to) {
    if (from != last_slot) {
        last_walked = load_branch(from);
    } else if (to != from) {
        store_branch(from, last_walked);
    }
    return last_walked;
}

void arrive(Walked walked, uint slot) {
    last_walked = walked;
    last_slot = slot;
}
