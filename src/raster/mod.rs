//! Draws a [`DrawList`] into pixels with no GPU. It keeps 8 bits between blends, as a game's screen does, so the two
//! agree.

mod decode;
mod encoding;
mod pixel;
mod sampler;
mod shapes;
mod textures;

use std::sync::Arc;

pub use decode::{decode_image, read_image_size};
pub use encoding::{PixelEncoding, find_equivalent_blend};
use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;
pub use image::RgbaImage;
use rayon::prelude::*;
use shapes::Band;
pub(crate) use textures::premultiply;
pub use textures::{Bitmap, TextureSizes, Textures};

use crate::base::blend::Blend;
use crate::base::color::Color;
use crate::base::draw_list::{DrawList, Geometry};
use crate::base::error::Result;
use crate::base::limits::IMAGE_SIDE;

/// Which part of the effect a picture shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The picture's width and height.
    pub size: [u32; 2],
    /// Where in the picture the effect's origin is.
    pub origin: Vec2,
    /// Picture pixels for each effect pixel.
    pub scale: f32,
}

impl View {
    /// Of `size` with the origin in the middle, or with no size around `bounds`.
    pub fn new(size: Option<[u32; 2]>, bounds: Option<(Vec2, Vec2)>, scale: f32) -> Self {
        size.map_or_else(|| Self::around(bounds, scale), |size| Self { scale, ..Self::centred(size) })
    }

    /// At scale 1, with the origin in the middle.
    pub fn centred(size: [u32; 2]) -> Self {
        Self { size, origin: Vec2::from(size.map(|side| side as f32)) / 2.0, scale: 1.0 }
    }

    /// The fewest whole pixels that hold `bounds` at `scale`, with the origin on a pixel's corner.
    pub fn around(bounds: Option<(Vec2, Vec2)>, scale: f32) -> Self {
        let (min, max) = bounds.unwrap_or_default();
        // The slack keeps rounding from adding an empty row.
        let (min, max) = ((min * scale + 1e-3).floor(), (max * scale - 1e-3).ceil());
        Self { size: (max - min).to_array().map(|side| (side as u32).max(1)), origin: -min, scale }
    }

    /// Where a point of the effect is in the image.
    pub fn to_image(self, point: Vec2) -> Vec2 {
        point * self.scale + self.origin
    }
}

/// Draws `list` as an image with straight alpha, on all cores. With no `background` it is transparent, and additive
/// light gets the alpha that makes it right over black.
pub fn render(list: &DrawList, textures: &Textures, view: &View, background: Option<Color>) -> Result<RgbaImage> {
    render_encoded(list, textures, view, &PixelEncoding { background, ..PixelEncoding::default() })
}

/// As [`render`], for an image that is premultiplied or is drawn with another blend mode.
pub fn render_encoded(
    list: &DrawList,
    textures: &Textures,
    view: &View,
    encoding: &PixelEncoding,
) -> Result<RgbaImage> {
    let multiplies = encoding.blend == Blend::Multiply;
    let background = if multiplies { Some(Color::WHITE) } else { encoding.background };
    let [width, height] = view.size;
    IMAGE_SIDE.check(width.max(height).into()).map_err(|error| error.within("the frame's size"))?;
    let bitmaps =
        list.batches().iter().map(|batch| textures.get(&batch.material.texture)).collect::<Result<Vec<_>>>()?;
    let mut image = RgbaImage::new(width, height);
    let pixels: &mut [[u8; 4]] = bytemuck::cast_slice_mut(&mut image);
    let rows = (height as usize).div_ceil(rayon::current_num_threads() * 2).max(32);
    pixels.par_chunks_mut(rows * width.max(1) as usize).enumerate().for_each(|(index, pixels)| {
        if let Some(background) = background {
            pixels.fill(pixel::premultiplied(background));
        }
        let mut band = Band { pixels, width: width as usize, top: index * rows, view: *view };
        dispatch!(Level::new(), simd => draw_band(simd, list, &bitmaps, &mut band));
        if multiplies {
            encoding::extract_multiply_factors(band.pixels);
        }
        if !encoding.premultiplied {
            dispatch!(Level::new(), simd => pixel::straighten(simd, band.pixels));
        }
    });
    Ok(image)
}

#[inline(always)]
fn draw_band<S: Simd>(simd: S, list: &DrawList, bitmaps: &[Arc<Bitmap>], band: &mut Band) {
    for (batch, bitmap) in list.batches().iter().zip(bitmaps) {
        let shader = pixel::Shader::new(&batch.material, bitmap);
        match batch.geometry.clone() {
            Geometry::Sprites(range) => {
                for sprite in &list.sprites()[range] {
                    band.sprite(simd, sprite, &shader);
                }
            }
            Geometry::Mesh(range) => {
                for corners in list.indices()[range].as_chunks::<3>().0 {
                    band.triangle(simd, corners.map(|index| list.vertices()[index as usize]), &shader);
                }
            }
        }
    }
}
