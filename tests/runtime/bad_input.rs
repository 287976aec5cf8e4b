use proptest::prelude::*;
use streakline::{Effect, Play, Player, Triangles, Vec2, vec2};

use crate::random_effects::Filler;
use crate::support::*;

/// `layers` makes an effect with so much of something: it works at `most`, and one more is refused by name.
#[track_caller]
fn assert_limit(name: &str, most: usize, layers: impl Fn(usize) -> String) {
    let with = |amount| Effect::from_ron(&format!("(layers: [{}])", layers(amount)));
    assert!(is_finite(&frame_at(&with(most).unwrap(), 0.5)));
    let error = with(most + 1).unwrap_err().to_string();
    assert!(error.contains(name), "{error}");
}

#[test]
fn each_limit_is_exact_and_named() {
    assert_limit("1,024 layers", 1024, |count| "(kind: Streak()),".repeat(count));
    assert_limit("4,000,000 live particles", 4_000_000, |count| format!("(kind: Particles(rate: {count}))"));
    assert_limit("4,000,000 live particles", 4_000_000, |count| {
        format!("(kind: Particles(bursts: [(count: {count}, at: 1)]))")
    });
    let on_a_path = |tail| {
        format!(
            "(name: \"a\", kind: Path(strokes: [(points: [(0, 0), (9, 9)])])), (follow: (path: \"a\"), kind: Streak(tail: {tail}))"
        )
    };
    assert_limit("4,096 nodes a streak", 4096, on_a_path);
    let points = |count: usize| (0..count).map(|index| format!("({}, {}),", index, index % 2)).collect::<String>();
    assert_limit("100,000 control points", 100_000, |count| {
        format!("(kind: Path(strokes: [(points: [{}]), (points: [(0, 0)])]))", points(count - 1))
    });
    assert_limit("100,000 clip frames", 100_000, |count| format!("(kind: Clip(frames: [(hold: {}), ()]))", count - 1));
    assert_limit("16,384 px a side", 16_384, |width| {
        format!("(kind: Clip(frames: [(region: (width: {width}, height: 1))]))")
    });
}

#[test]
fn things_that_multiply_are_refused() {
    let brood = "(kind: Particles(source: (layer: \"a\"), bursts: [(count: 3000)]))";
    let cases = [
        ("(kind: Particles(rate: 100000, life: 3000))".into(), "live particles"),
        ("(kind: Particles(bursts: [(count: 4000, sites: 4000)]))".into(), "live particles"),
        ("(kind: Particles(bursts: [(count: 5000, rounds: 0, every: 0.001)]))".into(), "live particles"),
        ("(kind: Particles(rate: 5000, trail: (tail: 4000)))".into(), "live particles"),
        (format!("(name: \"a\", kind: Particles(rate: 3000)), {brood}"), "live particles"),
        ("(name: \"a\", kind: Particles(source: (layer: \"a\")))".into(), "one level"),
        ("(kind: Clip(frames: [(hold: 100000)])),".repeat(1024), "clip frames"),
        ("(kind: Streak(tail: 4096, smoothing: 16)),".repeat(70), "live particles"),
        ("(kind: Clip(frames: [(hold: 2000000000)]))".into(), "clip frames"),
        // Reading stops at the limit, so the nonsense after it is never reached.
        (format!("(kind: Clip(frames: [{}])),", "(),".repeat(60_000)).repeat(2) + "?", "clip frames"),
        (
            format!("(kind: Path(strokes: [(points: [{}])])),", "(0,0),".repeat(60_000)).repeat(2) + "?",
            "control points",
        ),
        (format!("(kind: Particles(life: {}))", "[".repeat(100_000)), "recursion"),
    ];
    for (layers, cause) in cases {
        let error = Effect::from_ron(&format!("(layers: [{layers}])")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let fast_loop = "(duration: 0.001, loop: true, layers: [(kind: Particles(bursts: [(count: 500)], life: 60))])";
    assert!(Effect::from_ron(fast_loop).unwrap_err().cause.contains("live particles"));
    assert!(Effect::from_ron(&" ".repeat((64 << 20) + 1)).unwrap_err().cause.contains("64 MB"));
}

const WILD: [f32; 10] = [f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, -1.0, 0.0, 1e-30, 0.016, 90.0, 1e7];

fn misuse(player: &mut Player, random: &mut Random) {
    let (number, point) = (random.pick(&WILD), vec2(random.pick(&WILD), random.pick(&WILD)));
    match random.below(16) {
        0 => player.move_to(point),
        1 => player.teleport(point),
        2 => player.press(point),
        3 => player.lift(),
        4 => player.seek(number.into()),
        5 => player.set_rotation(number),
        6 => player.set_scale(number),
        7 => player.set_speed(number.into()),
        8 => player.set_tint(streakline::Color::new(number, 1.0, 1.0, point.x)),
        9 => _ = player.start_tracing(None),
        10 => player.trace_down(if number > 0.0 { player.pose().position } else { point }),
        11 => player.trace_move(point),
        12 => {
            _ = player.clip("a").and_then(|mut clip| {
                clip.play(Play::default().from_frame(number as u32)).and(clip.set_frame_rate(Some(point.x.into())))
            })
        }
        13 => player.set_follows_paths(number > 0.0),
        _ => _ = player.advance(number.into()),
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn values_at_their_limits_draw_finite_frames(seed: u64) {
        let effect = Filler { random: Random(seed), extreme: true }.effect();
        let mut player = Player::new(&effect);
        for step in 0..6 {
            player.move_to(Vec2::splat(step as f32 * 30.0));
            player.advance(0.3);
            let list = frame(&player);
            prop_assert!(is_finite(&list));
            Triangles::default().fill(&list, |_| [64, 64]);
        }
    }

    #[test]
    fn no_call_makes_a_player_panic_or_draw_a_nan(seed: u64) {
        let mut filler = Filler { random: Random(seed), extreme: false };
        let mut player = Player::new(&filler.effect());
        for step in 0..40 {
            misuse(&mut player, &mut filler.random);
            if step == 30 {
                player.set_effect(&filler.effect());
            }
            prop_assert!(is_finite(&frame(&player)), "at step {step}");
        }
    }

    #[test]
    fn a_damaged_preset_is_read_or_refused(seed: u64) {
        let mut filler = Filler { random: Random(seed), extreme: false };
        let mut text: Vec<char> = format!("/* a */ // b\n{}", filler.effect().preset().to_ron()).chars().collect();
        let random = &mut filler.random;
        for _ in 0..=random.below(3) {
            let at = random.below(text.len());
            match random.below(4) {
                0 => text.truncate(at + 1),
                1 => _ = text.drain(at + 1..(at + 9).min(text.len())),
                _ => _ = text.splice(at..at, random.pick(&["(", "]", "\"", "\\", "r#\"", "/*", "-", "e9", "inf", "None", "字", ":", "version:"]).chars()),
            }
        }
        match Effect::from_ron(&text.into_iter().collect::<String>()) {
            Ok(effect) => prop_assert!(effect.max_particles() > 30_000 || is_finite(&frame_at(&effect, 0.7))),
            Err(error) => prop_assert!(["line ", "layer", "version", "limit"].iter().any(|place| error.cause.contains(place)), "{error}"),
        }
    }
}
