//! Soft edges and noise to paint textures with.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, vec2};

use crate::base::random::{derive, unit};

pub fn white(opacity: f32) -> (f32, f32) {
    (1.0, opacity)
}

/// 1 at zero, easing to 0 at one.
#[inline]
pub fn falloff(distance: f32) -> f32 {
    let t = 1.0 - distance.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// 1 where `distance` is negative, with a soft border of `width`.
pub fn edge(distance: f32, width: f32) -> f32 {
    falloff(distance / width + 0.5)
}

/// The least of some distances. Rust 1.95 can drop the last item of a short fold with `f32::min` when it optimises.
pub fn nearest(distances: impl IntoIterator<Item = f32>) -> f32 {
    distances.into_iter().min_by(f32::total_cmp).unwrap_or(f32::MAX)
}

/// Folds the plane into half of one of `count` sectors, with the sector's axis along x.
pub fn fold(p: Vec2, count: f32) -> Vec2 {
    let sector = TAU / count;
    let angle = ((p.to_angle() + PI / 2.0 + sector / 2.0).rem_euclid(sector) - sector / 2.0).abs();
    Vec2::from_angle(angle) * p.length()
}

/// Smooth noise from 0 to 1 that repeats every `period` along x.
pub fn noise(p: Vec2, period: i32) -> f32 {
    let whole = p.floor();
    let (cell, within) = (whole.as_ivec2(), p - whole);
    let column = cell.x.rem_euclid(period);
    let (left, right) = (derive(7, column as u32), derive(7, if column + 1 == period { 0 } else { column as u32 + 1 }));
    let corners = [cell.y as u32, (cell.y + 1) as u32].map(|row| (unit(derive(left, row)), unit(derive(right, row))));
    let along = |dy: usize| corners[dy].1 + (corners[dy].0 - corners[dy].1) * falloff(within.x);
    along(1) + (along(0) - along(1)) * falloff(within.y)
}

pub fn clouds(p: Vec2) -> f32 {
    // Each octave is turned, which hides the noise's grid.
    let finer = |p: Vec2| vec2(1.7, 1.2).rotate(p) + 5.0;
    0.56 * noise(p, 64) + 0.3 * noise(finer(p), 64) + 0.14 * noise(finer(finer(p)), 64)
}

/// `p`, pushed about by up to half of `amount` each way.
pub fn warp(p: Vec2, source: Vec2, amount: f32) -> Vec2 {
    p + (vec2(noise(source, 64), noise(source + 17.3, 64)) - 0.5) * amount
}

/// Noise from 0 to 1 that changes `count` times round the centre, and along `depth`.
pub fn spokes(angle: f32, count: i32, depth: f32) -> f32 {
    noise(vec2(angle / TAU * count as f32, depth), count)
}

/// A jagged line from -0.5 to 0.5 with `count` corners, as `place` runs from 0 to 1.
pub fn zigzag(place: f32, key: u32, count: u32) -> f32 {
    let place = place * count as f32;
    let knot = |index: u32| unit(derive(key, index % count)) - 0.5;
    knot(place as u32) + (knot(place as u32 + 1) - knot(place as u32)) * place.fract()
}
