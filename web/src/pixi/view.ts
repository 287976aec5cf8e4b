import { Container, type ContainerOptions, type DestroyOptions, Ticker } from "pixi.js";
import { DrawList, type Effect, type FireSettings, Player, Pool, type Settings, isReady } from "../host.js";
import { BatchMesh } from "./batch-mesh.js";
import type { Kind } from "./shaders.js";
import { sourceOf } from "./textures.js";

export interface EffectViewOptions extends ContainerOptions {
  /** With `false`, the game calls `update` itself. Otherwise `Ticker.shared` does. */
  autoUpdate?: boolean;
}

/**
 * A container that plays and draws effects, in its own coordinates.
 *
 * It emits `"effect"` with each `EffectEvent`, and `"trace"` with each `TraceEvent`. The second argument is the player,
 * or `undefined` for an effect that was fired.
 */
export class EffectView extends Container {
  // These wait until they are needed, so that a view can be made before the runtime has loaded.
  private fired: Pool | undefined;
  private list: DrawList | undefined;
  private readonly players = new Set<Player>();
  private readonly meshes: Record<Kind, BatchMesh[]> = { sprites: [], mesh: [] };
  private readonly tick = (ticker: Ticker): void => this.update(ticker.deltaMS / 1000);

  constructor({ autoUpdate = true, ...options }: EffectViewOptions = {}) {
    super(options);
    this.onRender = (renderer) => this.allMeshes().forEach((mesh) => mesh.prepare(renderer));
    if (autoUpdate) Ticker.shared.add(this.tick);
  }

  /** The effects that were fired. They are drawn over the players. */
  get pool(): Pool {
    return (this.fired ??= new Pool());
  }

  /** Plays an effect once, and forgets it. */
  fire(effect: Effect, x: number, y: number, settings?: FireSettings): void {
    this.pool.fire(effect, x, y, settings);
  }

  /** Adds a player to steer. It stays until it is freed. */
  play(effect: Effect, x = 0, y = 0, settings?: Settings): Player {
    const player = new Player(effect, settings);
    player.teleport(x, y);
    this.players.add(player);
    return player;
  }

  /** Moves everything on by `seconds`, emits its events, and updates the picture. */
  update(seconds: number): void {
    if (!isReady()) return;
    this.forgetFreed();
    const reports = [...this.players].flatMap((player) => [
      ...player.traceEvents().map((event) => () => this.emit("trace", event, player)),
      ...player.advance(seconds).map((event) => () => this.emit("effect", event, player)),
    ]);
    const fired = this.pool.advance(seconds);
    // Listeners run after all has advanced, as they may add or remove players, or destroy the view.
    reports.forEach((report) => report());
    fired.forEach((event) => this.emit("effect", event, undefined));
    if (!this.destroyed) this.redraw();
  }

  private allMeshes(): BatchMesh[] {
    return [...this.meshes.sprites, ...this.meshes.mesh];
  }

  private forgetFreed(): void {
    for (const player of this.players) if (player.freed) this.players.delete(player);
  }

  private redraw(): void {
    this.forgetFreed();
    const list = (this.list ??= new DrawList());
    list.clear();
    this.players.forEach((player) => player.draw(list));
    this.pool.draw(list);
    // Making a built-in texture may move the module's memory, so it comes before the frame is read.
    const sources = list.instances().batches.map((batch) => sourceOf(batch.material));
    const frame = list.instances();
    const used = { sprites: 0, mesh: 0 };
    frame.batches.forEach((batch, index) => {
      const mesh = (this.meshes[batch.kind][used[batch.kind]++] ??= new BatchMesh(batch.kind));
      if (this.children[index] !== mesh) this.addChildAt(mesh, index);
      mesh.show(frame, batch, sources[index]);
    });
    for (const kind of ["sprites", "mesh"] as const) {
      this.meshes[kind].slice(used[kind]).forEach((mesh) => mesh.removeFromParent());
    }
  }

  /** Frees its players too. */
  override destroy(options?: DestroyOptions): void {
    Ticker.shared.remove(this.tick);
    this.players.forEach((player) => player.free());
    this.allMeshes().forEach((mesh) => mesh.destroy());
    this.fired?.free();
    this.list?.free();
    super.destroy(options);
  }
}
