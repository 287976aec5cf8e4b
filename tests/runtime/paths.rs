use streakline::{Effect, Player, StrokeLine, Vec2, vec2};

use crate::support::*;

const ZIGZAG: [(f32, f32); 4] = [(20.0, 50.0), (460.0, 70.0), (20.0, 90.0), (460.0, 110.0)];

fn path(settings: &str) -> Effect {
    effect(&format!("(name: \"route\", kind: Path({settings}))"))
}

fn line(effect: &Effect) -> &StrokeLine {
    &effect.route(0).unwrap().strokes()[0]
}

/// The cubic Hermite curve from the second point to the third.
fn hermite([p0, p1, p2, p3]: [Vec2; 4], tension: f32, t: f32) -> Vec2 {
    let (s, t2, t3) = ((1.0 - tension) / 2.0, t * t, t * t * t);
    p1 * (2.0 * t3 - 3.0 * t2 + 1.0)
        + (p2 - p0) * s * (t3 - 2.0 * t2 + t)
        + p2 * (3.0 * t2 - 2.0 * t3)
        + (p3 - p1) * s * (t3 - t2)
}

/// A follower that shows where it is as one sprite.
fn rider(path_layer: &str, follow: &str) -> Effect {
    effect(&format!(
        "(name: \"route\", hidden: true, {path_layer}),
        (attached: true, follow: (path: \"route\", {follow}), kind: Particles(bursts: [(count: 1)], life: 100))"
    ))
}

#[test]
fn the_curve_is_the_cardinal_spline() {
    let points = [vec2(0.0, 0.0), vec2(120.0, -80.0), vec2(240.0, 10.0), vec2(200.0, 150.0), vec2(30.0, 90.0)];
    let listed = points.map(|point| (point.x, point.y));
    for (tension, closed) in [(0.0, false), (0.5, false), (-0.5, false), (1.0, false), (0.0, true)] {
        let effect = path(&format!("tension: {tension}, strokes: [(closed: {closed}, points: {listed:?})]"));
        let at = |index: i32| points[if closed { index.rem_euclid(5) } else { index.clamp(0, 4) } as usize];
        let samples = (0..4 + i32::from(closed)).flat_map(|span| {
            (0..=400)
                .map(move |step| hermite([-1, 0, 1, 2].map(|offset| at(span + offset)), tension, step as f32 / 400.0))
        });
        let samples: Vec<_> = samples.collect();
        samples
            .iter()
            .for_each(|&point| assert!(line(&effect).nearest(point).distance < 0.03, "{point} at tension {tension}"));
        assert_close(line(&effect).length(), samples.windows(2).map(|pair| pair[0].distance(pair[1])).sum(), 0.1);
    }
}

#[test]
fn p1_the_spline_ends_at_its_last_point() {
    for tension in [0.0, 0.5, 1.0] {
        let effect = path(&format!("tension: {tension}, strokes: [(points: {ZIGZAG:?})]"));
        let line = line(&effect);
        for count in [20, 21] {
            let samples: Vec<_> =
                (0..count).map(|sample| line.point_at(line.length() * sample as f32 / (count - 1) as f32)).collect();
            assert_near(samples[0], ZIGZAG[0], 0.001);
            assert_near(samples[count - 1], ZIGZAG[3], 0.001);
        }
        ZIGZAG[1..3].iter().for_each(|&inner| assert!(line.nearest(inner.into()).distance <= 0.001));
    }
}

#[test]
fn p2_a_repeated_point_gives_no_nan() {
    let effect = path("strokes: [(points: [(0, 0), (0, 0), (100, 0)])]");
    let nearest = line(&effect).nearest(vec2(40.0, 30.0));
    assert_near(nearest.point, (40.0, 0.0), 0.1);
    assert_close(nearest.distance, 30.0, 0.1);
    assert!((0..=240).all(|step| line(&effect).direction_at(step as f32 / 2.0).is_normalized()));
    let list = frame_at(&effect, 0.0);
    assert!(
        !list.vertices().is_empty()
            && list.vertices().iter().all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite())
    );
}

#[test]
fn p3_progress_counts_length() {
    let effect = path("width: 0.01, reveal: (seconds: 1), strokes: [(points: [(0, 0), (30, 0), (100, 0)])]");
    assert_close(line(&effect).length(), 100.0, 0.1);
    for share in [0.25, 0.5, 1.0] {
        assert_close(frame_at(&effect, share).bounds().unwrap().1.x, 100.0 * share as f32, 0.5);
    }
}

#[test]
fn a_follower_travels_at_even_speed_and_stays_at_the_end() {
    let effect = rider("kind: Path(strokes: [(points: [(0, 0), (50, -40), (200, -80), (240, 0)])])", "seconds: 2");
    let places: Vec<_> = (0..=200).map(|step| sprites_at(&effect, f64::from(step) / 100.0)[0].position).collect();
    places.windows(2).for_each(|pair| assert_close(pair[0].distance(pair[1]), line(&effect).length() / 200.0, 0.01));
    assert_near(sprites_at(&effect, 9.0)[0].position, (240.0, 0.0), 0.001);
}

#[test]
fn a_follower_goes_through_the_paths_transform_and_the_players() {
    let effect = rider(
        "position: (10, 20), rotation: 90, scale: 2, kind: Path(strokes: [(points: [(0, 0), (100, 0)])])",
        "turn: true, repeat: true",
    );
    let mut player = Player::new(&effect);
    player.teleport([1000.0, 0.0]);
    player.seek(7.25);
    let sprite = frame(&player).sprites()[0];
    assert_near(sprite.position, (1010.0, 70.0), 0.001);
    assert_close(sprite.rotation, 90.0, 0.001);
    assert_eq!(sprite.size, Vec2::splat(16.0));
}

#[test]
fn a_follower_lifts_between_strokes() {
    for pause in [0.0, 0.3] {
        let follow = format!("follow: (path: \"route\", pause: {pause})");
        let effect = effect(&format!(
            "(name: \"route\", hidden: true, kind: Path(strokes: [(points: [(0, 0), (100, 0)]), (points: [(0, 200), (100, 200)])])),
            ({follow}, kind: Streak(tail: 121)), ({follow}, duration: {}, kind: Particles(rate: 100, life: 9))",
            1.0 + pause
        ));
        let list = frame_at(&effect, 1.5);
        let strokes: Vec<Vec<_>> = list
            .indices()
            .chunks(3)
            .map(|corners| corners.iter().map(|&index| list.vertices()[index as usize].position.y > 100.0).collect())
            .collect();
        assert!(strokes.iter().all(|corners| corners.iter().all(|&corner| corner == corners[0])));
        assert!(strokes.iter().any(|corners| corners[0]) && strokes.iter().any(|corners| !corners[0]));
        assert_eq!(list.sprites().len(), 100);
        assert!(list.sprites().iter().all(|sprite| [0.0, 200.0].contains(&sprite.position.y)));
    }
}

#[test]
fn corners_and_a_strokes_own_tension_give_straight_lines() {
    for stroke in ["corners: [1]", "tension: 1"] {
        assert_close(
            line(&path(&format!("strokes: [({stroke}, points: [(0, 0), (30, 40), (60, 0)])]"))).length(),
            100.0,
            0.001,
        );
    }
}

#[test]
fn the_nearest_point_of_a_scribble_is_the_nearest_of_all_its_lines() {
    let mut random = Random(2);
    let mut point = || vec2(random.unit(), random.unit()) * 400.0;
    let listed: String = (0..60).map(|_| point()).map(|point| format!("({}, {}),", point.x, point.y)).collect();
    let effect = effect(&format!("(kind: Path(strokes: [(points: [{listed}])]))"));
    let line = line(&effect);
    for _ in 0..100 {
        let (target, ends) = (point() * 1.5 - 100.0, point() / 400.0 * line.length());
        let (from, to) = (ends.min_element(), ends.max_element());
        let steps = (0..=((to - from) * 5.0) as u32).map(|step| from + step as f32 / 5.0);
        let walked = steps.map(|along| line.point_at(along).distance(target)).min_by(f32::total_cmp).unwrap();
        let nearest = line.nearest_within(target, from, to);
        assert!((from..=to).contains(&nearest.along) && (walked - 0.2..=walked + 0.001).contains(&nearest.distance));
        assert_near(nearest.point, line.point_at(nearest.along), 0.01);
    }
}

#[test]
fn where_a_stroke_goes_over_itself_the_earliest_point_is_nearest() {
    let passes = "(0, 0), (100, 0), ".repeat(40);
    let effect = effect(&format!("(kind: Path(tension: 1, strokes: [(points: [{passes}])]))"));
    assert_close(line(&effect).nearest(vec2(30.0, 5.0)).along, 30.0, 0.01);
    assert_close(line(&effect).nearest_within(vec2(30.0, 5.0), 4050.0, 7000.0).along, 4170.0, 0.01);
}

#[test]
fn curves_are_coarser_only_when_an_effect_exceeds_its_budget_of_flattened_points() {
    let create_effect = |spacing: f32| {
        let points: String = (0..99_000)
            .map(|index| format!("({}, {}),", (index / 2 % 2) as f32 * spacing, (index % 2) as f32 * spacing))
            .collect();
        effect(&format!("(kind: Path(strokes: [(points: {ZIGZAG:?}), (points: [{points}])]))"))
    };
    let alone = path(&format!("strokes: [(points: {ZIGZAG:?})]"));
    assert_eq!(line(&create_effect(0.2)).points(), line(&alone).points());
    // Each of the 99,000 spans may round its share of the 500,000 points up.
    assert!(create_effect(500.0).route(0).unwrap().strokes()[1].points().len() < 600_000);
}
