use streakline::preset::Preset;
use streakline::{Effect, Player, Vec2};

use crate::support::*;

const EXAMPLE: &str = r#"(
    version: 1,
    seed: 7,
    layers: [
        (name: "route", kind: Path(tension: 0.0, strokes: [(points: [(0, 0), (120, -80), (240, 0)])])),
        (name: "tail", follow: (path: "route", seconds: 1.0), kind: Streak(stroke: 10, tail: 11)),
    ],
)"#;

#[track_caller]
fn assert_refused(text: &str, words: &[&str]) {
    let error = Effect::from_ron(text).unwrap_err().to_string();
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
}

#[test]
fn every_preset_shows_within_a_second_and_is_the_same_at_any_frame_rate() {
    for (name, effect) in gallery() {
        assert!((1..10).any(|step| !frame_at(&effect, f64::from(step) / 10.0).batches().is_empty()), "{name}");
        for rate in [30.0, 60.0, 144.0] {
            let mut player = Player::new(&effect);
            for step in 1..=15 {
                play(&mut player, rate, 1.0 / 6.0, |_| Vec2::ZERO);
                assert!(frame(&player) == frame_at(&effect, f64::from(step) / 6.0), "{name} at {rate} Hz, step {step}");
            }
        }
    }
}

#[test]
fn presets_are_as_a_save_writes_them() {
    for (name, _) in gallery() {
        let text = std::fs::read_to_string(format!("{}/presets/{name}.ron", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(Preset::from_ron(&text).unwrap().to_ron(), text, "{name}");
    }
}

#[test]
fn a_save_keeps_everything_and_a_second_changes_no_byte() {
    let commented = EXAMPLE
        .replace("seed: 7,", "seed: 7, // lucky\r\n /* a /* nested */ note */")
        .replace("\"tail\"", "\"// \\\"尾\\\"\"");
    let preset = Preset::from_ron(&commented).unwrap();
    let saved = preset.to_ron();
    assert!(
        saved.starts_with("(\n    version: 1,\n    seed: 7, // lucky\n    /* a /* nested */ note */\n    layers"),
        "{saved}"
    );
    assert_eq!(Preset::from_ron(&saved).unwrap(), preset);
    assert_eq!(Preset::from_ron(&saved).unwrap().to_ron(), saved);
    assert!(saved.lines().all(|line| line.matches(": ").count() <= 1), "{saved}");
}

#[test]
fn a_file_as_people_type_it_reads_as_a_clean_one() {
    let typed = EXAMPLE
        .replace('\n', "\r\n\r\n")
        .replace("stroke: 10", "Stroke: \"10\"")
        .replace("Streak", "streak")
        .replace("version: 1", "VERSION: \"1\"");
    assert_eq!(
        Preset::from_ron(&format!("\u{feff}{}", typed.replace("tail: 11", "tail: 11.0"))).unwrap(),
        Preset::from_ron(EXAMPLE).unwrap()
    );
    assert!(Effect::from_ron("(layers: [])").is_ok() && Effect::from_ron("()").is_ok());
}

#[test]
fn mistakes_are_named() {
    assert_refused(&EXAMPLE.replace("stroke: 10", "strok: 10"), &["line 6, column 76", "`strok`", "`stroke`"]);
    assert_refused(&EXAMPLE.replace("Streak", "Streek"), &["line 6", "`Streak`"]);
    assert_refused("(layers: [(kind: Hologram())], version: 2)", &["version 2", "newer release"]);
    assert_refused(&EXAMPLE.replace("stroke: 10", "stroke: NaN"), &["\"tail\"", "stroke", "finite"]);
    assert_refused(&EXAMPLE.replace("stroke: 10", "stroke: 1e39"), &["stroke", "finite"]);
    assert_refused(&EXAMPLE.replace("stroke: 10", "stroke: -1"), &["stroke", "below"]);
    assert_refused(&EXAMPLE.replace("stroke: 10", "stroke: 1, stroke: 2"), &["stroke", "twice"]);
    assert_refused(&EXAMPLE.replace("path: \"route\"", "path: \"rout\""), &["follow", "\"rout\"", "\"route\""]);
    assert_refused(
        &EXAMPLE.replace("\"route\", kind", "\"route\", follow: (path: \"route\"), kind"),
        &["follows itself"],
    );
    assert_refused(&EXAMPLE.replace("\"tail\"", "\"route\""), &["two layers"]);
    assert_refused("(layers: [(kind: Particles(life: (1, 2, 3)))])", &["line 1", "life", "two values"]);
    assert_refused(
        "(layers: [(kind: Clip(labels: [(name: \"a\", last: 3)], frames: [()]))])",
        &["label \"a\"", "1 frames"],
    );
    assert_refused(r#"(layers: [(kind: Streak(texture: "\\\\host\\share\\a.png"))])"#, &["network path"]);
    assert_refused("", &["empty"]);
}
