//! Reduces curves to the number of keys that a preset allows. libGDX has no such limit.

use crate::base::limits::CURVE_KEYS;
use crate::formats::import::birth_pattern::select_vertices;
use crate::particles::Particles;

/// Returns whether any curve of `particles` had too many keys.
pub fn limit_key_counts(particles: &mut Particles) -> bool {
    let Particles { size, height, opacity, rotation, direction, speed, drift_x, drift_y, .. } = particles;
    let tracks = [size, opacity, rotation, direction, speed, drift_x, drift_y].into_iter().chain(height);
    let over_cycle = [&mut particles.rate_curve, &mut particles.life_curve, &mut particles.shape_curve];
    let mut is_reduced = reduce_keys(&mut particles.color.stops, |stop| (stop.0, stop.1.0.truncate()));
    for curve in tracks.map(|track| &mut track.curve).chain(over_cycle).flatten() {
        is_reduced |= reduce_keys(&mut curve.keys, |key| (key.x, glam::Vec3::splat(key.y)));
    }
    is_reduced
}

fn reduce_keys<T: Copy>(keys: &mut Vec<T>, unpack: fn(&T) -> (f32, glam::Vec3)) -> bool {
    let max_count = CURVE_KEYS.max as usize;
    if keys.len() <= max_count {
        return false;
    }
    let get_deviation = |indices: [usize; 3]| {
        let [start, key, end] = indices.map(|index| unpack(&keys[index]));
        start.1.lerp(end.1, (key.0 - start.0) / (end.0 - start.0).max(1e-9)).distance(key.1).into()
    };
    *keys = select_vertices(keys.len() - 1, max_count, 1e-6, get_deviation).iter().map(|&index| keys[index]).collect();
    true
}
