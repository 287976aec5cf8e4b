use eframe::egui::{self, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use streakline::Effect;
use streakline::editor::Command;

use crate::support::*;

const STREAK: &str = "(name: \"tail\", kind: Streak())";

fn saved(session: &Session, name: &str) -> streakline::preset::Preset {
    Effect::load(session.file(name)).unwrap().preset().clone()
}

#[test]
fn new_open_save_and_save_as() {
    let mut session = Session::with(STREAK);
    session.set("Stroke", "25");
    assert!(session.state().is_unsaved());
    session.keys(Modifiers::COMMAND, Key::S);
    assert!(!session.state().is_unsaved() && saved(&session, "fx.ron") == session.preset());
    session.send(Command::Undo);
    assert!(session.state().is_unsaved());
    session.keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    session.choose("copy");
    assert!(saved(&session, "copy.ron") == session.preset() && saved(&session, "fx.ron") != session.preset());

    session.send(Command::SaveAs);
    session.choose("fx.ron");
    assert!(session.shows("already exists"));
    session.click("Cancel");
    session.keys(Modifiers::COMMAND, Key::N);
    assert!(session.preset().layers.is_empty());
    session.send(Command::Open);
    session.choose("fx.ron");
    assert_eq!(session.streak().stroke, 25.0);
    session.send(Command::Open);
    session.choose("nothing.ron");
    assert!(session.shows("nothing.ron") && session.streak().stroke == 25.0);
}

fn commands_after_close_request(session: &mut Session) -> Vec<egui::ViewportCommand> {
    session.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default().events.push(egui::ViewportEvent::Close);
    session.step();
    let commands = session.output().viewport_output[&egui::ViewportId::ROOT].commands.clone();
    session.settle();
    commands
}

#[test]
fn closing_or_replacing_unsaved_work_asks_first() {
    let mut session = Session::with(STREAK);
    session.set("Stroke", "25");
    for command in [Command::New, Command::Open, Command::Quit] {
        session.send(command);
        session.click("Cancel");
        assert!(session.streak().stroke == 25.0 && session.state().is_unsaved());
    }
    assert!(commands_after_close_request(&mut session).contains(&egui::ViewportCommand::CancelClose));
    session.click("Save");
    assert!(saved(&session, "fx.ron") == session.preset());
    assert!(session.output().viewport_output[&egui::ViewportId::ROOT].commands.contains(&egui::ViewportCommand::Close));
}

/// The test runs itself again under a limit on file size, so that the write really fails part of the way through.
#[test]
#[cfg(unix)]
fn e1_a_failed_save_leaves_the_file_and_the_edit() {
    let Some(file) = std::env::var_os("FILE_THAT_CANNOT_BE_SAVED") else {
        let folder = tempfile::tempdir().unwrap();
        let (file, old) = (folder.path().join("fx.ron"), std::fs::read(preset_file("motion-streak")).unwrap());
        std::fs::write(&file, &old).unwrap();
        let script =
            "trap '' XFSZ; ulimit -f 1; exec \"$0\" --exact documents::e1_a_failed_save_leaves_the_file_and_the_edit";
        let child = std::process::Command::new("sh")
            .args(["-c", script])
            .arg(std::env::current_exe().unwrap())
            .env("FILE_THAT_CANNOT_BE_SAVED", &file)
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&child.stdout).contains("1 passed"), "{child:?}");
        assert!(old.len() >= 2048 && std::fs::read(&file).unwrap() == old);
        return assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    };
    let mut session = Session::start(builder(), tempfile::tempdir().unwrap(), Some(file.into()));
    session.set("Stroke", "77");
    session.keys(Modifiers::COMMAND, Key::S);
    assert!(session.shows("Not saved") && session.streak().stroke == 77.0 && session.state().is_unsaved());
}

#[test]
fn e3_a_missing_image_is_named_and_can_be_relinked() {
    let mut session =
        Session::with("(kind: Streak(stroke: 33)), (kind: Particles(rate: 7, texture: \"tex/gone.png\"))");
    assert!(session.shows("gone.png") && session.streak().stroke == 33.0 && session.particles().rate == 7.0);
    write_image(&session.file("found.png"), [4, 4], |_, _| [255; 4]);
    session.click("Relink…");
    session.one_step(|session| session.choose("found.png"));
    let drawn = &session.state().draw_list().batches().last().unwrap().material.texture;
    assert!(!session.shows("missing") && *drawn == streakline::Texture::file(session.file("found.png")));
}

#[test]
fn a_change_on_disk_reloads_or_asks() {
    let mut session = Session::with(STREAK);
    let write = |session: &Session, settings: &str| {
        std::fs::write(session.file("fx.ron"), format!("(layers: [(kind: Streak({settings}))])")).unwrap()
    };
    write(&session, "stroke: 41, texture: \"late.png\"");
    session.wait_until(|session| session.streak().stroke == 41.0 && session.shows("missing"));
    write_image(&session.file("late.png"), [4, 4], |_, _| [255; 4]);
    session.wait_until(|session| !session.shows("missing"));
    assert!(!session.state().is_unsaved());

    session.set("Tail", "50");
    write(&session, "stroke: 42");
    session.wait_until(|session| session.shows("Reload the file?"));
    session.click("Reload");
    assert_eq!((session.streak().stroke, session.streak().tail), (42.0, 11));
    session.send(Command::Undo);
    assert_eq!(session.streak().tail, 50);

    write(&session, "stroke: oops");
    session.wait_until(|session| session.shows("Reload the file?"));
    session.click("Reload");
    assert!(session.shows("Not reloaded") && session.streak().tail == 50);
    session.send(Command::Save);
    assert!(session.shows("changed by another program"));
}

#[test]
fn a_vanished_file_leaves_the_work_unsaved() {
    let mut session = Session::with(STREAK);
    std::fs::remove_file(session.file("fx.ron")).unwrap();
    session.wait_until(|session| session.state().is_unsaved());
    session.send(Command::Save);
    assert_eq!(saved(&session, "fx.ron"), session.preset());
}

#[test]
fn recovery_is_offered_only_for_an_editor_that_has_gone() {
    let mut first = Session::with(STREAK);
    first.click("Preset Motion streak");
    first.send(Command::New);
    write_image(&first.file("art/sheet.png"), [16, 8], |_, _| [255; 4]);
    first.send(Command::AddClip);
    first.choose("art/sheet.png");
    first.click("Add clip");
    first.paste("(kind: Streak(stroke: 77))");
    first.run_steps(60);
    let (work, options) =
        (first.preset(), streakline::editor::Options { data_folder: Some(first.file("data")), ..Default::default() });
    assert!(
        builder()
            .build_eframe(|creation| streakline::editor::Editor::new(creation, options))
            .query_by_label("Recover")
            .is_none()
    );

    let mut next = Session::start(builder(), first.into_folder(), None);
    next.click("Recover");
    assert!(next.preset() == work && next.state().is_unsaved());
}

#[test]
fn saving_recovered_work_asks_only_if_the_file_has_changed_since() {
    for is_changed in [true, false] {
        let mut crashed = Session::with(STREAK);
        crashed.set("Stroke", "77");
        crashed.run_steps(60);
        let directory = crashed.into_folder();
        if is_changed {
            std::fs::write(directory.path().join("fx.ron"), "(seed: 5)").unwrap();
        }
        let mut session = Session::start(builder(), directory, None);
        session.click("Recover");
        session.keys(Modifiers::COMMAND, Key::S);
        assert_eq!(session.shows("changed by another program"), is_changed);
        assert_eq!(saved(&session, "fx.ron") == session.preset(), !is_changed);
    }
}

#[test]
fn text_that_is_being_typed_counts_for_a_save_and_for_closing() {
    let mut session = Session::with(STREAK);
    for (field, text) in [("Layer name", "blade"), ("Stroke", "31")] {
        session.click(field);
        // The text and the shortcut arrive in one frame.
        let shortcut = egui::Event::Key {
            key: Key::S,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::COMMAND,
        };
        session.input_mut().events.extend([egui::Event::Text(text.into()), shortcut]);
        session.settle();
        assert!(!session.state().is_unsaved() && saved(&session, "fx.ron") == session.preset());
    }
    assert_eq!((session.preset().layers[0].name.as_str(), session.streak().stroke), ("blade", 31.0));
    session.click("Layer name");
    session.event(egui::Event::Text("edge".into()));
    session.settle();
    assert!(commands_after_close_request(&mut session).contains(&egui::ViewportCommand::CancelClose));
    session.click("Save");
    assert_eq!(saved(&session, "fx.ron").layers[0].name, "edge");
}

#[test]
fn the_gallery_recent_files_and_a_drop_open_effects() {
    let mut session = Session::with(STREAK);
    session.drop_file(preset_file("star-burst"));
    assert_eq!(session.particles().bursts[0].count, 30);
    session.click("Preset Motion streak");
    assert!(session.preset().layers.len() > 1);
    ["File", "Open recent", "fx.ron"].into_iter().for_each(|item| session.click(item));
    assert_eq!(session.preset().layers[0].name, "tail");
}
