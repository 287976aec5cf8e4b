use streakline::{Effect, EventKind, Player, Vec2, vec2};

use crate::support::*;

/// Flies right at 1 px/s, so that its x is its age.
const CLOCK: &str = "direction: 0, speed: 1";

fn ages(effect: &Effect, time: f64) -> Vec<f32> {
    sprites_at(effect, time).iter().map(|sprite| sprite.position.x).collect()
}

fn finish_time(player: &mut Player) -> f64 {
    let finishes: Vec<_> = (0..600)
        .flat_map(|_| player.advance(1.0 / 60.0).filter(|event| event.kind == EventKind::Finished).collect::<Vec<_>>())
        .collect();
    assert_eq!(finishes.len(), 1);
    finishes[0].time
}

#[test]
fn births_follow_the_integral_of_a_rate_curve() {
    // The rate is 100 t, so birth k falls at the square root of k / 50.
    let rising = ages(
        &effect(&format!("(duration: 2, kind: Particles(rate: 200, rate_curve: \"linear\", life: 9, {CLOCK}))")),
        3.0,
    );
    assert_eq!(rising.len(), 200);
    (0..200).for_each(|birth| assert_close(3.0 - rising[birth], (birth as f32 / 50.0).sqrt(), 0.003));
    let pulsing = particles(&format!("rate: 40, cycle: 1, rate_curve: [(0.5, 0), (0.5, 1)], life: 9, {CLOCK}"));
    assert_eq!([0.49, 0.99, 1.49, 2.99].map(|time| ages(&pulsing, time).len()), [0, 20, 20, 60]);
}

#[test]
fn an_endless_burst_starts_at_its_time() {
    let effect = particles("bursts: [(count: 1, at: 0.5, every: 0.25, rounds: 0)], life: 9");
    assert_eq!([0.49, 0.5, 1.0].map(|time| sprites_at(&effect, time).len()), [0, 1, 3]);
}

#[test]
fn life_shape_and_head_start_follow_the_cycle() {
    let effect = particles(
        "bursts: [(count: 1, at: 0.25, rounds: 2)], cycle: 1, life: 4, life_curve: \"linear\", shape: Ring(radius: 100), shape_curve: \"fall\"",
    );
    assert_eq!([1.24, 1.26, 3.74, 3.76].map(|time| sprites_at(&effect, time).len()), [2, 1, 1, 0]);
    assert_eq!(
        sprites_at(&effect, 1.0).iter().map(|sprite| sprite.position.length().round()).collect::<Vec<_>>(),
        [75.0, 25.0]
    );
    let aged = particles(&format!("bursts: [(count: 1)], life: 2, head_start: 1.5, {CLOCK}"));
    assert_close(ages(&aged, 0.25)[0], 1.75, 1e-5);
    assert!(ages(&aged, 0.5).is_empty());
}

#[test]
fn a_teleport_or_a_lift_leaves_no_particles() {
    for emission in ["rate: 300", "spacing: 2"] {
        let mut player = Player::new(&particles(&format!("{emission}, life: 9")));
        play(&mut player, 30.0, 0.2, |time| vec2(500.0 * time, 0.0));
        player.teleport([500.0, 0.0]);
        player.move_to([600.0, 0.0]);
        player.advance(0.2);
        player.lift();
        player.move_to([900.0, 0.0]);
        player.advance(0.2);
        let xs: Vec<_> = frame(&player).sprites().iter().map(|sprite| sprite.position.x).collect();
        assert!(
            xs.len() >= 99 && xs.iter().all(|x| (0.0..=100.01).contains(x) || (500.0..=600.01).contains(x)),
            "{xs:?}"
        );
    }
}

#[test]
fn a_new_or_restarted_effect_begins_where_it_is_first_moved_to() {
    let mut player = Player::new(&particles("bursts: [(count: 1)]"));
    for place in [vec2(30.0, 40.0), vec2(500.0, 0.0)] {
        player.move_to(place);
        player.advance(0.1);
        assert_eq!(frame(&player).sprites()[0].position, place);
        player.restart();
    }
}

#[test]
fn prewarm_starts_in_the_steady_state() {
    let layer = format!("layers: [(kind: Particles(rate: 20, life: 2.5, {CLOCK}))]");
    for settings in ["", "duration: 1, loop: true,"] {
        let (cold, warm) = (
            Effect::from_ron(&format!("({settings} {layer})")).unwrap(),
            Effect::from_ron(&format!("(prewarm: true, {settings} {layer})")).unwrap(),
        );
        assert_eq!((ages(&cold, 0.0).len(), ages(&warm, 0.0).len()), (1, 50));
        assert_eq!(frame_at(&cold, 3.0), frame_at(&warm, 3.0));
    }
}

#[test]
fn the_duration_or_a_stop_ends_emission_and_the_finish_waits() {
    let layers = "layers: [(kind: Particles(rate: 10, life: 0.75))]";
    assert_close(
        finish_time(&mut Player::new(&Effect::from_ron(&format!("(duration: 2, {layers})")).unwrap())) as f32,
        2.65,
        1e-5,
    );
    for settings in ["", "duration: 1, loop: true,"] {
        let mut player = Player::new(&Effect::from_ron(&format!("({settings} {layers})")).unwrap());
        let rounds = player.advance(3.25).filter(|event| event.kind == EventKind::Round).count();
        assert_eq!(rounds, if settings.is_empty() { 0 } else { 3 });
        let before = frame(&player);
        player.stop();
        assert_eq!(before, frame(&player));
        assert_close(finish_time(&mut player) as f32, 3.95, 1e-4);
    }
}

fn family(child: &str) -> Effect {
    let rockets = "(name: \"rocket\", hidden: true, kind: Particles(bursts: [(count: 1, rounds: 2, every: 0.25)], life: 1, direction: -90, speed: 100))";
    effect(&format!("{rockets}, ({child})"))
}

#[test]
fn sub_emitters_fire_at_birth_at_death_and_along_the_way() {
    let places = |effect: &Effect, time| {
        sprites_at(effect, time).iter().map(|sprite| sprite.position.round()).collect::<Vec<_>>()
    };
    let at_birth = family(
        "start: 0.1, position: (7, 0), kind: Particles(source: (layer: \"rocket\", on: Birth), bursts: [(count: 2)], life: 3)",
    );
    assert_eq!(
        [0.05, 0.2, 3.0].map(|time| places(&at_birth, time)),
        [0, 2, 4].map(|count| vec![vec2(7.0, 0.0); count])
    );
    let at_death = family("kind: Particles(source: (layer: \"rocket\"), bursts: [(count: 1)], life: 2, inherit: 0.4)");
    assert_eq!((places(&at_death, 0.99), places(&at_death, 1.5)), (vec![], vec![vec2(0.0, -120.0), vec2(0.0, -110.0)]));
    let on_the_way = family("kind: Particles(source: (layer: \"rocket\", on: Life), rate: 4, life: 2)");
    assert_eq!(places(&on_the_way, 1.9), [0.0, -25.0, -50.0, -75.0].map(|y| vec2(0.0, y)).repeat(2));
    for (effect, last_death) in [(at_birth, 3.35), (at_death, 3.25), (on_the_way, 3.0)] {
        assert_close(finish_time(&mut Player::new(&effect)) as f32, last_death, 1e-4);
    }
}

#[test]
fn each_parent_has_children_of_its_own() {
    let children = sprites_at(
        &family("kind: Particles(source: (layer: \"rocket\"), bursts: [(count: 300)], life: 5, radius: 50)"),
        2.0,
    );
    assert_eq!(children.len(), 600);
    assert!(
        children[..300].iter().zip(&children[300..]).filter(|(a, b)| a.position.distance(b.position) < 0.01).count()
            < 3
    );
    assert_near(children.iter().map(|child| child.position).sum::<Vec2>() / 600.0, (0.0, -100.0), 6.0);
}

#[test]
fn births_by_distance_are_evenly_spaced_through_uneven_frames() {
    let (mut player, mut random, mut x) = (Player::new(&particles("spacing: 3, life: 9")), Random(5), 0.0);
    player.move_to([0.0, 0.0]);
    for _ in 0..200 {
        x += random.unit().powi(4) * 400.0;
        player.move_to([x, 0.0]);
        player.advance(f64::from(0.004 + random.unit() * 0.03));
    }
    let list = frame(&player);
    assert_eq!(list.sprites().len(), (x / 3.0) as usize);
    for (sprite, number) in list.sprites().iter().zip(1..) {
        assert_close(sprite.position.x, number as f32 * 3.0, 0.5);
    }
}

#[test]
fn a_birth_by_distance_at_the_end_of_a_move_stays_there_after_a_teleport() {
    let mut player = Player::new(&particles("spacing: 10, life: 2"));
    player.move_to([0.0, 0.0]);
    player.move_to([100.0, 0.0]);
    player.advance(0.1);
    player.teleport([500.0, 0.0]);
    for _ in 0..100 {
        player.advance(1.0 / 60.0);
        let list = frame(&player);
        assert_eq!(list.sprites().len(), 10);
        assert_near(list.sprites()[9].position, (100.0, 0.0), 0.01);
    }
}

#[test]
fn an_edit_that_reaches_past_the_anchors_memory_finds_it_at_rest() {
    let mut player = Player::new(&particles("rate: 50, life: 0.1"));
    play(&mut player, 60.0, 3.0, |time| vec2(100.0 * time * time, 0.0));
    player.set_effect(&effect("(kind: Particles(rate: 50, life: 3)), (kind: Streak(stroke: 0.1, tail: 180))"));
    let list = frame(&player);
    let places = list.sprites().iter().map(|sprite| sprite.position).chain(nodes(&list));
    assert!(list.sprites().len() > 140 && places.into_iter().all(|place| (700.0..=900.1).contains(&place.x)));
}
