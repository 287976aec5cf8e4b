use eframe::egui::{self, Key};
use streakline::editor::Command;

use crate::support::*;

const LAYERS: &str = r#"(name: "route", kind: Path(strokes: [(points: [(0, 0), (200, 50)])])),
    (name: "tail", follow: (path: "route", repeat: true), kind: Streak()), (name: "dust", kind: Particles(rate: 50))"#;

fn names(session: &Session) -> Vec<String> {
    session.preset().layers.into_iter().map(|layer| layer.name).collect()
}

#[test]
fn layers_are_added_renamed_reordered_duplicated_and_deleted() {
    let mut session = Session::with(LAYERS);
    session.click("Layer route");
    session.key(Key::F2);
    session.one_step(|session| session.type_and_enter("軌跡"));
    assert_eq!(session.preset().layers[1].follow.as_ref().unwrap().path, "軌跡");
    session.click("Add a layer");
    session.one_step(|session| session.click("Add particles"));
    assert_eq!(session.preset().layers[1].follow.as_ref().unwrap().path, "軌跡");
    let to_top = session.place_of("Layer dust") - session.place_of("Layer particles");
    session.one_step(|session| session.drag_by("Layer particles", (0.0, to_top.y - 8.0)));
    session.one_step(|session| session.send(Command::Duplicate));
    assert_eq!(names(&session), ["軌跡", "tail", "dust", "particles", "particles 2"]);
    session.click("Layer 軌跡");
    session.one_step(|session| session.key(Key::Delete));
    assert!(session.preset().layers.iter().all(|layer| layer.follow.is_none()));
}

#[test]
fn layers_that_travel_together_stay_in_step_unless_told_not_to() {
    let mut session = Session::with(LAYERS);
    session.click("Layer tail");
    session.key(Key::Num1);
    let seconds = |session: &Session| {
        session.preset().layers.iter().filter_map(|layer| Some(layer.follow.as_ref()?.seconds)).collect::<Vec<_>>()
    };
    session.one_step(|session| session.set("Follow seconds", "0.25"));
    session.one_step(|session| session.click("Follow repeat"));
    session.click("Hide dust");
    assert_eq!((seconds(&session), session.state().player().effect().duration()), (vec![0.25; 2], Some(1.25)));
    session.click("Keep fellow travellers in step");
    session.set("Follow seconds", "3");
    assert_eq!(seconds(&session), [0.25, 3.0]);
}

#[test]
fn hiding_is_saved_and_solo_is_not() {
    let mut session = Session::with(LAYERS);
    let batches = |session: &Session| {
        session.state().draw_list().batches().iter().map(|batch| batch.material.texture.to_string()).collect::<Vec<_>>()
    };
    session.click("Layer dust");
    session.click("Solo dust");
    assert!(batches(&session) == ["glow"] && session.state().undo_steps() == 0);
    session.key(Key::S);
    session.one_step(|session| session.click("Hide dust"));
    assert_eq!(batches(&session), ["line"]);
}

#[test]
fn a_layer_is_copied_and_pasted_as_ron() {
    let mut session = Session::with(LAYERS);
    session.click("Layer tail");
    session.input_mut().events.push(egui::Event::Copy);
    session.step();
    let [egui::OutputCommand::CopyText(text)] = &session.output().platform_output.commands.clone()[..] else {
        panic!("nothing was copied")
    };
    assert!(text.contains("kind: Streak("));
    session.one_step(|session| session.paste(text));
    assert_eq!(names(&session), ["route", "tail", "tail 2", "dust"]);
    assert_eq!(session.preset().layers[2].follow, session.preset().layers[1].follow);
    session.paste("hello");
    assert!(session.shows("does not hold a layer") && session.state().undo_steps() == 1);
}
