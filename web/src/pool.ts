import { DrawList } from "./draw-list.js";
import { Effect } from "./effect.js";
import { Handle, addressOf, checked, replyIfAny, wasm, withTexts } from "./module.js";
import { type EffectEvent, type Settings, applySettings, firstClip } from "./player.js";

export interface FireSettings extends Settings {
  /** A label of the first clip layer, to play once. */
  label?: string;
}

/** Plays effects until they finish. All instances of an effect share their draw batches. */
export class Pool extends Handle {
  constructor() {
    super(wasm().pool_new(), wasm().pool_free);
  }

  /** Starts an instance with a seed of its own. A loop plays one round, and an endless emitter runs for a second. */
  fire(effect: Effect, x: number, y: number, settings: FireSettings = {}): void {
    // The instance's address lasts only until the pool's next call, so no getter of the caller's may run after this.
    const { label, ...rest } = settings;
    const player = wasm().pool_fire(this.address, addressOf(effect, Effect), x, y);
    applySettings(player, rest);
    if (label !== undefined) checked(withTexts(firstClip(effect), label).clip_play(player, NaN, 1));
  }

  /** The number of instances that are playing. */
  get size(): number {
    return wasm().pool_len(this.address);
  }

  /** Moves every instance on, and gives their events. */
  advance(seconds: number): readonly EffectEvent[] {
    return replyIfAny(wasm().pool_advance(this.address, seconds));
  }

  /** Appends the present frame of every instance to `list`. */
  draw(list: DrawList): void {
    wasm().pool_draw(this.address, addressOf(list, DrawList));
  }

  /** Swaps `edited` into every instance of `effect`. */
  replace(effect: Effect, edited: Effect): void {
    wasm().pool_replace(this.address, addressOf(effect, Effect), addressOf(edited, Effect));
  }

  /** Removes every instance at once. */
  clear(): void {
    wasm().pool_clear(this.address);
  }
}
