import { type BLEND_MODES, Mesh, type Renderer, type Shader, type TextureSource } from "pixi.js";
import type { Factor, Instances, Material } from "../host.js";
import { RibbonGeometry, SpriteGeometry } from "./geometry.js";
import { type Kind, exactRibbonProgram, makeShader } from "./shaders.js";

const GL_FACTORS: Record<Factor, number> = {
  Zero: 0,
  One: 1,
  SourceColor: 0x300,
  OneMinusSourceColor: 0x301,
  SourceAlpha: 0x302,
  OneMinusSourceAlpha: 0x303,
  DestinationColor: 0x306,
  OneMinusDestinationColor: 0x307,
};

/** Shows one batch at a time, of one kind. */
export class BatchMesh extends Mesh<SpriteGeometry | RibbonGeometry, Shader> {
  private shown: Material | undefined;

  constructor(private readonly kind: Kind) {
    const geometry = kind === "sprites" ? new SpriteGeometry() : new RibbonGeometry();
    super({ geometry, shader: makeShader(kind), eventMode: "none" });
  }

  show(frame: Instances, { material, first, count }: Instances["batches"][number], source: TextureSource): void {
    this.geometry.fill(frame, first, count);
    const { resources } = this.shader!;
    if (material === this.shown && resources.uTexture === source) return;
    this.shown = material;
    resources.uTexture = source;
    resources.uSampler = source.style;
    resources.look.uniforms.uPerCell = (material.grid ?? [source.pixelWidth, source.pixelHeight]).map(
      (cells) => 1 / cells,
    );
    resources.look.uniforms.uPremultiplies = Number(material.premultipliesColor);
    resources.look.update();
    const nearest = material.destination === "One" ? "add" : "normal";
    this.blendMode = material.blend === "custom" ? nearest : material.blend;
  }

  /** Does what depends on the renderer, just before it draws. */
  prepare(renderer: Renderer): void {
    if (!("gl" in renderer)) return;
    if (this.kind === "mesh" && renderer.context.webGLVersion === 2) this.shader!.glProgram = exactRibbonProgram();
    if (this.shown?.blend !== "custom") return;
    // PixiJS has no call for a raw pair of factors, so its WebGL table is taught one. WebGPU keeps the nearest mode.
    const { source, destination } = this.shown;
    const name = `streakline-${source}-${destination}`;
    const { blendModesMap } = renderer.state as unknown as { blendModesMap: Record<string, number[]> };
    blendModesMap[name] ??= [
      GL_FACTORS[source],
      GL_FACTORS[destination],
      GL_FACTORS.One,
      GL_FACTORS.OneMinusSourceAlpha,
    ];
    this.blendMode = name as BLEND_MODES;
  }

  override destroy(): void {
    if (this.destroyed) return;
    const { geometry, shader } = this;
    super.destroy();
    geometry.destroy(true);
    shader?.destroy();
  }
}
