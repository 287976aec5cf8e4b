//! The document's images: loaded once, and shown in panels as well as on the canvas.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::{self, Color32, Rect, TextureHandle, Ui};

use crate::base::error::{Error, Result};
use crate::base::texture::Texture;
use crate::clip::Region;
use crate::effect::Preset;
use crate::raster::Textures;

/// A larger image is uploaded whole only when it is shown large enough to need it.
const MAX_THUMBNAIL_SIDE: u32 = 2048;

#[derive(Default)]
pub struct Pictures {
    pub textures: Textures,
    handles: HashMap<Texture, TextureHandle>,
    /// The textures that the document names, and those among them that do not load.
    pub used: Vec<Texture>,
    pub missing: Vec<(Texture, Error)>,
    /// Set when all load, but a clip's frames do not fit its sheet.
    pub misfit: Option<Error>,
    /// The textures of the layer that was last copied.
    pub copied: Vec<Texture>,
    /// A texture picker that has asked for a file, and then its answer.
    pub wanted_by: Option<egui::Id>,
    pub chosen: Option<(egui::Id, Texture)>,
}

impl Pictures {
    /// Lets go of the last document's files.
    pub fn start_afresh(&mut self) {
        for texture in std::mem::take(&mut self.used).iter().filter(|texture| matches!(texture, Texture::File(_))) {
            self.forget(texture);
        }
    }

    fn forget(&mut self, texture: &Texture) {
        self.textures.forget(texture);
        self.handles.remove(texture);
    }

    pub fn reload(&mut self, texture: &Texture) -> Result<()> {
        self.forget(texture);
        self.textures.get(texture).map(drop)
    }

    pub fn set_used(&mut self, preset: &Preset) {
        self.used = preset.textures();
        self.missing =
            self.used.iter().filter_map(|texture| Some((texture.clone(), self.textures.get(texture).err()?))).collect();
        self.misfit = self.missing.is_empty().then(|| self.textures.check(preset).err()).flatten();
    }

    pub fn size(&self, texture: &Texture) -> Option<egui::Vec2> {
        self.textures.get(texture).ok().map(|bitmap| egui::Vec2::from(bitmap.size.map(|side| side as f32)))
    }

    /// Uploads `texture` if no upload has the detail that `scale` screen points for each of its pixels need.
    fn get_texture_id(&mut self, ctx: &egui::Context, texture: &Texture, scale: f32) -> Option<egui::TextureId> {
        let bitmap = self.textures.get(texture).ok()?;
        let max_side = ctx.input(|input| input.max_texture_side) as u32;
        let thumbnail_stride = bitmap.find_display_stride(max_side.min(MAX_THUMBNAIL_SIDE));
        let is_thumbnail = thumbnail_stride as f32 * scale * ctx.pixels_per_point() <= 1.0;
        let stride = if is_thumbnail { thumbnail_stride } else { bitmap.find_display_stride(max_side) };
        if self
            .handles
            .get(texture)
            .is_none_or(|handle| (handle.resolution()[0] as u32) < bitmap.size[0].div_ceil(stride))
        {
            let bitmap = bitmap.subsample(stride);
            let image = egui::ColorImage::from_rgba_premultiplied(
                bitmap.size.map(|side| side as usize),
                bitmap.pixels.as_flattened(),
            );
            self.handles.insert(
                texture.clone(),
                ctx.load_texture(texture.to_string(), Arc::new(image), egui::TextureOptions::LINEAR),
            );
        }
        Some(self.handles[texture].id())
    }

    /// Fills `rect` with the texture, or with one region of it, set upright.
    pub fn paint(&mut self, ui: &Ui, texture: &Texture, region: Option<Region>, rect: Rect, tint: Color32) {
        let Some(size) = self.size(texture) else { return };
        let uv = region.map_or(Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)), |region| {
            let footprint = egui::Vec2::from(region.footprint().map(|side| side as f32));
            Rect::from_min_size((egui::vec2(region.x as f32, region.y as f32) / size).to_pos2(), footprint / size)
        });
        let scale = rect.size().max_elem() / (uv.size() * size).max_elem();
        let Some(id) = self.get_texture_id(ui.ctx(), texture, scale) else { return };
        let mut mesh = egui::Mesh::with_texture(id);
        mesh.add_rect_with_uv(rect, uv, tint);
        if region.is_some_and(|region| region.rotated) {
            let turned = [uv.right_top(), uv.right_bottom(), uv.left_top(), uv.left_bottom()];
            mesh.vertices.iter_mut().zip(turned).for_each(|(vertex, uv)| vertex.uv = uv);
        }
        ui.painter().add(mesh);
    }
}
