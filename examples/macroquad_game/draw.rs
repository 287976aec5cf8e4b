//! Draws a Streakline `DrawList` with macroquad, as the editor does. Copy this file into your game.

use std::collections::HashMap;

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation, TextureWrap};
use macroquad::prelude::*;
use streakline::preset::Factor;
use streakline::{Blend, DrawList, Texture, Triangles};

/// Whole triangles, and under macroquad's default of 5,000 indices a call.
const CORNERS_A_CALL: usize = 4800;

const VERTEX: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
uniform mat4 Model; uniform mat4 Projection; uniform float Premultiplies;
varying highp vec2 uv; varying mediump vec4 tint;
void main() {
    gl_Position = Projection * Model * vec4(position, 1);
    uv = texcoord;
    tint = color0 / 255.0;
    tint.rgb *= mix(1.0, tint.a, Premultiplies);
}";

const FRAGMENT: &str = "#version 100
varying highp vec2 uv; varying mediump vec4 tint; uniform sampler2D Texture;
void main() { gl_FragColor = texture2D(Texture, uv) * tint; }";

#[derive(Default)]
pub struct Renderer {
    images: HashMap<Texture, Image>,
    textures: HashMap<streakline::Material, Texture2D>,
    materials: HashMap<Blend, Material>,
    triangles: Triangles,
}

impl Renderer {
    pub fn draw(&mut self, list: &DrawList) {
        let Self { images, textures, materials, triangles } = self;
        triangles.fill(list, |texture| {
            let image = image(images, texture);
            [image.width.into(), image.height.into()]
        });
        for batch in triangles.batches() {
            let (material, vertices) = (&batch.material, &triangles.vertices()[batch.vertices.clone()]);
            let texture = textures.entry(material.clone()).or_insert_with(|| upload(images, material));
            gl_use_material(materials.entry(material.blend).or_insert_with(|| blending(material.blend)));
            for corners in triangles.indices()[batch.indices.clone()].chunks(CORNERS_A_CALL) {
                let vertices = corners.iter().map(|&index| vertices[index as usize]).map(|vertex| Vertex {
                    position: vec3(vertex.position.x, vertex.position.y, 0.0),
                    uv: vec2(vertex.uv.x, vertex.uv.y),
                    color: vertex.color,
                    normal: Vec4::ZERO,
                });
                let indices = (0..corners.len() as u16).collect();
                draw_mesh(&Mesh { vertices: vertices.collect(), indices, texture: Some(texture.clone()) });
            }
        }
        gl_use_default_material();
    }
}

/// The texture's pixels, premultiplied. One that does not load is reported, and shows in magenta.
fn image<'a>(images: &'a mut HashMap<Texture, Image>, texture: &Texture) -> &'a Image {
    images.entry(texture.clone()).or_insert_with(|| {
        let mut image = load(texture).unwrap_or_else(|error| {
            eprintln!("{texture}: {error}");
            Image::gen_image_color(1, 1, MAGENTA)
        });
        for [red, green, blue, alpha] in image.get_image_data_mut() {
            for channel in [red, green, blue] {
                *channel = (f32::from(*channel) * f32::from(*alpha) / 255.0).round() as u8;
            }
        }
        image
    })
}

fn load(texture: &Texture) -> Result<Image, Box<dyn std::error::Error>> {
    Ok(match texture {
        Texture::Builtin(builtin) => {
            let [width, height] = builtin.size().map(|side| side as u16);
            Image { bytes: builtin.pixels(), width, height }
        }
        Texture::File(file) => Image::from_file_with_format(&std::fs::read(file)?, None)?,
        Texture::Embedded(image) => Image::from_file_with_format(&image.bytes, None)?,
    })
}

fn upload(images: &mut HashMap<Texture, Image>, material: &streakline::Material) -> Texture2D {
    let texture = Texture2D::from_image(image(images, &material.texture));
    texture.set_filter(if material.crisp { FilterMode::Nearest } else { FilterMode::Linear });
    if material.tiled {
        let id = texture.raw_miniquad_id();
        // SAFETY: nothing else uses macroquad's context during this one call.
        unsafe { get_internal_gl() }.quad_context.texture_set_wrap(id, TextureWrap::Repeat, TextureWrap::Clamp);
    }
    texture
}

fn blending(blend: Blend) -> Material {
    let factor = |factor| match factor {
        Factor::One | Factor::DestinationAlpha => BlendFactor::One,
        Factor::Zero | Factor::OneMinusDestinationAlpha | Factor::SourceAlphaSaturate => BlendFactor::Zero,
        Factor::SourceColor => BlendFactor::Value(BlendValue::SourceColor),
        Factor::SourceAlpha => BlendFactor::Value(BlendValue::SourceAlpha),
        Factor::DestinationColor => BlendFactor::Value(BlendValue::DestinationColor),
        Factor::OneMinusSourceColor => BlendFactor::OneMinusValue(BlendValue::SourceColor),
        Factor::OneMinusSourceAlpha => BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        Factor::OneMinusDestinationColor => BlendFactor::OneMinusValue(BlendValue::DestinationColor),
    };
    let state = |source, destination| Some(BlendState::new(Equation::Add, factor(source), factor(destination)));
    let pipeline_params = PipelineParams {
        color_blend: state(blend.factors().source, blend.factors().destination),
        alpha_blend: state(Factor::One, Factor::OneMinusSourceAlpha),
        ..Default::default()
    };
    let uniforms = vec![UniformDesc::new("Premultiplies", UniformType::Float1)];
    let params = MaterialParams { pipeline_params, uniforms, ..Default::default() };
    let material = load_material(ShaderSource::Glsl { vertex: VERTEX, fragment: FRAGMENT }, params)
        .expect("the shaders are valid");
    material.set_uniform("Premultiplies", f32::from(blend.premultiplies_color()));
    material
}
