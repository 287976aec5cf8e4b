//! When an effect finishes: after its duration, and when the last particle or tail is gone.

use super::Player;
use crate::base::event::{Event, EventKind, MOST_EVENTS_A_STEP};
use crate::base::time::{Flicks, NEVER, SECOND, Window, flicks, seconds};
use crate::effect::Ready;
use crate::particles::Trigger;

/// Covers the rounding of parents' f32 ages, so that their last children have surely been born.
const ROUNDING: Flicks = SECOND / 5000;

#[derive(Clone, Copy, Debug)]
pub enum Ending {
    Unknown,
    /// Nothing more is born after this. The finish depends on the last births, so it is found only then.
    QuietFrom(Flicks),
    At(Flicks),
}

impl Player {
    /// Whether it is over: its duration has passed or it was stopped, and its last particle or tail is gone.
    #[inline]
    pub fn is_finished(&self) -> bool {
        matches!(self.next_ending(), Ending::At(time) if time <= self.now)
    }

    #[inline]
    pub(super) fn report_effect(&mut self) {
        let event = |kind, time| Event { kind, layer: None, name: None, time: seconds(time) };
        if let Some(period) = self.effect.plan().period {
            let last = self.now.min(self.stop) / period;
            let first = (self.reported.max(0) / period + 1).max(last - MOST_EVENTS_A_STEP as i64);
            self.events.extend((first..=last).map(|round| event(EventKind::Round, round * period)));
        }
        self.ending = self.next_ending();
        if let Ending::At(time) = self.ending
            && (self.reported + 1..=self.now).contains(&time)
        {
            self.events.push(event(EventKind::Finished, time));
        }
    }

    #[inline(always)]
    fn next_ending(&self) -> Ending {
        match self.ending {
            Ending::At(_) => self.ending,
            Ending::QuietFrom(time) if self.now < time => self.ending,
            // A sub-emitter's last birth is known only once its parents have all been born.
            Ending::Unknown | Ending::QuietFrom(_) => self.find_ending(),
        }
    }

    fn find_ending(&self) -> Ending {
        let quiet_from = self.quiet_from();
        if self.now < quiet_from {
            return Ending::QuietFrom(quiet_from);
        }
        let layer_over = |index: usize| {
            let quiet = self.layer_quiet_from(index)?;
            Some(match &self.effect.plan().layers[index].ready {
                Ready::Streak(brush) => quiet + brush.reach(),
                _ => quiet + self.remaining(index, quiet),
            })
        };
        Ending::At(self.shown_layers().filter_map(layer_over).fold(quiet_from, Flicks::max))
    }

    fn quiet_from(&self) -> Flicks {
        let goes_on = self.effect.plan().period.is_some() || self.tracing.is_some();
        let duration = if goes_on { Some(NEVER) } else { self.effect.preset().duration.map(flicks) };
        let layers = self.shown_layers().filter_map(|index| self.layer_quiet_from(index)).max();
        duration.map(|duration| duration.min(self.stop)).max(layers).unwrap_or(self.stop)
    }

    /// When a layer has made its last birth or move. `None` if it has no say in the finish.
    fn layer_quiet_from(&self, index: usize) -> Option<Flicks> {
        let (layer, window) = (&self.effect.plan().layers[index], self.window(index));
        let after = |window: Window, length: Flicks| {
            if window.period.is_some() { window.stop } else { (window.start + length).min(window.end()) }
        };
        let travel_end =
            layer.follow.as_ref().map(|(_, travel)| if self.is_led_by_game(index) { NEVER } else { travel.end() });
        Some(match &layer.ready {
            Ready::Streak(_) => after(window, travel_end.unwrap_or(NEVER)),
            Ready::Clip(..) if let Some(command) = self.command(index) => command.end().min(self.stop),
            Ready::Path(_) | Ready::Clip(..) if self.is_led_by_game(index) => self.stop,
            Ready::Path(_) | Ready::Clip(..) => after(window, layer.end? - window.start),
            Ready::Particles(emitter, None) => after(window, emitter.last_birth(window.length)),
            Ready::Particles(_, Some(brood)) => {
                let last_parent = self.layer_quiet_from(brood.parent)?;
                let waits_for_deaths = brood.trigger != Trigger::Birth && last_parent <= self.now;
                last_parent
                    + brood.overhang
                    + ROUNDING
                    + if waits_for_deaths { self.remaining(brood.parent, last_parent) } else { 0 }
            }
        })
    }
}
