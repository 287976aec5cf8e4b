// Sprites and meshes in gamma space with premultiplied alpha, as parts of PixiJS's shader template.

import {
  type GlProgram,
  type HighShaderBit,
  Shader,
  Texture,
  compileHighShaderGlProgram,
  compileHighShaderGpuProgram,
  localUniformBit,
  localUniformBitGl,
  roundPixelsBit,
  roundPixelsBitGl,
  textureBit,
  textureBitGl,
} from "pixi.js";

const tintGl: HighShaderBit = {
  name: "streakline-tint",
  vertex: {
    header: "in vec4 aColor;\nuniform float uPremultiplies;",
    main: "vColor *= vec4(aColor.rgb * mix(1.0, aColor.a, uPremultiplies), aColor.a);",
  },
  fragment: textureBitGl.fragment,
};

// A GPU moves corners to a grid, which may be as coarse as 1/16 px, and that shows on small sprites. So each corner
// goes to a grid point just outside the sprite, with the coordinates that belong there, and the excess is discarded.
const spriteGl: HighShaderBit = {
  name: "streakline-sprite",
  vertex: {
    header: `
      in vec4 aBox;
      in float aDegrees;
      in vec4 aRegion;
      uniform vec2 uPerCell;
      out vec2 vCorner;`,
    main: `
      // GLSL's own sine may be too rough for a large sprite: this is a series for an eighth of the angle, doubled thrice.
      float part = radians(mod(aDegrees + 180.0, 360.0) - 180.0) / 8.0;
      float sine = part * (1.0 - part * part / 6.0 * (1.0 - part * part / 20.0));
      vec2 axis = vec2(sqrt(1.0 - sine * sine), sine);
      for (int doubling = 0; doubling < 3; doubling++) axis = mat2(axis, -axis.y, axis.x) * axis;
      mat2 axes = mat2(axis * aBox.z, vec2(-axis.y, axis.x) * aBox.w);
      position = aBox.xy + axes * (aPosition - 0.5);`,
    end: `
      vec2 perClip = uResolution * 0.5;
      mat2 toPixels = mat2(modelViewProjectionMatrix[0].xy * perClip, modelViewProjectionMatrix[1].xy * perClip) * axes;
      float area = toPixels[0].x * toPixels[1].y - toPixels[0].y * toPixels[1].x;
      mat2 toCorner = mat2(toPixels[1].y, -toPixels[0].y, -toPixels[1].x, toPixels[0].x) / area;
      vec2 margin = vec2(length(toPixels[1]), length(toPixels[0])) / abs(area) / 8.0;
      vec2 exact = gl_Position.xy * perClip;
      vec2 moved = floor((exact + toPixels * (margin * sign(aPosition - 0.5))) * 16.0 + 0.5) / 16.0;
      vec4 region = floor(aRegion * 65535.0 + 0.5);
      vCorner = aPosition + toCorner * (moved - exact);
      vUV = (region.xy + vCorner * region.zw) * uPerCell;
      gl_Position.xy = abs(area) > 1e-4 ? moved / perClip : vec2(2.0);`,
  },
  fragment: {
    header: "in highp vec2 vCorner;",
    // The slack gives a pixel whose centre is on an edge to one side only.
    end: "if (floor(vCorner + 1e-5) != vec2(0.0)) discard;",
  },
};

// The same grid shows on thin ribbons. Here each pixel moves its coordinates by as much as the corners were moved.
const ribbonGl2: HighShaderBit = {
  name: "streakline-ribbon",
  vertex: {
    header: "out vec2 vShift;",
    end: `
      vec2 exact = gl_Position.xy * uResolution * 0.5;
      vShift = floor(exact * 16.0 + 0.5) / 16.0 - exact;
      gl_Position.xy += vShift / uResolution * 2.0;`,
  },
  fragment: {
    // PixiJS moves the version to the top of both stages.
    header: "#version 300 es\nin vec2 vShift;\nuniform sampler2D uTexture;",
    main: "outColor = texture(uTexture, vUV + dFdx(vUV) * vShift.x + dFdy(vUV) * vShift.y);",
  },
};

const tintGpu: HighShaderBit = {
  name: "streakline-tint",
  vertex: {
    header: `
      @in aColor: vec4<f32>;
      struct Look { uPerCell: vec2<f32>, uPremultiplies: f32 }
      @group(2) @binding(2) var<uniform> look: Look;`,
    main: "vColor *= vec4(aColor.rgb * aColor.a, aColor.a);",
  },
  fragment: textureBit.fragment,
};

const spriteGpu: HighShaderBit = {
  name: "streakline-sprite",
  vertex: {
    header: "@in aBox: vec4<f32>;\n@in aDegrees: f32;\n@in aRegion: vec4<f32>;",
    main: `
      let angle = radians(aDegrees - round(aDegrees / 360.0) * 360.0);
      let offset = (aPosition - 0.5) * aBox.zw;
      let region = round(aRegion * 65535.0);
      position = aBox.xy + offset * cos(angle) + vec2(-offset.y, offset.x) * sin(angle);
      uv = (region.xy + aUV * region.zw) * look.uPerCell;`,
  },
};

export type Kind = "sprites" | "mesh";

const programs: Partial<Record<Kind, Pick<Shader, "glProgram" | "gpuProgram">>> = {};

export function makeShader(kind: Kind): Shader {
  const name = `streakline-${kind}`;
  const [gl, gpu] =
    kind === "sprites"
      ? [
          [tintGl, spriteGl],
          [tintGpu, spriteGpu],
        ]
      : [[tintGl], [tintGpu]];
  programs[kind] ??= {
    glProgram: compileHighShaderGlProgram({ name, bits: [localUniformBitGl, roundPixelsBitGl, ...gl] }),
    gpuProgram: compileHighShaderGpuProgram({ name, bits: [localUniformBit, roundPixelsBit, ...gpu] }),
  };
  const look = { uPerCell: { type: "vec2<f32>", value: [1, 1] }, uPremultiplies: { type: "f32", value: 1 } };
  const { source } = Texture.EMPTY;
  return new Shader({ ...programs[kind], resources: { uTexture: source, uSampler: source.style, look } });
}

let exactRibbons: GlProgram | undefined;

/** A better program for meshes, which needs WebGL 2. */
export function exactRibbonProgram(): GlProgram {
  return (exactRibbons ??= compileHighShaderGlProgram({
    name: "streakline-ribbon",
    bits: [localUniformBitGl, roundPixelsBitGl, { name: "streakline-corner-tint", vertex: tintGl.vertex }, ribbonGl2],
  }));
}
