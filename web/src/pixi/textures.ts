import { Assets, BufferImageSource, ImageSource, type Texture, type TextureSource } from "pixi.js";
import { init } from "../browser.js";
import { download } from "../files.js";
import { Effect, type Material, builtinPixels } from "../host.js";

/** The sources made of one picture. WebGL keeps wrapping and filtering with the pixels, so each way needs its own. */
type Variants = Map<number, TextureSource>;

const images = new Map<string, { source: TextureSource; variants: Variants }>();
const builtins = new Map<string, Variants>();

/** Supplies or replaces one of an effect's `images`. The texture must be a whole image, not a frame of an atlas. */
export function setTexture(name: string, texture: Texture): void {
  if (texture.frame.width !== texture.source.width || texture.frame.height !== texture.source.height) {
    throw new Error(`texture ${name}: it must be a whole image, not a frame of an atlas`);
  }
  images.set(name, { source: texture.source, variants: new Map() });
}

/** Fetches a preset and the images that it names. It loads the runtime too, if `init` has not been called. */
export async function loadEffect(url: string | URL): Promise<Effect> {
  const address = new URL(url, globalThis.document?.baseURI ?? location.href);
  // A bundler may inline a small preset as a data address, which has no folder.
  const folder = /^(data|blob):$/.test(address.protocol) ? "./" : new URL(".", address).href;
  const [text] = await Promise.all([download(address).then((response) => response.text()), init()]);
  try {
    const effect = new Effect(text, folder);
    const load = async (name: string): Promise<void> => {
      const path = name.slice(folder.length).split("/").map(encodeURIComponent).join("/");
      const texture = await Assets.load<Texture | null>(new URL(folder + path, location.href).href);
      if (!texture) throw new Error(`texture ${name}: PixiJS cannot load this kind of file`);
      if (images.get(name)?.source !== texture.source) setTexture(name, texture);
    };
    await Promise.all(effect.images.map(load));
    return effect;
  } catch (error) {
    throw new Error(`${String(url)}: ${(error as Error).message}`, { cause: error });
  }
}

/** The material's picture, premultiplied, with its wrapping and filtering. */
export function sourceOf({ texture, builtin, tiled, crisp }: Material): TextureSource {
  const image = builtin ? undefined : images.get(texture);
  if (!builtin && !image) throw new Error(`texture ${texture}: load it with loadEffect, or give it to setTexture`);
  const variants = image?.variants ?? builtins.get(texture) ?? new Map<number, TextureSource>();
  const key = Number(tiled) * 2 + Number(crisp);
  let source = variants.get(key);
  if (source) return source;

  const style = { addressModeU: tiled ? "repeat" : "clamp-to-edge", scaleMode: crisp ? "nearest" : "linear" } as const;
  if (image) {
    source = new ImageSource({ resource: image.source.resource, alphaMode: image.source.alphaMode, ...style });
  } else {
    const { width, height, data } = builtinPixels(texture, { premultiplied: true });
    const pixels = { resource: data, width, height, format: "rgba8unorm", alphaMode: "premultiplied-alpha" } as const;
    source = new BufferImageSource({ ...pixels, ...style });
    builtins.set(texture, variants);
  }
  variants.set(key, source);
  return source;
}
