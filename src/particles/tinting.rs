//! Each particle's colour.

use fearless_simd::prelude::*;
use glam::Vec4;

use super::Particles;
use super::block::{Block, Column, fill, vector_rows};
use super::varying::{Property, Room, Varying};
use crate::base::color::{Color, ColorRamp};
use crate::base::lanes::{Bounded, gradient, pack_color, splat};
use crate::base::track::Range;

#[derive(Debug)]
pub struct Tinting {
    gradient: ColorRamp,
    palette: Vec<Color>,
    channels: [Option<Varying>; 4],
    /// There is more to it than the gradient.
    varies: bool,
}

#[derive(Default)]
pub struct TintScratch {
    channels: [Column; 4],
    track: Room,
    colors: Column,
}

impl Tinting {
    pub fn new(particles: &Particles) -> Self {
        let clamp = particles.clamp_ends.then_some(Range(0.0, 1.0));
        let Particles { red, green, blue, opacity, palette, .. } = particles;
        let channels =
            [(red, Property::Red), (green, Property::Green), (blue, Property::Blue), (opacity, Property::Opacity)]
                .map(|(track, property)| Varying::unless(1.0, track, property).map(|channel| channel.clamped(clamp)));
        let varies = !palette.is_empty() || channels.iter().any(Option::is_some);
        Self { gradient: particles.color.ramp(), palette: palette.clone(), channels, varies }
    }

    /// The bits of RGBA bytes.
    #[inline(always)]
    pub fn colors<'a, S: Simd>(
        &self,
        simd: S,
        block: &Block,
        progress: &Column,
        tint: Color,
        scratch: &'a mut TintScratch,
    ) -> &'a mut Column {
        let (TintScratch { channels, track, colors }, len, brightest) = (scratch, block.len, tint.brightest());
        let (first, steps) = (self.gradient.first, &self.gradient.steps[..]);
        if !self.varies {
            match *steps {
                // The commonest gradient gets a loop with no loop inside it.
                [(start, per_width, change)] => {
                    let scale = Vec4::from(brightest);
                    let (first, only) = (first * scale, (start, per_width, (Vec4::from(change) * scale).into()));
                    fill!(colors, len, |row| {
                        pack_color::<S>(gradient::<S>(first, &[only], progress.load(simd, row)), &[1.0; 4]).bitcast()
                    });
                }
                _ => fill!(colors, len, |row| {
                    pack_color::<S>(gradient::<S>(first, steps, progress.load(simd, row)), &brightest).bitcast()
                }),
            }
            return colors;
        }
        let [reds, greens, blues, alphas] = &mut *channels;
        for row in vector_rows::<S>(len) {
            let [red, green, blue, alpha] = gradient::<S>(first, steps, progress.load(simd, row));
            reds.store::<S>(row, red);
            greens.store::<S>(row, green);
            blues.store::<S>(row, blue);
            alphas.store::<S>(row, alpha);
        }
        if !self.palette.is_empty() {
            self.apply_palette(simd, block, channels);
        }
        for (channel, factor) in channels.iter_mut().zip(&self.channels) {
            if let Some(factor) = factor {
                let factors = factor.at(simd, block, progress, track);
                fill!(channel, len, |row| (channel.load(simd, row) * factors.load(simd, row)).saturated());
            }
        }
        let [reds, greens, blues, alphas] = &*channels;
        fill!(colors, len, |row| {
            let color = [reds.load(simd, row), greens.load(simd, row), blues.load(simd, row), alphas.load(simd, row)];
            pack_color::<S>(color, &brightest).bitcast()
        });
        colors
    }

    #[inline(always)]
    fn apply_palette<S: Simd>(&self, simd: S, block: &Block, channels: &mut [Column; 4]) {
        for (index, channel) in channels.iter_mut().enumerate() {
            fill!(channel, block.len, |row| {
                let pick = Property::Palette.unit::<S>(block.ids(simd, row)) * self.palette.len() as f32;
                let (mut factor, mut place) = (splat(simd, 1.0), 0.0);
                for entry in &self.palette {
                    factor = pick.simd_ge(place).select(splat(simd, entry.0[index]), factor);
                    place += 1.0;
                }
                channel.load(simd, row) * factor
            });
        }
    }
}
