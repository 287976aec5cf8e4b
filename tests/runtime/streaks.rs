use streakline::{DrawList, Player, Vec2, vec2};

use crate::support::*;

fn streak(settings: &str) -> Player {
    Player::new(&effect(&format!("(kind: Streak({settings}))")))
}

fn triangles(list: &DrawList) -> impl Iterator<Item = [Vec2; 3]> {
    list.indices()
        .as_chunks::<3>()
        .0
        .iter()
        .map(|corners| corners.map(|index| list.vertices()[index as usize].position))
}

/// How many triangles `point` is strictly inside.
fn layers_over(list: &DrawList, point: Vec2) -> usize {
    let sides = |[a, b, c]: [Vec2; 3]| [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
    triangles(list)
        .map(sides)
        .filter(|sides| sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0))
        .count()
}

/// Moves through `points` in one step of `seconds`.
fn sweep(player: &mut Player, points: &[(f32, f32)], seconds: f64) {
    points.iter().for_each(|&point| player.move_to(point));
    player.advance(seconds);
}

#[test]
fn vertices_follow_the_formula() {
    let mut player = streak("stroke: 12, tail: 7");
    play(&mut player, 60.0, 1.0, |time| vec2(300.0, 400.0) * time);
    let list = frame(&player);
    assert_eq!((list.vertices().len(), list.indices().len()), (14, 36));
    for (node, pair) in list.vertices().chunks(2).enumerate() {
        let u = node as f32 / 6.0;
        let (centre, left) = (vec2(300.0, 400.0) * (1.0 - (6 - node) as f32 / 60.0), vec2(0.8, -0.6) * 6.0 * u);
        assert_near(pair[0].position, centre + left, 0.001);
        assert_near(pair[1].position, centre - left, 0.001);
        assert_eq!((pair[0].uv, pair[1].uv), (vec2(u, 0.0), vec2(u, 1.0)));
    }
}

#[test]
fn s1_length_is_the_same_at_any_frame_rate() {
    for rate in [30.0, 60.0, 144.0, 240.0] {
        let mut player = streak("tail: 31");
        play(&mut player, rate, 2.0, |time| vec2(300.0 * time, 0.0));
        let nodes = nodes(&frame(&player));
        assert_eq!(nodes.len(), 31);
        assert_close(nodes[30].x - nodes[0].x, 150.0, 0.1);
    }
}

#[test]
fn s2_the_head_keeps_up_on_a_fast_screen() {
    let mut player = streak("tail: 61");
    for step in 1..=720 {
        let position = vec2(600.0 * step as f32 / 240.0, 0.0);
        player.move_to(position);
        player.advance(1.0 / 240.0);
        if step > 1 {
            assert_near(*nodes(&frame(&player)).last().unwrap(), position, 0.01);
        }
    }
}

#[test]
fn s3_a_full_reversal_neither_twists_nor_spikes() {
    for seconds in [0.5, 0.21, 1.0 / 60.0] {
        let mut player = streak("stroke: 20, tail: 61, width: \"constant\"");
        sweep(&mut player, &[(0.0, 0.0), (100.0, 0.0), (0.0, 0.0)], seconds);
        let list = frame(&player);
        assert!(layers_over(&list, vec2(98.0, 0.01)) > 0 && layers_over(&list, vec2(50.01, 8.0)) > 0);
        for corner in triangles(&list).flatten() {
            assert_near(corner, (corner.x.clamp(0.0, 100.0), 0.0), 11.0);
        }
    }
}

#[test]
fn s4_a_teleport_draws_no_line() {
    for rate in [30.0, 60.0, 144.0] {
        let mut player = streak("stroke: 10, tail: 61, width: \"constant\"");
        for start in [0.0, 500.0] {
            player.teleport([start, 0.0]);
            for step in 1..=10 {
                sweep(&mut player, &[(start + step as f32 * 10.0, 0.0)], 1.0 / rate);
                assert!(triangles(&frame(&player)).all(|corners| corners.iter().all(|at| at.x <= 111.0) || corners.iter().all(|at| at.x >= 489.0)));
            }
        }
        assert!([50.1, 550.1].iter().all(|&x| layers_over(&frame(&player), vec2(x, 1.0)) == 1));
    }
}

#[test]
fn it_grows_from_its_start_and_shrinks_to_nothing() {
    let mut player = streak("");
    play(&mut player, 60.0, 0.05, |time| vec2(600.0 * time, 0.0));
    let grown = nodes(&frame(&player));
    assert_eq!(grown.len(), 11);
    (0..11).for_each(|node| assert_close(grown[node].x, (node as f32 - 7.0).max(0.0) * 10.0, 0.001));
    player.advance(10.0 / 60.0);
    assert!(frame(&player).batches().is_empty());
}

#[test]
fn a_right_angle_is_covered_once_and_not_cut() {
    let on_path = effect(
        r#"(name: "route", hidden: true, kind: Path(tension: 1, strokes: [(points: [(0, 0), (103, 0), (103, 100)])])),
        (follow: (path: "route", seconds: 0.2), kind: Streak(stroke: 20, tail: 31, width: "constant"))"#,
    );
    let mut on_pointer = streak("stroke: 20, tail: 31, width: \"constant\"");
    sweep(&mut on_pointer, &[(0.0, 0.0), (103.0, 0.0), (103.0, 100.0)], 0.21);
    for list in [frame_at(&on_path, 0.2), frame(&on_pointer)] {
        for point in [vec2(103.1, 0.2), vec2(108.0, -5.1), vec2(97.0, 5.3), vec2(90.1, 8.0), vec2(95.0, 13.1)] {
            assert_eq!(layers_over(&list, point), 1, "at {point}");
        }
        assert_eq!(layers_over(&list, vec2(112.0, -9.0)) + layers_over(&list, vec2(90.0, 13.0)), 0);
    }
}

#[test]
fn a_blade_fades_after_a_lift_while_a_new_one_starts() {
    let mut player = streak("tail: 31, width: \"constant\"");
    player.press([0.0, 0.0]);
    sweep(&mut player, &[(50.0, 0.0), (100.0, 0.0)], 0.1);
    player.lift();
    sweep(&mut player, &[(100.0, 200.0)], 0.1);
    player.press([0.0, 300.0]);
    sweep(&mut player, &[(100.0, 300.0)], 0.1);
    let covered = |player: &Player| {
        [vec2(60.1, 1.0), vec2(100.5, 100.1), vec2(60.1, 301.0)].map(|point| layers_over(&frame(player), point))
    };
    assert_eq!(covered(&player), [1, 0, 1]);
    player.advance(0.35);
    assert_eq!(covered(&player), [0, 0, 1]);
}

#[test]
fn the_texture_flips_tiles_and_scrolls() {
    let ends = |settings| {
        let mut player = streak(settings);
        play(&mut player, 60.0, 1.0, |time| vec2(600.0 * time, 0.0));
        let list = frame(&player);
        ([list.vertices()[0].uv, list.vertices()[20].uv], list.batches()[0].material.tiled)
    };
    assert_eq!(ends("flip: true"), ([vec2(1.0, 0.0), vec2(0.0, 0.0)], false));
    assert_eq!(ends("flip_across: true"), ([vec2(0.0, 1.0), vec2(1.0, 1.0)], false));
    assert_eq!(ends("scroll: 0.25"), ([vec2(0.25, 0.0), vec2(1.25, 0.0)], true));
    let ([tail, head], tiled) = ends("tile: 20");
    assert!(tiled);
    assert_close(head.x - tail.x, 100.0 / 20.0, 0.001);
}

#[test]
fn smoothing_rounds_a_coarse_circle() {
    let worst_dip = |settings| {
        let mut player = streak(settings);
        play(&mut player, 60.0, 1.0, |time| Vec2::from_angle(time * 30.0) * 100.0);
        let nodes = nodes(&frame(&player));
        let inner = &nodes[nodes.len() / 4..nodes.len() * 3 / 4];
        inner.windows(2).map(|pair| (100.0 - pair[0].midpoint(pair[1]).length()).abs()).fold(0.0, f32::max)
    };
    // Chords across half a radian fall short of the circle by 100 (1 - cos 0.25).
    assert_close(worst_dip("stroke: 0.1"), 3.11, 0.1);
    assert!(worst_dip("stroke: 0.1, smoothing: 4") < 0.3);
}

#[test]
fn by_length_a_swing_keeps_its_points_after_it_stops() {
    let mut player = streak("stroke: 20, tail: 21, by_length: true, width: [(0, 0), (0.5, 1), (1, 0)]");
    sweep(&mut player, &[(0.0, 0.0), (200.0, 0.0)], 0.1);
    player.advance(0.1);
    for vertex in frame(&player).vertices() {
        assert_close(vertex.position.y.abs(), 10.0 - (vertex.position.x - 100.0).abs() / 10.0, 0.001);
        assert_close(vertex.uv.x, vertex.position.x / 200.0, 0.001);
    }
    assert_eq!(frame(&player).bounds(), Some((vec2(0.0, -10.0), vec2(200.0, 10.0))));
}

#[test]
fn width_and_colour_follow_their_curves() {
    let mut player = streak(
        "stroke: 20, tail: 5, width: [(0, 1), (0.5, 0.5), (1, 1)], color: [(0, \"#ff000000\"), (1, \"#0000ff\")]",
    );
    play(&mut player, 60.0, 1.0, |time| vec2(600.0 * time, 0.0));
    let list = frame(&player);
    assert_eq!(
        list.vertices().iter().step_by(2).map(|vertex| vertex.position.y).collect::<Vec<_>>(),
        [-10.0, -7.5, -5.0, -7.5, -10.0]
    );
    assert_eq!(list.vertices()[2].color, [191, 0, 64, 64]);
}

#[test]
fn edges_on_a_circle_lie_on_its_radii_at_every_length_and_frame_rate() {
    for (tail, rate) in
        (3..70).flat_map(|tail| [60.0, f64::from(60.0f32.recip()).recip(), 120.0].map(|rate| (tail, rate)))
    {
        let mut player = streak(&format!("stroke: 8, tail: {tail}"));
        play(&mut player, rate, 1.5, |time| Vec2::from_angle(time * 3.0) * 100.0);
        let list = frame(&player);
        let pairs = list.vertices().as_chunks::<2>().0;
        assert_eq!(pairs.len(), if rate > 100.0 { 2 * tail - 1 } else { tail });
        assert_eq!(list.indices().len(), (pairs.len() - 1) * 6);
        for (quad, indices) in list.indices().as_chunks::<6>().0.iter().enumerate() {
            assert_eq!(*indices, [0, 1, 2, 2, 1, 3].map(|corner| quad as u32 * 2 + corner));
        }
        for (node, [left, right]) in pairs.iter().enumerate().take(pairs.len() - 1).skip(1) {
            let u = node as f32 / (pairs.len() - 1) as f32;
            let radius = Vec2::from_angle((1.5 - (1.0 - u) * (tail - 1) as f32 / 60.0) * 3.0);
            assert_near(left.position, radius * (100.0 + 4.0 * u), 0.002);
            assert_near(right.position, radius * (100.0 - 4.0 * u), 0.002);
            assert_near(right.uv, (u, 1.0), 1e-5);
        }
    }
}

#[test]
fn the_head_keeps_up_with_a_move_in_a_very_short_step() {
    let mut player = streak("tail: 31");
    play(&mut player, 60.0, 1.0, |time| vec2(600.0 * time, 0.0));
    sweep(&mut player, &[(650.0, 0.0)], 1e-6);
    assert_near(*nodes(&frame(&player)).last().unwrap(), (650.0, 0.0), 0.001);
}

#[test]
fn a_layer_off_centre_swings_round_a_turning_player() {
    let mut player = Player::new(&effect("(position: (50, 0), kind: Streak(tail: 31))"));
    player.set_scale(2.0);
    for step in 1..=60 {
        player.set_rotation(step as f32 * 10.0);
        player.advance(1.0 / 60.0);
    }
    let nodes = nodes(&frame(&player));
    assert_eq!(nodes.len(), 31);
    for (node, step) in nodes.into_iter().zip(30..) {
        assert_near(node, Vec2::from_angle((step as f32 * 10.0).to_radians()) * 100.0, 0.002);
    }
}

#[test]
fn a_tint_above_one_brightens_up_to_full() {
    let mut player = streak("color: (0.2, 0.4, 0.8, 1)");
    player.set_tint(streakline::Color::new(2.0, 2.0, 2.0, 1.0));
    play(&mut player, 60.0, 1.0, |time| vec2(600.0 * time, 0.0));
    assert_eq!(frame(&player).vertices()[0].color, [102, 204, 255, 255]);
}

/// A layer that stands off the centre, however slightly, has its nodes looked up and never copied from the input.
#[test]
fn a_game_in_step_with_the_nodes_gets_the_same_streak() {
    let mut random = Random(3);
    for settings in ["tail: 5", "tail: 16, tile: 30", "tail: 33, stroke: 40, color: [(0, \"#f000\"), (1, \"#ff0\")]"] {
        let mut players = ["", "position: (1e-20, 0),"]
            .map(|layer| Player::new(&effect(&format!("({layer} kind: Streak({settings}))"))));
        let (mut place, mut angle) = (Vec2::ZERO, 0.0);
        for step in 0..1500 {
            angle += if random.below(20) == 0 { 2.0 } else { random.unit() * 0.3 };
            place += Vec2::from_angle(angle) * 6.0;
            let surprise = random.below(300);
            for player in &mut players {
                match surprise {
                    0 => player.teleport(place),
                    1 => player.lift(),
                    2..10 => player.press(place),
                    10 => {}
                    _ => player.move_to(place),
                }
                player.advance(if surprise == 11 { 0.011 } else { 1.0 / 60.0 });
            }
            let [copied, looked_up] = players.each_ref().map(frame);
            assert!(difference(&copied, &looked_up) < 0.01, "{settings}, step {step}");
            for (a, b) in copied.vertices().iter().zip(looked_up.vertices()) {
                assert_eq!(a.color, b.color);
                assert_near(a.uv, b.uv, 1e-3);
            }
        }
    }
}

#[test]
fn a_reused_list_holds_the_same_meshes_as_a_new_one() {
    let ink = "(kind: Path(width: 6, strokes: [(points: [(0, 0), (50, 9), (90, 70)])]))";
    let mut players = [streak("tail: 9"), streak("tail: 9"), streak("tail: 20"), Player::new(&effect(ink))];
    players.iter_mut().for_each(|player| drop(play(player, 60.0, 1.0, |time| Vec2::X * 90.0 * time)));
    let (mut random, mut reused) = (Random(8), DrawList::new());
    for _ in 0..500 {
        let mut new = DrawList::new();
        reused.clear();
        for _ in 0..random.below(5) {
            let player = &players[random.below(players.len())];
            player.draw(&mut reused);
            player.draw(&mut new);
        }
        assert!(reused == new);
    }
}
