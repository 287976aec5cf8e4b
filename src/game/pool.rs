//! Effects that are fired and forgotten.

use glam::Vec2;

use crate::base::color::Color;
use crate::base::draw_list::DrawList;
use crate::base::event::Event;
use crate::effect::Effect;
use crate::player::Player;

/// How long a fired layer emits if it has no end of its own, in seconds.
const ENDLESS_LAYER: f64 = 1.0;
/// An effect's spare players are dropped when it has not played for this many seconds.
const SPARES_KEPT: f64 = 30.0;

/// Plays any number of effects until they finish, and reuses their players.
///
/// All instances of an effect are drawn together, layer by layer, so a thousand take as many batches as one.
#[derive(Clone, Debug, Default)]
pub struct Pool {
    groups: Vec<Group>,
    fired: u32,
    events: Vec<Event>,
}

/// The instances of one effect.
#[derive(Clone, Debug)]
struct Group {
    effect: Effect,
    /// The effect, made to end.
    once: Effect,
    playing: Vec<Player>,
    spare: Vec<Player>,
    idle_seconds: f64,
}

impl Pool {
    /// An empty pool.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts `effect` at `position`, with a seed of its own. Use the result to turn, scale or tint this instance.
    ///
    /// Nothing that is fired plays for ever. A loop plays one round, and so does an endless clip or `follow`. Any
    /// other endless layer emits for a second.
    pub fn fire(&mut self, effect: &Effect, position: impl Into<Vec2>) -> &mut Player {
        let index = self.groups.iter().position(|group| group.plays(effect)).unwrap_or_else(|| {
            let (effect, once) = (effect.clone(), played_once(effect));
            self.groups.push(Group { effect, once, playing: Vec::new(), spare: Vec::new(), idle_seconds: 0.0 });
            self.groups.len() - 1
        });
        let group = &mut self.groups[index];
        let mut player = group.spare.pop().unwrap_or_else(|| Player::new(&group.once));
        renew(&mut player, &group.once);
        player.teleport(position);
        player.set_seed(effect.preset().seed.wrapping_add(self.fired));
        self.fired = self.fired.wrapping_add(1);
        group.playing.push_mut(player)
    }

    /// Moves every instance on by `dt` seconds, lets go of those that finish, and gives their events.
    pub fn advance(&mut self, dt: f64) -> std::vec::Drain<'_, Event> {
        self.groups.retain_mut(|group| {
            group.idle_seconds = if group.playing.is_empty() { group.idle_seconds + dt.max(0.0) } else { 0.0 };
            group.spare.extend(group.playing.extract_if(.., |player| {
                self.events.extend(player.advance(dt));
                player.is_finished()
            }));
            group.idle_seconds < SPARES_KEPT
        });
        self.events.drain(..)
    }

    /// Appends the present frame of every instance to `list`.
    pub fn draw(&self, list: &mut DrawList) {
        self.groups.iter().for_each(|group| Player::draw_together(&group.playing, list));
    }

    /// Swaps `edited` into every instance of `effect`, as [`Player::set_effect`] does.
    pub fn replace(&mut self, effect: &Effect, edited: &Effect) {
        for group in self.groups.iter_mut().filter(|group| group.plays(effect)) {
            (group.effect, group.once) = (edited.clone(), played_once(edited));
            group.playing.iter_mut().for_each(|player| player.set_effect(&group.once));
        }
    }

    /// The number of instances that are playing.
    pub fn len(&self) -> usize {
        self.groups.iter().map(|group| group.playing.len()).sum()
    }

    /// Whether nothing is playing.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes every instance at once, and frees their memory.
    pub fn clear(&mut self) {
        self.groups.clear();
    }
}

impl Group {
    fn plays(&self, effect: &Effect) -> bool {
        std::ptr::eq(self.effect.preset(), effect.preset())
    }
}

/// Makes a used player like a new one, and keeps its memory.
fn renew(player: &mut Player, effect: &Effect) {
    player.stop_tracing();
    player.restart();
    player.set_effect(effect);
    player.press(Vec2::ZERO);
    player.set_rotation(0.0);
    player.set_scale(1.0);
    player.set_flipped(false);
    player.set_tint(Color::WHITE);
    player.set_speed(1.0);
    player.set_follows_paths(true);
    player.keep_history(0.0);
}

fn played_once(effect: &Effect) -> Effect {
    if effect.duration().is_some() && effect.period().is_none() {
        return effect.clone();
    }
    let (mut preset, player) = (effect.preset().clone(), Player::new(effect));
    let ends = preset.layers.iter().enumerate().filter(|(_, layer)| !layer.hidden).map(|(index, layer)| {
        let round = player.clip_round(index).or(layer.follow.as_ref().map(|follow| follow.seconds));
        effect.layer_end(index).unwrap_or(layer.start + round.unwrap_or(ENDLESS_LAYER))
    });
    preset.duration = effect.period().or(ends.reduce(f64::max)).or(Some(ENDLESS_LAYER));
    (preset.r#loop, preset.prewarm) = (false, false);
    // Only a length outside the format's range is refused, and such an effect is left as it is.
    Effect::new(preset).unwrap_or_else(|_| effect.clone())
}
