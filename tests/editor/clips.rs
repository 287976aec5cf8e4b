use eframe::egui::{Key, Modifiers};
use streakline::editor::Command;
use streakline::preset::Direction;

use crate::support::*;

const EGRET: &str = r#"{"mc": {"hero": {"frameRate": 10, "labels": [{"name": "idle", "frame": 1, "end": 2}, {"name": "run", "frame": 3, "end": 6}],
    "frames": [{"res": "a", "duration": 2}, {"res": "b"}, {"res": "a"}, {"res": "b"}, {"res": "a"}]}},
    "res": {"a": {"x": 0, "y": 0, "w": 8, "h": 8}, "b": {"x": 8, "y": 0, "w": 8, "h": 8}}}"#;

fn frames_played(session: &mut Session) -> Vec<u32> {
    let mut seen: Vec<_> =
        (0..60).map(|_| (session.step(), session.state().player().clip_frame(0).unwrap()).1).collect();
    seen.sort_unstable();
    seen.dedup();
    seen
}

#[test]
fn an_egret_clip_opens_and_its_labels_are_edited_and_played() {
    let mut session = Session::with("");
    std::fs::write(session.file("hero.json"), EGRET).unwrap();
    write_image(&session.file("hero.png"), [16, 8], |_, _| [255; 4]);
    session.keys(Modifiers::COMMAND, Key::O);
    session.choose("hero.json");
    assert_eq!(frames_played(&mut session), [1, 2, 3, 4, 5, 6]);
    session.one_step(|session| session.click("Play run"));
    assert_eq!(frames_played(&mut session), [3, 4, 5, 6]);
    session.one_step(|session| session.set("Label first", "4"));
    session.one_step(|session| session.set("Label last", "5"));
    assert_eq!(frames_played(&mut session), [4, 5]);
    session.one_step(|session| session.set("Frame rate", "20"));
    session.one_step(|session| session.click("Use Label frame rate"));
    session.one_step(|session| session.set("Label frame rate", "4"));
    assert_eq!((session.clip().frame_rate, session.state().player().clip_round(0)), (20.0, Some(0.5)));

    session.keys(Modifiers::COMMAND, Key::S);
    session.choose("hero.json");
    assert_eq!(std::fs::read_to_string(session.file("hero.json")).unwrap(), EGRET);
    assert_eq!(streakline::Effect::load(session.file("hero.json.ron")).unwrap().preset(), &session.preset());
}

fn label_ranges(session: &Session) -> Vec<(String, u32, u32)> {
    session.clip().labels.iter().map(|label| (label.name.clone(), label.first, label.last.unwrap())).collect()
}

#[test]
fn a_sheet_is_cut_and_labelled_in_the_frame_strip() {
    let mut session = Session::with("");
    write_image(&session.file("walk.png"), [96, 32], |x, y| {
        if (4..12).contains(&(x % 16)) && (4..12).contains(&(y % 16)) && (y < 16 || x < 32) { [255; 4] } else { [0; 4] }
    });
    session.click("Start with Clip");
    session.choose("walk.png");
    session.one_step(|session| session.click("Add clip"));
    assert_eq!(session.clip().frame_count(), 8);

    for (name, first, last) in [("idle", 1, 3), ("run", 4, 8)] {
        session.click(&format!("Frame {first}"));
        session.shift_click(&format!("Frame {last}"));
        assert_eq!(session.state().player().clip_frame(0), Some(last));
        session.click("Label");
        session.type_and_enter(name);
    }
    assert_eq!(label_ranges(&session), [("idle".into(), 1, 3), ("run".into(), 4, 8)]);
    let one_frame = session.place_of("Frame 2").x - session.place_of("Frame 1").x;
    session.one_step(|session| session.drag_by("End of label run", (-one_frame, 0.0)));
    session.one_step(|session| session.drag_by("Start of label idle", (one_frame, 0.0)));
    assert_eq!(label_ranges(&session), [("idle".into(), 2, 3), ("run".into(), 4, 7)]);
    session.click("Label direction");
    session.one_step(|session| session.click("Ping pong"));
    assert_eq!(session.clip().labels[1].direction, Direction::PingPong);
    session.one_step(|session| session.click("Delete label idle"));
}

#[test]
fn frames_are_held_moved_deleted_and_given_events_with_labels_staying_put() {
    let mut session = Session::gallery("movie-clip");
    session.click("Frame 2");
    session.one_step(|session| session.click("Hold longer"));
    assert_eq!(label_ranges(&session)[..2], [("idle".into(), 1, 9), ("jump".into(), 10, 19)]);
    let (moved, target) =
        (session.clip().frames[0].clone(), session.place_of("Frame 12") - session.place_of("Frame 1"));
    session.one_step(|session| session.drag_by("Frame 1", (target.x + 9.0, 0.0)));
    assert_eq!((&session.clip().frames[10], &label_ranges(&session)[1]), (&moved, &("jump".into(), 9, 19)));
    session.click("Use Frame event");
    session.set("Frame event", "step");
    assert_eq!(session.clip().frames[10].event.as_deref(), Some("step"));
    session.one_step(|session| session.key(Key::Delete));
    assert_eq!(label_ranges(&session)[2], ("hit".into(), 19, 24));
}

#[test]
fn the_pivot_moves_over_still_pictures_and_the_sheet_shows_its_regions() {
    let mut session = Session::gallery("movie-clip");
    [Command::ActualSize, Command::PlayPause, Command::OnionSkin].into_iter().for_each(|command| session.send(command));
    let (picture, pivot) = (session.state().draw_list().sprites()[0], session.clip().pivot);
    session.one_step(|session| session.drag_by("Pivot handle", (10.0, 48.0)));
    assert_eq!(
        (session.state().draw_list().sprites()[0], session.clip().pivot - pivot),
        (picture, streakline::vec2(10.0, 48.0))
    );
    session.send(Command::SheetView);
    session.click_at(session.state().to_screen([128.0 * 2.5, 160.0 * 1.5]));
    assert_eq!(session.state().player().clip_frame(0), Some(11));
}
