use eframe::egui::{Key, Modifiers};
use eframe::epaint::{ClippedPrimitive, Primitive};
use streakline::Vec2;

use crate::support::*;

fn points(session: &Session, stroke: usize) -> Vec<(f32, f32)> {
    session.path().strokes[stroke].points.iter().map(|point| point.round().into()).collect()
}

#[test]
fn the_pen_clicks_a_path_whose_points_drag_and_delete() {
    let mut session = Session::with("");
    session.key(Key::P);
    let clicked = [(-200.0, 0.0), (-50.0, -120.0), (100.0, 60.0), (220.0, -30.0)];
    clicked.into_iter().for_each(|point| session.one_step(|session| session.touch(&[point])));
    assert_eq!(points(&session, 0), clicked);

    session.key(Key::V);
    session.one_step(|session| session.touch(&[(-50.0, -120.0), (-40.0, -140.0), (-30.0, -160.0)]));
    assert_eq!(points(&session, 0)[1], (-30.0, -160.0));
    session.touch(&[(100.0, 60.0)]);
    session.one_step(|session| session.key(Key::Delete));
    assert_eq!(points(&session, 0), [(-200.0, 0.0), (-30.0, -160.0), (220.0, -30.0)]);

    session.one_step(|session| session.set("Tension", "1"));
    let straight: f32 = session.path().strokes[0].points.windows(2).map(|pair| Vec2::distance(pair[0], pair[1])).sum();
    assert!((session.state().player().effect().route(0).unwrap().length() as f32 - straight).abs() < 0.01);
}

const TWO_STROKES: &str =
    "(kind: Path(tolerance: 20, strokes: [(points: [(-200, 0), (0, 0), (200, 0)]), (points: [(0, 100), (0, 300)])]))";

#[test]
fn the_pen_inserts_closes_and_starts_strokes_that_cross() {
    let mut session = Session::with(TWO_STROKES);
    session.key(Key::P);
    session.one_step(|session| session.touch(&[(-100.0, 2.0)]));
    assert_eq!(points(&session, 0), [(-200.0, 0.0), (-100.0, 0.0), (0.0, 0.0), (200.0, 0.0)]);
    session.key(Key::Enter);
    let triangle = [(100.0, 0.0), (0.0, 200.0), (200.0, 200.0)];
    triangle.into_iter().chain([triangle[0]]).for_each(|point| session.touch(&[point]));
    assert!(points(&session, 2) == triangle && session.path().strokes[2].closed);
    assert_eq!((points(&session, 0).len(), points(&session, 1).len()), (4, 2));
}

#[test]
fn a_box_selects_points_to_drag_nudge_and_sharpen() {
    let mut session = Session::with(TWO_STROKES);
    session.touch(&[(-50.0, -50.0), (100.0, 50.0), (250.0, 150.0)]);
    session.one_step(|session| session.touch(&[(200.0, 0.0), (205.0, -10.0), (210.0, -20.0)]));
    session.one_step(|session| session.keys(Modifiers::SHIFT, Key::ArrowLeft));
    assert_eq!(
        (points(&session, 0), points(&session, 1)),
        (vec![(-200.0, 0.0), (0.0, -20.0), (200.0, -20.0)], vec![(0.0, 80.0), (0.0, 300.0)])
    );
    session.one_step(|session| session.key(Key::C));
    session.one_step(|session| session.click("Reverse stroke 1"));
    assert_eq!((points(&session, 0)[0], &session.path().strokes[0].corners[..]), ((200.0, -20.0), &[0, 1][..]));
    session.one_step(|session| session.click("Draw stroke 2 earlier"));
    assert_eq!(points(&session, 0).len(), 2);
    session.one_step(|session| session.click("Use Stroke tension"));
    session.one_step(|session| session.click("Delete stroke 1"));
}

#[test]
fn escape_cancels_a_drag_and_snap_keeps_to_the_grid() {
    let mut session = Session::with(TWO_STROKES);
    let (before, places) = (session.preset(), session.on_canvas(&[(200.0, 0.0), (220.0, -30.0), (247.0, -73.0)]));
    session.hold_through(&places);
    assert!(session.preset() != before);
    session.key(Key::Escape);
    session.let_go(places[2]);
    assert!(session.preset() == before && session.state().undo_steps() == 0);
    session.keys(Modifiers::SHIFT, Key::G);
    session.drag_through(&places);
    assert_eq!(points(&session, 0)[2], (240.0, -80.0));
}

#[test]
fn a_freehand_line_becomes_a_few_points_and_keeps_its_corner() {
    let mut session = Session::with("");
    session.key(Key::B);
    let arc =
        (0..=60).map(|step| Vec2::from_angle(step as f32 / 60.0 * std::f32::consts::PI) * (200.0 + (step % 2) as f32));
    let drawn: Vec<(f32, f32)> =
        arc.map(Into::into).chain((1..=20).map(|step| (step as f32 * 10.0 - 200.0, step as f32 * 3.0))).collect();
    session.one_step(|session| session.touch(&drawn));
    let stroke = &session.path().strokes[0];
    assert!(stroke.points.len() <= 10 && stroke.corners.len() == 1, "{stroke:?}");
    let line = &session.state().player().effect().route(0).unwrap().strokes()[0];
    assert!(drawn.iter().all(|&point| line.nearest(point.into()).distance < 5.0));
}

#[test]
fn checkpoints_are_placed_slid_and_removed_on_the_curve() {
    let mut session = Session::with(TWO_STROKES);
    session.key(Key::K);
    let placed = |session: &Session| {
        session.path().strokes[0].checkpoints.iter().map(|point| point.round().into()).collect::<Vec<(f32, f32)>>()
    };
    [(120.0, 3.0), (-60.0, -3.0)].into_iter().for_each(|point| session.one_step(|session| session.touch(&[point])));
    assert_eq!(placed(&session), [(-60.0, 0.0), (120.0, 0.0)]);
    session.one_step(|session| session.touch(&[(-60.0, 0.0), (50.0, -40.0), (170.0, -40.0)]));
    session.one_step(|session| session.right_click_at(session.state().to_screen([120.0, 0.0])));
    assert_eq!(placed(&session), [(170.0, 0.0)]);
}

#[test]
fn the_trace_tool_plays_the_exercise_and_explains_itself() {
    let mut session = Session::with(TWO_STROKES);
    session.key(Key::T);
    let progress = |session: &Session| session.state().player().tracer().unwrap().progress();
    session.touch(&[(200.0, 0.0), (-200.0, 0.0)]);
    assert!(session.shows("Wrong direction"));
    session.touch(&[(-200.0, 5.0), (100.0, 5.0)]);
    assert!(session.shows("Lifted early") && (progress(&session) - 0.5).abs() < 0.01);
    session.click("Show me");
    session.click("Restart stroke");
    assert_eq!(progress(&session), 0.0);
    session.touch(&[(-200.0, 5.0), (200.0, 5.0)]);
    session.touch(&[(0.0, 100.0), (0.0, 300.0)]);
    assert!(
        ["Stroke 1: 75% accurate", "Stroke 2: 100% accurate", "All strokes done"]
            .iter()
            .all(|text| session.shows(text))
    );
    session.key(Key::V);
    assert!(session.state().player().tracer().is_none() && session.state().undo_steps() == 0);
}

#[test]
fn the_overlay_of_a_dense_path_takes_a_few_vertices_a_point() {
    let format_point = |index: usize| format!("({}, {}),", index * 7919 % 601, index * 104_729 % 397);
    let one_stroke = format!("(points: [{}])", (0..10_000).map(format_point).collect::<String>());
    let format_stroke = |index| format!("(points: [{}{}]),", format_point(index), format_point(index + 5000));
    for strokes in [one_stroke, (0..5000).map(format_stroke).collect()] {
        let mut session = Session::with(&format!("(kind: Path(strokes: [{strokes}]))"));
        // The trace tool's corridor adds at most 3,002 discs of 256 vertices, whatever the path.
        for (tool, max_vertices) in [(Key::V, 400_000), (Key::T, 400_000 + 3002 * 256)] {
            session.key(tool);
            let count_vertices = |clipped: &ClippedPrimitive| match &clipped.primitive {
                Primitive::Mesh(mesh) => mesh.vertices.len(),
                _ => 0,
            };
            let primitives = session.ctx.tessellate(session.output().shapes.clone(), 1.0);
            let vertex_count: usize = primitives.iter().map(count_vertices).sum();
            assert!((1000..max_vertices).contains(&vertex_count), "{vertex_count} vertices with the tool {tool:?}");
        }
    }
}
