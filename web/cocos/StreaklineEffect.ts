// Plays a Streakline preset in Cocos Creator 3.8. Copy this file and StreaklineMesh.ts into your assets.

import { Component, Enum, type EventTouch, Node, TextAsset, Texture2D, UITransform, _decorator } from "cc";
import { DrawList, Effect, type Material, Player, Pool, builtinPixels, isReady } from "streakline/host";
import { CORNERS_A_MESH, StreaklineMesh } from "./StreaklineMesh";

const { ccclass, property, requireComponent } = _decorator;

export enum Mode {
  /** Plays at the node. */
  Play,
  /** Follows a touch within the node. */
  Blade,
  /** Makes the first path a tracing exercise for touches within the node. */
  Trace,
  /** Shows only what `fire` starts. */
  Fire,
}

const builtins = new Map<string, Texture2D>();

function builtinTexture({ texture: name, tiled, crisp }: Material): Texture2D {
  const key = [name, tiled, crisp].join();
  if (!builtins.has(key)) {
    const { width, height, data } = builtinPixels(name, { premultiplied: true });
    const texture = new Texture2D();
    texture.reset({ width, height, format: Texture2D.PixelFormat.RGBA8888 });
    texture.uploadData(data);
    builtins.set(key, texture);
  }
  return builtins.get(key)!;
}

/**
 * It starts once the game has awaited `init`. Its node then emits `"ready"` with the player, `"effect"` with each
 * `EffectEvent` and `"trace"` with each `TraceEvent`. The player's coordinates are the world's, with y negated.
 */
@ccclass("StreaklineEffect")
@requireComponent(UITransform)
export class StreaklineEffect extends Component {
  @property({ type: TextAsset, tooltip: "The preset, renamed to end in .txt" })
  preset: TextAsset | null = null;

  @property({ type: [Texture2D], tooltip: "The preset's image files, in the order in which it first uses them" })
  images: Texture2D[] = [];

  @property({ type: Enum(Mode) })
  mode = Mode.Play;

  @property({ tooltip: "The label that the first clip starts with" })
  label = "";

  private live: { effect: Effect; player: Player; pool: Pool; list: DrawList } | null = null;
  private meshes: StreaklineMesh[] = [];

  /** For labels, strokes, tint and the rest. `null` until it has started. */
  get player(): Player | null {
    return this.live?.player ?? null;
  }

  /** Plays the preset once at a point in the world, with y up. */
  fire(x: number, y: number): void {
    this.live?.pool.fire(this.live.effect, x, -y, { scale: Math.abs(this.node.worldScale.x) });
  }

  protected onEnable(): void {
    this.listen("on");
  }

  protected onDisable(): void {
    this.listen("off");
    this.touchEnd();
    this.meshes.forEach((mesh) => (mesh.enabled = false));
  }

  protected onDestroy(): void {
    const { live } = this;
    if (live) [live.effect, live.player, live.pool, live.list].forEach((part) => part.free());
    this.meshes.forEach((mesh) => mesh.isValid && mesh.node.destroy());
    this.live = null;
  }

  protected lateUpdate(seconds: number): void {
    if (!this.live && this.preset && isReady()) this.begin(this.preset);
    if (!this.live) return;
    const { player, pool, list } = this.live;
    const plays = this.mode !== Mode.Fire;
    this.followNode(player);
    const events = [...(plays ? player.advance(seconds) : []), ...pool.advance(seconds)];
    list.clear();
    if (plays) player.draw(list);
    pool.draw(list);
    this.draw(list);
    player.traceEvents().forEach((event) => this.node.emit("trace", event));
    events.forEach((event) => this.node.emit("effect", event));
  }

  private begin(preset: TextAsset): void {
    try {
      const effect = new Effect(preset.text);
      if (effect.images.some((_, index) => !this.images[index])) throw new Error(`assign ${effect.images.join(", ")}`);
      const player = new Player(effect, { followsPaths: this.mode !== Mode.Blade });
      if (this.label) player.clip().play(this.label);
      if (this.mode === Mode.Blade) player.lift();
      if (this.mode === Mode.Trace) player.startTracing();
      this.live = { effect, player, pool: new Pool(), list: new DrawList() };
    } catch (error) {
      this.enabled = false;
      console.error(`${preset.name}: ${(error as Error).message}`);
      return;
    }
    this.node.emit("ready", this.player);
  }

  private followNode(player: Player): void {
    const { worldPosition, worldScale, worldMatrix } = this.node;
    // The node's up, which a mirror in x leaves alone, as an angle clockwise from the world's.
    const rotation = (Math.atan2(worldMatrix.m04, worldMatrix.m05) * 180) / Math.PI;
    const flipped = worldMatrix.m00 * worldMatrix.m05 < worldMatrix.m01 * worldMatrix.m04;
    if (this.mode !== Mode.Blade) player.moveTo(worldPosition.x, -worldPosition.y);
    player.set({ rotation, flipped, scale: Math.abs(worldScale.x) });
  }

  private draw(list: DrawList): void {
    // Making a built-in texture may move the module's memory, so it comes before the triangles are read.
    const textures = list.instances().batches.map(({ material }) => this.textureOf(material));
    let used = 0;
    list
      .triangles((material) => this.textureOf(material))
      .forEach((batch, index) => {
        for (let first = 0; first < batch.indices.length; first += CORNERS_A_MESH) {
          const mesh = (this.meshes[used++] ??= this.addMesh());
          mesh.enabled = true;
          mesh.show(batch, first, textures[index]);
        }
      });
    this.meshes.slice(used).forEach((mesh) => (mesh.enabled = false));
  }

  private addMesh(): StreaklineMesh {
    const node = new Node("Streakline batch");
    node.layer = this.node.layer;
    node.parent = this.node;
    return node.addComponent(StreaklineMesh);
  }

  private textureOf(material: Material): Texture2D {
    const { Filter, WrapMode } = Texture2D;
    const index = this.live!.effect.images.indexOf(material.texture);
    const texture = material.builtin ? builtinTexture(material) : this.images[index];
    const filter = material.crisp ? Filter.NEAREST : Filter.LINEAR;
    texture.setFilters(filter, filter);
    texture.setWrapMode(material.tiled ? WrapMode.REPEAT : WrapMode.CLAMP_TO_EDGE, WrapMode.CLAMP_TO_EDGE);
    return texture;
  }

  private listen(state: "on" | "off"): void {
    // A node that listens for touches keeps them from the buttons under it.
    if (state === "on" && this.mode !== Mode.Blade && this.mode !== Mode.Trace) return;
    this.node[state](Node.EventType.TOUCH_START, this.touchStart, this);
    this.node[state](Node.EventType.TOUCH_MOVE, this.touchMove, this);
    this.node[state](Node.EventType.TOUCH_END, this.touchEnd, this);
    this.node[state](Node.EventType.TOUCH_CANCEL, this.touchEnd, this);
  }

  private touchStart(touch: EventTouch): void {
    const { x, y } = touch.getUILocation();
    this.player?.[this.mode === Mode.Blade ? "press" : "traceDown"](x, -y);
  }

  private touchMove(touch: EventTouch): void {
    const { x, y } = touch.getUILocation();
    this.player?.[this.mode === Mode.Blade ? "moveTo" : "traceMove"](x, -y);
  }

  private touchEnd(): void {
    this.player?.[this.mode === Mode.Blade ? "lift" : "traceUp"]();
  }
}
