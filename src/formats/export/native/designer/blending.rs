//! The blend factors and texture pixels that give a layer's `blend` in each Cocos engine.
//!
//! Cocos2d-x premultiplies a PNG when it loads it, and the vertex color only for the factors 1/771. Creator premultiplies
//! neither.

use image::{RgbaImage, imageops};

use super::Design;
use crate::base::blend::{Blend, Factor, Factors};
use crate::formats::export::CocosTarget;
use crate::raster::premultiply;

/// The least alpha that is above Creator's default trim threshold of 1.
const UNTRIMMED_ALPHA: u8 = 2;

pub struct Blending {
    pub factors: Factors,
    pixels: Pixels,
    target: CocosTarget,
}

#[derive(Clone, Copy, PartialEq)]
enum Pixels {
    Straight,
    Premultiplied,
    /// Premultiplied, with an alpha of 1. Both engines draw such a texture alike.
    OpaqueLight,
}

impl Blending {
    pub fn new(design: &mut Design, target: CocosTarget) -> Self {
        let (blend, is_creator) = (design.emitter.layer.blend, target == CocosTarget::Creator);
        let with_source_alpha = Factors { source: Factor::SourceAlpha, ..blend.factors() };
        let (factors, pixels) = match blend {
            Blend::Add => (with_source_alpha, Pixels::OpaqueLight),
            Blend::Screen => (blend.factors(), Pixels::OpaqueLight),
            Blend::Normal if is_creator => (with_source_alpha, Pixels::Straight),
            Blend::Normal | Blend::Multiply | Blend::Custom(_) => (
                if let Blend::Custom(raw) = blend { raw } else { blend.factors() },
                if is_creator { Pixels::Premultiplied } else { Pixels::Straight },
            ),
        };
        let engine_premultiplies_color = !is_creator && factors == Blend::Normal.factors();
        let applies_opacity = engine_premultiplies_color || factors.source == Factor::SourceAlpha;
        let differs = if blend.premultiplies_color() { !applies_opacity } else { engine_premultiplies_color };
        if differs && design.channel(3) != [1.0.into(); 2] {
            design.fault("this `blend` with an opacity below 1");
        }
        if is_creator && [factors.source, factors.destination].contains(&Factor::Zero) {
            design.fault("a `blend` factor of `Zero`, which Creator replaces with its default");
        }
        Self { factors, pixels, target }
    }

    pub fn convert_texture(&self, image: RgbaImage) -> RgbaImage {
        let mut image = pad_to_square(image);
        if self.pixels != Pixels::Straight {
            premultiply(image.as_chunks_mut().0);
        }
        if self.pixels == Pixels::OpaqueLight {
            image.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
        }
        if self.target == CocosTarget::Creator {
            // Creator trims transparent borders and stretches the rest to the particle's size.
            for corner in [0, image.width() - 1] {
                let alpha = &mut image[(corner, corner)][3];
                *alpha = UNTRIMMED_ALPHA.max(*alpha);
            }
        }
        image
    }
}

/// Cocos2d-x draws every particle as a square, and Creator keeps the image's proportions. A square image suits both.
fn pad_to_square(image: RgbaImage) -> RgbaImage {
    let side = image.width().max(image.height());
    let mut square = RgbaImage::new(side, side);
    imageops::replace(&mut square, &image, ((side - image.width()) / 2).into(), ((side - image.height()) / 2).into());
    square
}
