//! Gives a line of places its width, colour and texture.

use std::cell::RefCell;

use glam::Vec2;

use super::Streak;
use crate::base::blend::Blend;
use crate::base::color::Color;
use crate::base::draw_list::{DrawList, Material};
use crate::base::history::Sample;
use crate::base::ribbon::{Fit, Ribbon, Spot};
use crate::base::time::{Flicks, flicks, seconds};

/// A [`Streak`], ready to draw.
#[derive(Debug)]
pub struct Brush {
    pub settings: Streak,
    pub spacing: Flicks,
    /// The place along the streak of each regular node.
    pub places: Vec<f32>,
    ribbon: Ribbon,
}

thread_local! {
    static SMOOTHED: RefCell<Vec<Spot>> = const { RefCell::new(Vec::new()) };
}

/// Smoothing keeps a corner whose turn has a cosine below this.
const KEPT_CORNER: f32 = -0.2;

impl Brush {
    pub fn new(streak: &Streak, blend: Blend) -> Self {
        let tiled = streak.tile.is_some() || streak.scroll != 0.0;
        Self {
            settings: streak.clone(),
            spacing: flicks(streak.spacing),
            places: (0..streak.tail).map(|node| node as f32 / (streak.tail - 1) as f32).collect(),
            ribbon: Ribbon {
                width: streak.width.ramp(),
                color: streak.color.ramp(),
                left_v: f32::from(streak.flip_across),
                material: Material { tiled, ..Material::new(streak.texture.clone(), blend) },
            },
        }
    }

    /// The time from the tail end to the head.
    pub fn reach(&self) -> Flicks {
        self.spacing * Flicks::from(self.settings.tail - 1)
    }

    /// Draws one unbroken ribbon. `time` is the layer's own, for scrolling.
    pub fn paint(&self, spots: &mut [Spot], scale: f32, tint: Color, time: Flicks, list: &mut DrawList) {
        if spots.len() < 2 {
            return;
        }
        let Streak { stroke, by_length, smoothing, .. } = self.settings;
        let width_scale = if by_length { scale.min(measure(spots) / (4.0 * stroke)) } else { scale };
        let fit = self.fit(scale, width_scale, tint, time);
        if smoothing == 0 {
            self.ribbon.draw(spots, &fit, list);
            return;
        }
        SMOOTHED.with_borrow_mut(|smoothed| {
            smoothed.clear();
            smooth(spots, smoothing, |spot| smoothed.push(spot));
            self.ribbon.draw(smoothed, &fit, list);
        });
    }

    /// Draws a ribbon with a sample for each regular node, unless its settings need spots to work on.
    #[inline]
    pub fn paint_recorded(
        &self,
        samples: &[Sample],
        scale: f32,
        tint: Color,
        time: Flicks,
        list: &mut DrawList,
    ) -> bool {
        let is_plain = !self.settings.by_length && self.settings.smoothing == 0;
        if is_plain {
            self.ribbon.draw_recorded(samples, &self.fit(scale, scale, tint, time), list);
        }
        is_plain
    }

    #[inline]
    fn fit(&self, scale: f32, width_scale: f32, tint: Color, time: Flicks) -> Fit {
        let Streak { stroke, tile, scroll, flip, .. } = self.settings;
        let turns = || f64::from(scroll) * seconds(time);
        let shift = if scroll == 0.0 { 0.0 } else { (turns() - turns().floor()) as f32 };
        let (u_start, u_span) = if flip { (1.0 - shift, -1.0) } else { (shift, 1.0) };
        let tile = tile.map(|tile| (tile * scale).max(1e-6));
        Fit { half_width: stroke / 2.0 * width_scale, tint, u_start, u_span, tile }
    }
}

/// Sets each spot's place along the line by length, and gives the whole length.
fn measure(spots: &mut [Spot]) -> f32 {
    let (mut length, mut previous) = (0.0, spots.first().map_or(Vec2::ZERO, |spot| spot.position));
    for spot in spots.iter_mut() {
        length += spot.position.distance(std::mem::replace(&mut previous, spot.position));
        spot.along = length;
    }
    spots.iter_mut().for_each(|spot| spot.along /= length.max(1e-6));
    length
}

/// Emits the spots with `extra` more between each pair, on a cubic whose tangents are as long as its chord, so that
/// uneven spacing makes no loops.
fn smooth(spots: &[Spot], extra: u32, mut emit: impl FnMut(Spot)) {
    let direction = |from: usize| match spots.get(from..from + 2) {
        Some([a, b]) => (b.position - a.position).normalize_or_zero(),
        _ => Vec2::ZERO,
    };
    let (mut chord, per_step) = (direction(0), ((extra + 1) as f32).recip());
    let mut tangent = chord;
    for (index, &[a, b]) in spots.array_windows().enumerate() {
        let (next, length) = (direction(index + 1), a.position.distance(b.position));
        let (at_end, at_next_start) =
            if chord.dot(next) < KEPT_CORNER { (chord, next) } else { [(chord + next).normalize_or_zero(); 2].into() };
        let (leaving, arriving) = (tangent * length, at_end * length);
        (chord, tangent) = (next, at_next_start);
        emit(Spot::new(a.position, a.along, false));
        for step in 1..=extra {
            let t = step as f32 * per_step;
            let bulge = (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t));
            let position = a.position.lerp(b.position, t * t * (3.0 - 2.0 * t)) + bulge;
            emit(Spot::new(position, a.along + (b.along - a.along) * t, false));
        }
    }
    spots.last().into_iter().for_each(|&head| emit(head));
}
