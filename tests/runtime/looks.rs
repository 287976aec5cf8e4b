use streakline::{DrawList, Geometry, Player, Sprite, Triangles, Vec2, vec2};

use crate::support::*;

fn burst(count: u32, settings: &str, time: f64) -> Vec<Sprite> {
    sprites_at(&particles(&format!("bursts: [(count: {count})], life: 2, {settings}")), time)
}

#[test]
fn width_and_height_vary_apart_and_never_below_zero() {
    assert_eq!(burst(1, "size: 10, aspect: 3", 0.0)[0].size, vec2(10.0, 30.0));
    assert_eq!(burst(1, "size: (from: 10, to: -10), height: (from: 8, curve: \"fall\")", 1.5)[0].size, vec2(0.0, 2.0));
    assert_eq!(burst(1, "size: (from: 10, to: -10), clamp_ends: true", 1.5)[0].size, Vec2::splat(2.5));
}

#[test]
fn a_palette_is_picked_from_evenly() {
    let sprites = burst(3000, "palette: [\"#f00\", \"#0f0\", \"#00f8\"], color: \"#808080\"", 0.0);
    for color in [[128, 0, 0, 255], [0, 128, 0, 255], [0, 0, 128, 136]] {
        assert!(sprites.iter().filter(|sprite| sprite.color == color).count().abs_diff(1000) < 100);
    }
}

#[test]
fn particles_face_and_stretch_along_their_velocity() {
    let thrown = "direction: 0, speed: 300, gravity: (0, 400), size: 10, rotation: 5";
    let sprite = burst(1, &format!("{thrown}, stretch: 0.1"), 1.0)[0];
    assert_close(sprite.rotation, 5.0 + 53.13, 0.1);
    assert_near(sprite.size, (60.0, 10.0), 0.1);
    assert_close(burst(1, &format!("{thrown}, align: Velocity"), 0.0)[0].rotation, 5.0, 0.2);
    assert_close(burst(1, "direction: 120, speed: 300, drag: 50, align: Velocity", 1.9)[0].rotation, 120.0, 0.5);
    assert_close(burst(1, "direction: (from: 0, to: 80), align: Direction", 1.0)[0].rotation, 40.0, 0.001);
}

#[test]
fn a_sheet_plays_over_life_loops_or_is_picked_from() {
    let cells = |play: &str, count, time| {
        burst(count, &format!("sheet: (columns: 3, rows: 2, frames: 5, frame_rate: 10, play: {play})"), time)
            .into_iter()
            .map(|sprite| sprite.region)
    };
    assert_eq!(
        [0.0, 0.5, 1.0, 1.3, 1.99].map(|time| cells("OverLife", 1, time).next().unwrap()),
        [[0, 0, 1, 1], [1, 0, 1, 1], [2, 0, 1, 1], [0, 1, 1, 1], [1, 1, 1, 1]]
    );
    let numbers = |play, time| cells(play, 500, time).map(|region| region[0] + region[1] * 3).collect::<Vec<_>>();
    assert!(
        numbers("Random", 0.0) == numbers("Random", 1.0)
            && (0..6).all(|number| numbers("Random", 0.0).contains(&number) == (number < 5))
    );
    assert!(numbers("Loop", 0.3).iter().zip(numbers("Loop", 0.4)).all(|(before, after)| (before + 1) % 5 == after));
}

#[test]
fn a_layer_fades_over_its_own_time() {
    let effect = effect(
        "(start: 1, duration: 2, opacity: 0.8, fade: \"fall\", kind: Path(strokes: [(points: [(0, 0), (9, 0)])]))",
    );
    assert_eq!([1.0, 2.0, 2.5].map(|time| frame_at(&effect, time).vertices()[0].color[3]), [204, 102, 51]);
}

#[test]
fn bounds_hide_what_is_outside() {
    for sprite in burst(200, "speed: (0, 100), bounds: (centre: (20, 0), size: (60, 40))", 1.0) {
        assert_eq!(sprite.color[3] == 255, (sprite.position - vec2(20.0, 0.0)).abs().cmple(vec2(30.0, 20.0)).all());
    }
}

#[test]
fn a_trail_runs_through_its_particles_earlier_places() {
    let effect = particles(
        "bursts: [(count: 3)], life: 2, speed: 100, gravity: (0, 90), color: \"#ff000080\", trail: (tail: 5, spacing: 0.1, stroke: 2)",
    );
    let list = frame_at(&effect, 1.0);
    assert!(matches!(
        [&list.batches()[0].geometry, &list.batches()[1].geometry],
        [Geometry::Mesh(_), Geometry::Sprites(_)]
    ));
    for (index, node) in nodes(&list).into_iter().enumerate() {
        assert_near(node, sprites_at(&effect, 0.6 + (index % 5) as f64 * 0.1)[index / 5].position, 0.001);
    }
    assert!(list.vertices().len() == 30 && list.vertices().iter().all(|vertex| vertex.color == [255, 0, 0, 128]));
}

#[test]
fn batches_merge_across_players_and_expand_to_triangles() {
    let stars = particles(
        "bursts: [(count: 21)], speed: 50, size: 20, aspect: 0.5, rotation: 90, sheet: (columns: 2, rows: 4)",
    );
    let (mut player, mut list, mut triangles) = (Player::new(&stars), DrawList::new(), Triangles::default());
    player.seek(0.4);
    (0..3).for_each(|_| player.draw(&mut list));
    let ink = frame_at(&effect("(kind: Path(strokes: [(points: [(0, 0), (9, 0)])]))"), 0.0);
    Player::new(&effect("(kind: Path(strokes: [(points: [(0, 0), (9, 0)])]))")).draw(&mut list);
    triangles.fill(&list, |_| unreachable!());
    let [quads, mesh] = triangles.batches() else { panic!("{:?}", triangles.batches()) };
    assert_eq!(
        (&triangles.vertices()[mesh.vertices.clone()], &triangles.indices()[mesh.indices.clone()]),
        (ink.vertices(), ink.indices())
    );
    assert_eq!(
        (quads.vertices.len(), &triangles.indices()[quads.indices.clone()][6..12]),
        (63 * 4, &[4, 5, 6, 4, 6, 7][..])
    );
    let corners = [
        ((5.0, -10.0), (0.5, 0.25)),
        ((5.0, 10.0), (1.0, 0.25)),
        ((-5.0, 10.0), (1.0, 0.5)),
        ((-5.0, -10.0), (0.5, 0.5)),
    ];
    for (sprite, quad) in list.sprites().iter().zip(triangles.vertices().chunks(4)) {
        for (vertex, (offset, uv)) in quad.iter().zip(corners) {
            assert_near(vertex.position - sprite.position, offset, 0.001);
            assert_eq!((vertex.uv, vertex.color), (uv.into(), sprite.color));
        }
    }
}
