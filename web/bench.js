// Times the WebAssembly runtime under Node: `npm run build && node bench.js [--no-simd] [NAME]`.
//
// It prints the columns of benches/runtime.rs: `streakline-wasm`, the workload, its size and the nanoseconds an item.
// Each figure is the CPU time of the fastest of nine batches of frames at 60 a second.
// docs/performance.md defines the workloads.
import { readFileSync, readdirSync } from "node:fs";
import { DrawList, Effect, Player, Pool, SPRITE_BYTES, VERTEX_BYTES, init } from "./dist/node.js";

const BATCHES = 9;
const STEP = 1 / 60;
const simd = !process.argv.includes("--no-simd");
const only = process.argv.slice(2).find((argument) => !argument.startsWith("-")) ?? "";
await init({ simd });

const fountain = (live) => `(layers: [(name: "fountain", kind: Particles(
    rate: ${live / 1.5}, life: (1, 2), speed: (50, 150), gravity: (0, 100), size: (from: 16, to: 2), spin: (-180, 180),
    color: [(0, (1, 0.8, 0.2, 1)), (1, (1, 0.2, 0, 0))]))])`;

const preset = (file) => new Effect(readFileSync(new URL(`../presets/${file}`, import.meta.url), "utf8"));

const list = new DrawList();

function items() {
  const { sprites, vertices } = list.instances();
  return sprites.byteLength / SPRITE_BYTES + vertices.byteLength / VERTEX_BYTES / 2;
}

const wholeFrame = () => (list.instances(), 1);

/** `draw` does one frame's work. `read` takes its draw data, and says how many items that holds. */
function time(name, size, draw, read = items, frames = Math.max(1_000_000 / size, 10)) {
  if (!name.startsWith(only)) return;
  const play = (length) => {
    let count = 0;
    const start = process.cpuUsage();
    for (let frame = 0; frame < length; frame++) {
      list.clear();
      draw();
      count += read();
    }
    const { user, system } = process.cpuUsage(start);
    return ((user + system) * 1000) / count;
  };
  play(150);
  const best = Math.min(...Array.from({ length: BATCHES }, () => play(frames)));
  console.log([simd ? "streakline-wasm" : "streakline-wasm-no-simd", name, size, best.toFixed(2)].join("\t"));
}

/** A frame of `count` players, each of which `steer` may move first. */
function playing(effect, count = 1, steer = () => {}) {
  const players = Array.from({ length: count }, () => new Player(effect));
  return () =>
    players.forEach((player, index) => {
      steer(player, index);
      player.advance(STEP);
      player.draw(list);
    });
}

for (const live of [1000, 100_000]) {
  time("fountain-draw", live, playing(new Effect(fountain(live))));
}
const triangles = () => list.triangles()[0].bytes.length / VERTEX_BYTES / 4;
time("fountain-triangles", 100_000, playing(new Effect(fountain(100_000))), triangles);

const trail = new Effect('(layers: [(kind: Streak(stroke: 8, tail: 64, color: [(0, "#f000"), (1, "#ff0")]))])');
const circle = (player, index) => {
  const [radius, angle] = [40 + (index % 20), player.time * 3];
  player.moveTo(radius * Math.cos(angle), radius * Math.sin(angle));
};
time("trails", 64_000, playing(trail, 1000, circle));

const [pool, stars] = [new Pool(), preset("star-burst.ron")];
time("star-burst-pool", 60_000, () => {
  for (let fired = 0; fired < 48; fired++) pool.fire(stars, fired, 100);
  pool.advance(STEP);
  pool.draw(list);
});

const table = readFileSync(new URL("../benches/features/features.txt", import.meta.url), "utf8");
const words = Object.fromEntries([...table.matchAll(/^(\$\w+) = (.*)/gm)].map(([, word, text]) => [word, text]));
for (const live of [1000, 100_000]) {
  words.$SPACING = String(Math.max(180 / live, 0.05));
  const expand = (text) =>
    text.replace(/(\$[A-Z]+)(?:\/(\d+))?/g, (_, word, part) => (part ? live / 1.5 / part : expand(words[word])));
  for (const [, name, anchor, layers] of table.matchAll(/^([\w-]+) +\| (\w+) +\| (.*)/gm)) {
    const effect = new Effect(`(prewarm: true, layers: [${expand(layers)}])`);
    time(`feature-${name}`, live, playing(effect, 1, anchor === "circling" ? circle : undefined));
  }
}

// A spiral, drawn as ink and then traced by one move a frame. An item is a whole frame.
for (const count of [1000, 10_000]) {
  const radius = (point) => Math.sqrt(60 + point * 2) * 8;
  const points = Array.from({ length: count }, (_, at) => [Math.cos, Math.sin].map((of) => of(at * 0.3) * radius(at)));
  const player = new Player(new Effect("(layers: [(kind: Path())])").withStrokes([points]));
  let reached = 0;
  const trace = () => {
    if (reached % count === 0) {
      player.startTracing();
      player.traceDown(...points[0]);
    }
    player.traceMove(...points[reached++ % count]);
    player.traceEvents();
  };
  time("path-ink", count, () => player.draw(list), wholeFrame, 10);
  time("path-trace", count, trace, wholeFrame, count);
}

// For a preset, an item is a whole frame.
const again = (player) => player.finished && player.restart();
for (const file of readdirSync(new URL("../presets", import.meta.url))) {
  time(`preset-${file.replace(".ron", "")}`, 1000, playing(preset(file), 1, again), wholeFrame);
}
