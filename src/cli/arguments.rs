//! Values that several commands take.

use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::Args;

use crate::base::color::Color;
use crate::base::error::{Error, Result, bail};
use crate::effect::{Effect, Kind};

/// Picks the variation of an effect that plays.
#[derive(Args, Clone)]
pub struct Variation {
    /// Use this seed in place of the preset's
    #[arg(long)]
    seed: Option<u32>,
    /// Play this label, in each clip that has it
    #[arg(long, value_name = "NAME")]
    label: Option<String>,
    /// Play clips this many times; 0 is for ever
    #[arg(long, value_name = "N")]
    times: Option<u32>,
}

impl Variation {
    pub fn apply(&self, effect: &Effect) -> Result<Effect> {
        if self.seed.is_none() && self.label.is_none() && self.times.is_none() {
            return Ok(effect.clone());
        }
        let mut preset = effect.preset().clone();
        preset.seed = self.seed.unwrap_or(preset.seed);
        let (mut known, mut found) = (Vec::new(), false);
        for layer in &mut preset.layers {
            let Kind::Clip(clip) = &mut layer.kind else { continue };
            if self.label.as_ref().is_some_and(|name| clip.find_label(name).is_some()) {
                (clip.label, found) = (self.label.clone(), true);
            }
            known.extend(clip.labels.iter().take(40).map(|label| format!("{:?}", label.name)));
            if let Some(times) = self.times {
                clip.times = (times > 0).then_some(times);
                clip.labels.iter_mut().for_each(|label| label.times = None);
            }
        }
        match &self.label {
            Some(name) if !found && known.is_empty() => bail!("there is no label {name:?}: it has no labels"),
            Some(name) if !found => bail!("there is no label {name:?}; it has {}", known.join(", ")),
            _ => Effect::new(preset),
        }
    }
}

/// What a command that writes files may replace.
#[derive(Args, Clone, Copy)]
pub struct Overwrite {
    /// Also replace existing files that are not an earlier result of this output
    #[arg(long)]
    pub force: bool,
}

/// An alpha level from 1 to 255, or with a decimal point a fraction of full alpha.
pub fn alpha_threshold(text: &str) -> Result<u8> {
    let expected = "expected an alpha level from 1 to 255, or a fraction such as 0.5";
    match text.contains('.') {
        true => number_within(text, 0.001..=1.0, expected).map(|fraction: f32| (fraction * 255.0).ceil() as u8),
        false => number_within(text, 1..=u8::MAX, expected),
    }
}

pub fn seconds(text: &str) -> Result<f64> {
    number_within(text, 0.0..=1e8, "expected seconds from 0 to 100000000")
}

pub fn frame_rate(text: &str) -> Result<f64> {
    number_within(text, 0.001..=100_000.0, "expected a frame rate from 0.001 to 100000")
}

pub fn size(text: &str) -> Result<[u32; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| Error::new("expected a width and height such as 512x256"))
}

pub fn color(text: &str) -> Result<Color> {
    Color::from_hex(text).ok_or_else(|| Error::new("expected a colour such as 1a1a2e"))
}

pub fn length(text: &str) -> Result<f64> {
    seconds(text).ok().filter(|&seconds| seconds > 0.0).ok_or_else(|| Error::new("expected seconds above 0"))
}

pub fn scale(text: &str) -> Result<f32> {
    number_within(text, 0.001..=1000.0, "expected a factor from 0.001 to 1000")
}

fn number_within<T: FromStr + PartialOrd>(text: &str, range: RangeInclusive<T>, expected: &str) -> Result<T> {
    text.trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| Error::new(expected))
}
