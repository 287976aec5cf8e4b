use streakline::{Vec2, vec2};

use crate::support::*;

const COUNT: usize = 20_000;

fn births(settings: &str, count: usize, time: f64) -> Vec<Vec2> {
    let route = "(name: \"route\", hidden: true, position: (0, 5), kind: Path(strokes: [(points: [(0, 0), (30, 0)]), (points: [(0, 50), (70, 50)])]))";
    let sprites = sprites_at(
        &effect(&format!("{route}, (kind: Particles(bursts: [(count: {count})], life: 9, {settings}))")),
        time,
    );
    sprites.iter().map(|sprite| sprite.position).collect()
}

/// Checks by a chi-squared test on a 10 by 10 grid that pairs of numbers are uniform over 0 to 1, and independent.
#[track_caller]
fn assert_uniform(pairs: impl Iterator<Item = Vec2>) {
    let mut cells = [0.0f32; 100];
    for pair in pairs {
        assert!(pair.min_element() >= -1e-4 && pair.max_element() <= 1.0001, "{pair}");
        cells[((pair.x * 10.0) as usize).min(9) * 10 + ((pair.y * 10.0) as usize).min(9)] += 1.0;
    }
    let expected = cells.iter().sum::<f32>() / 100.0;
    let chi_squared: f32 = cells.iter().map(|count| (count - expected).powi(2) / expected).sum();
    // With 99 degrees of freedom, chance exceeds this once in 10,000 times.
    assert!(chi_squared < 160.0, "{chi_squared}");
}

/// For a shape with one dimension: each birth is paired with the next.
#[track_caller]
fn assert_uniform_along(shares: Vec<f32>) {
    assert_uniform(shares.chunks(2).map(|pair| vec2(pair[0], pair[1])));
}

fn turn(point: Vec2) -> f32 {
    point.to_angle().to_degrees().rem_euclid(360.0)
}

#[test]
fn areas_are_filled_uniformly() {
    for even in [false, true] {
        let shape = |shape: &str| births(&format!("even: {even}, shape: {shape}"), COUNT, 0.0).into_iter();
        assert_uniform(shape("Box(size: (200, 50))").map(|point| point / vec2(200.0, 50.0) + 0.5));
        assert_uniform(
            shape("Disc(radius: 80, aspect: 0.5)")
                .map(|point| point / vec2(80.0, 40.0))
                .map(|unit| vec2(unit.length_squared(), turn(unit) / 360.0)),
        );
        let band = shape("Ring(radius: 100, thickness: 40, arc: (30, 120))");
        assert_uniform(band.map(|point| vec2((point.length_squared() - 3600.0) / 6400.0, (turn(point) - 30.0) / 90.0)));
    }
    assert_uniform(births("scatter: (10, 30)", COUNT, 0.0).into_iter().map(|point| point / vec2(20.0, 60.0) + 0.5));
}

#[test]
fn edges_are_covered_uniformly() {
    let along = |shape: &str, share: fn(Vec2) -> f32| {
        assert_uniform_along(births(&format!("shape: {shape}"), COUNT, 0.0).into_iter().map(share).collect())
    };
    along("Line(length: 100, angle: 90)", |point| if point.x.abs() < 1e-3 { point.y / 100.0 + 0.5 } else { -1.0 });
    along("Ring(radius: 70)", |point| if (point.length() - 70.0).abs() < 1e-3 { turn(point) / 360.0 } else { -1.0 });
    along("Path(path: \"route\")", |point| {
        if point.y == 5.0 { point.x / 100.0 } else { (point.x + 30.0) / 100.0 + (point.y - 55.0) * 99.0 }
    });
    along("Box(size: (80, 20), edge: true)", |point| match point.into() {
        (x, -10.0) => (x + 40.0) / 200.0,
        (40.0, y) => (y + 90.0) / 200.0,
        (x, 10.0) => (140.0 - x) / 200.0,
        (-40.0, y) => (190.0 - y) / 200.0,
        _ => -1.0,
    });
}

#[test]
fn each_random_property_is_independent_of_the_others() {
    let settings = "bursts: [(count: 20000)], life: (2, 3), speed: (1, 2), size: (1, 2), height: (1, 2), spin: (1, 2), red: (0, 1), opacity: (from: 0, to: 1)";
    let shares = |sprite: &streakline::Sprite| {
        [
            turn(sprite.position) / 360.0,
            sprite.position.length() - 1.0,
            sprite.size.x - 1.0,
            sprite.size.y - 1.0,
            sprite.rotation - 1.0,
        ]
    };
    let all: Vec<_> = sprites_at(&particles(settings), 1.0).iter().map(shares).collect();
    for (a, b) in (0..5).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert_uniform(all.iter().map(|shares| vec2(shares[a], shares[b])));
    }
}

#[test]
fn even_spacing_takes_both_ends_unless_they_meet() {
    let assert_at = |settings, expected: &[(f32, f32)]| {
        births(settings, expected.len(), 1.0)
            .iter()
            .zip(expected)
            .for_each(|(&birth, &expected)| assert_near(birth, expected, 0.001));
    };
    assert_at("even: true, speed: 10", &[(10.0, 0.0), (0.0, 10.0), (-10.0, 0.0), (0.0, -10.0)]);
    assert_at("even: true, speed: 10, direction: (0, 180)", &[(10.0, 0.0), (0.0, 10.0), (-10.0, 0.0)]);
    assert_at("even: true, shape: Line(length: 90)", &[(-45.0, 0.0), (-15.0, 0.0), (15.0, 0.0), (45.0, 0.0)]);
    assert_at(
        "even: true, shape: Ring(radius: 20), outward: true, direction: 0, speed: 10",
        &[(30.0, 0.0), (-30.0, 0.0)],
    );
    assert_at(
        "even: true, shape: Path(path: \"route\"), outward: true, direction: 0, speed: 10",
        &[(0.0, -5.0), (20.0, 45.0), (70.0, 45.0)],
    );
}
