//! A layer's anchor: the player's transform, then the point that it follows, then the layer's own.

use std::cell::Cell;

use glam::Vec2;

use super::Player;
use crate::base::anchor::{Anchor, Break, Stance};
use crate::base::history::{History, State};
use crate::base::places::Places;
use crate::base::pose::Pose;
use crate::base::time::{Flicks, NEVER, Window};
use crate::path::Travel;

pub struct LayerAnchor<'a> {
    player: &'a Player,
    own: Pose,
    lead: Lead<'a>,
    /// It keeps no memory of where the player has been.
    rides_with_player: bool,
    cursors: [Cell<usize>; 2],
}

enum Lead<'a> {
    Nothing,
    Path { path: usize, travel: &'a Travel, window: &'a Window, turns: bool },
    Pen { pen: &'a History, turns: bool },
}

impl<'a> LayerAnchor<'a> {
    #[inline(always)]
    pub fn new(player: &'a Player, index: usize) -> Self {
        let (layer, plan) = (&player.effect.preset().layers[index], &player.effect.plan().layers[index]);
        let turns = layer.follow.as_ref().is_some_and(|follow| follow.turn);
        let lead = match (&plan.follow, &player.tracing) {
            (Some((path, _)), Some(tracing)) if tracing.layer == *path => Lead::Pen { pen: &tracing.pen, turns },
            (Some((path, travel)), _) if player.follows_paths && !travel.is_empty() => {
                Lead::Path { path: *path, travel, window: &plan.window, turns }
            }
            _ => Lead::Nothing,
        };
        Self { player, own: layer.pose(), lead, rides_with_player: layer.attached, cursors: Default::default() }
    }

    #[inline(always)]
    pub fn present(&self) -> Pose {
        self.effect_pose().then(&if matches!(self.lead, Lead::Nothing) { self.own } else { self.led_pose() })
    }

    fn led_pose(&self) -> Pose {
        let places = self.within_effect(&[self.player.now], true);
        Pose { position: places.position(0), rotation: places.rotation[0], ..self.own }
    }

    #[inline(always)]
    pub fn stance(&self) -> Stance {
        let history = &self.player.history;
        let pen = match self.lead {
            Lead::Path { .. } => return Stance::Moving,
            Lead::Pen { pen, .. } => Some(pen),
            Lead::Nothing => None,
        };
        if self.remembers_player() || !self.flip_times().is_empty() || pen.is_some_and(|pen| !pen.is_still()) {
            Stance::Moving
        } else if !self.resting_state().down || pen.is_some_and(|pen| !pen.committed().down) {
            Stance::Lifted
        } else if history.has_input() || pen.is_some_and(History::has_input) {
            Stance::Leaving
        } else {
            Stance::Settled
        }
    }

    fn look_up(&self, history: &History, cursor: usize, times: &[Flicks]) -> Places {
        let mut index = self.cursors[cursor].get();
        let places = history.at(times, &mut index);
        self.cursors[cursor].set(index);
        places
    }

    /// Its places within the effect. `is_present` takes the pen's latest input, which the clock has not yet reached.
    fn within_effect(&self, times: &[Flicks], is_present: bool) -> Places {
        let (mut places, turns) = match self.lead {
            Lead::Nothing => return Places::all(self.own.position, self.own.rotation),
            Lead::Pen { pen, turns } if is_present => (pen.present().throughout(), turns),
            Lead::Pen { pen, turns } => (self.look_up(pen, 1, times), turns),
            Lead::Path { path, travel, window, turns } => {
                let (on_path, path) = (travel.places(times, window, turns), Self::new(self.player, path));
                if matches!(path.lead, Lead::Nothing) && path.own == Pose::IDENTITY {
                    (on_path, turns)
                } else {
                    let mut places = Places { lifted: 0, ..path.within_effect(times, false) };
                    places.then(&path.own, &on_path, times.len());
                    (places, turns)
                }
            }
        };
        if !turns {
            places.rotation.fill(0.0);
        }
        places.then_fixed(&Pose::IDENTITY, &self.own, times.len());
        places
    }

    #[inline]
    fn player_pose(&self, state: State) -> Pose {
        Pose {
            position: state.position,
            rotation: state.rotation,
            scale: self.player.scale,
            mirrored: self.player.mirroring.is_mirrored,
        }
    }

    /// The player's state at all times, unless it remembers them.
    fn resting_state(&self) -> State {
        if self.rides_with_player { self.player.history.present() } else { self.player.history.committed() }
    }

    fn remembers_player(&self) -> bool {
        !self.rides_with_player && !self.player.history.is_still()
    }

    /// The flips of the player that the layer has left something behind from.
    #[inline(always)]
    fn flip_times(&self) -> &'a [Flicks] {
        if self.rides_with_player { &[] } else { self.player.mirroring.flip_times() }
    }

    /// Its places at `times`, had the player always been mirrored as `frame` is.
    fn sample_in_frame(&self, frame: &Pose, times: &[Flicks]) -> Places {
        let history = &self.player.history;
        let mut places =
            if self.remembers_player() { self.look_up(history, 0, times) } else { self.resting_state().throughout() };
        match self.lead {
            Lead::Nothing => places.then_fixed(frame, &self.own, times.len()),
            _ => places.then(frame, &self.within_effect(times, false), times.len()),
        }
        places
    }
}

impl Anchor for LayerAnchor<'_> {
    fn at(&self, times: &[Flicks]) -> Places {
        let frame = self.effect_pose();
        let mut places = self.sample_in_frame(&frame, times);
        if !self.flip_times().is_empty() {
            let opposite = self.sample_in_frame(&Pose { mirrored: !frame.mirrored, ..frame }, times);
            for (row, &time) in times.iter().enumerate().take(Places::ROWS) {
                if self.player.mirroring.is_mirrored_at(time) != frame.mirrored {
                    places.set_position(row, opposite.position(row));
                    places.rotation[row] = opposite.rotation[row];
                }
            }
        }
        places
    }

    #[inline]
    fn effect_pose(&self) -> Pose {
        self.player_pose(self.player.history.present())
    }

    fn recording(&self) -> Option<&History> {
        let is_plain = matches!(self.lead, Lead::Nothing) && !self.rides_with_player && self.own.position == Vec2::ZERO;
        is_plain.then_some(&self.player.history)
    }

    fn breaks(&self, from: Flicks, to: Flicks, breaks: &mut Vec<Break>) {
        if self.remembers_player() {
            self.player.history.breaks(from, to, breaks);
        }
        let flips = self.flip_times().iter().filter(|time| (from + 1..=to).contains(time));
        breaks.extend(flips.map(|&time| Break { time, may_jump: true }));
        match self.lead {
            Lead::Nothing => {}
            Lead::Pen { pen, .. } => pen.breaks(from, to, breaks),
            Lead::Path { path, travel, window, .. } => {
                travel.breaks(from, to, window, breaks);
                if self.player.effect.plan().layers[path].follow.is_some() {
                    Self { rides_with_player: true, ..Self::new(self.player, path) }.breaks(from, to, breaks);
                }
            }
        }
    }

    fn mileposts(
        &self,
        (from, to): (Flicks, Flicks),
        round_start: Flicks,
        least_step: Flicks,
        visit: &mut dyn FnMut(Flicks, f64),
    ) {
        let (per_scale, mut cursors, mut time) = (f64::from(self.player.scale.max(1e-6)).recip(), [0; 2], from);
        let (pen, mut odometer, path_scale) = match self.lead {
            Lead::Nothing => (None, None, 0.0),
            Lead::Pen { pen, .. } => (Some(pen), None, 0.0),
            Lead::Path { path, travel, .. } => {
                (None, Some(travel.odometer(least_step)), f64::from(self.player.effect.preset().layers[path].scale))
            }
        };
        loop {
            let (led, led_until) = match odometer.as_mut().map(|odometer| odometer.read(time - round_start)) {
                Some((distance, until)) => (distance * path_scale, round_start + until),
                None => pen.map_or((0.0, NEVER), |pen| pen.travelled(time, &mut cursors[1])),
            };
            let (carried, until) = self.player.history.travelled(time, &mut cursors[0]);
            visit(time, led + carried * per_scale);
            if time >= to {
                return;
            }
            time = until.min(led_until).min(to);
        }
    }
}

/// Positions from a game are kept finite and within what f32 can draw.
pub fn sane(position: Vec2) -> Option<Vec2> {
    position.is_finite().then(|| position.clamp(Vec2::splat(-1e9), Vec2::splat(1e9)))
}
