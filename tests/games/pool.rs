use streakline::{Color, Effect, EventKind, Player, Pool, vec2};

use crate::support::{ROOT, drawn, effect};

const TWO_LAYERS: &str = r#"(seed: 7, layers: [
    (kind: Particles(bursts: [(count: 3)], life: 0.5, speed: (10, 100), texture: "star")),
    (blend: Add, kind: Particles(bursts: [(count: 2)], life: 1, texture: "glow")),
])"#;

#[test]
fn instances_share_a_batch_for_each_layer_however_they_were_fired() {
    let (effects, mut pool) = ([effect(TWO_LAYERS), effect(TWO_LAYERS)], Pool::new());
    for index in 0..1000 {
        pool.fire(&effects[index % 2], [index as f32, 0.0]);
    }
    pool.advance(0.1);
    let list = drawn(|list| pool.draw(list));
    assert_eq!((pool.len(), list.sprites().len(), list.batches().len()), (1000, 5000, 4));
}

#[test]
fn each_instance_has_its_own_seed_and_finishes_once() {
    let (effect, mut pool) = (effect(TWO_LAYERS), Pool::new());
    pool.fire(&effect, [0.0, 0.0]);
    pool.fire(&effect, [0.0, 0.0]);
    pool.fire(&effect, [0.0, 0.0]).set_speed(0.5);
    assert_eq!(pool.advance(0.25).count(), 0);
    let list = drawn(|list| pool.draw(list));
    assert_ne!(list.sprites()[0].position, list.sprites()[3].position);

    assert_eq!(pool.advance(1.0).map(|event| event.kind).collect::<Vec<_>>(), [EventKind::Finished; 2]);
    assert_eq!(pool.len(), 1);
    assert_eq!(pool.advance(1.0).count(), 1);
    assert!(pool.is_empty());
}

#[test]
fn a_reused_player_keeps_nothing_of_its_last_use() {
    let (burst, mut pool) = (effect(TWO_LAYERS), Pool::new());
    let used = pool.fire(&burst, [9.0, 9.0]);
    used.set_effect(&effect("(layers: [(kind: Particles(rate: 5))])"));
    used.set_scale(3.0);
    used.set_rotation(40.0);
    used.set_flipped(true);
    used.set_tint(Color::new(1.0, 0.0, 0.0, 0.5));
    used.set_speed(4.0);
    used.lift();
    used.stop();
    pool.advance(10.0);
    assert!(pool.is_empty());

    let mut fresh = Player::new(&burst);
    fresh.teleport([100.0, 50.0]);
    fresh.advance(0.2);
    pool.fire(&burst, [100.0, 50.0]).set_seed(7);
    pool.advance(0.2);
    assert_eq!(drawn(|list| pool.draw(list)), drawn(|list| fresh.draw(list)));
}

#[test]
fn a_loop_plays_one_round_and_an_endless_emitter_one_second() {
    let mut pool = Pool::new();
    pool.fire(
        &effect("(duration: 0.5, loop: true, layers: [(kind: Particles(bursts: [(count: 4)], life: 3))])"),
        [0.0; 2],
    );
    pool.fire(&effect("(layers: [(kind: Particles(rate: 100, life: 3))])"), [0.0; 2]);
    pool.advance(2.5);
    assert!(drawn(|list| pool.draw(list)).sprites().len().abs_diff(4 + 100) <= 1);
    pool.advance(1.6);
    assert!(pool.is_empty());
}

#[test]
fn every_gallery_preset_that_is_fired_shows_and_then_ends() {
    for file in std::fs::read_dir(format!("{ROOT}/presets")).unwrap().map(|entry| entry.unwrap().path()) {
        let mut pool = Pool::new();
        pool.fire(&Effect::load(&file).unwrap(), [0.0, 0.0]);
        let showed =
            (0..20).any(|_| pool.advance(0.05).count() < 100 && drawn(|list| pool.draw(list)).bounds().is_some());
        pool.advance(60.0);
        assert!(showed && pool.is_empty(), "{}", file.display());
    }
}

#[test]
fn an_edit_reaches_instances_that_are_playing() {
    let moving =
        |speed| effect(&format!("(layers: [(kind: Particles(bursts: [(count: 1)], life: 2, speed: {speed}))])"));
    let (slow, fast, mut pool) = (moving(10), moving(100), Pool::new());
    pool.fire(&slow, [5.0, 5.0]);
    pool.advance(1.0);
    pool.replace(&slow, &fast);
    let distance = drawn(|list| pool.draw(list)).sprites()[0].position.distance(vec2(5.0, 5.0));
    assert!((distance - 100.0).abs() < 0.01, "{distance}");
}
