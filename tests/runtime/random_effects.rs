//! What must hold for every effect: those of the gallery, and ones made by filling in parameters at random.

use proptest::prelude::*;
use streakline::preset::{Curve, Gradient, Kind, Layer, Param, Path, Preset, Range, Settings, Spec, Stroke, Value};
use streakline::{Builtin, Color, Effect, Player, Vec2, vec2};

use crate::support::*;

const TEN_HOURS: f64 = 36_000.0;

/// Fills in parameters, with everyday numbers or with the very ends of their limits.
pub struct Filler {
    pub random: Random,
    pub extreme: bool,
}

impl Filler {
    fn number(&mut self, spec: &Spec) -> f64 {
        let everyday = (f64::from(self.random.unit()) * 1.5 - 0.5) * spec.step * 160.0;
        let number = if self.extreme {
            self.random.pick(&[spec.min, spec.max, 0.0, 1e-30, everyday, everyday])
        } else {
            everyday
        };
        if number < spec.min { -number } else { number }
            .clamp(spec.min, spec.limit.map_or(spec.max, |limit| limit.max as f64))
    }

    fn range(&mut self, spec: &Spec) -> Range {
        Range(self.number(spec) as f32, self.number(spec) as f32)
    }

    fn color(&mut self) -> Color {
        Color::new(self.random.unit(), self.random.unit(), 1.0, self.random.unit())
    }

    fn group(&mut self, group: &mut dyn Settings) {
        for (index, field) in group.fields().iter().enumerate() {
            let is_wanted = matches!(field.name, "rate" | "points" | "strokes" | "frames" | "speed")
                || field.spec.names_layer.is_some();
            if !matches!(field.name, "kind" | "name" | "label" | "labels" | "corners")
                && (is_wanted || self.random.unit() < 0.3)
            {
                self.fill(group.get(index), &field.spec);
            }
        }
    }

    fn fill(&mut self, value: Value, spec: &Spec) {
        match value {
            Value::Flag(flag) => *flag ^= true,
            Value::Count(count) => *count = self.number(spec) as u32,
            Value::Number(number) => *number = self.number(spec) as f32,
            Value::Precise(number) => *number = self.number(spec),
            Value::Text(text) => *text = spec.names_layer.unwrap_or("\"字\"\n").into(),
            Value::Point(point) => *point = vec2(self.number(spec) as f32, self.number(spec) as f32),
            Value::Range(range) => *range = self.range(spec),
            Value::Track(track) => {
                (track.from, track.to) = (self.range(spec), (self.random.unit() < 0.5).then(|| self.range(spec)));
                track.curve = self.random.pick(&[None, Curve::named("pop"), Curve::named("fall")]);
            }
            Value::Curve(curve) => {
                let keys: Vec<_> = (0..=self.random.below(4))
                    .map(|_| (self.random.below(5) as f32 / 4.0, self.number(spec) as f32))
                    .collect();
                *curve = Curve { smooth: self.random.unit() < 0.5, ..Curve::polyline(keys) };
            }
            Value::Color(color) => *color = self.color(),
            Value::Gradient(gradient) => {
                *gradient =
                    Gradient { stops: (0..3).map(|_| (self.random.below(3) as f32 / 2.0, self.color())).collect() }
            }
            Value::Texture(texture) => *texture = self.random.pick(Builtin::ALL).into(),
            Value::Choice(choice) => {
                choice.select(self.random.below(choice.variants().len()));
                choice.settings().into_iter().for_each(|group| self.group(group));
            }
            Value::Group(group) => self.group(group),
            Value::Optional(optional) => {
                optional.switch(true);
                optional.inner().into_iter().for_each(|inner| self.fill(inner, spec));
            }
            Value::List(list) => (0..self.random.below(4)).for_each(|_| self.fill(list.add(), spec)),
        }
    }

    /// A path, a parent and two more layers. It tries again until the effect is valid and quick to draw.
    pub fn effect(&mut self) -> Effect {
        loop {
            let path =
                Path { strokes: vec![Stroke::through([(0.0, 0.0), (90.0, -40.0), (150.0, 60.0)])], ..Path::default() };
            let kinds =
                [Kind::default(), Kind::default(), Kind::Streak(Default::default()), Kind::Clip(Default::default())];
            let layers = [
                ("Path", Kind::Path(path)),
                ("Particles", Kind::default()),
                ("a", self.random.pick(&kinds)),
                ("b", self.random.pick(&kinds)),
            ];
            let mut preset = Preset::of(layers.map(|(name, kind)| Layer::new(name, kind)));
            for (index, layer) in preset.layers.iter_mut().enumerate() {
                self.group(layer);
                let Value::Choice(kind) = layer.kind.value() else { unreachable!() };
                kind.settings().into_iter().for_each(|settings| self.group(settings));
                layer.follow.take_if(|_| index == 0);
            }
            preset.prewarm = self.random.unit() < 0.3;
            match Effect::new(preset) {
                Ok(effect) if effect.memory() < 20.0 && effect.max_particles() < 30_000 => return effect,
                _ => {}
            }
        }
    }
}

fn everyday(seed: u64) -> Effect {
    Filler { random: Random(seed), extreme: false }.effect()
}

fn assert_playing_equals_seeking(effect: &Effect) {
    for rate in [30.0, 144.0] {
        let mut player = Player::new(effect);
        for step in 1..=5 {
            play(&mut player, rate, 0.5, |_| Vec2::ZERO);
            assert!(frame(&player) == frame_at(effect, f64::from(step) * 0.5));
        }
    }
}

/// Looped, it repeats exactly: also after ten hours, frame by frame.
fn assert_loops_with_no_seam(effect: &Effect) {
    let period = effect.period().unwrap_or(1.25);
    let looped =
        Effect::new(Preset { duration: Some(period), r#loop: true, prewarm: false, ..effect.preset().clone() })
            .unwrap();
    let warm = Effect::new(Preset { prewarm: true, ..looped.preset().clone() }).unwrap();
    let (steady, late) = (((looped.memory() / period).ceil() + 1.0) * period, (TEN_HOURS / period).round() * period);
    for time in [0.0, 1.0 / 60.0, period * 0.37, period - 1.0 / 60.0] {
        let first = frame_at(&looped, steady + time);
        for later in [frame_at(&looped, steady + period + time), frame_at(&looped, late + time), frame_at(&warm, time)]
        {
            assert!(difference(&first, &later) < 0.01, "at {time}");
        }
    }
}

#[test]
fn every_preset_loops_with_no_seam() {
    for (name, effect) in gallery() {
        println!("{name}");
        assert_loops_with_no_seam(&effect);
    }
}

#[test]
fn an_endless_effect_is_as_smooth_after_ten_hours() {
    let route = "(name: \"route\", hidden: true, kind: Path(strokes: [(points: [(0, 0), (600, 0)])]))";
    let follow = "follow: (path: \"route\", seconds: 2, repeat: true)";
    let effect = effect(&format!(
        "{route}, ({follow}, kind: Streak()), ({follow}, kind: Particles(rate: 90, life: 0.5, direction: 90, speed: 200))"
    ));
    for step in 0..60 {
        let time = 0.7 + f64::from(step) / 144.0;
        assert!(difference(&frame_at(&effect, 2.0 + time), &frame_at(&effect, TEN_HOURS + time)) < 0.001);
    }
}

#[test]
fn a_follower_that_turns_back_emits_on_the_way_back_too() {
    let effect = effect(
        "(name: \"route\", hidden: true, kind: Path(strokes: [(points: [(0, 0), (105, 0)])])),
         (follow: (path: \"route\", seconds: 1, easing: [(0, 0), (0.5, 1), (1, 0)]),
          kind: Particles(rate: 0, spacing: 10, life: 5))",
    );
    // It covers 210 px a second.
    for (time, born) in [(0.5, 10), (0.75, 15), (0.99, 20)] {
        assert_eq!(frame_at(&effect, time).sprites().len(), born);
    }
}

/// How far any sprite moves in a microsecond. An f32 clock would stand still, and then jump by four milliseconds.
fn furthest_move(effect: &Effect, time: f64) -> f32 {
    let (before, after) = (frame_at(effect, time), frame_at(effect, time + 1e-6));
    let pairs =
        before.sprites().iter().zip(after.sprites()).filter(|_| before.sprites().len() == after.sprites().len());
    pairs.map(|(before, after)| before.position.distance(after.position)).fold(0.0, f32::max)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn playing_equals_seeking(seed: u64) {
        assert_playing_equals_seeking(&everyday(seed));
    }

    #[test]
    fn a_loop_has_no_seam(seed: u64) {
        assert_loops_with_no_seam(&everyday(seed));
    }

    #[test]
    fn a_microsecond_moves_nothing_far_after_ten_hours(seed: u64) {
        let effect = everyday(seed);
                                // An f32 clock ticks at this very moment, and stands still just before. A very fast follower is allowed more.
        let tick = TEN_HOURS + 33.0 / 512.0 - 5e-7;
        prop_assert!(furthest_move(&effect, tick) < 0.05 + 10.0 * furthest_move(&effect, tick - 2e-6));
    }

    #[test]
    fn a_saved_effect_opens_the_same(seed: u64, extreme: bool) {
        let effect = Filler { random: Random(seed), extreme }.effect();
        let reopened = Effect::from_ron(&effect.preset().to_ron()).unwrap();
        prop_assert_eq!(reopened.preset(), effect.preset());
    }

    #[test]
    fn the_finish_comes_when_the_last_particle_is_gone(seed: u64) {
        let mut player = Player::new(&everyday(seed));
        player.advance(0.8);
        player.stop();
        for _ in 0..420 {
            player.advance(0.05);
            prop_assert!(!player.is_finished() || frame(&player).batches().is_empty());
        }
        prop_assert!(player.is_finished());
    }
}
