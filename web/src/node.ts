import { readFile } from "node:fs/promises";
import { initFrom } from "./files.js";
import type { InitOptions } from "./module.js";

export * from "./host.js";

/** Loads the runtime, with SIMD where there is any. Await it before anything else. */
export function init(options: Partial<InitOptions> = {}): Promise<void> {
  return initFrom(async (url) => new Uint8Array(await readFile(url)), options);
}
