import { DrawList } from "./draw-list.js";
import { Effect, type Stroke, strokesToRon } from "./effect.js";
import { Handle, addressOf, checked, reply, replyIfAny, wasm, withTexts } from "./module.js";

/** What can differ between instances of an effect. */
export interface Settings {
  seed?: number;
  /** Degrees clockwise. */
  rotation?: number;
  scale?: number;
  /** Mirrors it left to right. */
  flipped?: boolean;
  /** Multiplies every colour: `0xRRGGBB`, or red, green, blue and maybe alpha from 0 to 1. */
  tint?: number | readonly [number, number, number, number?];
  speed?: number;
  /** With `false`, layers that follow a path ride the anchor instead, as a blade or a cursor trail does. */
  followsPaths?: boolean;
}

export interface EffectEvent {
  kind: "round" | "finished" | "frame";
  /** The clip layer, or `null` for the effect itself. */
  layer: string | null;
  /** A frame event's name, or the label whose round or finish this is. */
  name: string | null;
  time: number;
}

/** Strokes and checkpoints count from 0. */
export type TraceEvent =
  | { kind: "grabbed"; stroke: number }
  | { kind: "checkpoint"; stroke: number; checkpoint: number }
  | { kind: "stroke_done"; stroke: number; accuracy: number }
  | {
      kind: "refused";
      stroke: number;
      reason: "wrong_direction" | "wrong_place" | "strayed" | "lifted";
      advice: string;
    }
  | { kind: "finished" };

/** The tracing pen, in the same space as the anchor. */
export interface Pen {
  x: number;
  y: number;
  rotation: number;
  held: boolean;
  strokesDone: number;
  /** From 0 to 1. */
  progress: number;
  finished: boolean;
}

export function applySettings(player: number, settings: Settings): void {
  const { seed, rotation, scale, flipped, tint, speed, followsPaths } = settings;
  if (seed !== undefined) wasm().player_set_seed(player, seed);
  if (rotation !== undefined) wasm().player_set_rotation(player, rotation);
  if (scale !== undefined) wasm().player_set_scale(player, scale);
  if (flipped !== undefined) wasm().player_set_flipped(player, flipped ? 1 : 0);
  if (speed !== undefined) wasm().player_set_speed(player, speed);
  if (followsPaths !== undefined) wasm().player_set_follows_paths(player, followsPaths ? 1 : 0);
  if (tint === undefined) return;
  const [red, green, blue, alpha = 1] =
    typeof tint === "number" ? [16, 8, 0].map((shift) => ((tint >> shift) & 255) / 255) : tint;
  wasm().player_set_tint(player, red, green, blue, alpha);
}

export function firstClip(effect: Effect): string {
  const layer = effect.layers.find(({ kind }) => kind === "clip");
  if (!layer) throw new Error("there is no clip layer");
  return layer.name;
}

/** Commands for one clip layer of a player. */
export class Clip {
  /** @internal */
  constructor(
    private readonly player: Player,
    private readonly layer: string,
  ) {}

  /** The frame that shows, counted from 1. */
  get frame(): number | null {
    return withTexts(this.layer).clip_frame(this.player.address) || null;
  }

  /** Plays a label, or the whole clip, at once. `times: 0` is for ever, and `from` counts from 1 in the whole clip. */
  play(label?: string, { times = NaN, from = NaN }: { times?: number; from?: number } = {}): void {
    checked(withTexts(this.layer, label).clip_play(this.player.address, from, times));
  }

  replay(): void {
    checked(withTexts(this.layer).clip_replay(this.player.address));
  }

  pause(): void {
    checked(withTexts(this.layer).clip_pause(this.player.address));
  }

  resume(): void {
    checked(withTexts(this.layer).clip_resume(this.player.address));
  }

  /** Goes back to the first frame, and holds it. */
  stop(): void {
    checked(withTexts(this.layer).clip_stop(this.player.address));
  }

  /** Overrides the frame rate and keeps the phase. With no rate, it ends the override. */
  setFrameRate(rate = NaN): void {
    checked(withTexts(this.layer).clip_set_frame_rate(this.player.address, rate));
  }
}

/** One playing instance of an effect. Units are pixels with y down, and seconds. NaN and infinities are ignored. */
export class Player extends Handle {
  constructor(
    private effect: Effect,
    settings: Settings = {},
  ) {
    super(wasm().player_new(addressOf(effect, Effect)), wasm().player_free);
    this.set(settings);
  }

  /** Changes the settings that are given. */
  set(settings: Settings): void {
    applySettings(this.address, settings);
  }

  /** Swaps in an edited effect, and keeps the time, the anchor, clip commands and the pen. */
  setEffect(effect: Effect): void {
    wasm().player_set_effect(this.address, addressOf(effect, Effect));
    this.effect = effect;
  }

  /** Replaces the strokes of a path layer, by default the first. A trace of it starts again. */
  setStrokes(strokes: readonly Stroke[], layer?: string): void {
    checked(withTexts(layer, strokesToRon(strokes)).player_set_strokes(this.address));
  }

  get time(): number {
    return wasm().player_time(this.address);
  }

  /** Whether emission has ended, and the last particle or tail is gone. */
  get finished(): boolean {
    return wasm().player_is_finished(this.address) !== 0;
  }

  get liveParticles(): number {
    return wasm().player_live_particles(this.address);
  }

  /** Moves the clock on, and gives what happened on the way. */
  advance(seconds: number): readonly EffectEvent[] {
    return replyIfAny(wasm().player_advance(this.address, seconds));
  }

  /** Appends the present frame to `list`. */
  draw(list: DrawList): void {
    wasm().player_draw(this.address, addressOf(list, DrawList));
  }

  /** Jumps to a time at once, with no events. */
  seek(seconds: number): void {
    wasm().player_seek(this.address, seconds);
  }

  restart(): void {
    wasm().player_restart(this.address);
  }

  /** Ends emission. What has been emitted lives out its life. */
  stop(): void {
    wasm().player_stop(this.address);
  }

  /** Moves the anchor during the next `advance`. */
  moveTo(x: number, y: number): void {
    wasm().player_move_to(this.address, x, y);
  }

  /** Moves the anchor at once, leaving no line. */
  teleport(x: number, y: number): void {
    wasm().player_teleport(this.address, x, y);
  }

  /** Puts the anchor down, as a finger touches the screen. */
  press(x: number, y: number): void {
    wasm().player_press(this.address, x, y);
  }

  /** Lifts the anchor: tails fade, and nothing is left behind until the next `press`. */
  lift(): void {
    wasm().player_lift(this.address);
  }

  /** The commands of a clip layer, by default the first. */
  clip(layer = firstClip(this.effect)): Clip {
    return new Clip(this, layer);
  }

  /** Begins tracing a path layer, by default the first. It shows the ink earned, and its followers ride the pen. */
  startTracing(layer?: string): void {
    checked(withTexts(layer).player_start_tracing(this.address));
  }

  stopTracing(): void {
    wasm().player_stop_tracing(this.address);
  }

  traceDown(x: number, y: number): void {
    wasm().player_trace_down(this.address, x, y);
  }

  traceMove(x: number, y: number): void {
    wasm().player_trace_move(this.address, x, y);
  }

  traceUp(): void {
    wasm().player_trace_up(this.address);
  }

  /** Puts the pen at the start of a stroke, counted from 0, with those before it done. */
  traceFrom(stroke: number): void {
    wasm().player_trace_from(this.address, Math.max(stroke, 0));
  }

  /** Takes what tracing has reported since the last call. */
  traceEvents(): readonly TraceEvent[] {
    return replyIfAny(wasm().player_trace_events(this.address));
  }

  /** `null` unless it is tracing. */
  get pen(): Pen | null {
    wasm().player_pen(this.address);
    return reply();
  }
}
