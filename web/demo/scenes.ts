import { type FederatedPointerEvent, Graphics } from "pixi.js";
import type { Effect, EffectEvent, Player, Stroke, TraceEvent } from "streakline";
import { type EffectView, loadEffect } from "streakline/pixi";

type Start = (view: EffectView, say: (text: string) => void) => void;
/** Loads what it needs, and gives the function that starts it. */
export type Scene = () => Promise<Start>;

const load = (name: string): Promise<Effect> => loadEffect(`presets/${name}.ron`);

function onPointer(view: EffectView, name: string, listener: (x: number, y: number) => void): void {
  view.on(name, (event: FederatedPointerEvent) => {
    const { x, y } = view.toLocal(event.global);
    listener(x, y);
  });
}

export async function preset(name: string): Promise<Start> {
  const effect = await load(name);
  return (view, say) => {
    view.play(effect);
    view.on("effect", (event: EffectEvent, player?: Player) => {
      if (event.kind === "finished" && event.layer === null) player?.restart();
    });
    onPointer(view, "pointerdown", (x, y) => view.fire(effect, x, y));
    say("Click to fire another");
  };
}

export const blade: Scene = async () => {
  const [streak, slime, stars] = await Promise.all(["motion-streak", "movie-clip", "star-burst"].map(load));
  return (view, say) => {
    const target = view.play(slime).clip();
    const knife = view.play(streak, 0, 0, { followsPaths: false });
    let state: "lifted" | "outside" | "inside" = "lifted";
    target.play("idle");
    knife.lift();
    onPointer(view, "pointerdown", (x, y) => {
      state = "outside";
      knife.press(x, y);
    });
    onPointer(view, "globalpointermove", (x, y) => {
      if (state === "lifted") return;
      knife.moveTo(x, y);
      const isInside = Math.hypot(x, y) < 70;
      if (isInside && state === "outside") target.play("hit", { times: 1 });
      state = isInside ? "inside" : "outside";
    });
    for (const name of ["pointerup", "pointerupoutside"]) {
      view.on(name, () => {
        state = "lifted";
        knife.lift();
      });
    }
    view.on("effect", ({ kind, name }: EffectEvent) => {
      if (kind === "frame" && name === "ouch") view.fire(stars, 0, 0);
      if (kind === "finished" && name === "hit") target.play("idle");
    });
    say("Swipe at the slime");
  };
};

// prettier-ignore
const DIGITS: Stroke[][] = [
  [[[0, -140], [0, 140]]],
  [{ points: [[-80, -85], [0, -140], [80, -70], [-90, 140], [95, 140]], corners: [3] }],
  [{ points: [[-75, -110], [10, -140], [70, -70], [-15, -5], [80, 65], [10, 140], [-85, 110]], corners: [3] }],
  [{ points: [[-30, -140], [-100, 50], [100, 50]], tension: 1 }, [[45, -90], [45, 140]]],
];

export const tracing: Scene = async () => {
  const [letter, stars] = await Promise.all(["trace-lock", "star-burst"].map(load));
  return (view, say) => {
    const player = view.play(letter);
    const ring = view.addChild(new Graphics().circle(0, 0, 18).stroke({ width: 3, color: "white" }));
    let done = 0;
    player.setStrokes(DIGITS[0]);
    player.startTracing();
    ring.onRender = () => ring.position.copyFrom(player.pen!);
    onPointer(view, "pointerdown", (x, y) => player.traceDown(x, y));
    onPointer(view, "globalpointermove", (x, y) => player.traceMove(x, y));
    for (const name of ["pointerup", "pointerupoutside"]) view.on(name, () => player.traceUp());
    view.on("trace", (event: TraceEvent) => {
      if (event.kind === "refused") say(event.advice);
      if (event.kind === "stroke_done") say(`Stroke done: ${Math.round(event.accuracy * 100)}% accurate`);
      if (event.kind !== "finished") return;
      view.fire(stars, 0, 0, { scale: 2 });
      player.setStrokes(DIGITS[++done % DIGITS.length]);
    });
    say("Trace the digit from the ring");
  };
};
