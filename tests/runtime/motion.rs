//! Each motion against a plain integration of its equations, in f64 steps of 10 µs.

use glam::{DVec2, dvec2};
use streakline::{Player, Vec2, vec2};

use crate::support::*;

const LIFE: f64 = 2.0;
const STEP: f64 = 1e-5;

fn towards(degrees: f64) -> DVec2 {
    DVec2::from_angle(degrees.to_radians())
}

fn one_particle(settings: &str, time: f64) -> Vec2 {
    sprites_at(&particles(&format!("bursts: [(count: 1)], life: {LIFE}, {settings}")), time)[0].position
}

/// `advance` moves a position and a velocity on by one step, given the age.
#[track_caller]
fn assert_follows(
    settings: &str,
    start: (DVec2, DVec2),
    tolerance: f32,
    advance: impl Fn(f64, &mut DVec2, &mut DVec2),
) {
    let (mut position, mut velocity) = start;
    for step in 0..(LIFE / STEP) as u32 {
        if step % 7300 == 0 {
            assert_near(one_particle(settings, f64::from(step) * STEP), position.as_vec2(), tolerance);
        }
        advance((f64::from(step) + 0.5) * STEP, &mut position, &mut velocity);
    }
}

#[track_caller]
fn assert_velocity(settings: &str, velocity: impl Fn(f64) -> DVec2) {
    assert_follows(settings, Default::default(), 0.02, |age, position, _| *position += velocity(age) * STEP);
}

#[track_caller]
fn assert_acceleration(
    settings: &str,
    start: (DVec2, DVec2),
    tolerance: f32,
    acceleration: impl Fn(DVec2, DVec2) -> DVec2,
) {
    assert_follows(settings, start, tolerance, |_, position, velocity| {
        *velocity += acceleration(*position, *velocity) * STEP;
        *position += *velocity * STEP;
    });
}

#[test]
fn gravity_and_drag() {
    for drag in [0.0, 0.001, 0.4, 3.0, 40.0] {
        let settings = format!("direction: -60, speed: 300, gravity: (20, 400), drag: {drag}");
        assert_acceleration(&settings, (DVec2::ZERO, towards(-60.0) * 300.0), 0.02, |_, velocity| {
            dvec2(20.0, 400.0) - velocity * drag
        });
    }
}

#[test]
fn speed_and_direction_over_life() {
    let peak = |age: f64| if age < 0.6 { age / 0.6 } else { (LIFE - age) / 1.4 };
    let speed = "speed: (from: 50, to: 350, curve: [(0, 0), (0.3, 1), (1, 0)])";
    assert_velocity(&format!("direction: 30, {speed}"), |age| towards(30.0) * (50.0 + 300.0 * peak(age)));
    assert_velocity("direction: 0, speed: (from: 200, curve: \"ease_in\")", |age| {
        DVec2::X * 200.0 * (age / LIFE).powi(2)
    });
    assert_velocity("direction: (from: 10, to: 1090), speed: 200", |age| towards(10.0 + 540.0 * age) * 200.0);
    let turning =
        format!("direction: (from: 90, to: 400, relative: true, curve: [(0.5, 0), (1, 1)]), {speed}, drag: 1.5");
    assert_velocity(&turning, |age| {
        towards(90.0 + 400.0 * (age - 1.0).max(0.0)) * (50.0 + 300.0 * peak(age)) * (-1.5 * age).exp()
    });
}

#[test]
fn drift() {
    assert_velocity("drift_x: 40, drift_y: (from: -100, to: 60, curve: [(0, 0), (0.5, 0), (0.5, 1)])", |age| {
        dvec2(40.0, if age < 1.0 { -100.0 } else { 60.0 })
    });
}

#[test]
fn radius_with_easing_and_orbit() {
    assert_velocity("direction: 45, radius: (from: 0, to: 120, curve: \"ease_out\")", |age| {
        towards(45.0) * 120.0 * (2.0 - age) / LIFE
    });
    let spiral = "direction: 20, radius: (from: 100, to: 20), orbit: 200";
    assert_follows(spiral, (towards(20.0) * 100.0, DVec2::ZERO), 0.05, |_, position, _| {
        *position += (position.perp() * 200f64.to_radians() - position.normalize() * 40.0) * STEP;
    });
    assert_near(
        one_particle(&format!("{spiral}, squash: 0.25"), 0.7),
        one_particle(spiral, 0.7) * vec2(1.0, 0.25),
        0.001,
    );
}

#[test]
fn radial_and_tangential_acceleration() {
    for (radial, tangential, drag) in [(80.0, 0.0, 0.0), (-150.0, 0.0, 0.0), (0.0, 90.0, 0.0), (-120.0, 60.0, 0.8)] {
        let settings = format!(
            "direction: 0, radius: 40, drift_y: 0, speed: 60, gravity: (0, 70), radial: {radial}, tangential: {tangential}, drag: {drag}"
        );
        assert_acceleration(&settings, (dvec2(40.0, 0.0), dvec2(60.0, 0.0)), 0.3, |position, velocity| {
            dvec2(0.0, 70.0) + position.normalize() * radial + position.normalize().perp() * tangential
                - velocity * drag
        });
    }
    assert_near(one_particle("direction: 90, speed: 10, radial: 100", 1.0), (0.0, 60.0), 0.01);
}

#[test]
fn bouncing_on_a_floor() {
    let settings = "direction: -45, speed: 200, gravity: (0, 900), floor: (y: 60, bounce: 0.7, friction: 0.25)";
    assert_follows(settings, (DVec2::ZERO, towards(-45.0) * 200.0), 0.3, |_, position, velocity| {
        velocity.y += 900.0 * STEP;
        *position += *velocity * STEP;
        if position.y > 60.0 {
            (position.y, *velocity) = (60.0, *velocity * dvec2(0.75, -0.7));
        }
    });
    let resting = "direction: 0, speed: 50, gravity: (0, 900), floor: (y: 20, bounce: 0.2)";
    assert_near(one_particle(resting, 1.99), (one_particle(resting, 1.5).x, 20.0), 0.01);
}

#[test]
fn homing() {
    // With the pull h = u², the position is (1 - h) p + h target, and this is its rate of change.
    assert_velocity("direction: -90, speed: 100, homing: (target: (200, 50))", |age| {
        let (free, progress) = (dvec2(0.0, -100.0), age / LIFE);
        free * (1.0 - progress * progress) + (dvec2(200.0, 50.0) - free * age) * 2.0 * progress / LIFE
    });
}

#[test]
fn inherited_velocity() {
    let mut player = Player::new(&particles("bursts: [(count: 1, at: 0.5)], life: 2, inherit: 0.5, drag: 1"));
    play(&mut player, 60.0, 1.5, |time| vec2(200.0, -80.0) * time);
    let coasted: f64 = (0..100_000).map(|step| (-(f64::from(step) + 0.5) * STEP).exp() * STEP).sum();
    assert_near(frame(&player).sprites()[0].position, vec2(200.0, -80.0) * (0.5 + 0.5 * coasted as f32), 0.02);
}

/// Turbulence is a displacement with no equation of motion, so it is held to what it promises.
#[test]
fn turbulence_is_smooth_bounded_and_unbiased() {
    let burst = "bursts: [(count: 4000)], life: 9, speed: (0, 80)";
    let (calm, stirred) = (particles(burst), particles(&format!("{burst}, turbulence: (strength: 30)")));
    let offsets = |time| {
        sprites_at(&stirred, time)
            .iter()
            .zip(sprites_at(&calm, time))
            .map(|(a, b)| a.position - b.position)
            .collect::<Vec<_>>()
    };
    assert!(offsets(0.0).iter().all(|&offset| offset == Vec2::ZERO));
    let (now, next) = (offsets(3.0), offsets(3.001));
    assert!(now.iter().zip(&next).all(|(now, next)| now.abs().max_element() <= 30.0 && now.distance(*next) < 0.3));
    assert!(
        (now.iter().sum::<Vec2>() / 4000.0).length() < 1.0
            && now.iter().map(|offset| offset.length()).sum::<f32>() / 4000.0 > 15.0
    );
}

#[test]
fn particles_stay_in_the_world_unless_attached() {
    for (attached, expected) in [(false, (50.0, 10.0)), (true, (190.0, 50.0))] {
        let mut player = Player::new(&effect(&format!(
            "(attached: {attached}, kind: Particles(bursts: [(count: 1)], life: 2, direction: 0, speed: 50, gravity: (0, 20)))"
        )));
        player.advance(0.5);
        player.move_to([200.0, 0.0]);
        player.set_rotation(90.0);
        player.advance(0.5);
        assert_near(frame(&player).sprites()[0].position, expected, 0.001);
    }
}

#[test]
fn a_game_scales_flips_turns_tints_and_speeds_up_an_instance() {
    let mut player = Player::new(&effect(
        "(position: (10, 0), kind: Particles(bursts: [(count: 1)], life: 2, direction: 0, speed: 50, rotation: 30))",
    ));
    player.set_scale(2.0);
    player.set_flipped(true);
    player.set_rotation(90.0);
    player.set_speed(2.0);
    player.set_tint(streakline::Color::new(1.0, 0.5, 0.0, 0.2));
    player.move_to([5.0, 5.0]);
    player.advance(0.5);
    let sprite = frame(&player).sprites()[0];
    assert_near(sprite.position, (5.0, -115.0), 0.001);
    assert_eq!((sprite.size, sprite.rotation, sprite.color), (vec2(-32.0, 32.0), 60.0, [255, 128, 0, 51]));
}

#[test]
fn stepped_particles_are_exactly_the_same_however_the_time_was_reached() {
    let pushed = "radial: (-200, 40), tangential: (20, 60), drag: (0, 1)";
    let variants = [
        pushed,
        "radial: (-200, 40), tangential: (20, 60), drag: (0, 2)",
        "radial: (-200, 40), tangential: (20, 90), drag: (0, 1)",
        "floor: (y: 60), stretch: 0.1",
        "floor: (y: 5, bounce: 0.1), trail: (tail: 9)",
        "floor: (y: 60, bounce: 0.9)",
        "floor: (y: 60, friction: 0.9)",
        "floor: (y: 40), radial: -90, trail: (tail: 9)",
        "floor: (y: 0), radial: 50",
        "radial: 50",
        "radial: 60",
    ];
    let effects = variants.map(|forces| {
        let births = "rate: 300, bursts: [(count: 40, every: 0.4, rounds: 0)], life: (0.5, 3), head_start: (0, 0.3)";
        particles(&format!("{births}, speed: (50, 150), gravity: (0, 100), {forces}"))
    });
    let (mut player, mut random) = (Player::new(&effects[0]), Random(3));
    for _ in 0..600 {
        match random.below(30) {
            0 => player.seek(f64::from(random.unit() * 6.0)),
            1 | 4..8 => player.set_effect(&random.pick(&effects)),
            2 => player.teleport([random.unit() * 50.0, random.unit() * 50.0]),
            3 => player.set_seed(random.below(2) as u32),
            _ => drop(player.advance(f64::from(random.unit().powi(3) * 0.1))),
        }
        // A copy remembers no frame, so it steps each particle from its birth.
        assert!(frame(&player) == frame(&player.clone()), "at {} s", player.time());
    }
}

/// Any drag at all makes a particle take each step, where without it a whole flight is one.
#[test]
fn leaping_from_bounce_to_bounce_agrees_with_taking_each_step() {
    let mut random = Random(6);
    for _ in 0..60 {
        let (level, gravity) = (random.pick(&[-20.0, 0.0, 3.0, 90.0]), random.pick(&[30.0, 400.0, 3000.0]));
        let (bounce, friction) = (random.pick(&[0.0, 0.3, 0.8]), random.pick(&[0.0, 0.001, 0.2, 1.0]));
        let settings = format!(
            "rate: 40, life: (1, 4), speed: (0, 200), gravity: (0, {gravity}),
            floor: (y: {level}, bounce: {bounce}, friction: {friction})"
        );
        let [leapt, stepped] =
            ["", "drag: 1e-9"].map(|drag| sprites_at(&particles(&format!("{settings}, {drag}")), 5.0));
        let mut gaps: Vec<_> = leapt.iter().zip(&stepped).map(|(a, b)| a.position.distance(b.position)).collect();
        gaps.sort_by(f32::total_cmp);
        // Rounding can move a last tiny bounce into the next step, in which the fastest goes 3.4 px.
        assert!(gaps[gaps.len() * 9 / 10] < 0.05 && gaps[gaps.len() - 1] < 3.4, "{settings}: {gaps:?}");
    }
}
