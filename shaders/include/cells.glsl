// Reads the finished prefix sum. The including shader declares `cells`.

uint segment_total(uint segment) { return plan.cells + 4u * segment; }

uint sum_before(uint cell) {
    return saturating_add(cells[cell], cells[segment_total(cell / SEGMENT)]);
}
