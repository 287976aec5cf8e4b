import { Bounds, Buffer, BufferUsage, Geometry } from "pixi.js";
import { type Instances, SPRITE_BYTES, VERTEX_BYTES } from "../host.js";

/** A buffer that only grows. It holds a copy, as PixiJS may upload after the module's memory has moved. */
class Stream {
  readonly buffer: Buffer;
  length = 0;

  constructor(
    private readonly type: new (length: number) => Float32Array | Uint32Array,
    usage: BufferUsage,
  ) {
    // This is a whole number of sprites, of vertices and of triangles.
    this.buffer = new Buffer({ data: new type(960), usage: usage | BufferUsage.COPY_DST });
  }

  write(items: Float32Array | Uint32Array, less = 0): void {
    let data = this.buffer.data;
    while (data.length < items.length) data = new this.type(data.length * 2);
    data.set(items);
    if (less !== 0) items.forEach((item, at) => (data[at] = item - less));
    // PixiJS before `indexCount` draws every index, and zeros make triangles with no area.
    data.fill(0, items.length, this.length);
    if (data !== this.buffer.data) this.buffer.data = data;
    else this.buffer.update(Math.max(items.length, this.length) * data.BYTES_PER_ELEMENT);
    this.length = items.length;
  }
}

const CORNERS = [0, 0, 1, 0, 1, 1, 0, 1];

/** A batch of sprites, as instances of one quad. */
export class SpriteGeometry extends Geometry {
  private readonly sprites: Stream;

  constructor() {
    const sprites = new Stream(Float32Array, BufferUsage.VERTEX);
    const each = { buffer: sprites.buffer, stride: SPRITE_BYTES, instance: true };
    const attributes = {
      aPosition: { buffer: new Float32Array(CORNERS), format: "float32x2" },
      aUV: { buffer: new Float32Array(CORNERS), format: "float32x2" },
      aBox: { ...each, format: "float32x4", offset: 0 },
      aDegrees: { ...each, format: "float32", offset: 16 },
      aColor: { ...each, format: "unorm8x4", offset: 20 },
      aRegion: { ...each, format: "unorm16x4", offset: 24 },
    } as const;
    super({ attributes, indexBuffer: new Uint32Array([0, 1, 2, 0, 2, 3]) });
    this.sprites = sprites;
  }

  fill({ sprites }: Instances, first: number, count: number): void {
    this.sprites.write(sprites.subarray((first * SPRITE_BYTES) / 4, ((first + count) * SPRITE_BYTES) / 4));
    this.instanceCount = count;
  }

  /** Filters and culling need it. It allows for any angle. */
  override get bounds(): Bounds {
    const [bounds, { data }] = [new Bounds(), this.sprites.buffer];
    for (let at = 0; at < this.sprites.length; at += SPRITE_BYTES / 4) {
      const reach = Math.hypot(data[at + 2], data[at + 3]) / 2;
      bounds.addFrame(data[at] - reach, data[at + 1] - reach, data[at] + reach, data[at + 1] + reach);
    }
    return bounds;
  }
}

/** A batch of streaks or paths. */
export class RibbonGeometry extends Geometry {
  private readonly vertices: Stream;
  private readonly indices: Stream;

  constructor() {
    const [vertices, indices] = [
      new Stream(Float32Array, BufferUsage.VERTEX),
      new Stream(Uint32Array, BufferUsage.INDEX),
    ];
    const each = { buffer: vertices.buffer, stride: VERTEX_BYTES };
    const attributes = {
      aPosition: { ...each, format: "float32x2", offset: 0 },
      aUV: { ...each, format: "float32x2", offset: 8 },
      aColor: { ...each, format: "unorm8x4", offset: 16 },
    } as const;
    super({ attributes, indexBuffer: indices.buffer });
    this.vertices = vertices;
    this.indices = indices;
  }

  fill(frame: Instances, first: number, count: number): void {
    const indices = frame.indices.subarray(first, first + count);
    let [lowest, highest] = [Infinity, 0];
    for (let at = 0; at < count; at++) {
      lowest = Math.min(lowest, indices[at]);
      highest = Math.max(highest, indices[at]);
    }
    this.vertices.write(frame.vertices.subarray((lowest * VERTEX_BYTES) / 4, ((highest + 1) * VERTEX_BYTES) / 4));
    this.indices.write(indices, lowest);
    this.indexCount = count;
  }
}
