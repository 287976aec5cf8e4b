// Bundles the demo, and serves it to this computer alone.
import { cpSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { context } from "esbuild";

const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Writes a static site to `folder`, with a bundle for each of `scripts`. Gives its address and a way to stop. */
export async function serveDemo(folder, scripts = {}) {
  cpSync(inPackage("demo/index.html"), `${folder}/index.html`);
  for (const part of ["presets", "assets", "streakline.wasm", "streakline-simd.wasm"]) {
    cpSync(inPackage(`dist/${part}`), `${folder}/${part}`, { recursive: true });
  }
  const gallery = readdirSync(`${folder}/presets`).map((file) => file.replace(/\.ron$/, ""));
  const bundler = await context({
    entryPoints: { main: inPackage("demo/main.ts"), ...scripts },
    outdir: folder,
    bundle: true,
    format: "esm",
    define: { GALLERY: JSON.stringify(gallery) },
  });
  await bundler.rebuild();
  const { port } = await bundler.serve({ host: "127.0.0.1", servedir: folder });
  return { url: `http://127.0.0.1:${port}/`, stop: () => bundler.dispose() };
}
