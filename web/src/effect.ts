import { Handle, checked, reply, wasm, withTexts } from "./module.js";

export type Point = readonly [x: number, y: number] | { readonly x: number; readonly y: number };

/** A stroke's control points, alone or with the other fields that a preset's strokes have. */
export type Stroke =
  | readonly Point[]
  | {
      points: readonly Point[];
      tension?: number;
      closed?: boolean;
      /** The points, counted from 0, at which the curve turns sharply. */
      corners?: readonly number[];
      checkpoints?: readonly Point[];
      /** A filled shape that the guide shows in place of the line. */
      outline?: readonly Point[];
    };

export interface LayerInfo {
  name: string;
  kind: "streak" | "path" | "clip" | "particles";
  /** A clip's labels. */
  labels: string[];
}

/** Carries a copy that the module has already made through the constructor. */
class Made {
  constructor(readonly address: number) {}
}

/** A checked preset, which any number of players share. They keep playing after it is freed. */
export class Effect extends Handle {
  /** Seconds in all, or in one round if it loops. `null` is endless. */
  declare readonly duration: number | null;
  declare readonly loops: boolean;
  declare readonly layers: readonly LayerInfo[];
  /** The names of the image files that the game must load. */
  declare readonly images: readonly string[];

  /** Reads a preset's text, or throws what is wrong with it. `folder` is put before the name of each image. */
  constructor(text: string, folder?: string);
  /** @internal */
  constructor(copy: Made);
  constructor(source: string | Made, folder?: string) {
    super(
      checked(source instanceof Made ? source.address : withTexts(source, folder).effect_new()),
      wasm().effect_free,
    );
    wasm().effect_describe(this.address);
    Object.assign(this, reply());
  }

  /** A copy in which a path layer, by default the first, has these strokes. */
  withStrokes(strokes: readonly Stroke[], layer?: string): Effect {
    return new Effect(new Made(withTexts(layer, strokesToRon(strokes)).effect_with_strokes(this.address)));
  }
}

export function strokesToRon(strokes: readonly Stroke[]): string {
  const list = <T>(items: readonly T[] | undefined, write: (item: T) => unknown): string =>
    `[${Array.from(items ?? [], write).join()}]`;
  const point = (at: Point): string => {
    const [x, y] = "x" in at ? [at.x, at.y] : at;
    return `(${Number(x)},${Number(y)})`;
  };
  return list(strokes, (given) => {
    const stroke = "points" in given ? given : { points: given };
    return `(points:${list(stroke.points, point)},checkpoints:${list(stroke.checkpoints, point)},\
outline:${list(stroke.outline, point)},corners:${list(stroke.corners, Number)},closed:${Boolean(stroke.closed)},\
tension:${stroke.tension === undefined ? "None" : Number(stroke.tension)})`;
  });
}

export interface Pixels {
  width: number;
  height: number;
  /** RGBA bytes, top row first. */
  data: Uint8Array;
}

/** A built-in texture, such as `"glow"`. Its alpha is straight unless `premultiplied` is asked for. */
export function builtinPixels(name: string, { premultiplied = false } = {}): Pixels {
  const address = checked(withTexts(name).builtin_pixels()) >>> 0;
  const [width, height] = reply<[number, number]>();
  const data = new Uint8Array(wasm().memory.buffer, address, width * height * 4).slice();
  if (premultiplied) {
    for (let at = 0; at < data.length; at++) {
      if (at % 4 < 3) data[at] = Math.round((data[at] * data[at | 3]) / 255);
    }
  }
  return { width, height, data };
}
