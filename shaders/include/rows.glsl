// A crowd keeps poses and instances as *rows* of sixteen bytes in textures, line after line. Vertices
// read little else, and some drivers fetch a texel ten times as fast as a vector from a buffer.

const uint ROWS_PER_LINE = 4096u;
const uint INSTANCE_ROWS = 4u;
const uint DETAILS_ROW = 3u;

ivec2 texel_of(uint row) { return ivec2(row % ROWS_PER_LINE, row / ROWS_PER_LINE); }
