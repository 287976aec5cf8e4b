import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
export const presetFile = (name) => join(PACKAGE, "../presets", `${name}.ron`);
export const GALLERY = readdirSync(join(PACKAGE, "../presets")).map((file) => file.replace(/\.ron$/, ""));
assert.ok(GALLERY.length >= 5);

/** Runs the native program, which STREAKLINE names. */
export function streakline(...words) {
  const program = process.env.STREAKLINE ?? join(PACKAGE, "../target/debug/streakline");
  return execFileSync(program, words.map(String), { encoding: "utf8", maxBuffer: 1 << 28 });
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "streakline-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function assertNear(actual, expected, tolerance, what = "") {
  assert.equal(actual.length, expected.length, `${what}: the count`);
  const at = actual.findIndex((value, index) => !(Math.abs(value - expected[index]) <= tolerance));
  assert.equal(at, -1, `${what}: number ${at} is ${actual[at]}, not ${expected[at]}`);
}
