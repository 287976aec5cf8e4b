use streakline::preset::Stroke;
use streakline::{Player, TraceEvent, vec2};

use crate::support::{drawn, effect};

const EXERCISE: &str = r#"(layers: [
    (name: "letter", kind: Path(tolerance: 20, strokes: [(points: [(0, 0), (200, 0)])])),
    (name: "pen", follow: (path: "letter", seconds: 1), kind: Particles(spacing: 10, life: 5)),
])"#;

fn line(from: [f32; 2], to: [f32; 2]) -> [Stroke; 1] {
    [Stroke::through([from, to])]
}

fn trace(player: &mut Player, from: [f32; 2], to: [f32; 2]) -> bool {
    player.trace_down(from);
    player.trace_move(to);
    player.trace_up();
    player.advance(0.1);
    player.trace_events().any(|event| event == TraceEvent::Finished)
}

#[test]
fn one_preset_serves_three_hundred_characters() {
    let mut player = Player::new(&effect(EXERCISE));
    player.start_tracing(None).unwrap();
    for character in 0..300 {
        let x = character as f32 * 50.0;
        player.set_strokes(None, line([x, 0.0], [x, 100.0])).unwrap();
        assert_eq!(player.tracer().unwrap().pen().position, vec2(x, 0.0));
        assert!(!trace(&mut player, [x - 50.0, 0.0], [x - 50.0, 100.0]), "the last character is gone");
        assert!(trace(&mut player, [x, 0.0], [x, 100.0]));
        let sparkles = drawn(|list| player.draw(list));
        assert!(sparkles.sprites().iter().any(|sprite| (sprite.position.x - x).abs() < 1.0));
    }
    assert!((player.time() - 60.0).abs() < 1e-6);
}

#[test]
fn followers_take_the_new_route_and_other_players_keep_the_old() {
    let shared = effect(EXERCISE);
    let mut players = [Player::new(&shared), Player::new(&shared)];
    players[0].set_strokes(Some("letter"), line([0.0, 0.0], [0.0, 80.0])).unwrap();
    for (player, halfway) in players.iter_mut().zip([vec2(0.0, 40.0), vec2(100.0, 0.0)]) {
        player.seek(0.5);
        assert!(player.layer_pose(1).unwrap().position.distance(halfway) < 0.1);
    }
}

#[test]
fn bad_strokes_are_refused_and_change_nothing() {
    let mut player = Player::new(&effect(EXERCISE));
    player.start_tracing(None).unwrap();
    let refusals = [
        (player.set_strokes(None, []), "no points to trace"),
        (player.set_strokes(None, line([0.0, 0.0], [f32::NAN, 0.0])), "points"),
        (player.set_strokes(Some("pen"), line([0.0, 0.0], [9.0, 9.0])), "no path layer called \"pen\""),
    ];
    for (result, cause) in refusals {
        assert!(result.as_ref().is_err_and(|error| error.cause.contains(cause)), "{result:?}");
    }
    assert!(trace(&mut player, [0.0, 0.0], [200.0, 0.0]));
}
