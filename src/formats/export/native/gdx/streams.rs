//! A layer's emission as libGDX emitters: when each one spawns, and how many particles.

use super::sections::{Scaled, Text};
use super::timeline::Timeline;
use super::{bursts, rates};
use crate::base::track::Range;
use crate::formats::export::native::Faults;
use crate::formats::export::native::emitter::Emitter;

/// The frame that a continuous emitter spends on restarting, at 60 fps. Its Duration is shortened by this.
const RESTART_SECONDS: f64 = 1.0 / 60.0;
/// An interval of this length contains a frame at 20 fps and above.
pub const SLOW_FRAME_SECONDS: f64 = 0.05;
/// Periods are repeated to fill a cycle of about this length, which bounds the drift at other frame rates.
const PREFERRED_CYCLE_SECONDS: f64 = 4.0;
pub const MAX_REPEAT_COUNT: u32 = 64;

/// When an emitter runs: after `delay`, `repeat_count` periods of `period` seconds, once or continuously.
#[derive(Clone, Copy)]
pub struct Cycle {
    pub delay: f64,
    pub period: f64,
    pub repeat_count: u32,
    pub continuous: bool,
}

impl Cycle {
    pub fn once(delay: f64, length: f64) -> Self {
        Self { delay, period: length.max(0.001), repeat_count: 1, continuous: false }
    }

    /// The result depends only on its arguments, so emitters with one `period` restart in the same frames and stay in
    /// sync at any frame rate. `max_life` is the effect's longest life, which the cycle must outlast.
    pub fn periodic(period: f64, max_life: f64) -> Self {
        let preferred = (PREFERRED_CYCLE_SECONDS / period).min(period.recip().max(8.0));
        let repeat_count = preferred.max(bursts::get_occupancy(max_life) / period).ceil() as u32;
        Self { delay: 0.0, period, repeat_count: repeat_count.clamp(1, MAX_REPEAT_COUNT), continuous: true }
    }

    pub fn length(&self) -> f64 {
        self.period * f64::from(self.repeat_count)
    }
}

/// The emission of one libGDX emitter. Its timelines span the whole of `cycle`.
#[derive(Clone)]
pub struct Stream {
    pub cycle: Cycle,
    pub min_count: u32,
    /// An upper bound on `max`, besides the one that `rate` and the life imply.
    pub max_count: Option<u32>,
    /// Particles per second.
    pub rate: Timeline,
    /// A factor on the life. At 0 a particle lives 1 ms, so it is removed before it is drawn.
    pub life: Timeline,
    /// A factor on the size of the spawn shape.
    pub shape: Timeline,
}

/// Streams that share the range of each parameter that libGDX cannot sample per particle.
pub type Group = Vec<Stream>;

/// What the conversion of one layer's emission needs to know.
pub struct Context<'a> {
    pub emitter: &'a Emitter<'a>,
    /// Whether the layer's ranges need several emitters.
    pub splits: bool,
    /// The longest life in any layer of the effect.
    pub effect_max_life: f64,
}

pub fn convert_emission(context: &Context, faults: &mut Faults) -> Vec<Group> {
    let particles = &context.emitter.particles;
    let mut groups = rates::convert_rate(context, faults);
    for burst in particles.bursts.iter().filter(|burst| burst.count > 0) {
        groups.extend(bursts::convert_burst(context, burst, faults));
    }
    if groups.is_empty() {
        groups.push(vec![Stream { max_count: Some(0), ..Stream::idle(Cycle::once(0.0, 0.0)) }]);
    }
    groups
}

impl Stream {
    pub fn idle(cycle: Cycle) -> Self {
        let [rate, life, shape] = [0.0, 1.0, 1.0].map(Timeline::constant);
        Self { cycle, min_count: 0, max_count: None, rate, life, shape }
    }

    /// The Duration in seconds.
    fn get_duration(&self) -> f64 {
        let has_curves = !(self.rate.is_constant() && self.life.is_constant() && self.shape.is_constant());
        (self.cycle.length() - if self.cycle.continuous && has_curves { RESTART_SECONDS } else { 0.0 }).max(0.001)
    }

    /// `value` times one of this stream's timelines.
    pub fn to_scaled(&self, value: Range, timeline: &Timeline) -> Scaled {
        Scaled::curved(value, timeline.to_keys(self.get_duration(), self.cycle.length()))
    }

    /// Writes the sections from Delay to Life.
    pub fn write_sections(&self, life: Range, text: &mut Text) {
        let milliseconds = |seconds: f64| (seconds * 1000.0).round() as f32;
        text.delay((self.cycle.delay > 0.0).then(|| milliseconds(self.cycle.delay).into()));
        text.duration(milliseconds(self.get_duration()).into());
        text.count(self.min_count, self.get_capacity(life));
        // The engine truncates the rate to an integer, but not its curve.
        let whole_rate = (self.rate.max_value() - 1e-9).ceil().max(0.0);
        let levels = if whole_rate > 0.0 { self.rate.scale(whole_rate.recip()) } else { Timeline::constant(1.0) };
        text.scaled("Emission", &self.to_scaled((whole_rate as f32).into(), &levels));
        let life = Range(milliseconds(life.min().into()), milliseconds(life.max().into()));
        // A life of 0 would divide by zero in the engine when it applies a life offset.
        let reaches_zero = !self.life.find_intervals(self.cycle.length(), true).is_empty();
        text.scaled("Life", &self.to_scaled(life, &self.life).with_low(f32::from(reaches_zero).into()));
    }

    /// The value of `max`.
    fn get_capacity(&self, life: Range) -> u32 {
        let max_life = f64::from(life.max().max(0.0)) * self.life.max_value();
        // Frames round each life up, and the first particle is extra.
        let by_rate = (self.rate.max_value() * (max_life + SLOW_FRAME_SECONDS) + 2.0).ceil() as u32;
        by_rate.max(self.min_count).min(self.max_count.unwrap_or(i32::MAX.unsigned_abs()))
    }
}
