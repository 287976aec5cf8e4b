//! Particle Designer's model, which Cocos, Starling and Egret each save in their own way. Each dialect gives its numbers
//! under the names that a plist uses, and the one conversion here does the rest.

mod creator;
pub mod egret;
mod look;
pub mod pex;
pub mod plist;

use std::collections::BTreeMap;

use glam::vec2;

use super::Input;
use super::population::{FRAME, Pool};
use crate::base::blend::Blend;
use crate::base::error::{Result, bail};
use crate::base::texture::Texture;
use crate::base::track::{Range, Track};
use crate::effect::{Kind, Layer};
use crate::particles::{Align, BoxShape, Particles, Shape};

/// No setting is of use beyond this, and within it no sum overflows.
const LARGEST: f64 = 1e12;
/// The rate that stands for "as fast as there is room".
const AT_ONCE: f64 = 1e12;

/// Keys that start so hold numbers that the engines read.
const NUMBER_KEYS: &str = "angle duration emissionRate emitterType finishColor finishParticleSize gravity maxParticles \
    maxRadius minRadius particleLifespan radialAccel rotatePerSecond rotation sourcePosition speed startColor \
    startParticleSize tangentialAccel yCoordFlipped";

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Cocos,
    Starling,
    Egret,
}

struct Emitter {
    dialect: Dialect,
    /// Times are in seconds. Starling's names are in lower case.
    numbers: BTreeMap<String, f64>,
    y_is_up: bool,
    /// A particle has its image's proportions, and its size is the longer side, as in Cocos Creator.
    fits_image: bool,
    texture: Texture,
    blend: Blend,
}

impl Emitter {
    fn find(&self, key: &str) -> Option<f64> {
        let key = if self.dialect == Dialect::Starling { key.to_lowercase() } else { key.into() };
        self.numbers.get(&key).copied()
    }

    /// A missing number is 0, as it is in the engines.
    fn number(&self, key: &str) -> f64 {
        self.find(key).unwrap_or(0.0)
    }

    /// The value at `key`, give or take the one at `variance`, times `factor`.
    fn range_of(&self, key: &str, variance: &str, factor: f64) -> Range {
        let (middle, reach) = (self.number(key) * factor, (self.number(variance) * factor).abs());
        Range((middle - reach) as f32 + 0.0, (middle + reach) as f32 + 0.0)
    }

    fn range(&self, key: &str, factor: f64) -> Range {
        self.range_of(key, &format!("{key}Variance"), factor)
    }

    /// From the range at `start` to the one at `end`, which in Cocos may be -1 for "as at the start".
    fn track_or_held(&self, start: &str, end: &str) -> Track {
        match self.dialect == Dialect::Cocos && self.number(end) == -1.0 {
            true => self.range(start, 1.0).into(),
            false => between(self.range(start, 1.0), self.range(end, 1.0)),
        }
    }

    fn into_layer(self, input: &Input) -> Result<Layer> {
        if let Some((key, number)) = self.numbers.iter().find(|entry| entry.1.abs() > LARGEST) {
            bail!("`{key}` is {number:e}, which is too large");
        }
        let mut particles = Particles { texture: self.texture.clone(), ..Particles::default() };
        let mut layer = Layer { name: input.stem(), blend: self.blend, ..Layer::default() };
        let down = if self.y_is_up != input.options.flip_y { -1.0 } else { 1.0 };
        // Cocos multiplies each move by this. In the other dialects it only says which way is up.
        let pace = self.find("yCoordFlipped").filter(|_| self.dialect == Dialect::Cocos).unwrap_or(1.0).trunc();
        match self.number("emitterType").trunc() {
            0.0 => self.launch(input, &mut particles, down, pace),
            1.0 => {
                self.circle(&mut particles, down * if pace < 0.0 { -1.0 } else { 1.0 });
                particles.squash = pace.abs() as f32;
                layer.attached = self.dialect == Dialect::Starling;
            }
            other => bail!("`emitterType` is {other}, where 0 is gravity and 1 is radius"),
        }
        self.dress(input, &mut particles);
        self.emit(input, &mut layer, &mut particles);
        Ok(Layer { kind: Kind::Particles(particles), ..layer })
    }

    fn launch(&self, input: &Input, particles: &mut Particles, down: f64, pace: f64) {
        let reach = vec2(self.number("sourcePositionVariancex") as f32, self.number("sourcePositionVariancey") as f32);
        if reach != glam::Vec2::ZERO {
            particles.shape = Shape::Box(BoxShape { size: reach.abs() * 2.0, edge: false });
        }
        let about_turn = if pace < 0.0 { 180.0 } else { 0.0 };
        particles.direction = shifted(self.range("angle", down), about_turn).into();
        particles.speed = self.range("speed", pace.abs()).into();
        particles.gravity =
            vec2(self.number("gravityx") as f32, (self.number("gravityy") * down) as f32) * pace as f32 + 0.0;
        particles.radial = self.range_of("radialAcceleration", "radialAccelVariance", pace);
        particles.tangential = self.range_of("tangentialAcceleration", "tangentialAccelVariance", pace * down);
        let (start, end) = (self.range("rotationStart", 1.0), self.range("rotationEnd", 1.0));
        particles.rotation = between(start, end);
        if self.dialect == Dialect::Cocos && self.number("rotationIsDir") != 0.0 {
            let mut turn = Range(end.0 - start.1, end.1 - start.0);
            if !start.is_fixed() && !end.is_fixed() {
                let reach = (start.1 - start.0).hypot(end.1 - end.0) / 2.0;
                turn = Range(turn.mean() - reach, turn.mean() + reach);
                input.note("the turn over life is drawn evenly, where Cocos favours the middle of its range");
            }
            (particles.align, particles.rotation) =
                (Align::Direction, between(about_turn.into(), shifted(turn, about_turn)));
        }
    }

    fn circle(&self, particles: &mut Particles, down: f64) {
        // The engines put a particle on the far side of the centre from its angle.
        particles.direction = shifted(self.range("angle", down), 180.0).into();
        particles.radius = self.track_or_held("maxRadius", "minRadius");
        particles.orbit = self.range("rotatePerSecond", down);
        particles.rotation = between(self.range("rotationStart", 1.0), self.range("rotationEnd", 1.0));
    }

    fn emit(&self, input: &Input, layer: &mut Layer, particles: &mut Particles) {
        let (cap, life, duration) =
            (self.number("maxParticles").trunc().max(0.0), self.number("particleLifespan"), self.number("duration"));
        let (life, cap, per_life) = match self.dialect {
            Dialect::Cocos => (life, cap, cap),
            Dialect::Starling => (life.max(0.01), cap.min(16_383.0), (cap.min(16_383.0) - 1.0).max(0.0)),
            Dialect::Egret => (life.max(1e-5), cap, cap),
        };
        let rate = self.find("emissionRate").filter(|&rate| rate != 0.0 && self.dialect != Dialect::Starling);
        let rate = rate.unwrap_or(if life == 0.0 { AT_ONCE } else { per_life / life }).clamp(0.0, AT_ONCE);
        layer.duration = match self.dialect {
            // A frame emits before it looks at the time.
            Dialect::Cocos => (duration != -1.0).then(|| ((duration.max(0.0) / FRAME + 1e-6).floor() + 1.0) * FRAME),
            _ => (duration >= 0.0 && self.find("duration").is_some()).then_some(duration.max(FRAME)),
        };
        if let Some(duration) = layer.duration.filter(|_| self.dialect != Dialect::Cocos) {
            input.note(format!("it emits for the file's {duration} s; its engine leaves that choice to the game"));
        }

        // Lives drawn at or below zero never show, so they are not born at all.
        let reach = self.number("particleLifespanVariance").abs();
        let (shortest, longest) = ((life - reach).max(0.0), (life + reach).max(0.0));
        let living = if reach > life { longest / (2.0 * reach).max(1e-9) } else { 1.0 };
        particles.life = Range(shortest as f32, longest as f32);
        particles.rate = if cap > 0.0 && longest > 0.0 { rate * living } else { 0.0 };
        if particles.rate == 0.0 {
            return input.note("it emits nothing, as its count, rate or life is 0");
        }
        let (fill, plain_rate) = (if self.dialect == Dialect::Cocos { living } else { 1.0 }, particles.rate);
        Pool { cap, fill, opening: 0.0 }.limit(input, &layer.name, particles, layer.duration);
        if self.dialect == Dialect::Cocos && particles.rate == plain_rate && particles.bursts.is_empty() {
            // Cocos's first birth comes one interval in. The moment added keeps a birth that falls on the very end.
            layer.start = rate.recip().min(1e6);
            layer.duration = layer.duration.map(|duration| (duration - layer.start + 1e-6).max(0.0));
        }
        // Random lives fill a small pool now and then, and spawns are lost. None are lost at the start, so only part of
        // that is taken off. A pool of exactly rate × life also loses one spawn in each life.
        let by_chance = 0.6 * (2.0 * reach / (3.0 * life * cap * std::f64::consts::PI)).sqrt();
        let loss = by_chance.hypot(if (rate * life - cap).abs() < 1e-3 { (cap + 1.0).recip() } else { 0.0 });
        let is_full = reach <= life
            && rate * life >= cap - 1.0
            && rate * longest > cap - 1e-3
            && layer.duration.is_none_or(|duration| duration > life);
        if is_full && loss > 0.06 {
            particles.rate *= 1.0 - loss;
            input
                .note("its rate is a little lower, for the births that its engine loses when the few places are taken");
        }
    }
}

/// The entry of `NUMBER_KEYS` that `key` starts with, in any letter case.
fn number_key(key: &str) -> Option<&'static str> {
    NUMBER_KEYS
        .split_whitespace()
        .find(|known| key.get(..known.len()).is_some_and(|start| start.eq_ignore_ascii_case(known)))
}

fn between(start: Range, end: Range) -> Track {
    if start == end && start.is_fixed() { start.into() } else { Track::between(start, end) }
}

fn shifted(range: Range, by: f32) -> Range {
    Range(range.0 + by, range.1 + by)
}
