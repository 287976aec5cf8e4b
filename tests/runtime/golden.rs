//! Pins what release 0.1.0 draws for its 37 presets, so that no change reshuffles users' effects.
//!
//! A golden file has one record a line. A `key=numbers` token is compared within the key's tolerance, which allows for
//! the rounding of different instruction sets. Every other token is compared exactly.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use streakline::{DrawList, Effect, Player, Sprite, Vec2, vec2};

const FRAME_RATE: f64 = 100.0;
/// The frames that are recorded. None falls on a multiple of 0.05 s, where presets put their bursts.
const RECORDED_FRAMES: [u32; 5] = [7, 23, 61, 137, 319];
/// A layer's sprites are recorded as their mean, and as at most this many individual ones.
const MAX_SPRITES_PER_LAYER: usize = 6;

#[derive(Default)]
struct Recording {
    /// Sprites and events.
    sprites: String,
    meshes: String,
}

impl Recording {
    /// Plays `effect` at the origin, and then on an anchor that moves, rotates, is scaled and is mirrored.
    fn record(effect: &Effect) -> Self {
        let mut recording = Self::default();
        recording.play("static", Player::new(effect), |_| (Vec2::ZERO, 0.0));
        let mut player = Player::new(effect);
        player.set_scale(1.5);
        player.set_flipped(true);
        recording.play("moving", player, |time| (vec2(120.0 * time, 40.0 * (3.0 * time).sin()), 25.0 * time));
        recording
    }

    fn play(&mut self, scenario: &str, mut player: Player, get_anchor: impl Fn(f32) -> (Vec2, f32)) {
        player.move_to(get_anchor(0.0).0);
        for frame in 1..=RECORDED_FRAMES[RECORDED_FRAMES.len() - 1] {
            let (position, rotation) = get_anchor((f64::from(frame) / FRAME_RATE) as f32);
            player.move_to(position);
            player.set_rotation(rotation);
            for event in player.advance(FRAME_RATE.recip()) {
                let (kind, layer, name) = (event.kind.name(), event.layer, event.name);
                writeln!(self.sprites, "{scenario} event {kind} {layer:?} {name:?} time={:.4}", event.time).unwrap();
            }
            if RECORDED_FRAMES.contains(&frame) {
                for (index, layer) in player.effect().preset().layers.iter().enumerate() {
                    let mut list = DrawList::new();
                    player.draw_layer(index, &mut list);
                    self.add_layer(&format!("{scenario} frame {frame} {:?}", layer.name), &list);
                }
            }
        }
    }

    fn add_layer(&mut self, title: &str, list: &DrawList) {
        let sprites = list.sprites();
        if !sprites.is_empty() {
            writeln!(self.sprites, "{title} mean of {}: {}", sprites.len(), format_mean(sprites)).unwrap();
            for sprite in sprites.iter().step_by(sprites.len().div_ceil(MAX_SPRITES_PER_LAYER)) {
                writeln!(self.sprites, "  {}", format_mean(std::slice::from_ref(sprite))).unwrap();
            }
        }
        let positions = list.vertices().iter().map(|vertex| vertex.position);
        if let Some((min, max)) = positions.clone().reduce(Vec2::min).zip(positions.reduce(Vec2::max)) {
            writeln!(self.meshes, "{title} bounds={:.2},{:.2},{:.2},{:.2}", min.x, min.y, max.x, max.y).unwrap();
        }
    }
}

fn format_mean(sprites: &[Sprite]) -> String {
    let mean = |get: &dyn Fn(&Sprite) -> f32| {
        let mean = sprites.iter().map(|sprite| f64::from(get(sprite))).sum::<f64>() / sprites.len() as f64;
        ((mean * 100.0).round() / 100.0 + 0.0).to_string()
    };
    let position = [0, 1].map(|axis| mean(&|sprite| sprite.position[axis])).join(",");
    let size = [0, 1].map(|axis| mean(&|sprite| sprite.size[axis])).join(",");
    let color = [0, 1, 2, 3].map(|channel| mean(&|sprite| sprite.color[channel].into())).join(",");
    let region = [0, 1, 2, 3].map(|index| mean(&|sprite| sprite.region[index].into())).join(",");
    let rotation = mean(&|sprite| sprite.rotation);
    format!("position={position} size={size} rotation={rotation} color={color} region={region}")
}

fn tokens_match(actual: &str, expected: &str) -> bool {
    let Some(((key, actual), (expected_key, expected))) = actual.split_once('=').zip(expected.split_once('=')) else {
        return actual == expected;
    };
    let tolerance = match key {
        "position" | "size" | "bounds" => 0.05,
        "rotation" => 0.25,
        "color" => 1.0,
        "time" => 2e-4,
        _ => 0.0,
    };
    let parse = |numbers: &str| numbers.split(',').map(|number| number.parse().unwrap()).collect::<Vec<f64>>();
    key == expected_key && parse(actual).into_iter().zip(parse(expected)).all(|(a, b)| (a - b).abs() <= tolerance)
}

/// The first line of `actual` that differs from `expected`.
fn find_mismatch(actual: &str, expected: &str) -> Option<String> {
    let lines_match = |a: &str, b: &str| {
        a.split(' ').count() == b.split(' ').count() && a.split(' ').zip(b.split(' ')).all(|(a, b)| tokens_match(a, b))
    };
    let mut pairs = actual.lines().chain([""]).zip(expected.lines().chain([""])).zip(1..);
    let ((actual, expected), line) = pairs.find(|((actual, expected), _)| !lines_match(actual, expected))?;
    Some(format!("line {line}\n  actual:   {actual}\n  expected: {expected}"))
}

fn version_directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/runtime/version-1")
}

/// `RECORD_GOLDEN_FRAMES` writes the files that are missing. An existing file is never replaced.
fn read_golden(kind: &str, name: &str, actual: &str) -> String {
    let file = version_directory().join(kind).join(name).with_extension("txt");
    if std::env::var_os("RECORD_GOLDEN_FRAMES").is_some() && !file.exists() {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, actual).unwrap();
    }
    std::fs::read_to_string(file).unwrap()
}

#[test]
fn released_presets_draw_their_golden_frames() {
    let files: Vec<_> =
        version_directory().join("presets").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 37);
    let mut mismatches = Vec::new();
    for file in files {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let Recording { sprites, meshes } = Recording::record(&Effect::load(&file).unwrap());
        for (kind, actual) in [("sprites", sprites), ("meshes", meshes)] {
            let mismatch = find_mismatch(&actual, &read_golden(kind, name, &actual));
            mismatches.extend(mismatch.map(|mismatch| format!("{kind}/{name}.txt, {mismatch}")));
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn another_seed_does_not_match_the_golden_frames() {
    let mut preset = Effect::load(version_directory().join("presets/star-burst.ron")).unwrap().preset().clone();
    let expected = std::fs::read_to_string(version_directory().join("sprites/star-burst.txt")).unwrap();
    preset.seed += 1;
    assert!(find_mismatch(&Recording::record(&Effect::new(preset).unwrap()).sprites, &expected).is_some());
}
