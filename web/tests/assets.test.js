// The committed files in `assets/viewer/`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { recording } from "./scenes.js";
import { ROOT, read, throng, write } from "./support.js";

test("the page is made of today's scripts and shaders", () => {
  const fresh = execFileSync(process.execPath, [join(ROOT, "web/bundle.js")]);
  assert.ok(fresh.equals(readFileSync(join(ROOT, "assets/viewer/viewer.html"))), "it is stale; run scripts/build-web");
});

test("a page is under 1.5 MB before its data", (t) => {
  write("empty.jsonl", recording({}, [{ characters: [] }]));
  throng("replay empty.jsonl --out empty.html");
  t.diagnostic(`${read("empty.html").length} bytes`);
  assert.ok(read("empty.html").length < 1_500_000);
});
