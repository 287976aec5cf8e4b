//! libGDX exports, as the engine's model plays them.

use super::engines::FRAME_RATES;
use super::playback::{Target, format_preset};
use crate::fixtures::drawn;
use crate::support::{Dice, settings};

const FIRST_THIRD: &str = "[(0, 1), (0.3, 1), (0.3, 0), (1, 0)]";
/// Needs several emitters, as libGDX states gravity over a life.
const FALLING: &str = "life: (0.5, 0.9), gravity: (0, 10)";

#[test]
fn a_repeating_burst_has_its_count_in_every_round() {
    let cases = [
        ("", "bursts: [(count: 30, every: 1.0, rounds: 0)], life: 0.6".to_owned()),
        ("", format!("bursts: [(count: 30, every: 1.0, rounds: 0)], {FALLING}")),
        ("loop: true, duration: 1", "bursts: [(count: 30)], life: 0.6".into()),
        ("", "rate: 600, rate_curve: [(0, 1), (0.05, 1), (0.05, 0)], life: 0.6".into()),
    ];
    for (effect, particles) in cases {
        let directory = Target::LibGdx.export(&format_preset(effect, "", &particles));
        let (model, reopened) = (Target::LibGdx.load_model(&directory), directory.effect("out.p"));
        for second in (0..10).map(f64::from) {
            for fps in [24.0, 30.0, 60.0, 144.0] {
                let counts = [0.2, 0.95].map(|time| model.count_particles(fps, second + time));
                assert_eq!(counts[0], 30, "{particles} at {second} s and {fps} fps");
                assert!(counts[1] == 0 || particles.contains(FALLING), "{particles}: {counts:?} at {fps} fps");
            }
            assert_eq!(drawn(&reopened, second + 0.2).sprites().len(), 30, "{particles} at {second} s");
        }
    }
}

#[test]
fn bursts_keep_their_live_count() {
    Target::LibGdx.assert_counts_match(&[
        format_preset("", "", "bursts: [(count: 30, every: 0.5, rounds: 0)], life: 0.5"),
        format_preset("", "", "bursts: [(count: 20, every: 0.3, rounds: 0)], life: (0.4, 1.4)"),
        format_preset("", "start: 0.2", "bursts: [(count: 20, at: 0.3, every: 1.3, rounds: 0)], life: (0, 0.5)"),
        format_preset("", "", "bursts: [(count: 20, at: 1, every: 1, rounds: 0)], life: 0.4, head_start: (0, 0.1)"),
        format_preset("", "", r#"bursts: [(count: 9, every: 0.35, rounds: 0)], cycle: 0.5, life_curve: "fall""#),
        format_preset("", "", "bursts: [(count: 3, every: 0.02, rounds: 0)], life: 1"),
        format_preset("", "", "bursts: [(count: 5, every: 0.1, rounds: 50)], life: 0.7"),
        format_preset("", "", "bursts: [(count: 9, every: 3, rounds: 0)], life: 5, rate: 4"),
        format_preset("loop: true", "start: 0.4", "bursts: [(count: 25, every: 0.2, rounds: 3)], life: 0.5"),
        format_preset(
            "loop: true, duration: 0.7",
            "",
            r#"bursts: [(count: 25, at: 0.3)], life: 2, life_curve: "fall""#,
        ),
    ]);
}

#[test]
fn gaps_and_rises_in_a_rate_build_no_backlog() {
    let with_curve = |curve: &str| format!("rate: 100, life: 0.6, rate_curve: {curve}");
    Target::LibGdx.assert_counts_match(&[
        format_preset("loop: true, duration: 1", "duration: 0.3", "rate: 100, life: 0.6"),
        format_preset("loop: true, duration: 2", "start: 0.5, duration: 0.7", "rate: 50, life: (0.3, 2.5)"),
        format_preset("loop: true, duration: 1.5", "start: 0.5", "rate: 100, life: 0.3, head_start: (0, 0.1)"),
        format_preset("loop: true, duration: 2", "duration: 1", &format!("rate: 20, {FALLING}")),
        format_preset("loop: true, duration: 2", "duration: 1", &format!("rate: 150, {FALLING}")),
        format_preset("loop: true, duration: 2", "duration: 1", &format!("rate: 500, {FALLING}")),
        format_preset("", "", &with_curve(FIRST_THIRD)),
        format_preset("", "start: 0.5", &with_curve(FIRST_THIRD)),
        format_preset("", "duration: 5", &format!("cycle: 1, {}", with_curve(FIRST_THIRD))),
        format_preset("", "duration: 3", &with_curve("[(0, 0), (0.5, 0), (0.5, 1)]")),
        format_preset("", "", &with_curve("[(0, 0.02), (0.6, 0.02), (0.6, 1)]")),
        format_preset("", "", &with_curve(r#""fall""#)),
        format_preset("", "", &with_curve(r#""bell""#)),
        format_preset("", "", &with_curve(r#""pop""#)),
        format_preset("", "duration: 2", &format!(r#"rate: 40, rate_curve: "bell", {FALLING}"#)),
        format_preset("", "duration: 0.05", "rate: 600, life: 1"),
        format_preset("", "", "rate: 0.4, life: 20"),
    ]);
}

#[test]
fn a_rate_over_several_emitters_is_an_even_stream() {
    let particles = "rate: 16, life: (1.8, 2.2), direction: 0, speed: 100, gravity: (0, 10)";
    let cases = [
        ("", "", 1.2),
        ("", "", 61.2),
        ("", "start: 0.3, duration: 4", 2.5),
        ("loop: true, duration: 3", "duration: 2", 1.2),
        ("loop: true, duration: 5", "duration: 2", 11.2),
    ];
    for (effect, layer, time) in cases {
        let directory = Target::LibGdx.export(&format_preset(effect, layer, particles));
        for fps in FRAME_RATES {
            let particles = Target::LibGdx.load_model(&directory).list_particles(fps, time, &mut Dice(1));
            let mut distances: Vec<_> =
                particles.iter().map(|particle| particle.position.x).filter(|&x| x < 110.0).collect();
            distances.sort_by(f64::total_cmp);
            // At 100 px/s, 16 particles a second are 6.25 px apart, to within one frame's travel.
            let is_even = distances.array_windows().all(|[a, b]| (b - a - 6.25).abs() <= 100.0 / fps + 0.2);
            assert!(is_even && distances.len() >= 16, "{effect} {layer} at {time} s and {fps} fps: {distances:.1?}");
        }
    }
}

#[test]
fn the_layers_of_a_loop_stay_in_sync() {
    let layers = r#"(name: "a", kind: Particles(bursts: [(count: 1)], life: 0.3, direction: 0, speed: 100)),
        (name: "b", kind: Particles(bursts: [(count: 1)], life: 2.5, direction: 90, speed: 100))"#;
    let directory = Target::LibGdx.export(&format!("(loop: true, duration: 1, layers: [{layers}])"));
    let model = Target::LibGdx.load_model(&directory);
    let frames = (0..10).map(|index| model.list_particles(30.0, 120.0 + f64::from(index) * 0.11, &mut Dice(1)));
    let with_both: Vec<_> = frames.filter(|particles| particles[0].position.x > 1.0).collect();
    assert!(!with_both.is_empty());
    for particles in with_both {
        assert!(particles[1..].iter().any(|other| (other.position.y - particles[0].position.x).abs() < 0.01));
    }
}

#[test]
fn many_images_and_many_keys_reopen() {
    let directory = Target::LibGdx.export("(layers:[(kind:Particles(rate:1,life:1,sheet:(columns:17,rows:16)))])");
    let opened = streakline::formats::open(&directory.path("out.p")).unwrap();
    let sheet = settings!(opened, 0, Particles).sheet.unwrap();
    assert_eq!(sheet.frames.unwrap_or(sheet.columns * sheet.rows), 17 * 16);

    let keys: String =
        (0..256).map(|index| format!("({}, {}),", index as f32 / 255.0, (index as f32 / 255.0).powi(2))).collect();
    let particles = format!("rate: 50, direction: 0, radius: (from: 0, to: 100, curve: [{keys}]), life_curve: None");
    let directory = Target::LibGdx.export(&format_preset("", "", &particles));
    let [expected, reopened] =
        ["fx.ron", "out.p"].map(|file| drawn(&directory.effect(file), 0.7).sprites()[0].position);
    assert!(expected.distance(reopened) < 0.5 && expected.x > 40.0, "{expected} {reopened}");
    Target::LibGdx.assert_counts_match(&[format_preset(
        "",
        "",
        &format!("rate: 200, cycle: 0.7, rate_curve: [{keys}]"),
    )]);
}

#[test]
fn timing_that_libgdx_cannot_hold_is_rejected() {
    let cases = [
        ("start: 2", "bursts: [(count: 9, every: 0.5, rounds: 0)]", "later than its `every`"),
        ("", "bursts: [(count: 9, every: 0.05, rounds: 0)], life: 9", "rounds alive at once"),
        ("start: 2", r#"rate: 30, rate_curve: "bell""#, "after a `start`"),
    ];
    for (layer, particles, expected) in cases {
        Target::LibGdx.assert_rejects(&format_preset("", layer, particles), expected);
    }
}
