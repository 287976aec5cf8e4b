//! Arithmetic on a particle's tracks, for formats that state them in other terms.

use crate::base::curve::Curve;
use crate::base::track::{Range, Track};

/// A curve that is not straight lines is written as this many.
const PIECES: u32 = 24;

pub type Keys = Vec<(f32, f32)>;

/// With the lesser end first.
pub fn times(range: Range, factor: f32) -> Range {
    let scaled = Range(range.0 * factor + 0.0, range.1 * factor + 0.0);
    Range(scaled.min(), scaled.max())
}

pub fn plus(a: Range, b: Range) -> Range {
    Range(a.min() + b.min(), a.max() + b.max())
}

pub fn scaled(track: &Track, factor: f32) -> Track {
    Track { from: times(track.from, factor), to: track.to.map(|to| times(to, factor)), ..track.clone() }
}

/// The same track, with any factor curve stated as a way from zero to `to`.
pub fn from_to(track: &Track) -> Track {
    match (track.to, &track.curve) {
        (None, Some(_)) => Track { from: Range::ZERO, to: Some(track.from), relative: false, ..track.clone() },
        _ => track.clone(),
    }
}

pub fn shifted(track: &Track, by: f32) -> Track {
    let track = from_to(track);
    let to = track.to.map(|to| if track.relative { to } else { plus(to, by.into()) });
    Track { from: plus(track.from, by.into()), to, ..track }
}

pub fn is_zero(track: &Track) -> bool {
    track.from == Range::ZERO && track.to.is_none_or(|to| to == Range::ZERO)
}

pub fn is_random(track: &Track) -> bool {
    !track.from.is_fixed() || track.to.is_some_and(|to| !to.is_fixed())
}

/// The values that particles can have at `progress` through their lives.
pub fn range_at(track: &Track, progress: f32) -> Range {
    let Track { from, to, relative, curve } = from_to(track);
    let Some(to) = to else { return times(from, 1.0) };
    let level = curve.map_or(progress, |curve| curve.ramp().at(progress));
    plus(times(from, if relative { 1.0 } else { 1.0 - level }), times(to, level))
}

pub fn pick(range: Range, share: f32) -> f32 {
    range.min() + (range.max() - range.min()) * share
}

/// The track of one particle, whose two draws fell at these shares of their ranges.
pub fn drawn(track: &Track, [first, second]: [f32; 2]) -> Track {
    Track { from: pick(track.from, first).into(), to: track.to.map(|to| pick(to, second).into()), ..track.clone() }
}

pub fn even_places() -> impl Iterator<Item = f32> + Clone {
    (0..=PIECES).map(|piece| piece as f32 / PIECES as f32)
}

pub fn sampled(value: impl Fn(f32) -> f32) -> Keys {
    even_places().map(|place| (place, value(place))).collect()
}

/// `places` in order, with both ends, each once.
pub fn in_order(places: impl IntoIterator<Item = f32>) -> Vec<f32> {
    let mut places: Vec<_> = places.into_iter().map(|place| place.clamp(0.0, 1.0)).chain([0.0, 1.0]).collect();
    places.sort_by(f32::total_cmp);
    places.dedup();
    places
}

/// Straight lines that follow `curve`, the first of them from 0.
pub fn polyline(curve: &Curve) -> Keys {
    let (ramp, places) = (curve.ramp(), curve.keys.iter().map(|key| key.x));
    if curve.smooth {
        return in_order(places.chain(even_places())).into_iter().map(|place| (place, ramp.at(place))).collect();
    }
    let start = curve.keys.first().filter(|first| first.x > 0.0).map(|first| (0.0, first.y));
    start.into_iter().chain(curve.keys.iter().map(|key| (key.x, key.y))).collect()
}
