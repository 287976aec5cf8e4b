use std::path::Path;

use eframe::egui::Key;
use streakline::editor::Command;
use tempfile::TempDir;

use crate::support::*;

const CLIP: &str = r#"{"mc": {"fx": {"labels": [{"name": "a", "frame": 1}, {"name": "b", "frame": 4}],
  "frames": [{"res": "A", "duration": 8}]}}, "res": {"A": {"x": 0, "y": 0, "w": 2, "h": 2}}, "file": "sheet.png"}"#;

/// Opens the first of these files, in a folder that has them all and an image.
fn among(files: &[(&str, &str)]) -> Session {
    let folder = TempDir::new().unwrap();
    write_image(&folder.path().join("sheet.png"), [4, 4], |_, _| [255; 4]);
    files.iter().for_each(|(name, contents)| std::fs::write(folder.path().join(name), contents).unwrap());
    let first = folder.path().join(files[0].0);
    Session::start(builder(), folder, Some(first))
}

#[test]
fn stepping_through_a_folder_keeps_the_import_options() {
    let svg =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/samples/strokes.svg")).unwrap();
    let broken = CLIP.replace("\"res\": \"A\"", "\"res\": \"B\"");
    let later = CLIP.replace("\"fx\"", "\"later\"");
    let mut session =
        among(&[("fx2.json", CLIP), ("fx3.json", &broken), ("fx10.json", &later), ("z.svg", &svg), ("y.txt", "hello")]);
    assert_eq!(session.clip().labels[0].last, None);
    session.send(Command::ImportOptions);
    session.click("Retime clips");
    session.click("End each open-ended label at the next label");
    // Enter also applies the options.
    session.set("Frames a second", "12");
    assert_eq!((session.clip().frame_rate, session.clip().labels[0].last), (12.0, Some(3)));

    let mut step = |key| {
        session.key(key);
        (session.preset().layers[0].name.clone(), session.shows("fx3.json"))
    };
    let visited = [Key::PageDown, Key::PageDown, Key::PageDown, Key::PageUp, Key::PageUp].map(&mut step);
    assert_eq!(visited.each_ref().map(|visit| visit.0.as_str()), ["later", "z", "fx", "z", "later"]);
    assert!(visited[0].1 && !visited[1].1);
    assert_eq!((session.clip().frame_rate, session.clip().labels[0].last), (12.0, Some(3)));
}

#[test]
fn an_opened_image_asks_what_it_is_for_and_can_bring_its_sequence() {
    let mut session = among(&[("fx.ron", "(layers: [])")]);
    (1..=3).for_each(|number| write_image(&session.file(&format!("puff{number}.png")), [number, 4], |_, _| [255; 4]));
    session.send(Command::Open);
    session.choose("puff2.png");
    session.click("Cut into a clip");
    session.one_step(|session| session.click("Add all 3 numbered images as frames"));
    assert_eq!(session.clip().frames.iter().map(|frame| frame.region.unwrap().width).collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn saving_an_import_writes_a_new_preset() {
    let mut session = among(&[("fx.json", CLIP)]);
    session.send(Command::Save);
    session.choose("fx.json");
    assert_eq!(std::fs::read_to_string(session.file("fx.json")).unwrap(), CLIP);
    assert_eq!(streakline::Effect::load(session.file("fx.json.ron")).unwrap().preset(), &session.preset());
}
