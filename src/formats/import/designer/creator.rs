//! The look of a plist that is made for Cocos Creator, which treats textures unlike Cocos2d-x.

use image::{RgbaImage, imageops};

use super::Emitter;
use super::plist::Entries;
use crate::base::blend::{Blend, Factor, Factors};
use crate::base::error::Result;
use crate::formats::import::gdx::unpremultiply;
use crate::formats::import::{Input, images};
use crate::raster::decode_image;

/// Whether Creator saved the file, or Streakline wrote it for Creator.
pub fn is_for_creator(entries: &Entries) -> bool {
    let has_own_factor = |key| entries.get(key).is_some_and(|text| matches!(text.trim().parse(), Ok(2..=10)));
    entries.get("targetEngine").is_some_and(|engine| engine == "creator")
        || entries.contains_key("spriteFrameUuid")
        || ["blendFuncSource", "blendFuncDestination"].into_iter().any(has_own_factor)
}

/// Restates the blend mode and texture of `emitter`. Creator trims the texture, and does not premultiply it.
pub fn convert_look(input: &Input, emitter: &mut Emitter) -> Result<()> {
    let factors = if let Blend::Custom(raw) = emitter.blend { raw } else { emitter.blend.factors() };
    emitter.blend = match factors {
        Factors { source: Factor::SourceAlpha, destination: Factor::OneMinusSourceAlpha } => Blend::Normal,
        Factors { source: Factor::SourceAlpha, destination: Factor::One } => Blend::Add,
        _ => Blend::Custom(factors),
    };
    // A missing image is reported when the effect is checked or drawn.
    let Ok(original) = decode_image(&emitter.texture) else { return Ok(()) };
    let mut image = trim_transparent_borders(&original);
    // The runtime premultiplies every texture, which this undoes in advance.
    if matches!(emitter.blend, Blend::Custom(_)) && unpremultiply(&mut image) {
        input.note("its image is not premultiplied as its blend factors assume, so its alpha is raised to its color");
    }
    if image != original {
        emitter.texture = images::embed(&format!("{}-straight", input.stem()), &image)?;
    }
    Ok(())
}

fn trim_transparent_borders(image: &RgbaImage) -> RgbaImage {
    let visible = image.enumerate_pixels().filter(|pixel| pixel.2[3] > 0).map(|(x, y, _)| glam::uvec2(x, y));
    match visible.map(|position| (position, position)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
        Some((min, max)) => imageops::crop_imm(image, min.x, min.y, max.x - min.x + 1, max.y - min.y + 1).to_image(),
        None => image.clone(),
    }
}
