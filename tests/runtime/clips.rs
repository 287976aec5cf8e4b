use streakline::{Event, EventKind, Play, Player, vec2};

use crate::support::*;

/// A clip of `count` frames, with an event named after each of `events`.
fn clip(count: u32, events: &[u32], settings: &str) -> Player {
    let frame = |number: u32| {
        let event = if events.contains(&number) { format!("event: \"{number}\"") } else { String::new() };
        format!("(region: (x: {number}, width: 1, height: 1), {event}),")
    };
    Player::new(&effect(&format!(
        "(name: \"c\", kind: Clip({settings}, frames: [{}]))",
        (1..=count).map(frame).collect::<String>()
    )))
}

/// The clip's own events: a frame event's name, `R` for a round and `F` for the finish.
fn step(player: &mut Player, seconds: f64) -> String {
    let letter = |event: Event| match event.kind {
        EventKind::Frame => event.name.unwrap().to_string(),
        EventKind::Round => "R".into(),
        EventKind::Finished => "F".into(),
    };
    player.advance(seconds).filter(|event| event.layer.is_some()).map(letter).collect()
}

/// The frame that is drawn, read from its region.
fn shown(player: &Player) -> u16 {
    frame(player).sprites()[0].region[0]
}

fn frames_shown(player: &mut Player, count: usize, seconds: f64) -> Vec<u16> {
    let before_step = |_| (shown(player), step(player, seconds)).0;
    (0..count).map(before_step).collect()
}

#[test]
fn c1_the_end_is_reported_once_on_an_exact_boundary() {
    for (count, rate) in [(4, 8.0), (10, 10.0), (7, 11.0), (30, 29.97)] {
        let mut player = clip(count, &[], &format!("frame_rate: {rate}, times: 1"));
        let ends: Vec<_> = (1..=2 * count).filter(|_| step(&mut player, 1.0 / rate).contains('F')).collect();
        assert_eq!(ends, [count]);
        assert_eq!(shown(&player), count as u16);
    }
}

#[test]
fn c2_a_replay_starts_on_the_first_frame() {
    let mut player = clip(5, &[1], "frame_rate: 10, times: 1");
    for _ in 0..2 {
        assert_eq!(shown(&player), 1);
        assert_eq!((step(&mut player, 0.05), shown(&player)), ("1".into(), 1));
        assert_eq!((step(&mut player, 0.1), shown(&player)), ("".into(), 2));
        assert_eq!(step(&mut player, 1.0), "RF");
        assert!(player.is_finished());
        player.clip("c").unwrap().replay();
        assert!(!player.is_finished());
    }
}

#[test]
fn c3_a_long_step_loses_no_events() {
    let mut player = clip(10, &[2, 3, 7], "frame_rate: 10, times: 1");
    assert_eq!((step(&mut player, 0.85), shown(&player)), ("237".into(), 9));
    assert_eq!((step(&mut player, 5.0), shown(&player)), ("RF".into(), 10));
    assert_eq!(step(&mut player, 5.0), "");
}

#[test]
fn labels_play_in_their_direction() {
    let cycles = [
        ("Forward", &[3, 4, 5, 6, 7][..]),
        ("Reverse", &[7, 6, 5, 4, 3]),
        ("PingPong", &[3, 4, 5, 6, 7, 6, 5, 4]),
        ("PingPongReverse", &[7, 6, 5, 4, 3, 4, 5, 6]),
    ];
    for (direction, cycle) in cycles {
        let mut player = clip(
            9,
            &[4],
            &format!(
                "frame_rate: 10, label: \"a\", labels: [(name: \"a\", first: 3, last: 7, direction: {direction})]"
            ),
        );
        assert_eq!(frames_shown(&mut player, cycle.len() * 2, 0.1), cycle.repeat(2), "{direction}");
        let passes = cycle.iter().filter(|&&frame| frame == 4).count();
        assert_eq!(step(&mut player, cycle.len() as f64 / 10.0), "4".repeat(passes) + "R");
    }
}

#[test]
fn a_game_plays_a_label_from_a_frame_n_times() {
    let mut player =
        clip(6, &[3], "frame_rate: 10, labels: [(name: \"b\", first: 3, last: 5), (name: \"open\", first: 5)]");
    step(&mut player, 0.03);
    player.clip("c").unwrap().play(Play::label("b").times(2)).unwrap();
    assert_eq!((step(&mut player, 1.0), shown(&player)), ("3R3RF".into(), 5));
    player.clip("c").unwrap().play(Play::label("b").from_frame(4).times(2)).unwrap();
    assert_eq!(frames_shown(&mut player, 7, 0.1), [4, 5, 3, 4, 5, 5, 5]);
    player.clip("c").unwrap().play(Play::label("open")).unwrap();
    assert_eq!(frames_shown(&mut player, 5, 0.1), [5, 6, 5, 6, 5]);
    let error = player.clip("c").unwrap().play(Play::label("opne")).unwrap_err();
    assert!(error.cause.contains("the nearest is \"open\""), "{error}");
}

#[test]
fn pause_stop_and_a_new_rate_keep_the_phase() {
    let mut player = clip(10, &[], "frame_rate: 10");
    step(&mut player, 0.25);
    player.clip("c").unwrap().pause();
    assert_eq!(frames_shown(&mut player, 2, 1.0), [3, 3]);
    player.clip("c").unwrap().resume();
    player.clip("c").unwrap().set_frame_rate(Some(20.0)).unwrap();
    assert_eq!(frames_shown(&mut player, 4, 0.025), [3, 4, 4, 5]);
    player.clip("c").unwrap().stop();
    assert_eq!(frames_shown(&mut player, 2, 1.0), [1, 1]);
    assert!(player.clip("c").unwrap().set_frame_rate(Some(0.0)).is_err());
}

#[test]
fn holds_own_lengths_and_a_labels_rate_set_the_timing() {
    let frames = "frames: [(region: (x: 1, width: 1, height: 1), hold: 2), (region: (x: 2, width: 1, height: 1), seconds: 0.3), (region: (x: 3, width: 1, height: 1))]";
    let mut player = Player::new(&effect(&format!(
        "(name: \"c\", kind: Clip(frame_rate: 10, labels: [(name: \"fast\", frame_rate: 20)], {frames}))"
    )));
    assert_eq!(frames_shown(&mut player, 7, 0.1), [1, 1, 2, 2, 2, 3, 1]);
    player.clip("c").unwrap().play(Play::label("fast")).unwrap();
    assert_eq!(frames_shown(&mut player, 7, 0.05), [1, 1, 2, 2, 2, 3, 1]);
}

#[test]
fn a_frame_is_drawn_at_its_offset_from_the_pivot() {
    let effect = effect(
        "(position: (100, 0), scale: 2, kind: Clip(pivot: (32, 24), frames: [(region: (x: 2, y: 3, width: 20, height: 30), offset: (10, 4)), ()]))",
    );
    let sprite = sprites_at(&effect, 0.0)[0];
    assert_eq!((sprite.position, sprite.size, sprite.region), (vec2(76.0, -10.0), vec2(40.0, 60.0), [2, 3, 20, 30]));
    assert!(sprites_at(&effect, 1.0 / 24.0).is_empty());
}
