//! Blend factors as OpenGL numbers them.

use crate::base::blend::Factor;

pub fn get_gl_number(factor: Factor) -> u32 {
    match factor {
        Factor::Zero => 0,
        Factor::One => 1,
        Factor::SourceColor => 768,
        Factor::OneMinusSourceColor => 769,
        Factor::SourceAlpha => 770,
        Factor::OneMinusSourceAlpha => 771,
        Factor::DestinationAlpha => 772,
        Factor::OneMinusDestinationAlpha => 773,
        Factor::DestinationColor => 774,
        Factor::OneMinusDestinationColor => 775,
        Factor::SourceAlphaSaturate => 776,
    }
}
