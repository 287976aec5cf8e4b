//! The images that go beside a file of particles.

use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::Parcel;
use crate::Texture;
use crate::base::error::Result;
use crate::base::limits::IMAGE_SIDE;
use crate::formats::encode_png;
use crate::formats::export::names::{file_stem, to_ascii_stem};
use crate::particles::Particles;
use crate::raster::decode_image;

/// Adds the particles' picture to `parcel`, or each frame of their sheet, and gives the files' names. These engines
/// keep a picture's proportions, so it is stretched to the particles' own and then handed to `finish`.
pub fn deliver(
    particles: &Particles,
    parcel: &mut Parcel,
    finish: impl Fn(RgbaImage) -> RgbaImage,
) -> Result<Vec<String>> {
    if let Texture::File(file) = &particles.texture
        && !file.exists()
    {
        let name = file_stem(&file.file_name().unwrap_or_default().to_string_lossy());
        parcel.note(format!("the image {} is missing; the game must supply {name}", file.display()));
        return Ok(vec![name]);
    }
    let image = decode_image(&particles.texture)?;
    let (columns, rows, most) =
        particles.sheet.as_ref().map_or((1, 1, None), |own| (own.columns, own.rows, own.frames));
    let (width, height) = ((image.width() / columns).max(1), (image.height() / rows).max(1));
    let wanted =
        if particles.height.is_some() { height } else { (width as f32 * particles.aspect).round().max(1.0) as u32 };
    IMAGE_SIDE.check(wanted.into()).map_err(|error| error.within("the texture at its `aspect`"))?;
    let frames = (0..most.unwrap_or(u32::MAX).min(columns * rows).min(image.width() * image.height())).map(|index| {
        let (x, y) = (index % columns * image.width() / columns, index / columns * image.height() / rows);
        let cell = imageops::crop_imm(&image, x, y, width, height).to_image();
        let cell = if wanted == height { cell } else { imageops::resize(&cell, width, wanted, FilterType::Triangle) };
        Ok(add(encode_png(&finish(cell))?, parcel))
    });
    frames.collect()
}

/// Names are plain ASCII, as libGDX reads its files in the platform's own encoding.
fn add(bytes: Vec<u8>, parcel: &mut Parcel) -> String {
    if let Some((name, _)) = parcel.companions.iter().find(|file| file.1 == bytes) {
        return name.clone();
    }
    let stem = to_ascii_stem(&parcel.stem);
    let name = format!("{stem}_particle{}.png", parcel.companions.len() + 1);
    parcel.companions.push((name.clone(), bytes));
    name
}
