// Builds dist/: both WebAssembly modules, the JavaScript with its types, and the gallery. It needs Rust's
// wasm32-unknown-unknown target.
import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

const TARGET = "wasm32-unknown-unknown";
// The runtime also compiles on Rust 1.96, the newest toolchain that conda-forge has with this target.
const ANY_TOOLCHAIN = "--ignore-rust-version";
// The first drops the padding from addresses. The second keeps the list of instruction sets, for tools to read.
const LINKING = "-C link-arg=--compress-relocations -C link-arg=--keep-section=target_features";

// The first leaves out what only writing and editing presets need. The second leaves out the file and line of each
// panic, which a module with no imports cannot print; it saves 7 KB, and is why the build sets RUSTC_BOOTSTRAP.
const TRIMMING = "--cfg streakline_play_only -Z location-detail=none";

for (const [file, flags] of [
  // Inlining less than usual saves 5 KB, and the kernel says for itself what to inline.
  ["streakline-simd.wasm", "-C target-feature=+simd128 -C llvm-args=-inline-threshold=30"],
  // Scalar code is longer, so it takes a smaller setting to stay within the same size.
  ["streakline.wasm", "-C opt-level=z"],
]) {
  const command = `build --release ${ANY_TOOLCHAIN} --manifest-path binding/Cargo.toml --target ${TARGET} --target-dir target`;
  const env = { ...process.env, RUSTC_BOOTSTRAP: "1", RUSTFLAGS: `${LINKING} ${TRIMMING} ${flags}` };
  execFileSync("cargo", command.split(" "), { stdio: "inherit", env });
  cpSync(`target/${TARGET}/release/streakline_wasm.wasm`, `dist/${file}`);
}

execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
buildSync({ entryPoints: ["src/host.ts"], outfile: "dist/host.cjs", bundle: true, format: "cjs", target: "es2017" });

cpSync("../docs/javascript.md", "dist/javascript.md");
for (const shared of ["presets", "assets", "LICENSE-APACHE", "LICENSE-MIT"]) {
  cpSync(`../${shared}`, `dist/${shared}`, { recursive: true });
}
