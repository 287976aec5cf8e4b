//! What an effect does over its whole length: its particle count, its events and how far it reaches.

use std::time::{Duration, Instant};

use crate::bake::{Bounds, unite};
use crate::{DrawList, Effect, Event, Player};

const COUNT_SAMPLES: usize = 120;
/// Counting goes on over several frames, so that a large effect does not stall the editor.
const COUNTING_A_FRAME: Duration = Duration::from_millis(2);
const EXTENT_SAMPLES: u32 = 64;
const EXTENT_BUDGET: Duration = Duration::from_millis(40);
const MOST_EVENTS: usize = 500;
/// The timeline of an endless effect is at least this long.
const ENDLESS_SECONDS: f64 = 4.0;

/// The seconds that the timeline shows.
pub fn length(effect: &Effect) -> f64 {
    let layers = &effect.preset().layers;
    let ends = || (0..layers.len()).filter(|&index| !layers[index].hidden).map(|index| effect.layer_end(index));
    if let Some(duration) = effect.duration() {
        let fade = ends().map(|end| end.unwrap_or(f64::MAX)).fold(duration, f64::max).min(duration + effect.memory());
        return effect.period().unwrap_or(fade).max(0.05);
    }
    let player = Player::new(effect);
    let rounds = layers.iter().enumerate().filter(|(_, layer)| !layer.hidden).filter_map(|(index, layer)| {
        player.clip_round(index).or(layer
            .follow
            .as_ref()
            .filter(|follow| follow.repeat)
            .map(|follow| follow.seconds + follow.pause))
    });
    let needed = ends().flatten().chain(layers.iter().map(|layer| layer.start * 1.25)).fold(0.0, f64::max);
    match rounds.filter(|&round| round > 0.01).reduce(f64::max) {
        Some(round) => round * (needed / round).ceil().max(1.0),
        None => needed.max(ENDLESS_SECONDS),
    }
}

/// The box round all that is drawn in `length` seconds. A large effect is looked at fewer times, evenly spread.
pub fn extent(effect: &Effect, length: f64) -> Option<Bounds> {
    let (mut player, mut list, start) = (Player::new(effect), DrawList::new(), Instant::now());
    let from = if effect.duration().is_none() || effect.period().is_some() {
        (effect.memory() / length).ceil() * length
    } else {
        0.0
    };
    let shares = (1..=EXTENT_SAMPLES).map(|sample| f64::from(sample.reverse_bits()) / f64::from(u32::MAX));
    let frames = shares.enumerate().take_while(|(index, _)| *index < 3 || start.elapsed() < EXTENT_BUDGET).filter_map(
        |(_, share)| {
            player.seek(from + share * length);
            list.clear();
            player.draw(&mut list);
            list.bounds()
        },
    );
    unite(frames)
}

pub struct Survey {
    player: Player,
    pub length: f64,
    pub events: Vec<Event>,
    /// Time and live particles. Those past `counted` are still the last effect's, so that the plot does not flicker.
    pub counts: Vec<[f64; 2]>,
    counted: usize,
    extent: Option<Option<Bounds>>,
}

impl Survey {
    pub fn new(effect: &Effect, counts: Vec<[f64; 2]>) -> Self {
        let (mut player, length) = (Player::new(effect), length(effect));
        let events = player.advance(length).take(MOST_EVENTS).collect();
        Self { player, length, events, counts, counted: 0, extent: None }
    }

    /// Counts for a moment, and says whether there is more to do.
    pub fn count_some(&mut self) -> bool {
        let start = Instant::now();
        self.counts.resize(COUNT_SAMPLES + 1, [0.0; 2]);
        while self.counted <= COUNT_SAMPLES && start.elapsed() < COUNTING_A_FRAME {
            let time = self.length * self.counted as f64 / COUNT_SAMPLES as f64;
            self.player.seek(time);
            self.counts[self.counted] = [time, self.player.live_particles() as f64];
            self.counted += 1;
        }
        self.counted <= COUNT_SAMPLES
    }

    pub fn extent(&mut self) -> Option<Bounds> {
        *self.extent.get_or_insert_with(|| extent(self.player.effect(), self.length))
    }
}
