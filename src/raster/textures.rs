//! Loads the images that an effect names.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use image::RgbaImage;

use super::{decode_image, read_image_size};
use crate::base::error::{Error, Result, bail};
use crate::base::texture::Texture;
use crate::clip::Region;
use crate::effect::{Kind, Preset};

const MAX_DISPLAYED_PIXELS: f64 = 8192.0 * 8192.0;

/// A texture, ready to be sampled.
#[derive(Debug)]
pub struct Bitmap {
    /// Width and height.
    pub size: [u32; 2],
    /// RGBA with premultiplied alpha, top row first.
    pub pixels: Vec<[u8; 4]>,
}

impl From<RgbaImage> for Bitmap {
    fn from(image: RgbaImage) -> Self {
        let size = [image.width(), image.height()];
        let mut pixels: Vec<[u8; 4]> =
            bytemuck::try_cast_vec(image.into_raw()).unwrap_or_else(|(_, bytes)| bytes.as_chunks().0.to_vec());
        premultiply(&mut pixels);
        Self { size, pixels }
    }
}

pub fn premultiply(pixels: &mut [[u8; 4]]) {
    for [red, green, blue, alpha] in pixels {
        for channel in [red, green, blue] {
            *channel = ((u32::from(*channel) * u32::from(*alpha) + 127) / 255) as u8;
        }
    }
}

impl Bitmap {
    /// The smallest stride for [`subsample`](Self::subsample) at which no side exceeds `max_side`, and a copy for the
    /// GPU takes at most 256 MB.
    pub fn find_display_stride(&self, max_side: u32) -> u32 {
        let area_stride = (self.pixels.len() as f64 / MAX_DISPLAYED_PIXELS).sqrt().ceil() as u32;
        self.size[0].max(self.size[1]).div_ceil(max_side.max(1)).max(area_stride)
    }

    /// A copy of every `stride`th pixel of every `stride`th row, or itself for a stride of 1.
    pub fn subsample(self: Arc<Self>, stride: u32) -> Arc<Self> {
        if stride <= 1 {
            return self;
        }
        let rows = self.pixels.chunks(self.size[0] as usize).step_by(stride as usize);
        let pixels = rows.flat_map(|row| row.iter().step_by(stride as usize)).copied().collect();
        Arc::new(Self { size: self.size.map(|side| side.div_ceil(stride)), pixels })
    }
}

/// Loads each texture when it is first asked for, and remembers it or why it failed.
#[derive(Debug, Default)]
pub struct Textures(Mutex<HashMap<Texture, Result<Arc<Bitmap>>>>);

impl Textures {
    /// The texture's pixels.
    pub fn get(&self, texture: &Texture) -> Result<Arc<Bitmap>> {
        let mut loaded = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        loaded
            .entry(texture.clone())
            .or_insert_with(|| decode_image(texture).map(|image| Arc::new(image.into())))
            .clone()
    }

    /// Makes the next [`get`](Self::get) load it afresh.
    pub fn forget(&self, texture: &Texture) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(texture);
    }

    /// Fails if a texture of `preset` does not load, or a clip's frame lies outside its sheet.
    pub fn check(&self, preset: &Preset) -> Result<()> {
        TextureSizes::collect(preset, |texture| Ok(self.get(texture)?.size)).map(drop)
    }
}

/// The sizes of a preset's textures. Finding them also checks that each clip's frames lie within its sheet.
#[derive(Debug)]
pub struct TextureSizes(HashMap<Texture, [u32; 2]>);

impl TextureSizes {
    /// Reads only the headers.
    pub fn read(preset: &Preset) -> Result<Self> {
        Self::collect(preset, read_image_size)
    }

    /// Decodes each texture to prove that it is whole, and keeps one in memory at a time.
    pub fn verify(preset: &Preset) -> Result<Self> {
        Self::collect(preset, |texture| Ok(decode_image(texture)?.dimensions().into()))
    }

    /// The memory that `texture` takes when it is decoded.
    pub fn get_bytes(&self, texture: &Texture) -> u64 {
        self.0.get(texture).map_or(0, |&[width, height]| u64::from(width) * u64::from(height) * 4)
    }

    /// The memory that all of them take.
    pub fn total_bytes(&self) -> u64 {
        self.0.keys().map(|texture| self.get_bytes(texture)).sum()
    }

    /// The memory that the largest takes.
    pub fn max_bytes(&self) -> u64 {
        self.0.keys().map(|texture| self.get_bytes(texture)).max().unwrap_or(0)
    }

    fn collect(preset: &Preset, get_size: impl Fn(&Texture) -> Result<[u32; 2]>) -> Result<Self> {
        let mut sizes = HashMap::new();
        for texture in preset.textures() {
            // The caller names the preset, so the image goes into the cause.
            let size = get_size(&texture).map_err(|error| Error::new(format_args!("texture {error}")))?;
            sizes.insert(texture, size);
        }
        for layer in &preset.layers {
            let Kind::Clip(clip) = &layer.kind else { continue };
            for (frame, number) in clip.frames.iter().zip(1..) {
                let Some(region) = frame.region.filter(Region::has_pixels) else {
                    continue;
                };
                let texture = frame.texture.as_ref().unwrap_or(&clip.texture);
                let ([width, height], [covers_x, covers_y]) = (sizes[texture], region.footprint());
                if region.x + covers_x > width || region.y + covers_y > height {
                    let (name, x, y) = (&layer.name, region.x, region.y);
                    bail!(
                        "layer {name:?}: the region of picture {number}, {covers_x}x{covers_y} at ({x}, {y}), lies outside {texture}, which is {width}x{height}"
                    );
                }
            }
        }
        Ok(Self(sizes))
    }
}
