//! The values of one emitter: what libGDX cannot draw for each particle is drawn once here.

use glam::{Vec3, Vec4Swizzles};

use crate::base::curve::Curve;
use crate::base::track::{Range, Track};
use crate::formats::export::native::tracks::{
    drawn, even_places, from_to, in_order, is_random, is_zero, pick, plus, polyline, range_at, sampled, scaled, times,
};
use crate::particles::Particles;

/// Stepping by the fractions of these square roots fills each range evenly, and no two in step with each other.
const PRIMES: [f64; 9] = [13.0, 2.0, 3.0, 5.0, 7.0, 11.0, 19.0, 23.0, 29.0];

pub struct Variant {
    pub life: Range,
    pub speed: Track,
    pub rotation: Track,
    pub drift: [Track; 2],
    pub tint: Vec<(f32, Vec3)>,
    pub opacity: Track,
}

/// Each thing that spreading cannot mend, and whether `particles` has it.
pub fn refusals(particles: &Particles) -> [(bool, &'static str); 6] {
    let Particles { radius, speed, direction, gravity, drift_x, drift_y, drag, spin, rotation, .. } = particles;
    let has_radius = !is_zero(radius);
    [
        (has_radius && range_at(radius, 0.0) != Range::ZERO, "a `radius` that does not start at 0"),
        (
            has_radius && (!is_zero(speed) || !direction.is_steady()),
            "`radius` with a `speed` or a changing `direction`",
        ),
        ((gravity.x != 0.0 && !is_zero(drift_x)) || (gravity.y != 0.0 && !is_zero(drift_y)), "`gravity` with a drift"),
        (*drag != Range::ZERO && speed.to.is_some() && is_random(speed), "`drag` on a `speed` with random ends"),
        (*spin != Range::ZERO && !rotation.is_steady(), "`spin` with a changing `rotation`"),
        (
            depends_on_life(particles) && particles.life_curve.is_some(),
            "`life_curve` with `radius`, `gravity`, `drag` or `spin`",
        ),
    ]
}

/// libGDX's curves span a life, so whatever is stated in seconds needs to know that life.
fn depends_on_life(particles: &Particles) -> bool {
    !is_zero(&particles.radius)
        || particles.gravity != glam::Vec2::ZERO
        || [particles.drag, particles.spin] != [Range::ZERO; 2]
}

fn fades(particles: &Particles) -> bool {
    particles.color.stops.windows(2).any(|pair| pair[0].1.0.w != pair[1].1.0.w)
}

/// Whether its opacity has no form that libGDX draws for each particle.
fn has_awkward_opacity(particles: &Particles) -> bool {
    let opacity = &particles.opacity;
    (opacity.relative && opacity.to.is_some()) || (fades(particles) && opacity.to.is_some())
}

pub fn needs_spreading(particles: &Particles) -> bool {
    (depends_on_life(particles) && !particles.life.is_fixed())
        || !particles.drag.is_fixed()
        || particles.palette.len() > 1
        || [&particles.red, &particles.green, &particles.blue].into_iter().any(is_random)
        || (has_awkward_opacity(particles) && is_random(&particles.opacity))
}

impl Variant {
    /// `share` is which of how many emitters it is, if the layer is spread. `round` varies those of different bursts.
    pub fn new(particles: &Particles, share: Option<(usize, usize)>, round: usize) -> Self {
        let (index, count) = share.unwrap_or((0, 1));
        let serial = index + round * count;
        let draw = |property: usize| (0.5 + serial as f64 * PRIMES[property].sqrt()).fract() as f32;
        let life = match depends_on_life(particles) {
            true => pick(particles.life, (get_stratum(index, count) as f32 + 0.5) / count as f32).max(0.001).into(),
            false => particles.life,
        };
        // The file has whole milliseconds.
        let seconds = ((life.mean() * 1000.0).round() / 1000.0).max(0.001);
        let decay = pick(particles.drag, draw(0)) * seconds;
        let palette = particles.palette.get(serial % particles.palette.len().max(1)).copied().unwrap_or_default();
        let channels = [&particles.red, &particles.green, &particles.blue];
        let channels = [0, 1, 2].map(|at| drawn(channels[at], [draw(1 + at), draw(4 + at)]));
        let drift = |axis: usize, own: &Track| match particles.gravity[axis] * seconds {
            0.0 => own.clone(),
            gained if decay == 0.0 => Track::between(0.0, gained),
            gained => curved(gained.into(), |place| (1.0 - (-decay * place).exp()) / decay),
        };
        Self {
            life,
            speed: speed(particles, seconds, decay),
            rotation: match particles.spin {
                spin if spin == Range::ZERO => particles.rotation.clone(),
                spin => Track { relative: true, ..Track::between(particles.rotation.from, times(spin, seconds)) },
            },
            drift: [drift(0, &particles.drift_x), drift(1, &particles.drift_y)],
            tint: tint(particles, &channels, palette.0.xyz()),
            opacity: scaled(&opacity(particles, [draw(7), draw(8)]), palette.0.w),
        }
    }
}

/// A permutation of `0..count`, so that emitters which spawn one after another get dissimilar lives.
fn get_stratum(index: usize, count: usize) -> usize {
    let is_coprime =
        |stride: &usize| (2..=*stride).all(|divisor| !stride.is_multiple_of(divisor) || !count.is_multiple_of(divisor));
    index * ((count * 5 / 8).max(1)..count).find(is_coprime).unwrap_or(1) % count
}

fn curved(from: Range, level: impl Fn(f32) -> f32) -> Track {
    Track { curve: Some(Curve::polyline(sampled(level))), ..from.into() }
}

/// `decay` is the drag times the life.
fn speed(particles: &Particles, life: f32, decay: f32) -> Track {
    let (speed, radius) = (&particles.speed, from_to(&particles.radius));
    let Some(distance) = radius.to.filter(|_| is_zero(speed)) else {
        let left = |place: f32| (-decay * place).exp();
        return match speed {
            _ if decay == 0.0 => speed.clone(),
            Track { to: None, curve, from, .. } => {
                curved(*from, |place| left(place) * curve.as_ref().map_or(1.0, |curve| curve.ramp().at(place)))
            }
            _ => curved(1.0.into(), |place| left(place) * range_at(speed, place).mean()),
        };
    };
    let distance = if radius.relative { distance } else { plus(distance, times(radius.from, -1.0)) };
    let pace = times(distance, life.recip());
    let Some(curve) = &radius.curve else { return pace.into() };
    // Each straight piece of the way is a stretch of steady speed.
    let keys = polyline(curve);
    let pieces = keys.windows(2).filter(|pair| pair[1].0 > pair[0].0).flat_map(|pair| {
        let slope = (pair[1].1 - pair[0].1) / (pair[1].0 - pair[0].0);
        [(pair[0].0, slope), (pair[1].0, slope)]
    });
    let rest = keys.last().filter(|last| last.0 < 1.0 || keys.len() == 1).map(|last| (last.0, 0.0));
    Track { curve: Some(Curve::polyline(pieces.chain(rest))), ..pace.into() }
}

/// `channels` are red, green and blue, already drawn.
fn tint(particles: &Particles, channels: &[Track; 3], palette: Vec3) -> Vec<(f32, Vec3)> {
    let level = |track: &Track, place: f32| match particles.clamp_ends && track.curve.is_none() {
        true => {
            let [start, end] = [0.0, 1.0].map(|end| range_at(track, end).0.clamp(0.0, 1.0));
            start + (end - start) * place
        }
        false => range_at(track, place).0,
    };
    let tinted = |place: f32, color: Vec3| {
        let factors = Vec3::from(channels.each_ref().map(|track| level(track, place)));
        (place, (color * palette * factors).clamp(Vec3::ZERO, Vec3::ONE))
    };
    let stops = &particles.color.stops;
    if channels.iter().all(Track::is_steady) {
        let start = stops.first().filter(|first| first.0 > 0.0).map(|first| (0.0, first.1));
        return start.iter().chain(stops).map(|stop| tinted(stop.0, stop.1.0.xyz())).collect();
    }
    let places = in_order(even_places().chain(stops.iter().map(|stop| stop.0)));
    places.into_iter().map(|place| tinted(place, particles.color.at(place).0.xyz())).collect()
}

/// With the alpha of the colour over life worked in.
fn opacity(particles: &Particles, draws: [f32; 2]) -> Track {
    let (opacity, alpha) = (&particles.opacity, |place: f32| particles.color.at(place).0.w);
    if has_awkward_opacity(particles) {
        let own = drawn(opacity, draws);
        return curved(1.0.into(), |place| (range_at(&own, place).0 * alpha(place)).clamp(0.0, 1.0));
    }
    if !fades(particles) {
        return scaled(opacity, alpha(0.0));
    }
    let own = opacity.curve.as_ref().map(Curve::ramp);
    let places = particles.color.stops.iter().map(|stop| stop.0).chain(even_places().filter(|_| own.is_some()));
    let keys =
        in_order(places).into_iter().map(|place| (place, alpha(place) * own.as_ref().map_or(1.0, |own| own.at(place))));
    Track { curve: Some(Curve::polyline(keys)), ..opacity.from.into() }
}
