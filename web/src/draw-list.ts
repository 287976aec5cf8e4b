import { Handle, memoryBuffer, memoryWords, reply, wasm } from "./module.js";

/** A blend factor, as OpenGL has them. */
export type Factor = "Zero" | "One" | `${"" | "OneMinus"}${"SourceColor" | "SourceAlpha" | "DestinationColor"}`;

/** The render state of a batch. A list gives the same object each time, so it can key a cache. */
export interface Material {
  /** A built-in texture's name, or one of {@link Effect.images}. Premultiply it before it is filtered. */
  readonly texture: string;
  readonly builtin: boolean;
  readonly blend: "normal" | "add" | "multiply" | "screen" | "custom";
  /** The result is the colour times `source`, plus what is under it times `destination`. */
  readonly source: Factor;
  readonly destination: Factor;
  /** Whether to multiply the vertex colour by its alpha before it tints the texture. */
  readonly premultipliesColor: boolean;
  /** The columns and rows that sprite regions count in, or `null` if they count the texture's pixels. */
  readonly grid: readonly [number, number] | null;
  /** The texture repeats along u. Otherwise it is clamped, as it always is along v. */
  readonly tiled: boolean;
  /** Use nearest-neighbour filtering. */
  readonly crisp: boolean;
}

/** Bytes in a vertex: x, y, u and v as float32, then RGBA bytes with straight alpha. */
export const VERTEX_BYTES = 20;
/** Bytes in a sprite: x, y, width, height and degrees as float32, RGBA bytes, then a region of four uint16. */
export const SPRITE_BYTES = 32;

export interface TriangleBatch {
  material: Material;
  /** Five floats a vertex: see {@link VERTEX_BYTES}. */
  vertices: Float32Array;
  /** The same memory as bytes, for the colours. */
  bytes: Uint8Array;
  /** Three to a triangle, counted from this batch's first vertex. */
  indices: Uint32Array;
}

export interface Instances {
  /** Eight floats a sprite: see {@link SPRITE_BYTES}. */
  sprites: Float32Array;
  /** The vertices of streaks and paths. */
  vertices: Float32Array;
  indices: Uint32Array;
  /** `first` and `count` count sprites, or for a mesh indices. */
  batches: { material: Material; kind: "sprites" | "mesh"; first: number; count: number }[];
}

const HEADER_WORDS = 7;
const WORDS_A_BATCH = 4;
const NO_VERTICES = new Float32Array(0);
const NO_INDICES = new Uint32Array(0);

/**
 * What players and pools draw into. Its arrays are views of the module's memory: use or copy them before the next call
 * into Streakline, which may move that memory.
 */
export class DrawList extends Handle {
  private readonly materials: Material[] = [];

  constructor() {
    super(wasm().list_new(), wasm().list_free);
  }

  /** Empties it for the next frame. */
  clear(): void {
    wasm().list_clear(this.address);
  }

  /** The frame as instanced sprites and meshes, back to front. Nothing is copied. */
  instances(): Instances {
    const start = wasm().list_instances(this.address) >>> 2;
    const batches: Instances["batches"] = [];
    const end = start + HEADER_WORDS + memoryWords()[start + HEADER_WORDS - 1] * WORDS_A_BATCH;
    for (let at = start + HEADER_WORDS; at < end; at += WORDS_A_BATCH) {
      // Describing a new material may move the module's memory, so the words are asked for again after it.
      const material = this.material(memoryWords()[at]);
      const words = memoryWords();
      batches.push({ material, kind: words[at + 1] ? "mesh" : "sprites", first: words[at + 2], count: words[at + 3] });
    }
    const words = memoryWords();
    const buffer = memoryBuffer();
    const hasMeshes = words[start + 3] > 0;
    return {
      sprites: new Float32Array(buffer, words[start], (words[start + 1] * SPRITE_BYTES) / 4),
      vertices: hasMeshes
        ? new Float32Array(buffer, words[start + 2], (words[start + 3] * VERTEX_BYTES) / 4)
        : NO_VERTICES,
      indices: hasMeshes ? new Uint32Array(buffer, words[start + 4], words[start + 5]) : NO_INDICES,
      batches,
    };
  }

  /** The frame as plain triangles, back to front. `sizeOf` is asked for the pixel size of clip sheets only. */
  triangles(sizeOf?: (material: Material) => { width: number; height: number }): TriangleBatch[] {
    const materials = this.instances().batches.map((batch) => batch.material);
    for (const material of materials) {
      if (material.grid) continue;
      if (!sizeOf) throw new Error(`triangles() needs a function that gives the size of ${material.texture}`);
      const { width, height } = sizeOf(material);
      wasm().list_set_sheet_size(this.address, this.materials.indexOf(material), width, height);
    }
    const address = wasm().list_triangles(this.address) >>> 0;
    const { buffer } = wasm().memory;
    const table = new Uint32Array(buffer, address, materials.length * WORDS_A_BATCH);
    return materials.map((material, index) => {
      const at = index * WORDS_A_BATCH;
      return {
        material,
        vertices: new Float32Array(buffer, table[at], (table[at + 1] * VERTEX_BYTES) / 4),
        bytes: new Uint8Array(buffer, table[at], table[at + 1] * VERTEX_BYTES),
        indices: new Uint32Array(buffer, table[at + 2], table[at + 3]),
      };
    });
  }

  private material(index: number): Material {
    if (!this.materials[index]) {
      wasm().list_material(this.address, index);
      this.materials[index] = reply<Material>();
    }
    return this.materials[index];
  }
}
