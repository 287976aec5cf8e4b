// The PixiJS adapter and the demo, in the Chromium on PATH.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { serveDemo } from "../demo/site.js";
import { GALLERY, PACKAGE, scratchFolder, streakline } from "./support.js";

const BACKGROUND = [0x30, 0x40, 0x50];
const TIMES = [0.7, 0.25];

const site = scratchFolder();
const manual = readFileSync(join(PACKAGE, "../docs/javascript.md"), "utf8");
const quickStart = manual.split("```js\n")[1].split("```")[0];
const quickStartFile = join(PACKAGE, "target/quick-start.js");
writeFileSync(quickStartFile, `${quickStart}globalThis.view = effects;`);
const scripts = { stage: join(PACKAGE, "test/stage.js"), "quick-start": quickStartFile };
for (const name of Object.keys(scripts)) {
  writeFileSync(join(site, `${name}.html`), `<body><script type="module" src="${name}.js"></script>`);
}
const server = await serveDemo(site, scripts);
const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
assert.ok(executablePath, "chromium is not on PATH");
const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
after(() => Promise.all([browser.close(), server.stop()]));

/** Opens a page for the length of a test, which fails if the page throws. */
async function open(context, file) {
  const [page, errors] = [await browser.newPage({ viewport: { width: 830, height: 600 } }), []];
  page.on("pageerror", (error) => errors.push(error));
  page.on("console", (message) => /PixiJS|WebGL: |GL_INVALID/.test(message.text()) && errors.push(message.text()));
  page.setDefaultTimeout(120_000);
  context.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(server.url + file);
  return page;
}

/** The share of drawn pixels that are within 3/255 of `streakline render`, at the worst of the times. */
async function agreement(page, preset) {
  const pictures = await page.evaluate(([url, times]) => globalThis.picturesOf(url, times), [preset, TIMES]);
  const shares = TIMES.map((time, index) => {
    const output = join(site, "native.png");
    streakline("render", join(site, preset), "--at", time, "--size", "640x480", "--background", "304050", "-o", output);
    const [ours, native] = [Buffer.from(pictures[index], "base64"), readFileSync(output)].map(
      (png) => PNG.sync.read(png).data,
    );
    let [drawn, alike] = [0, 0];
    for (let at = 0; at < native.length; at += 4) {
      if (BACKGROUND.every((value, channel) => ours[at + channel] === value && native[at + channel] === value))
        continue;
      drawn++;
      if (BACKGROUND.every((_, channel) => Math.abs(ours[at + channel] - native[at + channel]) <= 3)) alike++;
    }
    return drawn > 0 ? [alike / drawn] : [];
  });
  assert.ok(shares.flat().length > 0, `${preset} drew nothing`);
  return Math.min(...shares.flat());
}

/** What the gallery may lack: each blend, tiling and nearest-neighbour filtering. */
function writeSpecimens() {
  const discs = (blend) =>
    `(blend: ${blend}, kind: Particles(bursts: [(count: 12)], life: 2, speed: 120, size: 90, texture: "dot", color: "#e0a040b0"))`;
  const custom = [
    "source: SourceAlpha, destination: One",
    "source: OneMinusDestinationColor, destination: SourceColor",
  ];
  const layers = [
    ...["Normal", "Add", "Multiply", "Screen", ...custom.map((pair) => `Custom(${pair})`)].map(discs),
    '(kind: Path(width: 32, texture: "dash", tile: 64, strokes: [(points: [(-256, 0), (256, 0)])]))',
    '(scale: 3, kind: Clip(texture: "assets/slime.png", crisp: true, frames: [(region: (width: 128, height: 160))]))',
  ];
  return layers.map((layer, index) => {
    writeFileSync(join(site, `specimen-${index}.ron`), `(layers: [${layer}])`);
    return `specimen-${index}.ron`;
  });
}

test("the adapter draws what `streakline render` draws", async (context) => {
  const page = await open(context, "stage.html");
  const unlike = [];
  for (const preset of [...GALLERY.map((name) => `presets/${name}.ron`), ...writeSpecimens()]) {
    const share = await agreement(page, preset);
    context.diagnostic(`${preset}: ${(share * 100).toFixed(2)}%`);
    if (share < 0.99) unlike.push(preset);
  }
  assert.deepEqual(unlike, []);
});

test("a missing preset or image is named", async (context) => {
  const page = await open(context, "stage.html");
  writeFileSync(join(site, "lost.ron"), '(layers: [(kind: Streak(texture: "gone.png"))])');
  const load = (url) => page.evaluate((file) => globalThis.picturesOf(file, []), url);
  await assert.rejects(load("none.ron"), /none\.ron.*404/);
  await assert.rejects(load("lost.ron"), /lost\.ron.*gone\.png/s);
});

test("creating and freeing 10,000 effects does not grow memory", async (context) => {
  const page = await open(context, "stage.html");
  const tools = await page.context().newCDPSession(page);
  const measureAfter = async (count) => {
    const module = await page.evaluate((effects) => globalThis.churn(effects), count);
    await tools.send("HeapProfiler.collectGarbage");
    return { module, heap: (await tools.send("Runtime.getHeapUsage")).usedSize };
  };
  const [warm, later] = [await measureAfter(3000), await measureAfter(10_000)];
  context.diagnostic(JSON.stringify({ warm, later }));
  assert.equal(later.module, warm.module);
  // The compiler's own data moves the heap a little. One small object kept for each effect would be more than this.
  assert.ok(later.heap - warm.heap < 10_000 * 32, `the heap grew by ${later.heap - warm.heap} bytes`);
});

test("the manual's first example shows an effect", async (context) => {
  const page = await open(context, "quick-start.html");
  await page.waitForFunction(() => globalThis.view?.children.length > 0);
});

test("in the demo, the pointer swings the blade and traces a stroke", async (context) => {
  const page = await open(context, "");
  const says = (text) => page.locator("output", { hasText: text }).waitFor();
  const drag = async (from, to) => {
    const { x, y, width, height } = await page.locator("canvas").boundingBox();
    await page.mouse.move(x + width / 2 + from[0], y + height / 2 + from[1]);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + to[0], y + height / 2 + to[1], { steps: 6 });
    await page.mouse.up();
  };
  await says("Swipe");
  assert.equal(await page.locator("#gallery button").count(), GALLERY.length);
  await drag([-200, -100], [200, 100]);
  await page.getByRole("button", { name: "tracing", exact: true }).click();
  await says("Trace the digit");
  await drag([0, 140], [0, -140]);
  await says("Wrong direction");
  await drag([0, -140], [0, 140]);
  await says("Stroke done");
  await page.locator("#gallery button").first().click();
  await says("Click to fire");
});
