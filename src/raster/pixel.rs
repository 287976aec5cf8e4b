//! Textures and blends pixels, a vector at a time.

use fearless_simd::prelude::*;
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::sampler::sample;
use super::{Bitmap, find_equivalent_blend};
use crate::base::blend::{Blend, Factor, Factors};
use crate::base::color::Color;
use crate::base::draw_list::Material;
use crate::base::lanes::{Bounded, Floats, Pairs, WIDEST, Words, pack_color, splat, to_floats};

/// Red, green, blue and alpha.
pub type Channels<S> = [Floats<S>; 4];

pub struct Shader<'a> {
    bitmap: &'a Bitmap,
    pub material: &'a Material,
    factors: Factors,
    multiplies: bool,
}

impl<'a> Shader<'a> {
    pub fn new(material: &'a Material, bitmap: &'a Bitmap) -> Self {
        Self {
            bitmap,
            material,
            factors: material.blend.factors(),
            multiplies: find_equivalent_blend(material.blend) == Some(Blend::Multiply),
        }
    }

    pub fn texture_size(&self) -> Vec2 {
        Vec2::from(self.bitmap.size.map(|side| side as f32))
    }

    /// What the premultiplied texture is multiplied by for a vertex colour.
    pub fn tint(&self, color: [u8; 4]) -> Vec4 {
        let color = Color::from_bytes(color).0;
        if self.material.blend.premultiplies_color() { (color.xyz() * color.w).extend(color.w) } else { color }
    }

    pub fn cells(&self) -> Vec2 {
        self.material.cells(self.bitmap.size)
    }

    /// Shades the first `count` of `pixels`, which are one vector at most. `texel` is in the texture's pixels.
    #[inline(always)]
    pub fn shade<S: Simd>(&self, simd: S, pixels: &mut [[u8; 4]], count: usize, texel: Pairs<S>, tint: &Channels<S>) {
        let [red_blue, green_alpha] = sample(self.bitmap, self.material, texel, count);
        let mut covered = Floats::<S>::from_fn(simd, |lane| lane as f32).simd_lt(count as f32);
        if !matches!(self.material.blend, Blend::Custom(_)) {
            covered &= (red_blue | green_alpha).simd_ne(0);
            if !covered.any_true() {
                return;
            }
        }
        let (before, sampled) =
            (load_pixels(simd, pixels), [red_blue & 0xffff, green_alpha & 0xffff, red_blue >> 16, green_alpha >> 16]);
        let (mut source, mut under) = (*tint, unpack::<S>(before));
        for channel in 0..4 {
            source[channel] = to_floats::<S>(sampled[channel]) * tint[channel] * (1.0 / (255.0 * 256.0));
            under[channel] *= 1.0 / 255.0;
        }
        let [red, green, blue, alpha] = self.blend::<S>(source, under);
        let after =
            pack_color::<S>([red.saturated(), green.saturated(), blue.saturated(), alpha.saturated()], &[255.0; 4]);
        store_pixels::<S>(covered.select(after, before), pixels);
    }

    #[inline(always)]
    fn blend<S: Simd>(&self, source: Channels<S>, mut under: Channels<S>) -> Channels<S> {
        let (alpha, one) = (source[3], splat(source[3].token(), 1.0));
        match self.material.blend {
            Blend::Normal => {
                for channel in 0..4 {
                    under[channel] = under[channel].mul_add(one - alpha, source[channel]);
                }
            }
            Blend::Add => {
                for channel in 0..3 {
                    under[channel] += source[channel];
                }
            }
            _ if self.multiplies => {
                // One alpha cannot darken each channel of a later background by its own factor. It takes the smallest
                // factor, and the colour makes up the difference for a background of mid grey.
                let (uncovered, mut factors) = (one - under[3], [one; 3]);
                for channel in 0..3 {
                    factors[channel] = self.over::<S>(source[channel], alpha, one);
                }
                let min_factor = factors[0].min(factors[1]).min(factors[2]).saturated();
                for channel in 0..3 {
                    under[channel] =
                        under[channel] * factors[channel] + (factors[channel] - min_factor) * uncovered * 0.5;
                }
                under[3] = one - uncovered * min_factor;
            }
            _ => {
                // Alpha is how much of a background would no longer show through.
                let (zero, mut shows_through) = (one * 0.0, one * 0.0);
                for channel in 0..3 {
                    let source = source[channel];
                    shows_through += self.over::<S>(source, alpha, one) - self.over::<S>(source, alpha, zero);
                    under[channel] = self.over::<S>(source, alpha, under[channel]);
                }
                under[3] = one - (one - under[3]) * (shows_through / 3.0).saturated();
            }
        }
        under
    }

    /// One channel, blended by the material's factors.
    #[inline(always)]
    fn over<S: Simd>(&self, source: Floats<S>, alpha: Floats<S>, under: Floats<S>) -> Floats<S> {
        let Factors { source: first, destination: second } = self.factors;
        source * factor::<S>(first, source, alpha, under) + under * factor::<S>(second, source, alpha, under)
    }
}

#[inline(always)]
fn factor<S: Simd>(factor: Factor, source: Floats<S>, alpha: Floats<S>, under: Floats<S>) -> Floats<S> {
    match factor {
        Factor::SourceColor => source,
        Factor::OneMinusSourceColor => -source + 1.0,
        Factor::SourceAlpha => alpha,
        Factor::OneMinusSourceAlpha => -alpha + 1.0,
        Factor::DestinationColor => under,
        Factor::OneMinusDestinationColor => -under + 1.0,
        Factor::One | Factor::DestinationAlpha => splat(source.token(), 1.0),
        Factor::Zero | Factor::OneMinusDestinationAlpha | Factor::SourceAlphaSaturate => splat(source.token(), 0.0),
    }
}

/// The first pixels, with zeros if there are too few.
#[inline(always)]
fn load_pixels<S: Simd>(simd: S, pixels: &[[u8; 4]]) -> Words<S> {
    let (lanes, mut padded) = (Words::<S>::LEN, [[0; 4]; WIDEST]);
    let whole = pixels.get(..lanes).unwrap_or_else(|| {
        padded[..pixels.len()].copy_from_slice(pixels);
        &padded[..lanes]
    });
    S::u8s::from_slice(simd, whole.as_flattened()).bitcast()
}

/// Writes as many of the first pixels as there are.
#[inline(always)]
fn store_pixels<S: Simd>(words: Words<S>, pixels: &mut [[u8; 4]]) {
    let (bytes, room) = (words.bitcast::<S::u8s>(), pixels.as_flattened_mut());
    match room.get_mut(..S::u8s::LEN) {
        Some(whole) => bytes.store_slice(whole),
        None => room.copy_from_slice(&bytes.as_slice()[..room.len()]),
    }
}

/// Each channel from 0 to 255.
#[inline(always)]
fn unpack<S: Simd>(pixels: Words<S>) -> Channels<S> {
    let (red, green) = (to_floats::<S>(pixels & 255), to_floats::<S>(pixels >> 8 & 255));
    [red, green, to_floats::<S>(pixels >> 16 & 255), to_floats::<S>(pixels >> 24)]
}

pub fn premultiplied(color: Color) -> [u8; 4] {
    Color((color.0.xyz() * color.0.w).extend(color.0.w)).to_bytes()
}

/// Gives premultiplied pixels straight alpha. Light that is brighter than its coverage takes its brightness as alpha.
#[inline(always)]
pub fn straighten<S: Simd>(simd: S, pixels: &mut [[u8; 4]]) {
    for group in pixels.chunks_mut(Words::<S>::LEN) {
        let words = load_pixels(simd, group);
        if words.simd_ne(0).any_true() {
            let mut color = unpack::<S>(words);
            color[3] = color[0].max(color[1]).max(color[2].max(color[3]));
            for channel in 0..3 {
                color[channel] = (color[channel].mul_add(255.0, color[3] * 0.5) / color[3].at_least(1.0)).floor();
            }
            store_pixels::<S>(pack_color::<S>(color, &[1.0; 4]), group);
        }
    }
}
