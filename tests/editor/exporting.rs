use eframe::egui::{Event, Key, Modifiers, PointerButton};
use streakline::editor::Command;

use crate::support::Session;

const BURST: &str = "(kind: Particles(bursts: [(count: 20)], life: 0.5, speed: (20, 50), turbulence: ()))";

impl Session {
    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        self.wait_until(|session| session.shows(text));
        self.settle();
    }

    fn exporting(layers: &str) -> Self {
        let mut session = Self::with(layers);
        session.keys(Modifiers::COMMAND, Key::E);
        session.wait_for("texture memory");
        session
    }

    fn pick_format(&mut self, title: &str) {
        self.click("Format");
        self.click(title);
    }
}

#[test]
fn the_dialog_writes_the_same_frames_as_the_command_line() {
    let mut session = Session::exporting(BURST);
    assert!(session.shows("15 frames") && session.shows("1 page"));
    session.pick_format("Numbered PNG frames");
    session.set("Frame rate", "24");
    session.wait_for("12 frames");
    session.click("Export");
    session.wait_for("Exported");
    let arguments = ["export", "fx.ron", "--format", "frames", "--fps", "24", "-o", "typed/fx"];
    assert_cmd::Command::new(env!("CARGO_BIN_EXE_streakline"))
        .current_dir(&session.folder)
        .args(arguments)
        .assert()
        .success();
    for name in (0..12).map(|index| format!("fx/fx_{index:04}.png")) {
        let [dialog, typed] =
            ["export", "typed"].map(|folder| std::fs::read(session.file(folder).join(&name)).unwrap());
        assert!(dialog == typed, "{name}");
    }
    session.send(Command::Export);
    session.wait_for("12 frames");
    assert!(session.shows("Replace") && session.state().undo_steps() == 0);
}

#[test]
fn a_refusal_names_the_parameter_and_offers_a_bake() {
    let mut session = Session::exporting(BURST);
    session.pick_format("libGDX particles");
    session.wait_for("turbulence");
    session.click("Bake a sheet instead");
    session.wait_for("texture memory");
    session.click("Browse");
    session.choose("game/burst");
    session.click("Export");
    session.wait_for("Exported");
    assert!(session.file("game/burst.json").exists() && session.file("game/burst.png").exists());
}

#[test]
fn a_failed_or_cancelled_export_keeps_the_dialog_and_writes_nothing() {
    let mut session = Session::exporting(BURST);
    session.click("Browse");
    session.choose("fx.ron");
    session.click("Replace");
    session.wait_for("overwrite a file that it is made from");
    session.pick_format("GIF");
    session.set("Length", "300");
    session.set("Width", "2000");
    session.click("Export");
    session.click("Cancel");
    session.wait_for("cancelled");
    assert!(!session.file("fx.gif").exists());
}

#[test]
fn unrelated_files_are_listed_and_replaced_only_on_request() {
    let mut session = Session::exporting(BURST);
    let texture = session.file("export/fx.png");
    crate::support::write_image(&texture, [2, 2], |_, _| [255; 4]);
    let original = std::fs::read(&texture).unwrap();
    for key in [Key::Enter, Key::Escape] {
        session.click("Export");
        session.wait_for(texture.to_str().unwrap());
        session.key(key);
        assert!(
            std::fs::read(&texture).unwrap() == original && session.file("export").read_dir().unwrap().count() == 1
        );
    }
    session.click("Export");
    session.wait_for("would be overwritten");
    session.click("Overwrite");
    session.wait_for("Exported");
    assert!(std::fs::read(&texture).unwrap() != original);
}

#[test]
fn an_imported_clip_starts_on_its_own_format_and_is_written_back() {
    let mut session = Session::with(BURST);
    let (file, sheet) = (session.file("hero.json"), session.file("hero.png"));
    crate::support::write_image(&sheet, [8, 4], |x, _| [x as u8, 0, 0, 255]);
    let original = std::fs::read(&sheet).unwrap();
    let clip = r#"{"mc": {"hero": {"frameRate": 10, "labels": [{"name": "a", "frame": 1, "end": 2}], "frames": [{"res": "A", "duration": 5}]}},
        "res": {"A": {"w": 8, "h": 4}}}"#;
    std::fs::write(&file, clip).unwrap();
    session.drop_file(file.clone());
    session.set("Frame rate", "20");
    session.send(Command::Export);
    session.wait_for("hero: 5 frames in 0.25 s");
    session.click("Browse");
    session.choose("hero.json");
    session.click("Replace");
    session.wait_for("would be overwritten");
    session.click("Overwrite");
    session.wait_for("Exported");
    assert!(
        std::fs::read_to_string(file).unwrap().contains("\"frameRate\": 20")
            && std::fs::read(sheet).unwrap() == original
    );
    assert!(!session.state().is_unsaved() && session.clip().frames[0].hold == 5 && session.clip().frame_rate == 20.0);

    session.paste(BURST);
    session.send(Command::Export);
    session.wait_for("texture memory");
    session.click("Replace");
    session.wait_for("would be overwritten");
    session.click("Overwrite");
    session.wait_for("Exported");
    assert!(session.state().is_unsaved() && session.preset().layers.len() == 2);
}

#[test]
fn a_click_within_one_frame_opens_the_format_list_over_a_reopened_dialog() {
    let mut session = Session::exporting(BURST);
    session.pick_format("Godot SpriteFrames");
    session.click("Close");
    session.send(Command::Export);
    session.wait_for("texture memory");
    let pos = session.place_of("Format");
    session.hover_at(pos);
    session.settle();
    let create_event =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    session.input_mut().events.extend([true, false].map(create_event));
    session.settle();
    session.click("GIF");
    session.wait_for("drawn over black");
}

#[test]
fn the_dialog_gives_notes_and_refusals_before_anything_is_written() {
    let mut session = Session::exporting(BURST);
    session.pick_format("GIF");
    session.wait_for("drawn over black");
    session.key(Key::Escape);
    session.paste("(kind: Particles(bursts: [(count: 50)], life: 5, speed: 1500))");
    session.send(Command::Export);
    session.wait_for("it would fit with Scale 0.");
    assert!(!session.file("export").exists());
}

#[test]
fn the_dialog_lets_the_editor_sleep_and_then_play_on() {
    let mut session = Session::exporting(BURST);
    session.click("Pause preview");
    session.rest();
    session.run();
    let paused_at = session.state().player().time();
    session.key(Key::Escape);
    assert!(!session.shows("texture memory") && session.state().player().time() != paused_at);
}
