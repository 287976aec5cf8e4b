use eframe::egui::{self, Key};
use streakline::editor::Command;
use streakline::preset::{Range, Shape};
use streakline::vec2;

use crate::support::*;

fn drag_to(session: &mut Session, handle: &str, to: (f32, f32)) {
    let by = session.state().to_screen(to) - session.place_of(&format!("{handle} handle"));
    session.one_step(|session| session.drag_by(&format!("{handle} handle"), by.into()));
}

#[test]
fn handles_set_places_and_sizes() {
    let mut session = Session::with(
        "(kind: Particles(bursts: [(count: 9, sites: 3, area: (400, 300))], radius: (from: 0, to: (100, 110)), direction: (60, 120), shape: Disc(radius: 30)))",
    );
    drag_to(&mut session, "Radius", (-160.0, 0.0));
    drag_to(&mut session, "Burst 1 area", (250.0, 200.0));
    drag_to(&mut session, "Shape radius", (70.0, 0.0));
    drag_to(&mut session, "Spread", (-100.0, 100.0));
    drag_to(&mut session, "Direction", (100.0, 100.0));
    let particles = session.particles();
    assert_eq!(
        (particles.radius.to, particles.bursts[0].area, particles.direction.from),
        (Some(Range(150.0, 160.0)), vec2(500.0, 400.0), Range(0.0, 90.0))
    );
    assert!(matches!(particles.shape, Shape::Disc(disc) if disc.radius == 70.0));

    let arm = session.place_of("Rotation handle") - session.place_of("Position handle");
    drag_to(&mut session, "Rotation", (-arm.y * 2.0, arm.x * 2.0));
    drag_to(&mut session, "Position", (40.0, -25.0));
    assert_eq!((session.preset().layers[0].rotation, session.preset().layers[0].position), (90.0, vec2(40.0, -25.0)));
}

#[test]
fn a_handle_sets_a_paused_streaks_width() {
    let mut session = Session::with("(kind: Streak(stroke: 40))");
    session.set("Time", "0.4");
    session.one_step(|session| session.drag_by("Streak width handle", (0.0, -15.0)));
    assert_eq!(session.streak().stroke, 70.0);
}

#[test]
fn the_lead_tool_takes_every_pointer_position_of_a_frame_and_lifts() {
    let mut session = Session::with("(kind: Streak(tail: 200, width: \"constant\"))");
    session.key(Key::D);
    let places = session.on_canvas(&[(-100.0, 0.0), (0.0, 200.0), (100.0, 0.0)]);
    session.hold_through(&places[..1]);
    session.input_mut().events.extend(places[1..].iter().map(|&place| egui::Event::PointerMoved(place)));
    session.step();
    session.let_go(places[2]);
    session.touch(&[(300.0, 0.0), (310.0, 0.0), (330.0, 0.0)]);
    let xs: Vec<_> = session.state().draw_list().vertices().iter().map(|vertex| vertex.position).collect();
    assert!(xs.iter().any(|at| at.y > 200.0) && xs.iter().any(|at| at.x > 320.0));
    let list = session.state().draw_list();
    assert!(list.indices().chunks(3).all(|corners| {
        corners.iter().all(|&corner| (xs[corner as usize].x > 200.0) == (xs[corners[0] as usize].x > 200.0))
    }));
}

#[test]
fn the_wheel_zooms_about_the_pointer_a_drag_pans_and_f_fits() {
    let mut session = Session::with("(kind: Path(strokes: [(points: [(1000, 1000), (5000, 1200)])]))");
    session.key(Key::F);
    let fitted = session.on_canvas(&[(1000.0, 1000.0), (5000.0, 1200.0)]);
    assert!(fitted[0].x > 250.0 && fitted[1].x < 1100.0 && fitted[1].x - fitted[0].x > 650.0, "{fitted:?}");
    session.hover_at(fitted[0]);
    session.event(egui::Event::Zoom(2.0));
    session.settle();
    let zoomed = session.on_canvas(&[(1000.0, 1000.0), (3000.0, 1100.0)]);
    assert!(zoomed[0].distance(fitted[0]) < 0.1 && zoomed[1].distance(fitted[1]) < 0.1);
    let button = |pos, pressed| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Middle,
        pressed,
        modifiers: Default::default(),
    };
    let to = fitted[0] + egui::vec2(50.0, 30.0);
    [button(fitted[0], true), egui::Event::PointerMoved(to), button(to, false)]
        .into_iter()
        .for_each(|event| session.event(event));
    session.settle();
    assert!(session.state().to_screen([1000.0, 1000.0]).distance(to) < 0.1 && session.state().undo_steps() == 0);
}

#[test]
fn the_timeline_scrubs_steps_loops_and_moves_layers() {
    let mut session = Session::with(
        "(name: \"a\", start: 1, duration: 1, kind: Particles(rate: 9)), (name: \"b\", duration: 4, kind: Path())",
    );
    let time = |session: &Session| session.state().player().time();
    session.click("Scrubber");
    assert!((time(&session) - 2.0).abs() < 0.01);
    session.key(Key::Period);
    assert!((time(&session) - 2.0 - 1.0 / 60.0).abs() < 1e-9);

    let second = session.place_of("End of a").x - session.place_of("Start of a").x;
    let span = |session: &Session| (session.preset().layers[0].start, session.preset().layers[0].duration);
    session.one_step(|session| session.drag_by("Bar of a", (second / 2.0, 0.0)));
    assert_eq!(span(&session), (1.5, Some(1.0)));
    session.one_step(|session| session.drag_by("Start of a", (-second, 0.0)));
    session.one_step(|session| session.drag_by("End of a", (-second / 2.0, 0.0)));
    assert_eq!(span(&session), (0.5, Some(1.5)));

    session.click("Loop a range");
    session.drag_by("Loop start", (second * 1.5, 0.0));
    session.send(Command::PlayPause);
    assert!((0..90).all(|_| (session.step(), (1.5..=2.0).contains(&time(&session))).1));
}

#[test]
fn a_finished_effect_repeats() {
    let mut session = Session::gallery("star-burst");
    let counts: Vec<_> = (0..120).map(|_| (session.step(), session.state().draw_list().sprites().len()).1).collect();
    assert!(counts.windows(2).any(|pair| pair == [0, 30]));
}
