import { Application } from "pixi.js";
import { EffectView } from "streakline/pixi";
import { type Scene, blade, preset, tracing } from "./scenes.js";

/** The names in presets/, which serve.js fills in. */
declare const GALLERY: string[];
/** The scenes are made for a stage of about this many pixels a side, and shrink on a smaller one. */
const STAGE_SIDE = 560;

const main = document.querySelector("main")!;
const say = (text: string): void => void (document.querySelector("output")!.value = text);

const app = new Application();
await app.init({ resizeTo: main, background: "#10131c", resolution: devicePixelRatio, autoDensity: true });
main.append(app.canvas);

let shown: EffectView | undefined;

function fit(): void {
  shown?.position.set(app.screen.width / 2, app.screen.height / 2);
  shown?.scale.set(Math.min(1, app.screen.width / STAGE_SIDE, app.screen.height / STAGE_SIDE));
}

async function show(scene: Scene, chosen: HTMLElement): Promise<void> {
  for (const button of document.querySelectorAll("button")) button.ariaPressed = String(button === chosen);
  const start = await scene();
  if (chosen.ariaPressed !== "true") return;
  shown?.destroy({ children: true });
  shown = app.stage.addChild(new EffectView({ eventMode: "static", hitArea: { contains: () => true } }));
  fit();
  start(shown, say);
}

function offer(section: string, name: string, scene: Scene): void {
  const button = document.getElementById(section)!.appendChild(document.createElement("button"));
  button.textContent = name.replace(/-/g, " ");
  button.addEventListener("click", () => show(scene, button).catch((error: Error) => say(error.message)));
}

app.renderer.on("resize", fit);
offer("games", "blade", blade);
offer("games", "tracing", tracing);
for (const name of GALLERY) offer("gallery", name, () => preset(name));
document.querySelector("button")!.click();
