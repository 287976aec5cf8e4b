// The whole runtime, for hosts that load WebAssembly their own way. It uses nothing but the language itself.

export { DrawList, SPRITE_BYTES, VERTEX_BYTES } from "./draw-list.js";
export type { Factor, Instances, Material, TriangleBatch } from "./draw-list.js";
export { Effect, builtinPixels } from "./effect.js";
export type { LayerInfo, Pixels, Point, Stroke } from "./effect.js";
export { init, isReady, memoryBytes } from "./module.js";
export type { InitOptions, Instantiated, ModuleFile } from "./module.js";
export { Player } from "./player.js";
export type { Clip, EffectEvent, Pen, Settings, TraceEvent } from "./player.js";
export { Pool } from "./pool.js";
export type { FireSettings } from "./pool.js";
