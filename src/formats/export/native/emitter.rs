//! A particle layer with its transform worked into its parameters, as other engines' emitters have none.

use glam::Vec2;

use super::Faults;
use super::tracks::{scaled, shifted, times};
use crate::base::error::{Result, bail};
use crate::base::params::Settings;
use crate::effect::{Effect, Kind, Layer};
use crate::particles::{Align, Burst, Particles, Shape};

pub struct Emitter<'a> {
    pub layer: &'a Layer,
    pub particles: Particles,
    /// How long it emits in each round, from the layer's start. `None` is for ever.
    pub length: Option<f64>,
    /// The period of a looping effect.
    pub period: Option<f64>,
    /// The seconds that its curves over the cycle span.
    pub cycle: f64,
}

/// The effect's particle layers that show. Any other layer that shows is a fault.
pub fn emitters<'a>(effect: &'a Effect, baked: &str, faults: &mut Faults) -> Result<Vec<Emitter<'a>>> {
    let preset = effect.preset();
    let mut emitters = Vec::new();
    for layer in preset.layers.iter().filter(|layer| !layer.hidden) {
        match &layer.kind {
            Kind::Particles(particles) if particles.source.is_some() => faults.add(&layer.name, "`source`"),
            Kind::Particles(particles) => {
                let to_the_end = effect.period().or(preset.duration).map(|end| (end - layer.start).max(0.0));
                let own = layer.duration.or(preset.duration.map(|end| end - layer.start));
                let mut emitter = Emitter {
                    layer,
                    particles: transformed(layer, particles, faults),
                    length: layer.duration.into_iter().chain(to_the_end).reduce(f64::min),
                    period: effect.period(),
                    cycle: particles.cycle.or(own).unwrap_or(1.0).max(0.001),
                };
                emitter.apply_opacity(faults);
                emitters.push(emitter);
            }
            other => faults.add(&layer.name, format_args!("a {} layer", other.name())),
        }
    }
    if emitters.is_empty() {
        bail!("this format holds particles, and no layer of them shows; bake it with the format `{baked}`");
    }
    if preset.prewarm && (effect.period().is_some() || effect.duration().is_none()) {
        faults.add_whole("`prewarm`".into());
    }
    Ok(emitters)
}

impl Emitter<'_> {
    pub fn fault(&self, faults: &mut Faults, what: impl std::fmt::Display) {
        faults.add(&self.layer.name, what);
    }

    /// The mean of a constant `rate` that never pauses. Each round of a loop starts with a spawn, which rounds it up.
    pub fn get_steady_rate(&self) -> f64 {
        let rate = self.particles.rate;
        self.period.map_or(rate, |period| (rate * period - 1e-6).ceil().max(0.0) / period)
    }

    /// The longest life of any particle, in seconds.
    pub fn get_max_life(&self) -> f64 {
        let max_factor = self.particles.life_curve.as_ref().map_or(1.0, |curve| curve.ramp().highest);
        f64::from(self.particles.life.max().max(0.0) * max_factor.max(0.0))
    }

    /// Multiplies the particles' color by the layer's `opacity`, and by its `fade` if that is constant.
    fn apply_opacity(&mut self, faults: &mut Faults) {
        let emits_for_ever = self.particles.rate > 0.0 || self.particles.bursts.iter().any(|burst| burst.rounds == 0);
        let mut opacity = self.layer.opacity;
        if let Some(fade) = &self.layer.fade {
            let first_value = fade.ramp().at(0.0);
            if (emits_for_ever && self.length.is_none()) || fade.keys.iter().all(|key| key.y == first_value) {
                opacity *= first_value;
            } else {
                self.fault(faults, "the layer's `fade`");
            }
        }
        self.particles.color.stops.iter_mut().for_each(|stop| stop.1.0.w *= opacity);
    }

    /// Makes a fault of each parameter that is in use and not among the space-separated `known`.
    pub fn refuse_all_but(&self, known: &str, faults: &mut Faults) {
        for (index, field) in self.particles.fields().iter().enumerate() {
            if !self.particles.is_default(index) && !known.split_whitespace().any(|name| name == field.name) {
                self.fault(faults, format_args!("`{}`", field.name));
            }
        }
        if self.layer.follow.is_some() {
            self.fault(faults, "`follow`");
        }
        if self.particles.bursts.iter().any(|burst| burst.area != Vec2::ZERO) {
            self.fault(faults, "a burst's `area`; export one site, and start it at each place from the game");
        }
    }

    /// The times of a burst's rounds within the layer's length, which may never end.
    pub fn rounds(&self, burst: &Burst) -> impl Iterator<Item = f64> + use<> {
        let (&Burst { at, every, rounds, .. }, length) = (burst, self.length.unwrap_or(f64::MAX));
        let count = if rounds == 0 { u32::MAX } else { rounds };
        (0..count).map(move |round| at + every * f64::from(round)).take_while(move |&time| time < length - 1e-9)
    }
}

fn transformed(layer: &Layer, particles: &Particles, faults: &mut Faults) -> Particles {
    let (mut own, scale, turn) = (particles.clone(), layer.scale, layer.rotation);
    let lengths = [&mut own.size, &mut own.speed, &mut own.radius, &mut own.drift_x, &mut own.drift_y];
    lengths.into_iter().chain(&mut own.height).for_each(|track| *track = scaled(track, scale));
    (own.radial, own.tangential) = (times(own.radial, scale), times(own.tangential, scale));
    (own.gravity, own.scatter) = (own.gravity * scale, own.scatter * scale);
    own.bounds.iter_mut().for_each(|area| (area.centre, area.size) = (area.centre * scale, area.size * scale));
    match &mut own.shape {
        Shape::Line(line) => (line.length, line.angle) = (line.length * scale, line.angle + turn),
        Shape::Box(shape) => shape.size *= scale,
        Shape::Disc(disc) => disc.radius *= scale,
        Shape::Ring(ring) => (ring.radius, ring.thickness) = (ring.radius * scale, ring.thickness * scale),
        Shape::Point | Shape::Path(_) => {}
    }
    own.outward &= own.shape != Shape::Point;
    if turn != 0.0 {
        own.direction = shifted(&own.direction, if own.outward { 0.0 } else { turn });
        own.rotation = shifted(&own.rotation, if own.align == Align::None { turn } else { 0.0 });
        let turns_freely = matches!(own.shape, Shape::Point | Shape::Line(_)) && own.scatter == Vec2::ZERO;
        if !turns_freely || layer.attached || own.bounds.is_some() {
            faults.add(&layer.name, "the layer's `rotation`");
        }
    }
    // With nothing to bend its way, a particle moves as it is aimed.
    let is_straight = own.gravity == Vec2::ZERO
        && [own.radial, own.tangential, own.orbit].iter().all(|range| range.reach() == 0.0)
        && [&own.drift_x, &own.drift_y, &own.radius].into_iter().all(super::tracks::is_zero);
    if own.align == Align::Velocity && is_straight && own.speed.from.min() >= 0.0 {
        own.align = Align::Direction;
    }
    own
}
