// Runs a WebAssembly program with no imports, and so with no threads, clock or files. A panic traps.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {});
process.exitCode = instance.exports.main(0, 0);
