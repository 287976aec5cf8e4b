import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DrawList, Effect, Player, Pool, builtinPixels, init } from "streakline";
import { assertNear, presetFile } from "./support.js";

const effect = (layers) => new Effect(`(layers: [${layers}])`);
const preset = (name) => new Effect(readFileSync(presetFile(name), "utf8"));
const DART = "(kind: Particles(bursts: [(count: 1)], life: 9, speed: 100, direction: 0, size: 10))";

function drawn(source) {
  const list = new DrawList();
  source.draw(list);
  return list;
}

test("init must come first, and can be tried again after a failure", async () => {
  assert.throws(() => effect(""), /await init/);
  await assert.rejects(init({ instantiate: () => Promise.reject(new Error("offline")) }), /offline/);
  await Promise.all([init(), init()]);
  assert.deepEqual(effect("").layers, []);
});

test("an instance has its own place, angle, mirror, scale, tint and speed", () => {
  const player = new Player(effect(DART), { rotation: 90, flipped: true, scale: 2, tint: 0xff8000, speed: 0.5 });
  player.teleport(10, 20);
  player.advance(1);
  const { sprites } = drawn(player).instances();
  assertNear([sprites[0], sprites[1], sprites[3]], [10, 20 - 100, 20], 0.01);
  assert.deepEqual([...new Uint8Array(sprites.buffer, sprites.byteOffset + 20, 4)], [255, 128, 0, 255]);
});

test("a seed picks a variation", () => {
  const frames = [1, 2, 1].map((seed) => {
    const player = new Player(preset("star-burst"), { seed });
    player.seek(0.2);
    return [...drawn(player).instances().sprites.subarray(0, 2)];
  });
  assert.deepEqual(frames[0], frames[2]);
  assert.notDeepEqual(frames[0], frames[1]);
});

test("fired effects share a batch, take an edit and end", () => {
  const [pool, dart] = [new Pool(), effect(DART)];
  for (let x = 0; x < 500; x++) pool.fire(dart, x, 0);
  pool.advance(1);
  pool.replace(dart, effect(DART.replace("100", "30")));
  const [batch, ...others] = drawn(pool).triangles();
  assert.deepEqual([batch.indices.length, others.length], [3000, 0]);
  assertNear([...batch.vertices.subarray(0, 4)], [25, -5, 0, 0], 0.01);
  assert.deepEqual([pool.advance(9).length, pool.size], [500, 0]);
});

test("a clip plays a label, reports its events and takes commands", () => {
  const player = new Player(preset("movie-clip"));
  const clip = player.clip();
  clip.play("jump", { times: 1 });
  assert.equal(clip.frame, 9);
  const heard = player.advance(1).filter(({ layer }) => layer === "slime");
  assert.deepEqual(
    heard.map(({ kind, name }) => `${kind} ${name}`),
    ["frame leap", "frame land", "round jump", "finished jump"],
  );
  const frameAfter = (command) => (command(), player.advance(0.25), clip.frame);
  clip.setFrameRate(4);
  const commands = [
    () => clip.replay(),
    () => clip.pause(),
    () => clip.resume(),
    () => clip.stop(),
    () => clip.play("hit", { from: 21 }),
  ];
  assert.deepEqual(commands.map(frameAfter), [10, 10, 11, 9, 22]);
  assert.throws(() => clip.play("jmup"), /"jump"/);
});

test("a clip's triangles need the size of its sheet", () => {
  const pool = new Pool();
  pool.fire(
    effect(
      '(kind: Clip(texture: "a.png", labels: [(name: "b", first: 2, last: 2)], frames: [(), (region: (x: 16, width: 16, height: 8))]))',
    ),
    0,
    0,
    { label: "b" },
  );
  assert.throws(() => drawn(pool).triangles(), /size of a\.png/);
  const [{ vertices }] = drawn(pool).triangles(() => ({ width: 64, height: 16 }));
  assert.deepEqual([vertices[2], vertices[3], vertices[12], vertices[13]], [0.25, 0, 0.5, 0.5]);
});

test("a blade draws only while it is pressed", () => {
  const blade = new Player(effect("(kind: Streak())"));
  const swipeTo = (x) => (
    blade.moveTo(x, 0),
    blade.advance(0.1),
    drawn(blade)
      .instances()
      .vertices.filter((_, at) => at % 5 === 0)
  );
  blade.lift();
  assert.equal(swipeTo(50).length, 0);
  blade.press(100, 0);
  const xs = swipeTo(200);
  assertNear([Math.min(...xs), Math.max(...xs)], [100, 200], 0.1);
});

test("tracing takes new strokes, and an edit keeps the time and the pen", () => {
  const strokes = [{ points: [[0, 0], { x: 400, y: 0 }], tension: 1 }];
  const player = new Player(preset("trace-lock"));
  player.teleport(1000, 0);
  player.startTracing();
  player.setStrokes(strokes);
  player.traceDown(1000, 0);
  player.traceMove(1200, 0);
  player.advance(0.5);
  player.setEffect(preset("trace-lock").withStrokes(strokes));
  assertNear([player.time, player.pen.x, player.pen.progress * 400], [0.5, 1200, 200], 2);
  player.traceMove(1400, 0);
  assert.deepEqual(
    player
      .traceEvents()
      .slice(-2)
      .map(({ kind }) => kind),
    ["stroke_done", "finished"],
  );
  player.traceFrom(0);
  player.traceDown(1400, 0);
  player.traceMove(1000, 0);
  player.traceUp();
  assert.equal(player.traceEvents().at(-1).reason, "wrong_direction");
  player.stopTracing();
  assert.equal(player.pen, null);
});

test("names in any script survive, and an image stays under its folder", () => {
  const name = `星 ✨ 🎆 "${"é".repeat(9000)}`;
  const text = `\u{feff}(layers: [(name: ${JSON.stringify(name)}, kind: Streak(texture: "/fx/ü.png"))])`;
  const { layers, images } = new Effect(text, "art/");
  assert.deepEqual([layers[0].name, images], [name, ["art//fx/ü.png"]]);
});

test("built-in textures come as RGBA", () => {
  assert.deepEqual(builtinPixels("square"), { width: 4, height: 4, data: new Uint8Array(64).fill(255) });
  assert.ok(builtinPixels("glow", { premultiplied: true }).data.every((byte, at, all) => byte === all[at | 3]));
});

test("mistakes throw by name, and leave the runtime working", () => {
  const [dart, freed] = [effect(DART), new DrawList()];
  const player = new Player(dart);
  [dart, freed, freed].forEach((handle) => handle.free());
  assert.throws(() => effect("(kind: Particles(rat: 5))"), /line 1.*rate/);
  assert.throws(() => effect("(kind: Particles(rate: 1e6, life: 100))"), /live particles/);
  assert.throws(() => new Effect(`(layers: ${"[".repeat(100_000)}`), /line 1/);
  assert.throws(() => new Effect(new Uint8Array(3)), /expected text/);
  assert.throws(() => new Player(dart), /Effect has been freed/);
  assert.throws(() => player.draw(freed), /DrawList has been freed/);
  assert.throws(() => player.draw(player), /instance of DrawList/);
  assert.throws(() => player.startTracing(), /no path layer/);
  assert.throws(() => preset("trace-lock").withStrokes([[[0, NaN]]]), /points/);
  assert.throws(() => builtinPixels("nothing"), /"nothing"/);
  player.moveTo(NaN, undefined);
  [NaN, -1, Infinity, 1].forEach((seconds) => player.advance(seconds));
  assertNear([...drawn(player).instances().sprites.subarray(0, 2)], [100, 0], 0.01);
});
