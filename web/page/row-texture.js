// An array that shaders index, as a texture. See `shaders/include/rows.glsl`.

export const ROWS_PER_LINE = 4096;

export class RowTexture {
  #gl;
  #wordsPerRow;
  #lines = 0;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {1 | 4} wordsPerRow
   */
  constructor(gl, wordsPerRow) {
    this.#gl = gl;
    this.#wordsPerRow = wordsPerRow;
    this.texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  }

  /**
   * Leaves it bound to the active unit.
   * @param {Uint32Array} words
   */
  write(words) {
    const gl = this.#gl;
    const [stored, format] = this.#wordsPerRow === 1 ? [gl.R32UI, gl.RED_INTEGER] : [gl.RGBA32UI, gl.RGBA_INTEGER];
    const rows = words.length / this.#wordsPerRow;
    const [whole, rest] = [Math.floor(rows / ROWS_PER_LINE), rows % ROWS_PER_LINE];
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    if (whole >= this.#lines) {
      const most = gl.getParameter(gl.MAX_TEXTURE_SIZE);
      if (whole >= most) throw new Error("The crowd is too large for this device's textures.");
      this.#lines = Math.min(Math.ceil(1.5 * whole) + 1, most);
      gl.texImage2D(gl.TEXTURE_2D, 0, stored, ROWS_PER_LINE, this.#lines, 0, format, gl.UNSIGNED_INT, null);
    }
    if (whole > 0) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ROWS_PER_LINE, whole, format, gl.UNSIGNED_INT, words);
    if (rest > 0) {
      const last = words.subarray(whole * ROWS_PER_LINE * this.#wordsPerRow);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, whole, rest, 1, format, gl.UNSIGNED_INT, last);
    }
  }
}
