//! A clip's last command. Its frame and its events follow from that and the clock.

use std::ops::Range;
use std::sync::Arc;

use super::{Direction, Reel};
use crate::base::error::{Result, bail, nearest_name};
use crate::base::event::{EventKind, MOST_EVENTS_A_STEP};
use crate::base::time::{Flicks, NEVER, flicks, seconds};

/// Frame rates that do not divide the clock would otherwise reach each frame a rounding error late.
const SLACK: f64 = 1e-6;

/// What a clip is asked to play. The default is the whole clip, for ever.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Play {
    /// The label, or `None` for the whole clip.
    pub label: Option<Arc<str>>,
    /// The frame to start the first round at, counted from 1 in the whole clip. It is kept within the label.
    pub from: Option<u32>,
    /// The number of rounds, where 0 is for ever. `None` takes the label's own count.
    pub times: Option<u32>,
}

impl Play {
    /// Plays the label called `name`.
    pub fn label(name: &str) -> Self {
        Self { label: Some(name.into()), ..Self::default() }
    }

    /// Plays this many rounds, or for ever if 0.
    pub fn times(self, times: u32) -> Self {
        Self { times: Some(times), ..self }
    }

    /// Starts at this frame.
    pub fn from_frame(self, frame: u32) -> Self {
        Self { from: Some(frame), ..self }
    }
}

/// A run of frames, played one way.
#[derive(Clone, Debug)]
struct Sweep {
    frames: Range<usize>,
    backwards: bool,
    /// The beat of the round at which it begins.
    begins: f64,
}

#[derive(Clone, Debug)]
pub struct Playback {
    pub play: Play,
    sweeps: [Sweep; 2],
    round_beats: f64,
    /// The beat at which the last round ends, which may be infinite.
    last_beat: f64,
    own_rate: f64,
    rate_override: Option<f64>,
    /// It was at `beat` at the time `since`.
    beat: f64,
    since: Flicks,
    paused: bool,
    /// A command has entered a frame whose event is still to be reported.
    just_entered: bool,
}

impl Playback {
    /// What the preset itself asks for, starting at time zero.
    pub fn of_preset(reel: &Reel) -> Result<Self> {
        Self::new(
            reel,
            Play { label: reel.clip.label.as_deref().map(Arc::from), from: None, times: reel.clip.times },
            0,
        )
    }

    pub fn new(reel: &Reel, play: Play, now: Flicks) -> Result<Self> {
        let label = play.label.as_deref().map(|name| reel.clip.find_label(name).ok_or(name)).transpose();
        let label = match label {
            Ok(label) => label,
            Err(name) => match nearest_name(name, reel.clip.labels.iter().map(|label| label.name.as_str())) {
                Some(nearest) => bail!("there is no label {name:?}; the nearest is {nearest:?}"),
                None => bail!("there is no label {name:?}: the clip has none"),
            },
        };
        let count = reel.frame_count() as u32;
        let (first, last) = label.map_or((1, count), |label| label.range(count));
        let frames = first as usize - 1..last as usize;
        let direction = label.map_or(Direction::Forward, |label| label.direction);
        let backwards = matches!(direction, Direction::Reverse | Direction::PingPongReverse);
        let returns = matches!(direction, Direction::PingPong | Direction::PingPongReverse) && frames.len() > 2;
        let way_back = if returns { frames.start + 1..frames.end - 1 } else { 0..0 };
        let beats = |frames: &Range<usize>| reel.starts[frames.end] - reel.starts[frames.start];
        let round_beats = beats(&frames) + beats(&way_back);
        let sweeps = [
            Sweep { frames: frames.clone(), backwards, begins: 0.0 },
            Sweep { frames: way_back, backwards: !backwards, begins: beats(&frames) },
        ];
        let from = play.from.filter(|_| count > 0).map(|frame| frame.clamp(first, last) as usize - 1);
        let beat = from.map_or(0.0, |frame| sweeps[0].entry(reel, frame));
        let times = play.times.or(label.and_then(|label| label.times)).filter(|&times| times > 0);
        Ok(Self {
            play,
            sweeps,
            round_beats,
            last_beat: times.map_or(f64::INFINITY, |times| f64::from(times) * round_beats),
            own_rate: label.and_then(|label| label.frame_rate).unwrap_or(reel.clip.frame_rate),
            rate_override: None,
            beat,
            since: now,
            paused: false,
            just_entered: false,
        })
    }

    /// The same command on an edited clip, at the same beat.
    pub fn carried_to(&self, reel: &Reel, now: Flicks) -> Result<Self> {
        let Self { rate_override, paused, just_entered, .. } = *self;
        Ok(Self {
            beat: self.beat_at(now),
            rate_override,
            paused,
            just_entered,
            ..Self::new(reel, self.play.clone(), now)?
        })
    }

    /// A new command, which keeps the game's frame rate.
    pub fn followed_by(&self, reel: &Reel, play: Play, now: Flicks) -> Result<Self> {
        Ok(Self { rate_override: self.rate_override, just_entered: true, ..Self::new(reel, play, now)? })
    }

    /// The same playback, begun `delay` later.
    pub fn delayed(&self, delay: Flicks) -> Self {
        Self { since: self.since + delay, ..self.clone() }
    }

    fn rate(&self) -> f64 {
        if self.paused { 0.0 } else { self.rate_override.unwrap_or(self.own_rate) }
    }

    fn beat_at(&self, time: Flicks) -> f64 {
        (self.beat + seconds((time - self.since).max(0)) * self.rate()).min(self.last_beat)
    }

    fn time_of(&self, beat: f64) -> Flicks {
        self.since + if beat <= self.beat { 0 } else { flicks((beat - self.beat) / self.rate()) }
    }

    /// Lets the rate change at `now` with no jump in phase.
    fn settle(&mut self, now: Flicks) {
        if now > self.since {
            (self.beat, self.since) = (self.beat_at(now), now);
        }
    }

    pub fn set_paused(&mut self, paused: bool, now: Flicks) {
        self.settle(now);
        self.paused = paused;
    }

    pub fn set_rate(&mut self, rate: Option<f64>, now: Flicks) {
        self.settle(now);
        self.rate_override = rate;
    }

    pub fn mark_reported(&mut self) {
        self.just_entered = false;
    }

    /// When the last round ends, or `NEVER`.
    pub fn end(&self) -> Flicks {
        self.time_of(self.last_beat).min(NEVER)
    }

    /// The length of one round at its own rate.
    pub fn round_length(&self) -> Flicks {
        flicks(self.round_beats / self.own_rate)
    }

    /// The index of the frame that shows at `time`, or `None` for a clip with no frames.
    pub fn frame_at(&self, reel: &Reel, time: Flicks) -> Option<usize> {
        let beat = self.beat_at(time) + SLACK;
        let within = if beat >= self.last_beat { self.round_beats } else { beat % self.round_beats };
        let sweep = self.sweeps.iter().rfind(|sweep| !sweep.frames.is_empty() && sweep.begins <= within)?;
        let (Range { start, end }, elapsed) = (sweep.frames.clone(), within - sweep.begins);
        let place = if sweep.backwards { reel.starts[end] - elapsed } else { reel.starts[start] + elapsed };
        Some(start + reel.starts[start + 1..end].partition_point(|&begins| begins <= place))
    }

    /// Reports, in order, what happens after `from` and up to `to`.
    pub fn events(
        &self,
        reel: &Reel,
        from: Flicks,
        to: Flicks,
        mut report: impl FnMut(Flicks, EventKind, Option<&Arc<str>>),
    ) {
        if to < self.since || self.round_beats == 0.0 {
            return;
        }
        let is_starting = from < self.since || (self.just_entered && from == self.since);
        let after = if is_starting { self.beat - SLACK } else { self.beat_at(from) + SLACK };
        let until = self.beat_at(to) + SLACK;
        let is_due = |beat: f64| after < beat && beat <= until;
        let last_round = (until / self.round_beats) as i64;
        let most_rounds = (MOST_EVENTS_A_STEP / (2 * reel.events.len() + 1)).max(1) as i64;
        for round in ((after / self.round_beats) as i64).max(last_round - most_rounds)..=last_round {
            let begins = round as f64 * self.round_beats;
            if begins + SLACK >= self.last_beat {
                break;
            }
            for sweep in &self.sweeps {
                let bound = |frame: usize| reel.events.partition_point(|event| event.0 < frame);
                let events = &reel.events[bound(sweep.frames.start)..bound(sweep.frames.end)];
                for index in 0..events.len() {
                    let (frame, name) = &events[if sweep.backwards { events.len() - 1 - index } else { index }];
                    let beat = begins + sweep.entry(reel, *frame);
                    if is_due(beat) {
                        report(self.time_of(beat), EventKind::Frame, Some(name));
                    }
                }
            }
            let ends = (round + 1) as f64 * self.round_beats;
            if is_due(ends) {
                report(self.time_of(ends), EventKind::Round, self.play.label.as_ref());
            }
        }
        if is_due(self.last_beat) && self.beat < self.last_beat {
            report(self.end(), EventKind::Finished, self.play.label.as_ref());
        }
    }
}

impl Sweep {
    /// The beat of the round at which `frame` is entered.
    fn entry(&self, reel: &Reel, frame: usize) -> f64 {
        let starts = &reel.starts;
        self.begins
            + if self.backwards {
                starts[self.frames.end] - starts[frame + 1]
            } else {
                starts[frame] - starts[self.frames.start]
            }
    }
}
