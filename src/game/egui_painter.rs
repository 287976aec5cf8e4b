//! Draws effects as egui meshes, on any egui backend.

use std::collections::HashMap;
use std::sync::Arc;

use egui::emath::TSTransform;
use egui::epaint::{Mesh, Vertex};
use egui::{Color32, ColorImage, Context, Painter, TextureHandle, TextureId, TextureOptions, TextureWrapMode, pos2};
use glam::{Vec3, Vec4Swizzles};

use crate::base::blend::{Blend, Factor};
use crate::base::color::Color;
use crate::base::draw_list::{DrawList, Material};
use crate::base::error::{Result, bail};
use crate::base::texture::Texture;
use crate::base::triangles::Triangles;

/// Paints a [`DrawList`] with an egui [`Painter`]. Keep one, as it holds the textures.
///
/// egui has a single blend state. Normal and additive layers are exact, and so are grey multiply and screen layers.
/// Coloured ones and custom blends get the nearest look that this state allows.
#[derive(Default)]
pub struct EguiPainter {
    images: HashMap<Texture, Arc<ColorImage>>,
    uploaded: HashMap<(Texture, TextureOptions), TextureHandle>,
    triangles: Triangles,
}

impl EguiPainter {
    /// A painter that knows the built-in textures.
    pub fn new() -> Self {
        Self::default()
    }

    /// Supplies or replaces the picture for one of [`Preset::textures`](crate::preset::Preset::textures).
    pub fn set_image(&mut self, texture: Texture, image: ColorImage) {
        self.uploaded.retain(|key, _| key.0 != texture);
        self.images.insert(texture, Arc::new(image));
    }

    /// Paints `list`, with `transform` taking its pixels to egui's points. A batch whose image is missing or too large
    /// is left out, and the first such is the error.
    pub fn paint(&mut self, painter: &Painter, list: &DrawList, transform: TSTransform) -> Result<()> {
        let mut triangles = std::mem::take(&mut self.triangles);
        triangles.fill(list, |texture| {
            self.image(texture).map_or([1, 1], |image| image.resolution().map(|side| side as u32))
        });
        let painted = triangles.batches().iter().map(|batch| {
            let vertices = triangles.vertices()[batch.vertices.clone()].iter().map(|vertex| Vertex {
                pos: transform * pos2(vertex.position.x, vertex.position.y),
                uv: pos2(vertex.uv.x, vertex.uv.y),
                color: vertex_color(vertex.color, batch.material.blend),
            });
            painter.add(Mesh {
                texture_id: self.upload(painter.ctx(), &batch.material)?,
                vertices: vertices.collect(),
                indices: triangles.indices()[batch.indices.clone()].to_vec(),
            });
            Ok(())
        });
        let outcome = painted.reduce(Result::and).unwrap_or(Ok(()));
        self.triangles = triangles;
        outcome
    }

    fn image(&mut self, texture: &Texture) -> Option<&Arc<ColorImage>> {
        if let Texture::Builtin(builtin) = texture {
            let size = builtin.size().map(|side| side as usize);
            let generate = || Arc::new(ColorImage::from_rgba_unmultiplied(size, &builtin.pixels()));
            return Some(self.images.entry(texture.clone()).or_insert_with(generate));
        }
        self.images.get(texture)
    }

    fn upload(&mut self, ctx: &Context, material: &Material) -> Result<TextureId> {
        let texture = &material.texture;
        let filter = if material.crisp { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
        let wrap_mode = if material.tiled { TextureWrapMode::Repeat } else { TextureWrapMode::ClampToEdge };
        let key = (texture.clone(), TextureOptions { wrap_mode, ..filter });
        if let Some(handle) = self.uploaded.get(&key) {
            return Ok(handle.id());
        }
        let Some(image) = self.image(texture).cloned() else { bail!("texture {texture}: give it to set_image first") };
        let most = ctx.input(|input| input.max_texture_side);
        if image.width().max(image.height()) > most {
            bail!("texture {texture}: this egui backend takes at most {most} px a side");
        }
        let handle = ctx.load_texture(texture.to_string(), image, key.1);
        Ok(self.uploaded.entry(key).or_insert(handle).id())
    }
}

/// egui adds the colour to what is under it times one minus the alpha, so the alpha says how much of that is lost.
fn vertex_color(straight: [u8; 4], blend: Blend) -> Color32 {
    let color = Color::from_bytes(straight).0;
    let (light, brightness) = (color.xyz() * color.w, color.xyz().element_sum() / 3.0);
    let premultiplied = match (blend, blend.factors().destination) {
        (Blend::Multiply, _) => Vec3::ZERO.extend(color.w * (1.0 - brightness)),
        (_, Factor::One) => light.extend(0.0),
        (_, Factor::OneMinusSourceColor) => light.extend(color.w * brightness),
        _ => light.extend(color.w),
    };
    let [red, green, blue, alpha] = Color(premultiplied).to_bytes();
    Color32::from_rgba_premultiplied(red, green, blue, alpha)
}
