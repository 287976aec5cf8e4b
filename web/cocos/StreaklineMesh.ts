// Hands triangles to Creator's 2D batcher, as the engine's own MotionStreak does. StreaklineEffect makes these.

import { type IAssembler, type Texture2D, type UI, UIRenderer, _decorator, gfx } from "cc";
import { type Factor, type TriangleBatch, VERTEX_BYTES } from "streakline/host";

/** Whole triangles, and within the 4,096 vertices of one of the batcher's buffers. */
export const CORNERS_A_MESH = 3072;

const FACTORS: Record<Factor, gfx.BlendFactor> = {
  Zero: gfx.BlendFactor.ZERO,
  One: gfx.BlendFactor.ONE,
  SourceColor: gfx.BlendFactor.SRC_COLOR,
  OneMinusSourceColor: gfx.BlendFactor.ONE_MINUS_SRC_COLOR,
  SourceAlpha: gfx.BlendFactor.SRC_ALPHA,
  OneMinusSourceAlpha: gfx.BlendFactor.ONE_MINUS_SRC_ALPHA,
  DestinationColor: gfx.BlendFactor.DST_COLOR,
  OneMinusDestinationColor: gfx.BlendFactor.ONE_MINUS_DST_COLOR,
};

/** Each corner has a vertex of its own, so the indices just count up. */
const assembler: IAssembler = {
  fillBuffers({ renderData }: UIRenderer): void {
    const { meshBuffer, vertexOffset } = renderData!.chunk;
    for (let corner = 0; corner < renderData!.indexCount; corner++) {
      meshBuffer.iData[meshBuffer.indexOffset++] = vertexOffset + corner;
    }
    meshBuffer.setDirty();
  },
};

@_decorator.ccclass("StreaklineMesh")
export class StreaklineMesh extends UIRenderer {
  private texture: Texture2D | null = null;

  /** Shows up to `CORNERS_A_MESH` of the batch's corners from `first` on, in world space with y up. */
  show({ material, vertices, bytes, indices }: TriangleBatch, first: number, texture: Texture2D): void {
    // Creator's images have straight alpha, so for them the blend does the premultiplying.
    const isStraight = !material.builtin && material.premultipliesColor && material.source === "One";
    this.setBlend(FACTORS[isStraight ? "SourceAlpha" : material.source], FACTORS[material.destination]);
    if (texture !== this.texture) this.setTextureDirty();
    this.texture = texture;

    const data = this.renderData!;
    const count = Math.min(indices.length - first, CORNERS_A_MESH);
    data.resize(count, count);
    const { vb } = data.chunk;
    const opacity = this.node._uiProps.opacity;
    for (let corner = 0, to = 0; corner < count; corner++) {
      const from = indices[first + corner] * VERTEX_BYTES;
      const alpha = (bytes[from + 19] / 255) * opacity;
      const scale = (material.premultipliesColor && !isStraight ? alpha : 1) / 255;
      vb[to++] = vertices[from / 4];
      vb[to++] = -vertices[from / 4 + 1];
      vb[to++] = 0;
      vb[to++] = vertices[from / 4 + 2];
      vb[to++] = vertices[from / 4 + 3];
      vb[to++] = bytes[from + 16] * scale;
      vb[to++] = bytes[from + 17] * scale;
      vb[to++] = bytes[from + 18] * scale;
      vb[to++] = alpha;
    }
    data.updateRenderData(this, texture);
    this.markForUpdateRenderData();
  }

  private setBlend(source: gfx.BlendFactor, destination: gfx.BlendFactor): void {
    if (source === this._srcBlendFactor && destination === this._dstBlendFactor) return;
    this._srcBlendFactor = source;
    this._dstBlendFactor = destination;
    this._updateBlendFunc();
    this.renderData!.passDirty = true;
  }

  protected _flushAssembler(): void {
    this._assembler = assembler;
    // Otherwise the batcher overwrites each vertex's alpha with the node's.
    this._useVertexOpacity = true;
    if (!this.renderData) this.requestRenderData();
  }

  protected _canRender(): boolean {
    return super._canRender() && this.texture !== null;
  }

  protected _render(batcher: UI): void {
    batcher.commitComp(this, this.renderData, this.texture, assembler, null);
  }
}
