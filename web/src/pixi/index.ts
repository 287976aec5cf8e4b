// The adapter for PixiJS 8.

export { loadEffect, setTexture } from "./textures.js";
export { EffectView, type EffectViewOptions } from "./view.js";
