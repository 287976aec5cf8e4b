//! How a rendered image stands for what the effect does to the background that it is later drawn over.

use crate::base::blend::{Blend, Factor};
use crate::base::color::Color;

/// How the pixels of a rendered image are to be read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PixelEncoding {
    /// Drawn under the effect. Left out, the image is transparent.
    pub background: Option<Color>,
    /// Keeps colour multiplied by alpha, where additive light is colour that exceeds its alpha.
    pub premultiplied: bool,
    /// The mode that the image will be drawn with. Only an effect that multiplies throughout may ask for `Multiply`.
    pub blend: Blend,
}

/// The built-in mode that acts on the background as `blend` does, if there is one. An image of layers that all have
/// the same such mode can be drawn with that mode in their place.
pub fn find_equivalent_blend(blend: Blend) -> Option<Blend> {
    let factors = blend.factors();
    match (factors.source, factors.destination) {
        (Factor::One, Factor::OneMinusSourceColor) | (Factor::OneMinusDestinationColor, Factor::One) => {
            Some(Blend::Screen)
        }
        (Factor::DestinationColor, Factor::Zero | Factor::OneMinusSourceAlpha)
        | (Factor::Zero, Factor::SourceColor | Factor::OneMinusSourceColor) => Some(Blend::Multiply),
        (Factor::DestinationColor | Factor::OneMinusDestinationColor, _) => None,
        (_, Factor::One) => Some(Blend::Add),
        (_, Factor::Zero | Factor::SourceAlpha | Factor::OneMinusSourceAlpha) => Some(Blend::Normal),
        _ => None,
    }
}

/// Turns pixels that were drawn over white into the most transparent premultiplied ones that multiply by the same
/// factors. Over white they also look the same with normal blending.
pub(super) fn extract_multiply_factors(pixels: &mut [[u8; 4]]) {
    for [red, green, blue, alpha] in pixels {
        let min = (*red).min(*green).min(*blue);
        [*red, *green, *blue, *alpha] = [*red - min, *green - min, *blue - min, u8::MAX - min];
    }
}
