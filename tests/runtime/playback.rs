//! Stopping, flipping and pausing a player.

use streakline::{Effect, Play, Player, Vec2, vec2};

use crate::support::*;

const ROUTE: &str = r#"(name: "route", hidden: true, kind: Path(strokes: [(points: [(0, 0), (100, 0)])]))"#;

#[test]
fn an_effect_finished_by_stop_draws_nothing() {
    for (name, effect) in gallery() {
        let mut player = Player::new(&effect);
        player.advance(0.3);
        player.stop();
        player.advance(effect.memory() + 0.1);
        assert!(player.is_finished() && frame(&player).batches().is_empty(), "{name}");
        player.restart();
        player.advance(0.3);
        assert!(frame(&player) == frame_at(&effect, 0.3), "{name}");
    }
}

#[test]
fn stop_hides_traced_paths_and_commanded_clips() {
    let clip = r#"(name: "clip", kind: Clip(frames: [(region: (width: 4, height: 4))]))"#;
    let mut player = Player::new(&effect(&format!(
        r##"{clip}, (kind: Path(guide: "#fff", strokes: [(points: [(0, 0), (90, 0)])]))"##
    )));
    player.start_tracing(None).unwrap();
    player.clip("clip").unwrap().play(Play::default()).unwrap();
    player.advance(0.1);
    assert_eq!(frame(&player).batches().len(), 2);
    player.stop();
    player.advance(0.1);
    assert!(player.is_finished() && frame(&player).batches().is_empty() && player.clip_frame(0).is_none());
}

#[test]
fn a_flip_leaves_earlier_particles_and_tails_in_place() {
    let emitter = "rate: 40, life: 2, direction: (-30, 10), speed: 200, gravity: (30, 90), spin: 50";
    let cases = [
        format!("(kind: Particles({emitter}))"),
        format!(
            "(position: (70, 5), rotation: 20, kind: Particles({emitter}, radial: 40, floor: (y: 60), trail: (tail: 4)))"
        ),
        format!(
            r#"{ROUTE}, (follow: (path: "route", seconds: 3), kind: Particles(spacing: 7, life: 2, direction: 0, speed: 90))"#
        ),
        format!(
            r#"(name: "a", position: (9, 0), kind: Particles({emitter})), (kind: Particles(source: (layer: "a", on: Birth), bursts: [(count: 2)], speed: 50))"#
        ),
        "(position: (70, 5), kind: Streak(tail: 100))".into(),
    ];
    for layers in cases {
        for speed in [0.0, 100.0] {
            let motion = |time: f32| vec2(speed * time, 0.0);
            let mut unflipped = Player::new(&effect(&layers));
            play(&mut unflipped, 60.0, 0.5, motion);
            let mut flipped = unflipped.clone();
            flipped.set_flipped(true);
            for player in [&mut flipped, &mut unflipped] {
                player.stop();
                play(player, 60.0, 0.25, motion);
            }
            assert!(difference(&frame(&flipped), &frame(&unflipped)) < 0.01, "{layers} at {speed} px/s");
        }
    }
}

#[test]
fn each_particle_keeps_the_orientation_that_it_spawned_with() {
    let layer = "position: (20, 0), kind: Particles(rate: 10, life: 2, direction: 0, speed: 100)";
    let [mut detached, mut attached] =
        ["", "attached: true,"].map(|mode| Player::new(&effect(&format!("({mode} {layer})"))));
    for player in [&mut detached, &mut attached] {
        for is_flipped in [false, true, false, true] {
            player.set_flipped(is_flipped);
            player.advance(0.22);
        }
    }
    // Particle n spawns at n / 10 s, and the flips fall at 0.22, 0.44 and 0.66 s.
    let signs = [1.0, 1.0, 1.0, -1.0, -1.0, 1.0, 1.0, -1.0, -1.0];
    for (player, signs) in [(&detached, signs), (&attached, [-1.0; 9])] {
        let list = frame(player);
        assert_eq!((list.sprites().len(), player.live_particles()), (9, 9));
        for (number, (sprite, sign)) in list.sprites().iter().zip(signs).enumerate() {
            assert_near(sprite.position, [sign * (20.0 + 100.0 * (0.88 - number as f32 / 10.0)), 0.0], 0.01);
            assert_eq!(sprite.size.x, 16.0 * sign);
        }
    }
    detached.seek(0.88);
    assert!(difference(&frame(&detached), &frame(&attached)) < 0.01);
}

#[test]
fn moves_in_a_pause_leave_no_line() {
    let effect = effect("(kind: Streak(stroke: 2, tail: 30)), (kind: Particles(spacing: 5, life: 1))");
    for (speed, paused_step) in [(1.0, 0.0), (0.0, 1.0 / 60.0)] {
        let mut player = Player::new(&effect);
        play(&mut player, 60.0, 0.2, |time| vec2(100.0 * time, 0.0));
        player.set_speed(speed);
        for position in [[100.0, 300.0], [200.0, -300.0], [300.0, 300.0], [400.0, -300.0], [500.0, 0.0]] {
            player.move_to(position);
            player.advance(paused_step);
        }
        player.set_speed(1.0);
        player.move_to([520.0, 0.0]);
        player.advance(1.0 / 60.0);
        let list = frame(&player);
        let points: Vec<Vec2> =
            nodes(&list).into_iter().chain(list.sprites().iter().map(|sprite| sprite.position)).collect();
        assert!(points.iter().all(|point| point.y.abs() < 0.01 && !(20.1..499.9).contains(&point.x)), "{points:?}");
        assert!(points.iter().any(|point| point.x > 510.0));
        let spans_gap = |triangle: &[u32; 3]| {
            triangle.iter().filter(|&&index| list.vertices()[index as usize].position.x > 250.0).count() % 3 != 0
        };
        assert!(!list.indices().as_chunks().0.iter().any(spans_gap));
    }
}

#[test]
fn a_follower_with_spacing_ends_after_its_arrival_and_its_last_burst() {
    let build = |settings: &str| -> Effect {
        effect(&format!(
            r#"{ROUTE}, (follow: (path: "route", seconds: 1), kind: Particles(spacing: 10, life: 0.5, {settings}))"#
        ))
    };
    for (settings, last_spawn) in
        [("", 1.0), ("bursts: [(count: 5)]", 1.0), ("bursts: [(count: 5, at: 1, rounds: 3)]", 2.0)]
    {
        assert_close(build(settings).duration().unwrap() as f32, last_spawn + 0.5, 1e-4);
        let mut player = Player::new(&build(settings));
        player.advance(f64::from(last_spawn) + 0.25);
        assert!(!player.is_finished() && player.live_particles() > 0, "{settings}");
        player.advance(0.3);
        assert!(player.is_finished(), "{settings}");
    }
    assert!(["rate: 5", "bursts: [(count: 5, rounds: 0)]"].iter().all(|settings| build(settings).duration().is_none()));
}
