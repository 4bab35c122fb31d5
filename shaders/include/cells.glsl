// Reads the finished prefix sum. The including shader declares `cells`.

uint sum_before(uint cell) {
    return saturating_add(cells[cell], cells[segment_total(cell / SEGMENT)]);
}
