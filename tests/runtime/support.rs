#[path = "../common/seeded.rs"]
mod seeded;
pub use seeded::seeded;

use streakline::{DrawList, Effect, Event, Player, Sprite, Vec2};

pub fn effect(layers: &str) -> Effect {
    Effect::from_ron(&format!("(seed: 7, layers: [{layers}])")).unwrap()
}

pub fn particles(settings: &str) -> Effect {
    effect(&format!("(kind: Particles({settings}))"))
}

pub fn frame(player: &Player) -> DrawList {
    let mut list = DrawList::new();
    player.draw(&mut list);
    list
}

pub fn frame_at(effect: &Effect, time: f64) -> DrawList {
    let mut player = Player::new(effect);
    player.seek(time);
    frame(&player)
}

pub fn sprites_at(effect: &Effect, time: f64) -> Vec<Sprite> {
    frame_at(effect, time).sprites().to_vec()
}

/// Plays `seconds` at `rate` steps a second, with the anchor at `motion(time)`.
pub fn play(player: &mut Player, rate: f64, seconds: f64, motion: impl Fn(f32) -> Vec2) -> Vec<Event> {
    let mut events = Vec::new();
    player.move_to(motion(player.time() as f32));
    for _ in 0..(rate * seconds).round() as u32 {
        player.move_to(motion((player.time() + 1.0 / rate) as f32));
        events.extend(player.advance(1.0 / rate));
    }
    events
}

/// The middle of each pair of a ribbon's vertices.
pub fn nodes(list: &DrawList) -> Vec<Vec2> {
    list.vertices().chunks(2).map(|pair| pair[0].position.midpoint(pair[1].position)).collect()
}

#[track_caller]
pub fn assert_near(actual: impl Into<Vec2>, expected: impl Into<Vec2>, tolerance: f32) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_close(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// Each preset in `presets/`, by name.
pub fn gallery() -> Vec<(String, Effect)> {
    let files =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/presets")).unwrap().map(|entry| entry.unwrap().path());
    let presets: Vec<_> = files
        .map(|file| (file.file_stem().unwrap().to_string_lossy().into_owned(), Effect::load(&file).unwrap()))
        .collect();
    assert!(presets.len() >= 5);
    presets
}

/// A small generator for the many values that one property-test seed stands for.
pub struct Random(pub u64);

impl Random {
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 ^ (self.0 >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 24) as f32
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f32) as usize
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

pub fn is_finite(list: &DrawList) -> bool {
    list.sprites()
        .iter()
        .all(|sprite| sprite.position.is_finite() && sprite.size.is_finite() && sprite.rotation.is_finite())
        && list.vertices().iter().all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite())
}

/// The greatest distance in pixels between corresponding parts of two frames. The frames must have the same batches,
/// indices and regions, colours within one level, rotations within 0.05 degrees and texture coordinates within 0.001.
#[track_caller]
pub fn difference(a: &DrawList, b: &DrawList) -> f32 {
    assert_eq!((a.batches(), a.indices(), a.vertices().len()), (b.batches(), b.indices(), b.vertices().len()));
    let colors_match = |a: [u8; 4], b: [u8; 4]| a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 1);
    let mut max_distance = 0.0f32;
    for (a, b) in a.sprites().iter().zip(b.sprites()) {
        let angle = ((a.rotation - b.rotation + 180.0).rem_euclid(360.0) - 180.0).abs();
        assert!(colors_match(a.color, b.color) && a.region == b.region && angle <= 0.05, "{a:?} differs from {b:?}");
        max_distance = max_distance.max(a.position.distance(b.position)).max(a.size.distance(b.size));
    }
    for (a, b) in a.vertices().iter().zip(b.vertices()) {
        assert!(colors_match(a.color, b.color) && a.uv.distance(b.uv) <= 0.001, "{a:?} differs from {b:?}");
        max_distance = max_distance.max(a.position.distance(b.position));
    }
    max_distance
}
