//! The last pass: each particle's size, angle, colour and frame, written out as sprites.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;

use super::block::{Block, Column, Points, Stage, fill, vector_rows};
use super::spawn::{Births, Spawn};
use super::tinting::{TintScratch, Tinting};
use super::varying::{Property, Room, Varying};
use super::{Align, Particles, Sheet, SheetPlay};
use crate::base::color::Color;
use crate::base::draw_list::Sprite;
use crate::base::lanes::{Bounded, Floats, Pairs, Words, heading, splat, store_rows, to_words};
use crate::base::pose::Pose;
use crate::base::track::Range;

const SPRITE_WORDS: usize = size_of::<Sprite>() / 4;
/// A region one cell wide and one high, as the second word of `Sprite::region`.
const ONE_CELL: u32 = 1 | 1 << 16;
/// A particle that has all but stopped faces the way it was aimed: this many pixels a second are added that way.
const AIM_BIAS: f32 = 0.05;

#[derive(Debug)]
pub struct Look {
    size: Varying,
    height: Option<Varying>,
    aspect: f32,
    rotation: Option<Varying>,
    spin: Range,
    align: Align,
    stretch: f32,
    tinting: Tinting,
    sheet: Option<Sheet>,
    bounded: bool,
}

/// What the earlier passes found.
pub struct Located<'a> {
    pub block: &'a Block,
    pub positions: &'a mut Points,
    pub velocities: &'a Points,
    pub stage: &'a Stage,
    pub spawn: &'a Spawn,
    pub births: &'a Births,
}

#[derive(Default)]
pub struct LookScratch {
    progress: Column,
    tracks: [Room; 3],
    aims: Column,
    angles: Column,
    stretched: Column,
    cells: Column,
    tints: TintScratch,
}

impl Look {
    pub fn new(particles: &Particles) -> Self {
        let clamp = particles.clamp_ends.then_some(Range(0.0, f32::MAX));
        Self {
            size: Varying::new(&particles.size, Property::Size).clamped(clamp),
            height: particles.height.as_ref().map(|height| Varying::new(height, Property::Height).clamped(clamp)),
            aspect: particles.aspect,
            rotation: Varying::unless(0.0, &particles.rotation, Property::Rotation),
            spin: particles.spin,
            align: if particles.stretch > 0.0 { Align::Velocity } else { particles.align },
            stretch: particles.stretch,
            tinting: Tinting::new(particles),
            sheet: particles.sheet.clone(),
            bounded: particles.bounds.is_some(),
        }
    }

    pub fn needs_velocity(&self) -> bool {
        self.align == Align::Velocity
    }

    /// `sprites` has room for the block, rounded up to whole vectors.
    #[inline]
    pub fn paint(&self, located: &mut Located, tint: Color, scratch: &mut LookScratch, sprites: &mut [Sprite]) {
        dispatch!(Level::new(), simd => self.paint_all(simd, located, tint, scratch, bytemuck::cast_slice_mut(sprites)));
    }

    #[inline(always)]
    fn paint_all<S: Simd>(
        &self,
        simd: S,
        located: &mut Located,
        tint: Color,
        scratch: &mut LookScratch,
        words: &mut [f32],
    ) {
        let (block, pose, len, zeros) = (located.block, located.stage.pose, located.block.len, &Column::ZERO);
        let LookScratch {
            progress,
            tracks: [width_room, height_room, turn_room],
            aims,
            angles,
            stretched,
            cells,
            tints,
        } = scratch;
        block.progress(simd, &block.age, progress);
        let colors = self.tinting.colors(simd, block, progress, tint, tints);
        if self.bounded {
            hide_strays(simd, located, colors);
        }
        let mut widths = self.size.at(simd, block, progress, width_room);
        let (heights, aspect) = match &self.height {
            Some(height) => (height.at(simd, block, progress, height_room), 1.0),
            None => (widths, self.aspect),
        };
        let turns = match &self.rotation {
            Some(rotation) => rotation.at(simd, block, progress, turn_room),
            None => zeros,
        };
        if self.align != Align::None {
            simd.vectorize(
                #[inline(always)]
                || self.align(simd, located, progress, aims),
            );
        }
        if self.stretch > 0.0 {
            fill!(stretched, len, |row| located
                .velocities
                .load(simd, row)
                .length()
                .mul_add(self.stretch, widths.load(simd, row).at_least(0.0)));
            widths = stretched;
        }
        if let Some(sheet) = &self.sheet {
            fill!(cells, len, |row| cell::<S>(
                sheet,
                block.ids(simd, row),
                block.age.load(simd, row),
                progress.load(simd, row)
            )
            .bitcast());
        }
        let mut facing = if self.align == Align::None { &block.angle } else { &*aims };
        let cells = if self.sheet.is_some() { &*cells } else { zeros };
        let (positions, handedness) = (&mut *located.positions, pose.handedness());
        if pose != Pose::IDENTITY {
            let (axis, origin) = (pose.apply_to_vector(Vec2::X * handedness), Pairs::splat(simd, pose.position));
            fill!(positions, len, |row| {
                let Pairs { x, y } = positions.load(simd, row);
                Pairs { x: x * handedness, y }.turned(Pairs::splat(simd, axis)) + origin
            });
        }
        if self.rotation.is_some() || pose != Pose::IDENTITY {
            fill!(angles, len, |row| (facing.load(simd, row) + turns.load(simd, row))
                .mul_add(handedness, pose.rotation));
            facing = angles;
        }
        let scale = Vec2::new(handedness, aspect) * pose.scale;
        let spin = Range(self.spin.0 * handedness, self.spin.1 * handedness);
        for (row, words) in vector_rows::<S>(len).zip(words.chunks_exact_mut(SPRITE_WORDS * Words::<S>::LEN)) {
            let Pairs { x, y } = positions.load(simd, row);
            let (width, height) =
                (widths.load(simd, row).at_least(0.0) * scale.x, heights.load(simd, row).at_least(0.0) * scale.y);
            let spin = Property::Spin.draw::<S>(spin, block.ids(simd, row));
            let rotation = spin.mul_add(block.age.load(simd, row), facing.load(simd, row));
            let one_cell = splat(simd, f32::from_bits(ONE_CELL));
            store_rows::<S, _>(
                [x, y, width, height, rotation, colors.load(simd, row), cells.load(simd, row), one_cell],
                words,
            );
        }
    }

    /// Writes the angles that the rotation is counted from.
    #[inline(always)]
    fn align<S: Simd>(&self, simd: S, located: &Located, progress: &Column, angles: &mut Column) {
        let Located { block, spawn, births, velocities, .. } = *located;
        fill!(angles, block.len, |row| spawn.direction.value(simd, &births.direction, row, progress.load(simd, row))
            + block.angle.load(simd, row));
        if self.align == Align::Velocity {
            fill!(angles, block.len, |row| velocities
                .load(simd, row)
                .plus(heading::<S>(angles.load(simd, row)), splat(simd, AIM_BIAS))
                .degrees());
        }
    }
}

/// Makes the particles outside the stage's bounds clear.
#[inline(always)]
fn hide_strays<S: Simd>(simd: S, located: &Located, colors: &mut Column) {
    let (min, max) = located.stage.bounds;
    fill!(colors, located.block.len, |row| {
        let Pairs { x, y } = located.positions.load(simd, row);
        let inside = x.simd_ge(min.x) & x.simd_le(max.x) & y.simd_ge(min.y) & y.simd_le(max.y);
        inside.select(colors.load(simd, row), splat(simd, 0.0))
    });
}

/// The column and row of each particle's frame, as the first word of `Sprite::region`.
#[inline(always)]
fn cell<S: Simd>(sheet: &Sheet, ids: Words<S>, age: Floats<S>, progress: Floats<S>) -> Words<S> {
    let count = sheet.frames.unwrap_or(u32::MAX).min(sheet.columns * sheet.rows) as f32;
    let share = match sheet.play {
        SheetPlay::OverLife => progress,
        SheetPlay::Random => Property::Frame.unit::<S>(ids),
        SheetPlay::Loop => age.mul_add(sheet.frame_rate / count, Property::Frame.unit::<S>(ids)).fract(),
    };
    let frame = (share * count).floor().at_most(count - 1.0);
    let row = ((frame + 0.5) / sheet.columns as f32).floor();
    to_words::<S>(row.mul_add(-(sheet.columns as f32), frame)) | to_words::<S>(row) << 16
}
