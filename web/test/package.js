// The package as users get it: packed, and installed in an empty folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { GALLERY, PACKAGE, assertNear, presetFile, scratchFolder, streakline } from "./support.js";

const TIMES = [0.1, 0.45, 0.8, 1.7, 3];

const game = scratchFolder();
const npm = (cwd, ...words) => execFileSync("npm", [...words, "--ignore-scripts"], { cwd, encoding: "utf8" }).trim();
const archive = npm(PACKAGE, "pack", "--silent", "--pack-destination", game);
writeFileSync(join(game, "package.json"), "{}");
npm(game, "install", "--offline", "--no-audit", `./${archive}`);
writeFileSync(join(game, "game.mjs"), 'export * from "streakline";');
const { resolve } = createRequire(join(game, "game.mjs"));
const installed = (file) => readFileSync(resolve(`streakline/${file}`));

const inNode = await import(pathToFileURL(join(game, "game.mjs")));
await inNode.init();

// A new context has the language alone: no fetch, TextDecoder, URL or require.
const module = { exports: {} };
runInNewContext(`FinalizationRegistry = WebAssembly = undefined; ${installed("host")}`, { module });
const inHost = module.exports;
await inHost.init({ instantiate: (file, imports) => WebAssembly.instantiate(installed(file), imports) });

/** Two corners fix a sprite's place, size and angle. */
function corners({ x, y, width, height, rotation }) {
  const [sin, cos] = [Math.sin, Math.cos].map((of) => of((rotation * Math.PI) / 180) / 2);
  return [1, -1].flatMap((side) => [x + width * cos * side - height * sin, y + width * sin * side + height * cos]);
}

function assertSameFrame({ sprites, vertices }, native, what) {
  const records = (floats, size) =>
    Array.from({ length: floats.length / size }, (_, at) => floats.slice(at * size, (at + 1) * size));
  const color = (record, at) => [...new Uint8Array(record.buffer, at * 4, 4)];
  const bytes = (item) => item.color.map((channel) => channel * 255);
  const [ours, ourVertices] = [records(sprites, 8), records(vertices, 5)];
  const [theirs, theirVertices] = ["sprites", "vertices"].map((key) =>
    native.layers.flatMap((layer) => layer[key] ?? []),
  );
  const ourCorners = ours.flatMap(([x, y, width, height, rotation]) => corners({ x, y, width, height, rotation }));
  assertNear(ourCorners, theirs.flatMap(corners), 0.05, `${what}, sprites`);
  assertNear(
    ourVertices.flatMap(([x, y]) => [x, y]),
    theirVertices.flatMap(({ x, y }) => [x, y]),
    0.05,
    `${what}, vertices`,
  );
  const ourColors = [
    ...ours.flatMap((sprite) => color(sprite, 5)),
    ...ourVertices.flatMap((vertex) => color(vertex, 4)),
  ];
  assertNear(ourColors, [...theirs, ...theirVertices].flatMap(bytes), 1.1, `${what}, colours`);
  return ours.length + ourVertices.length;
}

const describe = ({ kind, layer, name }) => [kind, layer, name];

for (const name of GALLERY) {
  test(`${name} gives the native frames and events, in Node and in a bare host`, () => {
    const samples = streakline("sample", presetFile(name), "--fps", 60, "--at", TIMES.join()).trim().split("\n");
    for (const { Effect, Player, DrawList } of [inNode, inHost]) {
      const [player, list] = [new Player(new Effect(String(installed(`presets/${name}.ron`)))), new DrawList()];
      let [frame, items] = [0, 0];
      for (const native of samples.map((line) => JSON.parse(line))) {
        const events = [];
        for (; frame < Math.round(native.time * 60); frame++) events.push(...player.advance(1 / 60));
        assert.deepEqual(events.map(describe), native.events.map(describe));
        assertNear(
          events.map(({ time }) => time),
          native.events.map(({ time }) => time),
          1e-5,
          "event times",
        );
        list.clear();
        player.draw(list);
        items += assertSameFrame(list.instances(), native, `at ${native.time} s`);
      }
      assert.ok(items > 0);
    }
  });
}

test("each module is under 250 KB gzipped and has no imports, and only one needs SIMD", (context) => {
  for (const file of ["streakline.wasm", "streakline-simd.wasm"]) {
    const [size, compiled] = [gzipSync(installed(file)).length, new WebAssembly.Module(installed(file))];
    context.diagnostic(`${file}: ${size} bytes gzipped`);
    assert.ok(size < 250_000, `${file} is ${size} bytes`);
    assert.deepEqual(WebAssembly.Module.imports(compiled), []);
    const [features] = WebAssembly.Module.customSections(compiled, "target_features");
    assert.equal(Buffer.from(features).includes("simd128"), file.includes("simd"));
  }
});

test("the types accept a game and refuse a mistake", () => {
  const source = `import { Effect, Player } from "streakline";
    const player = new Player(new Effect(""), { tint: 0xff8800 });
    player.setStrokes([[[0, 0], { x: 9, y: 9 }]]);
    // @ts-expect-error
    player.draw(player);`;
  writeFileSync(join(game, "typed.mts"), source);
  const options = ["--noEmit", "--strict", "--module", "nodenext", "typed.mts"];
  execFileSync(process.execPath, [join(PACKAGE, "node_modules/typescript/bin/tsc"), ...options], {
    cwd: game,
    stdio: "inherit",
  });
});

test("the manual's Node example prints what it says", () => {
  const manual = readFileSync(join(PACKAGE, "../docs/javascript.md"), "utf8");
  const example = manual
    .split("```js\n")
    .map((block) => block.split("```")[0])
    .find((code) => code.includes("node:fs"));
  writeFileSync(join(game, "example.mjs"), example);
  assert.equal(
    execFileSync(process.execPath, ["example.mjs"], { cwd: game, encoding: "utf8" }),
    "star normal 120 180\n",
  );
});
