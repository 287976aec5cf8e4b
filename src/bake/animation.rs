//! The order and the timing in which a flipbook's pictures play.

use std::sync::Arc;

use glam::Vec2;

use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::clip::{Direction, Label};

/// Labels may overlap, so spelling them all out can take many times a clip's own frames.
pub(crate) const LISTED_FRAMES: Limit = Limit { max: 1_000_000, name: "frames listed in an export" };
/// The fastest rate that uneven frames are counted in.
const FINEST_RATE: u32 = 120;
/// Lengths that were rounded to milliseconds still count as whole ticks.
const TICK_SLACK: f64 = 0.0007;

/// One frame number of an animation.
#[derive(Clone, Debug, PartialEq)]
pub struct Cel {
    /// The index of its picture in the flipbook.
    pub image_index: usize,
    /// Where the picture's top-left corner is in the frame.
    pub corner: [u32; 2],
    /// How long it shows.
    pub seconds: f64,
    /// Reported when it is entered.
    pub event: Option<Arc<str>>,
    /// The index of the clip frame that it is a part of. The cels of one held frame share it.
    pub source_frame: usize,
}

/// Frames of one size, with named ranges.
#[derive(Clone, Debug)]
pub struct Animation {
    /// The clip's name, or the effect's.
    pub name: String,
    /// The frames' width and height before trimming.
    pub size: [u32; 2],
    /// Where the effect's origin is in a frame.
    pub pivot: Vec2,
    /// Frames a second.
    pub frame_rate: f64,
    /// At least one, with holds expanded.
    pub cels: Vec<Cel>,
    /// As a clip's.
    pub labels: Vec<Label>,
    /// The label that plays unless the game picks another.
    pub playing: Option<String>,
    /// How many rounds that plays, if not the label's own count.
    pub times: Option<u32>,
}

/// One round of a label, or of a whole animation, frame after frame.
#[derive(Clone, Debug)]
pub struct Sequence {
    /// The index of each cel that shows, and its seconds.
    pub steps: Vec<(usize, f64)>,
    /// The label's frame rate.
    pub frame_rate: f64,
    /// How many rounds play. `None` is for ever.
    pub times: Option<u32>,
}

impl Animation {
    /// One round of `label`, or with `None` of all the frames.
    pub fn sequence(&self, label: Option<&Label>) -> Sequence {
        let (times, whole) = (self.get_times(label), Label::default());
        let label = label.unwrap_or(&whole);
        let (first, last) = label.range(self.cels.len() as u32);
        let mut order: Vec<_> = (first as usize - 1..last as usize).collect();
        if matches!(label.direction, Direction::Reverse | Direction::PingPongReverse) {
            order.reverse();
        }
        if matches!(label.direction, Direction::PingPong | Direction::PingPongReverse) {
            order.extend((1..order.len() - 1).rev().map(|index| order[index]).collect::<Vec<_>>());
        }
        let frame_rate = label.frame_rate.unwrap_or(self.frame_rate);
        let steps = order.into_iter().map(|cel| (cel, self.cels[cel].seconds * (self.frame_rate / frame_rate)));
        Sequence { steps: steps.collect(), frame_rate, times }
    }

    /// How many rounds `label`, or with `None` the whole animation, plays. `None` is for ever.
    pub fn get_times(&self, label: Option<&Label>) -> Option<u32> {
        let is_playing = label.map(|label| &label.name) == self.playing.as_ref();
        self.times.filter(|_| is_playing).or(label.and_then(|label| label.times))
    }

    /// What plays unless the game picks another label.
    pub fn default_sequence(&self) -> Sequence {
        self.sequence(self.labels.iter().find(|label| Some(&label.name) == self.playing.as_ref()))
    }

    /// For a format that cannot state them: the labels that are not `plain` become forward ranges of further frames.
    pub(crate) fn spelled_out(&self, plain: impl Fn(&Label) -> bool) -> Result<Self> {
        let mut spelled = self.clone();
        for label in &mut spelled.labels {
            label.last = label.last.or(Some(self.cels.len() as u32));
            if plain(label) {
                continue;
            }
            let (steps, first) = (self.sequence(Some(label)).steps, spelled.cels.len() as u32 + 1);
            LISTED_FRAMES.check((spelled.cels.len() + steps.len()) as u64)?;
            spelled.cels.extend(steps.into_iter().map(|(cel, seconds)| Cel { seconds, ..self.cels[cel].clone() }));
            let (name, last) = (std::mem::take(&mut label.name), Some(spelled.cels.len() as u32));
            *label = Label { name, first, last, times: label.times, ..Label::default() };
        }
        Ok(spelled)
    }

    /// Grows the frame until the pivot is its centre, for engines that centre what they draw.
    pub(crate) fn centre_on_pivot(&mut self) {
        let size = Vec2::from(self.size.map(|side| side as f32));
        let before = (size - 2.0 * self.pivot).round().max(Vec2::ZERO);
        let grown = (2.0 * (self.pivot + before)).round().max(size + before);
        for cel in &mut self.cels {
            cel.corner = [cel.corner[0] + before.x as u32, cel.corner[1] + before.y as u32];
        }
        (self.size, self.pivot) = (grown.to_array().map(|side| side as u32), self.pivot + before);
    }
}

impl Sequence {
    /// The seconds that its steps take.
    pub fn seconds(&self) -> f64 {
        self.steps.iter().map(|step| step.1).sum()
    }

    /// For a format that can only play once or for ever: all of its rounds, one after another.
    pub(crate) fn unroll(&mut self) -> Result<()> {
        if let Some(times @ 2..) = self.times {
            LISTED_FRAMES.check(self.steps.len() as u64 * u64::from(times))?;
            (self.steps, self.times) = (self.steps.repeat(times as usize), Some(1));
        }
        Ok(())
    }

    /// For a format whose frames all last as long: a rate, and the cel that shows at each tick of it.
    pub(crate) fn ticks(&self) -> Result<(f64, Vec<usize>)> {
        let lengths: Vec<_> = self.steps.iter().map(|step| step.1).collect();
        let (rate, counts) = even_rate(&lengths, self.frame_rate)?;
        let cels = self.steps.iter().zip(counts).flat_map(|(step, count)| std::iter::repeat_n(step.0, count as usize));
        Ok((rate, cels.collect()))
    }
}

/// A rate at which each of `lengths` is a whole number of ticks, `preferred` if it will do, and those numbers.
pub(crate) fn even_rate(lengths: &[f64], preferred: f64) -> Result<(f64, Vec<u64>)> {
    let fits = |&rate: &f64| {
        lengths.iter().all(|length| (length - (length * rate).round().max(1.0) / rate).abs() < TICK_SLACK)
    };
    let shortest = lengths.iter().copied().fold(f64::MAX, f64::min);
    let is_exact = |length: &f64| (length * preferred - (length * preferred).round().max(1.0)).abs() < 1e-6;
    let candidates = lengths.iter().all(is_exact).then_some(preferred).into_iter();
    let fitting = candidates.chain((1..=FINEST_RATE).map(f64::from)).chain([shortest.recip()]).find(fits);
    let rate = fitting.unwrap_or(FINEST_RATE.into());
    let counts: Vec<_> = match fitting {
        Some(_) => lengths.iter().map(|length| (length * rate).round().max(1.0) as u64).collect(),
        None => whole_units(lengths.iter().copied(), rate).map(|count| count.max(1)).collect(),
    };
    LISTED_FRAMES.check(counts.iter().sum())?;
    Ok((rate, counts))
}

/// Each length in units of 1 / `rate`. It rounds the running total, so that the error never grows.
pub(crate) fn whole_units(lengths: impl IntoIterator<Item = f64>, rate: f64) -> impl Iterator<Item = u64> {
    lengths.into_iter().scan(0.0, move |elapsed: &mut f64, length| {
        let before = (*elapsed * rate).round();
        *elapsed += length;
        Some(((*elapsed * rate).round() - before) as u64)
    })
}
