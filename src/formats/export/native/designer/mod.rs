//! Particle Designer's model, which Cocos and Egret each save in their own way: one emitter, whose values run in
//! straight lines from a drawn start to a drawn end.

mod blending;
mod color_steps;
mod egret;
mod fit;
mod plist;
mod pool;

pub use egret::egret_particle;
use glam::Vec2;
pub use plist::plist;

use super::emitter::{Emitter, emitters};
use super::tracks::{self, even_places, is_random, is_zero, plus, range_at, times};
use super::{Faults, Job, Parcel};
use crate::base::error::Result;
use crate::base::track::{Range, Track};
use crate::particles::{Particles, Shape};

/// The parameters that both dialects can hold, at least in some forms.
const SHARED: &str = "rate bursts life shape scatter direction speed radius gravity texture size color opacity \
    rotation spin aspect red green blue clamp_ends radial tangential cycle rate_curve";
/// How far a value may stray from a straight line, as a share of its greatest size.
const STRAIGHT_ENOUGH: f32 = 0.004;

/// The one emitter that is written, and what is wrong with it so far.
struct Design<'a> {
    emitter: Emitter<'a>,
    faults: Faults,
}

/// A start and an end, each drawn from its own range.
type Line = [Range; 2];

impl<'a> Design<'a> {
    /// `known` lists the dialect's parameters beyond the shared ones.
    fn new(job: &Job<'a>, baked: &str, known: &str, parcel: &mut Parcel) -> Result<Self> {
        let mut faults = Faults::default();
        let mut emitters = emitters(job.effect, baked, &mut faults)?;
        emitters.drain(1..).for_each(|other| other.fault(&mut faults, "a second emitter"));
        let mut emitter = emitters.remove(0);
        emitter.refuse_all_but(&format!("{SHARED} {known}"), &mut faults);
        if let Some(sheet) = &mut emitter.particles.sheet {
            sheet.frames = Some(1);
        }
        if emitter.layer.attached {
            parcel.note("whether particles move with their emitter (`attached`) is the game's choice");
        }
        Ok(Self { emitter, faults })
    }

    fn particles(&self) -> &Particles {
        &self.emitter.particles
    }

    fn fault(&mut self, what: impl std::fmt::Display) {
        self.emitter.fault(&mut self.faults, what);
    }

    /// Half the width and height of the box that particles are born in.
    fn spawn_reach(&mut self) -> Vec2 {
        let (reach, is_exact) = match &self.particles().shape {
            Shape::Point => (Vec2::ZERO, true),
            Shape::Box(shape) => (shape.size / 2.0, !shape.edge),
            Shape::Line(line) => {
                let reach = (Vec2::from_angle(line.angle.to_radians()) * line.length / 2.0).abs();
                (Vec2::select(reach.cmplt(Vec2::splat(1e-3)), Vec2::ZERO, reach), line.angle % 90.0 == 0.0)
            }
            Shape::Disc(disc) => (Vec2::new(1.0, disc.aspect) * disc.radius, false),
            Shape::Ring(ring) => (Vec2::new(1.0, ring.aspect) * ring.radius, false),
            Shape::Path(_) => (Vec2::ZERO, false),
        };
        let scatter = self.particles().scatter;
        if !is_exact {
            self.fault("a `shape` other than a point or a box");
        } else if reach * scatter != Vec2::ZERO {
            self.fault("`scatter` as well as a `shape`");
        }
        reach + scatter
    }

    /// A value that a particle keeps for life.
    fn steady(&mut self, name: &str, track: &Track) -> Range {
        if even_places().any(|place| range_at(track, place) != range_at(track, 0.0))
            || (track.to.is_some() && is_random(track))
        {
            self.fault(format_args!("a `{name}` that changes over life"));
            return range_at(track, 0.5);
        }
        range_at(track, 0.0)
    }

    /// The launch speed, which takes in a `radius`.
    fn speed(&mut self) -> Range {
        let Particles { speed, radius, life, .. } = self.particles().clone();
        let speed = self.steady("speed", &speed);
        if is_zero(&radius) {
            return speed;
        }
        let [start, end] = self.line("radius", &radius, |_| 1.0);
        if start != Range::ZERO || !life.is_fixed() || !(speed.is_fixed() || end.is_fixed()) {
            self.fault("`radius`");
        }
        plus(speed, times(end, life.mean().max(0.001).recip()))
    }

    /// `track` times `factor`, which is a function of progress through life.
    fn line(&mut self, name: &str, track: &Track, factor: impl Fn(f32) -> f32) -> Line {
        let at = |place: f32| times(range_at(track, place), factor(place));
        let ends = [at(0.0), at(1.0)];
        let is_linked = !track.from.is_fixed() && (track.to.is_none() || track.relative);
        if is_linked && !ends[0].is_fixed() && !ends[1].is_fixed() {
            self.fault(format_args!(
                "a random `{name}` that a particle keeps, as its end is drawn apart from its start"
            ));
        }
        let places =
            tracks::in_order(even_places().chain(track.curve.iter().flat_map(|curve| &curve.keys).map(|key| key.x)));
        let slack = places.iter().map(|&place| at(place).reach()).fold(0.0, f32::max) * STRAIGHT_ENOUGH;
        let strays =
            |&place: &f32| (at(place).mean() - ends[0].mean() * (1.0 - place) - ends[1].mean() * place).abs() > slack;
        if !places.iter().any(strays) {
            return ends;
        }
        self.fault(format_args!("a `{name}` that does not change in a straight line"));
        let (low, high) = (nearest_line(|place| at(place).0), nearest_line(|place| at(place).1));
        [0, 1].map(|end| Range(low[end], high[end]))
    }

    /// Red, green, blue or alpha, with the colour over life worked in.
    fn channel(&mut self, index: usize) -> Line {
        let Particles { color, red, green, blue, opacity, .. } = self.particles().clone();
        let (name, track) = [("red", red), ("green", green), ("blue", blue), ("opacity", opacity)][index].clone();
        let name = if track == 1.0.into() { "color" } else { name };
        self.line(name, &track, |place| color.at(place).0[index])
    }

    /// The picture's angle, which takes in its spin.
    fn rotation(&mut self) -> Line {
        let Particles { rotation, spin, life, .. } = self.particles().clone();
        let [start, end] = self.line("rotation", &rotation, |_| 1.0);
        if spin != Range::ZERO && !(life.is_fixed() && (spin.is_fixed() || end.is_fixed())) {
            self.fault("`spin` with a random `life` or `rotation`");
        }
        [start, plus(end, times(spin, life.mean()))]
    }
}

/// The ends of the straight line that is nearest to `value`, by least squares.
fn nearest_line(value: impl Fn(f32) -> f32) -> [f32; 2] {
    let mean = |term: &dyn Fn(f32) -> f32| even_places().map(term).sum::<f32>() / even_places().count() as f32;
    let slope = mean(&|place| (place - 0.5) * value(place)) / mean(&|place| (place - 0.5).powi(2));
    [-0.5, 0.5].map(|from_middle| mean(&value) + slope * from_middle)
}

/// A range as its middle and its variance, without the noise that halving f32 sums leaves.
fn give_or_take(range: Range) -> [f64; 2] {
    let [low, high] = [range.min(), range.max()].map(f64::from);
    let precision = 10f64.powi(6 - f64::from(range.reach()).max(1.0).log10().floor() as i32);
    [(low + high) / 2.0, (high - low) / 2.0].map(|value| (value * precision).round() / precision + 0.0)
}
