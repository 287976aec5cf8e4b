// Finds the module beside this file, for browsers and Node.

import { type InitOptions, type ModuleFile, init } from "./module.js";

/** A module of one function, which has a local of type v128 and does nothing. */
const NEEDS_SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11];

export function initFrom(read: (url: URL) => Promise<BufferSource>, options: Partial<InitOptions>): Promise<void> {
  if (options.instantiate) return init({ instantiate: options.instantiate, simd: options.simd });
  return init({
    instantiate: async (file, imports) => WebAssembly.instantiate(await read(locate(file)), imports),
    simd: options.simd ?? WebAssembly.validate(Uint8Array.from(NEEDS_SIMD)),
  });
}

function locate(file: ModuleFile): URL {
  // Bundlers copy a file only if its name is written out like this.
  return file === "streakline.wasm"
    ? new URL("./streakline.wasm", import.meta.url)
    : new URL("./streakline-simd.wasm", import.meta.url);
}

/** A server's answer, unless it is an error page. */
export async function download(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href}: the server answered ${response.status}`);
  return response;
}
