use eframe::egui::{self, Key};
use egui_kittest::kittest::Queryable;
use proptest::prelude::*;
use streakline::Effect;
use streakline::editor::Command;
use streakline::formats::gallery::GALLERY;

use crate::support::*;

#[test]
fn showing_every_panel_changes_nothing_in_any_preset() {
    let mut session = Session::with("");
    session.set_size(egui::vec2(1440.0, 5000.0));
    [Command::Grid, Command::Wireframe, Command::ExportFrame, Command::OnionSkin]
        .into_iter()
        .for_each(|command| session.send(command));
    for entry in GALLERY {
        session.drop_file(preset_file(entry.name));
        session.send(Command::PlayPause);
        let opened = session.preset();
        assert_eq!(opened, *streakline::formats::open(&preset_file(entry.name)).unwrap().effect.preset());
        for layer in &opened.layers {
            session.click(&format!("Layer {}", layer.name));
            session.unfold_all();
        }
        assert!(
            session.preset() == opened && session.state().undo_steps() == 0 && !session.state().is_unsaved(),
            "{}",
            entry.name
        );
    }
}

#[derive(Clone, Debug)]
enum Act {
    Command(Command),
    /// Clicks, drags or types into one of the controls that are showing.
    Control(prop::sample::Index, (f32, f32), Option<&'static str>),
    Canvas(Vec<(f32, f32)>),
}

/// Commands that ask for a file or replace the document are left out.
fn stays_in_the_document(name: &str) -> bool {
    let leaves = [
        "New",
        "Open",
        "Save",
        "Quit",
        "Export",
        "AddFile",
        "AddClip",
        "Add clip",
        "Start with Clip",
        "Reference",
        "ImportOptions",
        "Shortcuts",
    ];
    !["File", "Preset ", "Relink", "An image", "Minimize", "Resize"].iter().any(|word| name.contains(word))
        && !leaves.iter().any(|word| name.trim_end_matches('…') == *word || name == "SaveAs")
}

fn act() -> impl Strategy<Value = Act> {
    let commands: Vec<_> =
        Command::ALL.iter().copied().filter(|command| stays_in_the_document(&format!("{command:?}"))).collect();
    let offset = prop_oneof![Just((0.0, 0.0)), (-90.0f32..90.0, -40.0f32..40.0)];
    let typed =
        prop::option::weighted(0.3, prop::sample::select(&["0", "-1", "1e30", "nan", "3", "0.0001", "\"字\""][..]));
    prop_oneof![
        2 => prop::sample::select(commands).prop_map(Act::Command),
        5 => (any::<prop::sample::Index>(), offset, typed).prop_map(|(index, offset, typed)| Act::Control(index, offset, typed)),
        2 => prop::collection::vec((260.0f32..1080.0, 500.0f32..1400.0), 1..4).prop_map(Act::Canvas),
    ]
}

fn perform(session: &mut Session, act: Act) {
    match act {
        Act::Command(command) => session.send(command),
        Act::Canvas(places) => session.drag_through(&places.into_iter().map(Into::into).collect::<Vec<_>>()),
        Act::Control(index, offset, typed) => {
            let names: Vec<_> = session.names().into_iter().filter(|name| stays_in_the_document(name)).collect();
            session.drag_by(&names[index.index(names.len())], offset);
            typed.inspect(|text| session.type_and_enter(text));
        }
    }
    if session.query_by_label("Cancel").or(session.query_by_label("Close")).is_some() {
        session.key(Key::Escape);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(6) })]

    #[test]
    fn any_run_of_edits_saves_reopens_and_undoes_exactly(
        name in prop::sample::select(&["motion-streak", "trace-lock", "movie-clip", "fireworks"][..]),
        acts in prop::collection::vec(act(), 60),
    ) {
        let mut session = Session::gallery(name);
        let opened = session.preset();
        for act in acts {
            perform(&mut session, act);
            prop_assert_eq!(Effect::from_ron(&session.preset().to_ron()).unwrap().preset().to_ron(), session.preset().to_ron());
        }
        session.key(Key::Escape);
        let (edited, steps) = (session.preset(), session.state().undo_steps());
        (0..steps).for_each(|_| session.send(Command::Undo));
        prop_assert!(session.preset() == opened && !session.state().is_unsaved());
        (0..steps).for_each(|_| session.send(Command::Redo));
        prop_assert!(session.preset() == edited);
    }
}
