use streakline::{DrawList, Effect, EventKind, Geometry, Material, Player, Sprite, Vec2, vec2};

use crate::support::*;

fn preset(name: &str) -> Effect {
    gallery().into_iter().find(|preset| preset.0 == name).unwrap().1
}

#[test]
fn f1_a_fast_emitter_leaves_no_clumps() {
    for settings in ["rate: 600", "spacing: 1"] {
        let mut player = Player::new(&particles(&format!("{settings}, life: 2")));
        play(&mut player, 30.0, 1.0, |time| vec2(600.0 * time, 0.0));
        let list = frame(&player);
        assert!(list.sprites().len().abs_diff(600) <= 1, "{settings}: {}", list.sprites().len());
        list.sprites().windows(2).for_each(|pair| assert_close(pair[1].position.x - pair[0].position.x, 1.0, 0.05));
    }
}

#[test]
fn f2_low_rates_are_not_rounded() {
    for (rate, expected) in [(0.5, 5), (10.0, 100), (90.0, 900)] {
        for updates in [30.0, 60.0, 240.0] {
            let mut player = Player::new(&particles(&format!("rate: {rate}, life: 20")));
            play(&mut player, updates, 10.0, |_| Vec2::ZERO);
            assert!(frame(&player).sprites().len().abs_diff(expected) <= 1);
        }
    }
}

#[test]
fn f3_seeking_equals_playing() {
    let effect = particles("rate: 100, life: 2, speed: (50, 150)");
    let mut player = Player::new(&effect);
    play(&mut player, 60.0, 1.5, |_| Vec2::ZERO);
    let played = frame(&player);
    assert_eq!(played.sprites().len(), 151);
    assert_eq!(played, frame_at(&effect, 1.5));
    player.seek(3.0);
    assert_ne!(played, frame(&player));
    player.seek(1.5);
    assert_eq!(played, frame(&player));
}

#[test]
fn f4_drag_is_the_same_at_any_frame_rate() {
    let effect = particles(&format!(
        "bursts: [(count: 1)], life: 5, direction: 0, speed: 200, drag: {}",
        std::f32::consts::LN_2
    ));
    for rate in [30.0, 60.0, 240.0] {
        let mut player = Player::new(&effect);
        play(&mut player, rate, 1.0, |_| Vec2::ZERO);
        let x = frame(&player).sprites()[0].position.x;
        assert_close(x, 100.0 / std::f32::consts::LN_2, 0.01);
        player.advance(0.001);
        assert_close((frame(&player).sprites()[0].position.x - x) / 0.001, 100.0, 1.0);
    }
}

#[test]
fn a_particle_lives_from_its_birth_up_to_its_death() {
    for life in [0.1, 0.3, 0.7, 2.0, 33.3] {
        let effect = particles(&format!("bursts: [(count: 3, at: 0.1)], life: {life}"));
        assert_eq!(
            [0.0999, 0.1, 0.1 + life - 1e-4, 0.1 + life].map(|time| sprites_at(&effect, time).len()),
            [0, 3, 3, 0],
            "{life}"
        );
    }
    (21..200)
        .for_each(|step| assert_eq!(sprites_at(&particles("rate: 10, life: 2"), f64::from(step) / 10.0).len(), 20));
}

#[test]
fn the_star_burst_is_as_designed() {
    let effect = preset("star-burst");
    assert!(sprites_at(&effect, 0.0).iter().all(|star| star.position == Vec2::ZERO && star.size == Vec2::splat(50.0)));
    let (early, late) = (sprites_at(&effect, 0.1), sprites_at(&effect, 0.25));
    assert_eq!((early.len(), late.len(), sprites_at(&effect, 0.7).len()), (30, 30, 0));
    for (early, late) in early.iter().zip(&late) {
        let progress = late.rotation / 360.0;
        assert!(
            (0.3..=0.7).contains(&(0.25 / progress))
                && (99.999..=110.001).contains(&(late.position.length() / progress))
        );
        assert_near(late.position, early.position * 2.5, 0.001);
        assert_near(late.size, Vec2::splat(50.0 - 45.0 * progress), 0.001);
        assert!(
            late.color == early.color && late.color[..3].iter().all(|&channel| channel >= 178) && late.color[3] == 255
        );
    }
    // A quarter of 0.7 to 1.1 is capped.
    let capped = late.iter().flat_map(|star| &star.color[..3]).filter(|&&channel| channel == 255).count();
    assert!((11..=35).contains(&capped), "{capped}");
}

#[test]
fn the_fireworks_are_as_designed_and_finish_once() {
    let effect = preset("fireworks");
    assert!(sprites_at(&effect, 0.499).is_empty());
    for round in [0.5, 1.0, 1.5, 2.0] {
        let newborn: Vec<_> = sprites_at(&effect, round).into_iter().filter(|star| star.size.x == 50.0).collect();
        let sites: Vec<_> = newborn.chunk_by(|a, b| a.position == b.position).map(<[_]>::len).collect();
        assert_eq!(sites, if round < 2.0 { vec![30; 10] } else { vec![] });
        assert!(newborn.iter().all(|star| star.position.abs().cmple(vec2(320.0, 200.0)).all()));
    }
    let mut player = Player::new(&effect);
    let mut finishes = 0;
    for step in 1..=720 {
        finishes += player.advance(1.0 / 240.0).filter(|event| event.kind == EventKind::Finished).count();
        assert_eq!(finishes, usize::from(step > 360 && frame(&player).sprites().is_empty()), "at step {step}");
    }
    assert_eq!(finishes, 1);
}

#[test]
fn gravity_size_spin_and_colour_follow_their_formulas() {
    let effect = particles(
        "bursts: [(count: 1)], life: 2, direction: -90, speed: 100, gravity: (10, 100), size: (from: 16, to: 2), spin: 90,
        color: [(0, (1, 0.8, 0.2, 1)), (1, (1, 0.2, 0, 0))]",
    );
    let sprite = sprites_at(&effect, 0.5)[0];
    assert_near(sprite.position, (1.25, -37.5), 0.001);
    assert_eq!((sprite.size, sprite.rotation, sprite.color), (Vec2::splat(12.5), 45.0, [255, 166, 38, 191]));
}

#[test]
fn editing_other_layers_reshuffles_nothing() {
    let stars = "(name: \"stars\", kind: Particles(rate: 50, speed: (10, 90)))";
    let alone = sprites_at(&effect(stars), 1.0);
    assert_eq!(alone, sprites_at(&effect(&format!("(hidden: true, kind: Particles(rate: 9)), {stars}")), 1.0));
    let mut renamed = effect(stars).preset().clone();
    renamed.layers[0].name = "other".into();
    assert_eq!(alone, sprites_at(&Effect::new(renamed.clone()).unwrap(), 1.0));
    renamed.seed += 1;
    assert_ne!(alone, sprites_at(&Effect::new(renamed).unwrap(), 1.0));
}

#[test]
fn players_drawn_together_look_as_they_do_alone() {
    let mut effects: Vec<_> = gallery().into_iter().map(|(_, effect)| effect).collect();
    effects.push(particles("rate: 400, speed: 80, inherit: 0.5, bounds: (size: (90, 90)), homing: (target: (40, 0))"));
    effects.push(particles("rate: 400, speed: 80, inherit: 0.5"));
    let mut random = Random(11);
    for pair in effects.windows(2) {
        let mut players: Vec<_> = (0..24).map(|index| Player::new(&pair[index / 20])).collect();
        for (seed, player) in (0..).zip(&mut players) {
            let (place, speed) = (vec2(random.unit(), random.unit()) * 300.0, random.pick(&[0.0, 0.0, 200.0]));
            player.set_seed(seed);
            match random.below(8) {
                0 => player.set_scale(random.pick(&[0.0, 2.0])),
                1 => player.set_tint(streakline::Color::new(1.0, 0.5, 0.5, 0.5)),
                2 => player.set_rotation(40.0),
                3 => player.lift(),
                _ => {}
            }
            play(player, 60.0, random.unit().into(), |time| place + speed * time);
        }
        let (mut together, mut alone, mut material_of_each) = (DrawList::new(), Vec::new(), Vec::new());
        Player::draw_together(&players, &mut together);
        for layer in 0..pair[0].preset().layers.len().max(pair[1].preset().layers.len()) {
            for player in &players {
                let mut list = DrawList::new();
                player.draw_layer(layer, &mut list);
                alone.extend_from_slice(list.sprites());
                material_of_each.extend(sprite_materials(&list));
            }
        }
        assert_eq!(together.sprites().len(), alone.len());
        assert_eq!(sprite_materials(&together), material_of_each);
        for (a, b) in together.sprites().iter().zip(alone) {
            assert_near(a.position, b.position, 0.001);
            assert_near(a.size, b.size, 0.001);
            assert_eq!((a.color, a.region), (b.color, b.region));
            assert_close(a.rotation, b.rotation, 0.1);
        }
    }
}

fn sprite_materials(list: &DrawList) -> Vec<Material> {
    let each = list.batches().iter().flat_map(|batch| match &batch.geometry {
        Geometry::Sprites(range) => vec![batch.material.clone(); range.len()],
        Geometry::Mesh(_) => Vec::new(),
    });
    each.collect()
}

#[test]
fn a_list_is_whole_however_drawing_and_reading_take_turns() {
    let effects = [
        preset("star-burst"),
        particles("rate: 900, speed: 80, texture: \"glow\""),
        particles("rate: 50, speed: 80, radial: 9"),
        effect("(kind: Streak())"),
    ];
    let mut players = effects.map(|effect| Player::new(&effect));
    players.iter_mut().for_each(|player| drop(play(player, 60.0, 0.25, |time| Vec2::X * 90.0 * time)));
    let frames = players.each_ref().map(frame);
    let (mut random, mut list, mut expected, mut materials) = (Random(5), DrawList::new(), Vec::new(), Vec::new());
    for _ in 0..600 {
        match random.below(16) {
            0 => {
                list.clear();
                (expected, materials) = (Vec::new(), Vec::new());
            }
            1 => list = list.clone(),
            2 => {
                let material = &frames[1].batches()[0].material;
                list.push_sprite(material, Sprite::default());
                expected.push(Sprite::default());
                materials.push(material.clone());
            }
            3 => assert_eq!(list.sprites(), expected),
            4 => std::thread::scope(|scope| {
                (0..2).for_each(|_| _ = scope.spawn(|| assert_eq!(list.sprites(), expected)))
            }),
            _ => {
                let index = random.pick(&[0, 0, 0, 0, 1, 1, 2, 3]);
                players[index].draw(&mut list);
                expected.extend_from_slice(frames[index].sprites());
                materials.extend(sprite_materials(&frames[index]));
            }
        }
        assert_eq!(sprite_materials(&list), materials);
    }
}
