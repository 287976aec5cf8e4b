// The WebAssembly module: loading it, and passing text and objects across. web/binding holds the other side.

/** Every export takes and gives numbers. */
type Call = (...numbers: number[]) => number;

type CallName =
  | `mailbox_${"argument" | "reply" | "reply_length"}`
  | `effect_${"new" | "with_strokes" | "describe" | "free"}`
  | "builtin_pixels"
  | `player_${"new" | "free" | "draw" | "advance" | "seek" | "restart" | "stop" | "time" | "is_finished"}`
  | `player_${"live_particles" | "move_to" | "teleport" | "press" | "lift" | "pen" | "start_tracing" | "stop_tracing"}`
  | `player_set_${"effect" | "strokes" | "seed" | "rotation" | "scale" | "flipped" | "speed" | "tint" | "follows_paths"}`
  | `player_trace_${"down" | "move" | "up" | "from" | "events"}`
  | `clip_${"play" | "replay" | "pause" | "resume" | "stop" | "set_frame_rate" | "frame"}`
  | `pool_${"new" | "free" | "fire" | "advance" | "draw" | "replace" | "len" | "clear"}`
  | `list_${"new" | "free" | "clear" | "instances" | "triangles" | "set_sheet_size" | "material"}`;

type Exports = Record<CallName, Call> & { memory: { buffer: ArrayBuffer } };

/** An instance, or a result that holds one, as `WebAssembly.instantiate` gives. */
export type Instantiated = { exports: object } | { instance: { exports: object } };

/** The two builds in the package's `dist` folder. */
export type ModuleFile = "streakline.wasm" | "streakline-simd.wasm";

export interface InitOptions {
  /** Makes an instance of the named file. The module has no imports, so `imports` is empty. */
  instantiate: (file: ModuleFile, imports: Record<string, never>) => Instantiated | Promise<Instantiated>;
  /** Asks for the faster build, which needs WebAssembly SIMD. */
  simd?: boolean | undefined;
}

let loaded: Exports | undefined;
let loading: Promise<void> | undefined;

async function load({ instantiate, simd }: InitOptions): Promise<void> {
  const result = await instantiate(simd ? "streakline-simd.wasm" : "streakline.wasm", {});
  loaded = ("instance" in result ? result.instance : result).exports as Exports;
}

/** Loads the module with the host's own function. Later calls share the first that succeeds. */
export function init(options: InitOptions): Promise<void> {
  return (loading ??= load(options).catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}

/** Whether {@link init} has finished. */
export function isReady(): boolean {
  return loaded !== undefined;
}

/** The size of the module's memory. It grows to the most that was ever needed at once. */
export function memoryBytes(): number {
  return wasm().memory.buffer.byteLength;
}

export function wasm(): Exports {
  if (!loaded) throw new Error("Streakline is not loaded yet: await init() first");
  return loaded;
}

let buffer: ArrayBufferLike = new ArrayBuffer(0);
let words = new Uint32Array(buffer);

/** All of the module's memory. Asking the module for it is slow, so it is kept until growth empties it. */
export function memoryWords(): Uint32Array {
  if (words.length === 0) words = new Uint32Array((buffer = wasm().memory.buffer));
  return words;
}

export function memoryBuffer(): ArrayBufferLike {
  memoryWords();
  return buffer;
}

/** Sets the text arguments of the next call. */
export function withTexts(...texts: (string | undefined)[]): Exports {
  texts.forEach((text = "", index) => {
    if (typeof text !== "string") throw new TypeError(`expected text, not ${typeof text}`);
    const address = wasm().mailbox_argument(index, text.length) >>> 0;
    const units = new Uint16Array(wasm().memory.buffer, address, text.length);
    for (let at = 0; at < text.length; at++) units[at] = text.charCodeAt(at);
  });
  return wasm();
}

/** Stays well under every engine's limit on a call's arguments. */
const UNITS_A_CALL = 4096;

/** What the last call replied with. */
export function reply<T>(): T {
  const { memory, mailbox_reply, mailbox_reply_length } = wasm();
  const units = new Uint16Array(memory.buffer, mailbox_reply() >>> 0, mailbox_reply_length());
  let json = "";
  for (let at = 0; at < units.length; at += UNITS_A_CALL) {
    json += Reflect.apply(String.fromCharCode, undefined, units.subarray(at, at + UNITS_A_CALL)) as string;
  }
  return JSON.parse(json) as T;
}

/** The result of a call that gives 0 and a message when it fails. */
export function checked(result: number): number {
  if (result === 0) throw new Error(reply<string>());
  return result;
}

const NOTHING: readonly never[] = Object.freeze([]);

/** The list from a call that says whether it replied with one. */
export function replyIfAny<T>(hasAny: number): readonly T[] {
  return hasAny ? reply<T[]>() : NOTHING;
}

// Older hosts have no finalisers, and there only free() gives memory back.
const forgotten =
  typeof FinalizationRegistry === "function" ? new FinalizationRegistry<() => void>((free) => free()) : undefined;

/** An object in the module's memory. */
export abstract class Handle {
  private held: number;
  private readonly release: () => void;

  protected constructor(address: number, free: (address: number) => unknown) {
    this.held = address;
    this.release = free.bind(undefined, address);
    forgotten?.register(this, this.release, this);
  }

  /** @internal */
  get address(): number {
    if (this.held === 0) throw new Error(`this ${this.constructor.name} has been freed`);
    return this.held;
  }

  get freed(): boolean {
    return this.held === 0;
  }

  /** Gives its memory back. Any later use but another `free` throws. */
  free(): void {
    if (this.held === 0) return;
    this.held = 0;
    forgotten?.unregister(this);
    this.release();
  }
}

/** The module takes an address on trust, so an argument of another class must not reach it. */
export function addressOf<T extends Handle>(value: T, type: abstract new (...parts: never[]) => T): number {
  if (!(value instanceof type)) throw new TypeError(`expected an instance of ${type.name}`);
  return value.address;
}
