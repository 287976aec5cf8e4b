// Loads an export as docs/engines.md says to, and draws its frames over the job's background with the origin at the centre.
const SIDE = 256;
const TIMEOUT_MS = 120_000;

function load(source) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: source, onload, onerror }));
  });
}

async function pixi({ file, background, premultiplied }, canvas) {
  await load("node_modules/pixi.js/dist/pixi.js");
  const renderer = await PIXI.autoDetectRenderer({ canvas, width: SIDE, height: SIDE, background, preference: "webgl" });
  await PIXI.Assets.init({ preferences: { preferWorkers: false } });
  const options = premultiplied ? { textureOptions: { alphaMode: "premultiplied-alpha" } } : {};
  const { data } = await PIXI.Assets.load({ src: file, data: options });
  const textures = data.animations.fx.map((name) => PIXI.Texture.from(name));
  const sprite = new PIXI.AnimatedSprite({ textures, anchor: textures[0].defaultAnchor, autoUpdate: false });
  sprite.position.set(SIDE / 2);
  sprite.blendMode = data.meta.blendMode;
  const stage = new PIXI.Container({ children: [sprite] });
  return {
    timing: { frames: sprite.totalFrames, seconds: sprite.totalFrames / data.meta.playback.fx.frameRate },
    show(frame) {
      sprite.gotoAndStop(frame);
      renderer.render(stage);
    },
  };
}

async function phaser({ file, format, background }, canvas) {
  await load("node_modules/phaser/dist/phaser.js");
  const scene = await new Promise((resolve) => {
    function preload() {
      if (format === "aseprite") return this.load.aseprite("fx", "fx.png", file);
      if (file.includes("multiatlas")) this.load.multiatlas("fx", file);
      else this.load.atlas("fx", "fx.png", file);
      this.load.animation("fx-anims", "fx.anims.json");
    }
    function create() {
      resolve(this);
    }
    const options = { backgroundColor: background, banner: false, audio: { noAudio: true } };
    new Phaser.Game({ type: Phaser.WEBGL, canvas, width: SIDE, height: SIDE, scene: { preload, create }, ...options });
  });
  if (format === "aseprite") scene.anims.createFromAseprite("fx");
  const sprite = scene.add.sprite(SIDE / 2, SIDE / 2, "fx").play("fx");
  const { customData } = sprite.texture;
  sprite.setBlendMode((customData.meta ?? customData).blendMode.toUpperCase());
  const { frames, duration } = sprite.anims.currentAnim;
  scene.game.loop.stop();
  return {
    timing: { frames: frames.length, seconds: duration / 1000 },
    show(frame) {
      sprite.anims.pause(frames[frame]);
      scene.game.step(0, 0);
    },
  };
}

async function cocos({ file, background }, canvas) {
  const home = "node_modules/cocos2d-html5/";
  document.ccConfig = { COCOS2D_DEBUG: 1, renderMode: 1, tag: canvas.id };
  for (const list of ["jsRes", "res", "resCfg"]) await load(`${home}cfg/${list}.js`);
  for (const script of cc.resCfg["cocos2d-html5"].ref) await load(script.replace(/^\[.*\]/, home));
  cc.setup(canvas.id);
  cc.Director.getInstance().setOpenGLView(cc.EGLView.getInstance());
  const preload = (names) => new Promise((resolve) => cc.Loader.preload(names.map((src) => ({ src })), resolve));
  await preload([file]);
  const sheets = cc.SAXParser.getInstance().parse(file).properties.spritesheets;
  await preload(sheets.flatMap((sheet) => [sheet, sheet.replace(/plist$/, "png")]));
  cc.AnimationCache.getInstance().addAnimations(file);
  const animation = cc.AnimationCache.getInstance().getAnimation("fx");
  const frames = animation.getFrames().map((frame) => frame.getSpriteFrame());
  const sprite = cc.Sprite.createWithSpriteFrame(frames[0]);
  sprite.setPosition(SIDE / 2, SIDE / 2);
  return {
    timing: { frames: frames.length, seconds: animation.getDuration() },
    show(frame) {
      cc.renderContext.fillStyle = background;
      cc.renderContext.fillRect(0, -SIDE, SIDE, SIDE);
      sprite.setDisplayFrame(frames[frame]);
      sprite.visit();
    },
  };
}

export async function draw(job) {
  const canvas = Object.assign(document.createElement("canvas"), { id: "stage", width: SIDE, height: SIDE });
  document.body.append(canvas);
  const timeout = new Promise((_, reject) => setTimeout(reject, TIMEOUT_MS, new Error(`${job.engine} never loaded`)));
  const { timing, show } = await Promise.race([{ pixi, phaser, cocos }[job.engine](job, canvas), timeout]);
  const pictures = job.frames.map((frame) => {
    show(frame);
    return canvas.toDataURL();
  });
  return { timing, pictures };
}
