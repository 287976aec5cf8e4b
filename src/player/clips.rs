//! Clip layers in a player: the game's commands, the frame that shows, and the events.

use super::{Ending, Player};
use crate::base::error::{Result, bail};
use crate::base::event::{Event, MOST_EVENTS_A_STEP};
use crate::base::time::{Flicks, seconds};
use crate::clip::{FRAME_RATE, Play, Playback, Reel};
use crate::effect::{Effect, Ready};

/// Commands for one clip layer of a [`Player`].
#[derive(Debug)]
pub struct ClipControl<'a> {
    reel: &'a Reel,
    playback: &'a mut Playback,
    now: Flicks,
}

impl ClipControl<'_> {
    /// Enters the first frame at once, and plays on from there.
    pub fn play(&mut self, play: Play) -> Result<()> {
        *self.playback = self.playback.followed_by(self.reel, play, self.now)?;
        Ok(())
    }

    /// Plays the last command again, from its beginning.
    pub fn replay(&mut self) {
        self.play(self.playback.play.clone()).expect("its label was found before");
    }

    /// Holds the present frame.
    pub fn pause(&mut self) {
        self.playback.set_paused(true, self.now);
    }

    /// Goes on after [`pause`](Self::pause) or [`stop`](Self::stop).
    pub fn resume(&mut self) {
        self.playback.set_paused(false, self.now);
    }

    /// Goes back to the first frame of the last command, and holds it.
    pub fn stop(&mut self) {
        self.replay();
        self.pause();
    }

    /// Overrides the clip's and its labels' frame rates, keeping the phase. `None` ends the override.
    pub fn set_frame_rate(&mut self, frame_rate: Option<f64>) -> Result<()> {
        if let Some(rate) = frame_rate.filter(|rate| !(FRAME_RATE.min..=FRAME_RATE.max).contains(rate)) {
            bail!("a frame rate must be from {} to {}, not {rate}", FRAME_RATE.min, FRAME_RATE.max);
        }
        self.playback.set_rate(frame_rate, self.now);
        Ok(())
    }
}

impl Player {
    /// Takes over the clip layer called `name`. From then on it no longer restarts with a looping effect.
    pub fn clip(&mut self, name: &str) -> Result<ClipControl<'_>> {
        let found = self.effect.preset().find(name).map(|index| (index, &self.effect.plan().layers[index].ready));
        let Some((index, Ready::Clip(reel, own))) = found else { bail!("there is no clip layer called {name:?}") };
        let position = self.commands.iter().position(|command| command.0 == index).unwrap_or(self.commands.len());
        if position == self.commands.len() {
            self.commands.push((index, own.delayed(self.window(index).round_start(self.now))));
        }
        self.ending = Ending::Unknown;
        Ok(ClipControl { reel, playback: &mut self.commands[position].1, now: self.now })
    }

    /// The frame number, from 1, that the clip layer at `index` is on. `None` if it is not showing or has no frames.
    pub fn clip_frame(&self, index: usize) -> Option<u32> {
        let Ready::Clip(reel, own) = &self.effect.plan().layers.get(index)?.ready else { return None };
        let window = self.window(index);
        let frame = match self.command(index) {
            _ if self.is_stopped() => None,
            Some(command) => command.frame_at(reel, self.now),
            None if self.is_showing(index) => own.frame_at(reel, window.local(self.now).min(window.length - 1)),
            None => None,
        };
        frame.map(|frame| frame as u32 + 1)
    }

    /// The seconds in one round of what the clip layer at `index` plays.
    pub fn clip_round(&self, index: usize) -> Option<f64> {
        let Ready::Clip(_, own) = &self.effect.plan().layers.get(index)?.ready else { return None };
        Some(seconds(self.command(index).unwrap_or(own).round_length()))
    }

    pub(super) fn command(&self, index: usize) -> Option<&Playback> {
        self.commands.iter().find(|command| command.0 == index).map(|command| &command.1)
    }

    #[inline(never)]
    pub(super) fn report_clips(&mut self) {
        let mut events = std::mem::take(&mut self.events);
        let until = self.now.min(self.stop);
        for index in self.shown_layers() {
            let layer = &self.effect.plan().layers[index];
            let Ready::Clip(reel, own) = &layer.ready else { continue };
            let mut report = |playback: &Playback, start: Flicks, from: Flicks, to: Flicks| {
                playback.events(reel, from - start, to - start, |time, kind, name| {
                    events.push(Event {
                        kind,
                        layer: Some(layer.name.clone()),
                        name: name.cloned(),
                        time: seconds(start + time),
                    });
                });
            };
            if let Some(command) = self.command(index) {
                report(command, 0, self.reported, until);
                continue;
            }
            let window = self.window(index);
            let recent = window
                .period
                .map_or(0, |period| period.saturating_mul((MOST_EVENTS_A_STEP / (reel.events.len() + 2)) as i64));
            for start in window.rounds(self.reported.max(0).max(until - recent), until) {
                report(own, start, self.reported, until.min(start + window.length));
            }
        }
        self.events = events;
        self.commands.iter_mut().for_each(|(_, command)| command.mark_reported());
    }

    pub(super) fn carry_commands(&mut self, earlier: &Effect) {
        let (effect, now) = (&self.effect, self.now);
        self.commands.retain_mut(|command| {
            let carried = effect.preset().find(&earlier.preset().layers[command.0].name).and_then(|index| {
                let Ready::Clip(reel, _) = &effect.plan().layers[index].ready else { return None };
                Some((index, command.1.carried_to(reel, now).ok()?))
            });
            carried.map(|carried| *command = carried).is_some()
        });
    }
}
