//! When a bake's frames fall.

use super::Options;
use super::extent::round_down;
use super::looping::{
    MAX_RATE_ERROR, close_loop, find_loop_length, find_periods, find_rates, fit_rate, is_endless_layer,
};
use crate::base::error::{Error, Result};
use crate::base::limits::BAKE_FRAMES;
use crate::effect::{Kind, Layer, Preset};
use crate::{Effect, EventKind, Player};

const USUAL_FRAME_RATE: f64 = 30.0;
/// A length that is a whole number of frames but for rounding gains no frame.
const SLACK: f64 = 1e-4;

/// The frames of a bake. Frame k shows the time `start` + k / `frame_rate`.
#[derive(Clone, Debug)]
pub struct Timing {
    /// The effect as it is drawn: for a seamless bake, a loop that has always been running.
    pub effect: Effect,
    /// Frames a second.
    pub frame_rate: f64,
    /// The number of frames.
    pub count: usize,
    /// The first frame follows on from the last.
    pub loops: bool,
    /// Why the loop is not quite seamless, if it is not.
    pub notes: Vec<String>,
    start: f64,
}

impl Timing {
    /// Fails if an option is out of range, or there would be too many frames.
    pub fn new(effect: &Effect, options: &Options) -> Result<Self> {
        options.check()?;
        let is_endless = effect.duration().is_none() && shown(effect).any(|(index, _)| is_endless_layer(effect, index));
        let repeats = is_endless || effect.period().is_some();
        let loops = repeats && options.seamless;
        let seconds = options.seconds.or(effect.period()).unwrap_or_else(|| match is_endless {
            true => find_loop_length(effect),
            false => (finish(effect) - options.start).max(0.0),
        });
        let usual_frames = (seconds * USUAL_FRAME_RATE).round().max(1.0);
        let frame_rate = options.frame_rate.unwrap_or(if loops { usual_frames / seconds } else { USUAL_FRAME_RATE });
        let frame_rate = if (frame_rate - frame_rate.round()).abs() < 1e-9 { frame_rate.round() } else { frame_rate };
        let frames = seconds * frame_rate;
        // Ink that draws itself on is whole only at the very end, which takes one frame more.
        let closes = !repeats && options.seconds.or(effect.preset().duration).is_none() && reveals(effect);
        let count = if loops { frames.round() } else { (frames - SLACK).ceil() + f64::from(closes) }.max(1.0);
        BAKE_FRAMES.check(count as u64).map_err(|error| {
            let [max_seconds, max_rate] =
                [frame_rate, seconds].map(|divisor| round_down((BAKE_FRAMES.max - 1) as f32 / divisor as f32));
            let cause = error.within(format_args!("{seconds} s at {frame_rate} fps")).cause;
            Error::new(format_args!("{cause}; it would fit with --seconds {max_seconds}, or with --fps {max_rate}"))
        })?;

        let (length, mut notes) = (count / frame_rate, Vec::new());
        let mut baked = effect.clone();
        if loops {
            let mut preset = Preset { prewarm: true, ..effect.preset().clone() };
            if is_endless {
                close_loop(effect, &mut preset, length, options.seconds.is_none());
                notes.extend(describe_changed_rates(effect, length));
            }
            baked = Effect::new(preset)?;
            let rounds: Vec<_> = match effect.period() {
                Some(period) => vec![period],
                None => find_periods(&baked),
            };
            if let Some(round) = rounds.iter().find(|&round| (length / round - (length / round).round()).abs() > SLACK)
            {
                notes.push(format!(
                    "the effect comes round every {round:.3} s but the frames last {length:.3} s, so the loop jumps"
                ));
            }
        }
        Ok(Self { effect: baked, frame_rate, count: count as usize, loops, notes, start: options.start })
    }

    /// The time that the frame at `index` shows.
    pub fn time(&self, index: usize) -> f64 {
        self.start + index as f64 / self.frame_rate
    }
}

fn shown(effect: &Effect) -> impl Iterator<Item = (usize, &Layer)> {
    effect.preset().layers.iter().enumerate().filter(|(_, layer)| !layer.hidden)
}

fn reveals(effect: &Effect) -> bool {
    shown(effect).any(|(_, layer)| matches!(&layer.kind, Kind::Path(path) if path.reveal.is_some()))
}

/// When the last particle or tail is gone.
fn finish(effect: &Effect) -> f64 {
    let latest = effect.duration().unwrap_or(0.0) + effect.memory() + 1.0;
    let mut player = Player::new(effect);
    let finished = player.advance(latest).find(|event| event.kind == EventKind::Finished && event.layer.is_none());
    finished.map_or(effect.duration().unwrap_or(0.0), |event| event.time)
}

/// A note for each layer whose rate a loop of `length` cannot keep.
fn describe_changed_rates(effect: &Effect, length: f64) -> impl Iterator<Item = String> {
    let changed = find_rates(effect)
        .into_iter()
        .filter(move |&(_, rate)| (fit_rate(rate, length) / rate - 1.0).abs() > MAX_RATE_ERROR);
    changed.map(move |(index, rate)| {
        let (name, fitted) = (&effect.preset().layers[index].name, fit_rate(rate, length));
        format!("layer {name:?} spawns {rate:.3} particles a second, but {fitted:.3} in a loop of {length:.3} s")
    })
}
