// Runs in the browser, for browser.js.
import { Application } from "pixi.js";
import { Effect, memoryBytes } from "streakline";
import { EffectView, loadEffect } from "streakline/pixi";

const app = new Application();
const ready = app.init({ width: 640, height: 480, background: "#304050", autoStart: false, preference: "webgl" });

async function withView(use) {
  await ready;
  const view = app.stage.addChild(new EffectView({ x: 320, y: 240, autoUpdate: false }));
  try {
    return await use(view);
  } finally {
    view.destroy();
  }
}

/** A PNG of the preset at each time, from one view, so that leftovers of an earlier frame would show. */
globalThis.picturesOf = (url, times) =>
  withView(async (view) => {
    const player = view.play(await loadEffect(url));
    return times.map((time) => {
      player.seek(time);
      view.update(0);
      app.render();
      return app.canvas.toDataURL().split(",")[1];
    });
  });

/** Makes, plays and frees `count` effects, in views of a hundred. Gives the size of the module's memory. */
globalThis.churn = async (count) => {
  const text = await (await fetch("presets/star-burst.ron")).text();
  (await loadEffect("presets/star-burst.ron")).free();
  for (let made = 0; made < count; made += 100) {
    await withView((view) => {
      for (let index = 0; index < 100; index++) {
        const effect = new Effect(text);
        const player = view.play(effect);
        view.fire(effect, index, 0, { scale: 0.05 });
        effect.free();
        if (index > 0) player.free();
      }
      view.update(0.1);
      app.render();
    });
  }
  return memoryBytes();
};
