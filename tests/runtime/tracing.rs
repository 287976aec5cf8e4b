use std::f32::consts::TAU;

use proptest::prelude::*;
use streakline::preset::{Kind, Layer, Path, Preset, Stroke};
use streakline::{Effect, Player, Refusal, StrokeLine, TraceEvent, Tracer, Vec2, vec2};

use crate::support::*;

fn exercise(tolerance: f32, strokes: Vec<Stroke>) -> Effect {
    Effect::new(Preset::of([Layer::new("path", Kind::Path(Path { tolerance, strokes, ..Path::default() }))])).unwrap()
}

fn straight(tolerance: f32, length: f32) -> Tracer {
    exercise(tolerance, vec![Stroke::through([(0.0, 0.0), (length, 0.0)])]).tracer(None).unwrap()
}

fn press(tracer: &mut Tracer, points: impl IntoIterator<Item = impl Into<Vec2>>) -> Vec<TraceEvent> {
    let mut points = points.into_iter();
    tracer.down(points.next().unwrap());
    points.for_each(|point| tracer.move_to(point));
    tracer.up();
    tracer.events().collect()
}

fn refusal(events: &[TraceEvent]) -> Option<Refusal> {
    events.iter().find_map(|event| if let TraceEvent::Refused { reason, .. } = event { Some(*reason) } else { None })
}

fn along_y(y: f32, length: u32) -> impl DoubleEndedIterator<Item = Vec2> {
    (0..=length / 2).map(move |step| vec2(step as f32 * 2.0, y))
}

#[test]
fn p4_a_wrong_way_stroke_is_refused_for_its_direction() {
    for tolerance in [10.0, 80.0] {
        let mut tracer = straight(tolerance, 60.0);
        assert_eq!(refusal(&press(&mut tracer, along_y(0.0, 60).rev())), Some(Refusal::WrongDirection));
        assert_eq!(tracer.progress(), 0.0);
        assert_eq!(press(&mut tracer, along_y(0.0, 60)).last(), Some(&TraceEvent::Finished));
    }
}

#[test]
fn p5_the_tolerance_decides() {
    for (tolerance, y, passes) in [(10.0, 5.0, true), (10.0, 30.0, false), (40.0, 5.0, true), (40.0, 30.0, true)] {
        let mut tracer = straight(tolerance, 200.0);
        let events = press(&mut tracer, along_y(y, 200));
        assert_eq!((tracer.is_finished(), refusal(&events)), (passes, (!passes).then_some(Refusal::WrongPlace)));
        for event in events {
            if let TraceEvent::StrokeDone { accuracy, .. } = event {
                assert_close(accuracy, 1.0 - y / tolerance, 0.01);
            }
        }
    }
}

#[test]
fn the_pen_waits_where_it_was_lifted_or_left() {
    let mut tracer = straight(10.0, 200.0);
    assert_eq!(refusal(&press(&mut tracer, [(0.0, 0.0), (50.0, 0.0)])), Some(Refusal::Lifted));
    assert_eq!(
        refusal(&press(&mut tracer, [(52.0, 3.0), (100.0, 0.0), (100.0, 60.0), (200.0, 60.0), (200.0, 0.0)])),
        Some(Refusal::Strayed)
    );
    assert_near(tracer.pen().position, (100.0, 0.0), 2.0);
    press(&mut tracer, [(100.0, 0.0), (187.0, 0.0)]);
    assert!(!tracer.is_finished());
    press(&mut tracer, [(187.0, 0.0), (192.0, 0.0)]);
    assert!(tracer.is_finished());
}

#[test]
fn strokes_and_checkpoints_come_in_order_and_a_dot_takes_a_tap() {
    let first =
        Stroke { checkpoints: vec![vec2(30.0, 4.0), vec2(70.0, 0.0)], ..Stroke::through([(0.0, 0.0), (100.0, 0.0)]) };
    let mut tracer = exercise(15.0, vec![first, Stroke::default(), Stroke::through([(0.0, 90.0), (9.0, 99.0)])])
        .tracer(None)
        .unwrap();
    assert_eq!(refusal(&press(&mut tracer, [(0.0, 90.0)])), Some(Refusal::WrongPlace));
    let events = press(&mut tracer, [(0.0, 0.0), (100.0, 0.0), (0.0, 90.0)]);
    let checkpoint = |checkpoint| TraceEvent::Checkpoint { stroke: 0, checkpoint };
    assert_eq!(
        events,
        [
            TraceEvent::Grabbed { stroke: 0 },
            checkpoint(0),
            checkpoint(1),
            TraceEvent::StrokeDone { stroke: 0, accuracy: 1.0 }
        ]
    );
    assert_eq!(press(&mut tracer, [(4.0, 95.0)]).last(), Some(&TraceEvent::Finished));
}

#[test]
fn in_a_player_ink_and_followers_go_with_the_pen() {
    let mut player = Player::new(&effect(
        r#"(name: "path", position: (0, 50), kind: Path(width: 2, tolerance: 20, strokes: [(points: [(0, 0), (200, 0)])])),
        (follow: (path: "path"), kind: Particles(rate: 100, life: 9))"#,
    ));
    player.teleport([1000.0, 0.0]);
    player.start_tracing(None).unwrap();
    player.advance(1.0);
    assert!(frame(&player).batches().is_empty());
    player.trace_down([1000.0, 52.0]);
    player.trace_move([1080.0, 58.0]);
    player.advance(0.5);
    player.trace_up();
    player.advance(1.0);
    let list = frame(&player);
    assert!(list.sprites().len().abs_diff(50) <= 1 && list.sprites().iter().all(|sprite| sprite.position.y == 50.0));
    assert_close(list.sprites().last().unwrap().position.x, 1080.0, 2.5);
    assert_close(list.vertices().iter().map(|vertex| vertex.position.x).fold(0.0, f32::max), 1081.0, 1.0);
}

/// Short lines, small and large rings, loops that cross themselves, and scribbles.
fn any_stroke() -> impl Strategy<Value = Stroke> {
    let short = (40.0f32..80.0, 0.0..TAU)
        .prop_map(|(length, angle)| Stroke::through([Vec2::ZERO, Vec2::from_angle(angle) * length]));
    let ring = (20.0f32..150.0, 0.6f32..1.0).prop_map(|(radius, squash)| Stroke {
        closed: true,
        ..Stroke::through((0..8).map(|step| Vec2::from_angle(step as f32 / 8.0 * TAU) * vec2(radius, radius * squash)))
    });
    let eight = (40.0f32..200.0).prop_map(|size| {
        Stroke::through(
            (0..12).map(|step| step as f32 / 12.0 * TAU).map(|t| vec2(t.cos(), (2.0 * t).sin() / 2.0) * size),
        )
    });
    let scribble = (prop::collection::vec((50.0f32..200.0, -2.4f32..2.4), 2..7), any::<bool>(), any::<bool>())
        .prop_map(|(legs, closed, sharp)| {
            let walk = legs.iter().scan((Vec2::ZERO, 0.0), |(point, heading), (length, turn)| {
                *heading += turn;
                *point += Vec2::from_angle(*heading) * length;
                Some(*point)
            });
            Stroke { closed, tension: sharp.then_some(1.0), ..Stroke::through([Vec2::ZERO].into_iter().chain(walk)) }
        });
    prop_oneof![short, ring, eight, scribble]
}

fn line(effect: &Effect) -> &StrokeLine {
    &effect.route(0).unwrap().strokes()[0]
}

/// Points `spacing` apart along the stroke, each up to `shake` off it.
fn shaky(line: &StrokeLine, spacing: f32, shake: f32, seed: u32) -> Vec<Vec2> {
    let (count, mut random) = ((line.length() / spacing).ceil(), Random(seed.into()));
    (0..=count as u32)
        .map(|step| {
            line.point_at(line.length() * step as f32 / count)
                + Vec2::from_angle(random.unit() * TAU) * shake * random.unit().sqrt()
        })
        .collect()
}

fn finishes(effect: &Effect, points: impl IntoIterator<Item = Vec2>) -> bool {
    let mut tracer = effect.tracer(None).unwrap();
    press(&mut tracer, points);
    tracer.is_finished()
}

#[test]
fn a_tremor_at_the_edge_of_the_tolerance_does_not_ratchet_the_pen_round_a_ring() {
    let points = (0..8).map(|step| Vec2::from_angle(step as f32 / 8.0 * TAU) * vec2(94.74, 91.89));
    let effect = exercise(94.37, vec![Stroke { closed: true, ..Stroke::through(points) }]);
    let mut random = Random(354_693_817);
    let tremor = (0..20_000).map(|_| Vec2::from_angle(random.unit() * TAU) * 4.0);
    assert!(!finishes(&effect, [vec2(4.0, 0.0)].into_iter().chain(tremor)));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_shaky_trace_finishes(stroke in any_stroke(), tolerance in 25.0f32..100.0, spacing in 1.0f32..20.0, seed: u32) {
        let effect = exercise(tolerance, vec![stroke]);
        prop_assert!(finishes(&effect, shaky(line(&effect), spacing, 4.0, seed)));
    }

    #[test]
    fn a_wiggle_does_not_finish(stroke in any_stroke(), tolerance in 10.0f32..100.0, share in 0.0f32..1.0, in_middle: bool, circles: bool, seed: u32) {
        let effect = exercise(tolerance, vec![stroke]);
        let (line, mut random) = (line(&effect), Random(seed.into()));
        let middle = line.points().iter().sum::<Vec2>() / line.points().len() as f32;
        let centre = if in_middle { middle } else { line.point_at(line.length() * share * share) };
        let wiggle = (0..1500).map(|step| centre + Vec2::from_angle(if circles { step as f32 * 0.4 } else { random.unit() * TAU }) * 4.0);
        prop_assert!(!finishes(&effect, [line.point_at(0.0)].into_iter().filter(|start| start.distance(centre) < 4.0).chain(wiggle)));
    }

    #[test]
    fn a_reversed_trace_does_not_finish(stroke in any_stroke(), tolerance in 10.0f32..100.0, shake in 0.0f32..4.0, seed: u32) {
        let effect = exercise(tolerance, vec![stroke]);
        // A closed stroke that doubles back on itself is much the same either way round.
        let (line, there_and_back) = (line(&effect), |line: &StrokeLine| (0..20).all(|step| {
            let along = line.length() * step as f32 / 20.0;
            line.point_at(along).distance(line.point_at(line.length() - along)) < tolerance * 2.0
        }));
        let is_ring = line.points().iter().all(|point| (point.length() / line.points()[0].length() - 0.8).abs() < 0.21);
        prop_assume!(is_ring || line.points().len() == 2 || !there_and_back(line));
        prop_assert!(!finishes(&effect, shaky(line, 3.0, shake, seed).into_iter().rev()));
    }

    #[test]
    fn a_shortcut_does_not_finish(tolerance in 10.0f32..80.0, depth in 1.1f32..4.0, width in 0.2f32..6.0, lead in 60.0f32..1500.0, sharp: bool) {
        let (depth, width) = (tolerance * depth, tolerance * width);
        let corners = [(0.0, 0.0), (lead, 0.0), (lead + width / 2.0, depth), (lead + width, 0.0), (2.0 * lead + width, 0.0)];
        let effect = exercise(tolerance, vec![Stroke { tension: sharp.then_some(1.0), ..Stroke::through(corners) }]);
        prop_assert!(!finishes(&effect, [Vec2::ZERO, corners[4].into()]));
        prop_assert!(finishes(&effect, shaky(line(&effect), 2.0, 0.0, 0)));
    }

    #[test]
    fn the_rate_of_pointer_events_does_not_matter(stroke in any_stroke(), share in 0.1f32..0.7, parts in 2u32..40) {
        let effect = exercise(40.0, vec![stroke]);
        let coarse = shaky(line(&effect), 25.0, 0.0, 0);
        let coarse = &coarse[..((coarse.len() as f32 * share) as usize).max(2)];
        let fine = coarse.windows(2).flat_map(|pair| (0..=parts).map(|part| pair[0].lerp(pair[1], part as f32 / parts as f32)));
        let (mut slow, mut quick) = (effect.tracer(None).unwrap(), effect.tracer(None).unwrap());
        press(&mut slow, coarse.iter().copied());
        press(&mut quick, fine);
        prop_assert!(slow.pen().position.distance(quick.pen().position) < 2.5);
    }
}
