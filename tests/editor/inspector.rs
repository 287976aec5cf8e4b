use eframe::egui::{self, Key};
use egui_kittest::kittest::Queryable;
use streakline::preset::{Curve, Range};
use streakline::{Builtin, Color, Texture, Vec2, vec2};

use crate::support::*;

#[test]
fn it_opens_on_a_playing_effect() {
    let mut session = Session::start(builder(), tempfile::tempdir().unwrap(), None);
    let time = session.state().player().time();
    session.rest();
    assert!(session.state().player().time() > time && !session.state().draw_list().batches().is_empty());
}

#[test]
fn the_streak_follows_the_pointer_and_is_tuned_while_paused() {
    let mut session = Session::with("(kind: Streak())");
    let places = session.on_canvas(&(0..=40).map(|step| (step as f32 * 10.0 - 200.0, 250.0)).collect::<Vec<_>>());
    session.hold_through(&places);
    session.key_down(Key::Space);
    session.let_go(places[40]);
    let shape = |session: &Session| {
        let (min, max) = session.state().draw_list().bounds().unwrap();
        assert!((max.x - 200.0).abs() < 0.01 && (min.y + max.y - 500.0).abs() < 0.01, "{min} {max}");
        (max - min).round()
    };
    let before = shape(&session);
    assert_eq!(session.state().undo_steps(), 0);
    session.one_step(|session| session.set("Stroke", "30"));
    assert_eq!(shape(&session), before * vec2(1.0, 3.0));
    session.one_step(|session| session.set("Tail", "21"));
    assert_eq!((shape(&session).x, session.streak().tail), (before.x + 100.0, 21));
    session.one_step(|session| session.drag_by("Stroke", (50.0, 0.0)));
    assert!(session.streak().stroke > 35.0);
}

#[test]
fn particle_counts_and_radii_show_at_once_while_paused() {
    let mut session = Session::gallery("star-burst");
    session.set("Time", "0.25");
    let reach = |session: &Session| session.state().draw_list().sprites()[0].position.distance(Vec2::ZERO);
    let before = reach(&session);
    session.one_step(|session| session.set("Burst 1 count", "75"));
    assert_eq!(session.state().draw_list().sprites().len(), 75);
    session.one_step(|session| session.set("Radius over life: to to", "220"));
    session.one_step(|session| session.set("Radius over life: to from", "200"));
    assert_eq!(session.particles().radius.to, Some(Range(200.0, 220.0)));
    assert!((reach(&session) - before * 2.0).abs() < 0.01);
}

#[test]
fn an_edit_past_a_limit_is_refused_by_name() {
    let mut session = Session::with("(kind: Particles(rate: 100))");
    session.set("Rate", "900000000");
    assert!(session.shows("live particles") && session.particles().rate == 100.0);
}

#[test]
fn a_value_resets_and_a_look_at_it_does_not_round_it() {
    let mut session = Session::with("(kind: Streak(stroke: 12.34567, color: (0.123, 0.5, 0.9, 0)))");
    for control in ["Stroke", "Spacing", "Colour"] {
        session.click(control);
        session.click_at(session.state().to_screen([300.0, 300.0]));
    }
    assert_eq!(session.state().undo_steps(), 0);
    session.one_step(|session| session.click("Reset Stroke"));
    assert_eq!(session.streak().stroke, 10.0);
}

#[test]
fn curve_keys_are_added_dragged_and_deleted_and_shapes_take_a_click() {
    let mut session = Session::with("(kind: Streak())");
    session.click("Edit Width");
    let above_middle = session.place_of("Width plot") - egui::vec2(0.0, 35.0);
    session.one_step(|session| session.click_at(above_middle));
    let added = session.streak().width.keys[1];
    assert!(session.streak().width.keys.len() == 3 && (added.x - 0.5).abs() < 0.02 && added.y > 0.7, "{added}");
    let moved = above_middle + egui::vec2(-60.0, 40.0);
    session.one_step(|session| session.drag_through(&[above_middle, above_middle.lerp(moved, 0.5), moved]));
    assert!(session.streak().width.keys.len() == 3 && session.streak().width.keys[1].cmplt(added - 0.15).all());
    session.one_step(|session| session.right_click_at(moved));
    assert_eq!(session.streak().width, Curve::default());
    session.one_step(|session| session.click("Bell"));
    assert_eq!(session.streak().width.name(), Some("bell"));
}

#[test]
fn gradient_stops_are_added_moved_coloured_and_deleted() {
    let mut session = Session::with("(kind: Streak())");
    session.one_step(|session| session.click("Colour: make it a gradient"));
    session.one_step(|session| session.click("Colour gradient"));
    assert_eq!(session.streak().color.stops[1], (0.5, Color::from_bytes([255, 255, 255, 128])));
    session.one_step(|session| session.drag_by("Colour stop 2", (-40.0, 0.0)));
    session.click("Colour stop 2");
    session.set("Hex colour", "ff8000");
    session.key(Key::Escape);
    assert!(matches!(session.streak().color.stops[1], (0.1..0.4, color) if color.to_hex() == "#ff8000"));
    session.one_step(|session| session.right_click_at(session.place_of("Colour stop 1")));
    assert_eq!(session.streak().color.stops.len(), 2);
}

#[test]
fn a_texture_is_picked_from_thumbnails_or_a_file() {
    let mut session = Session::with("(kind: Particles(rate: 9))");
    session.click("Choose a texture");
    session.one_step(|session| session.click("heart"));
    assert_eq!(session.particles().texture, Builtin::Heart.into());
    ["Choose a texture", "puff_6x6"].into_iter().for_each(|name| session.click(name));
    assert_eq!(session.particles().sheet.map(|sheet| (sheet.columns, sheet.rows)), Some((6, 6)));
    write_image(&session.file("mine.png"), [4, 4], |_, _| [255; 4]);
    session.click("Choose a texture");
    session.click("An image file…");
    session.one_step(|session| session.choose("mine.png"));
    assert_eq!(
        (session.particles().texture, session.particles().sheet),
        (Texture::file(session.file("mine.png")), None)
    );
}

/// Ticks every box of a layer, which brings up more, and adds to every list.
#[test]
fn everything_that_the_inspector_offers_is_accepted() {
    let others = "(name: \"p\", hidden: true, kind: Path(strokes: [(points: [(0, 0), (90, 9)])])), (name: \"q\", hidden: true, kind: Particles(rate: 3))";
    for kind in ["Particles(rate: 20)", "Streak()", "Path()", "Clip(frames: [()])"] {
        let mut session = Session::with(&format!("(kind: {kind}), {others}"));
        session.set_size(egui::vec2(1440.0, 5000.0));
        session.unfold_all();
        let mut done = std::collections::HashSet::new();
        while let Some(name) = session.names().into_iter().rfind(|name| {
            (name.starts_with("Use ") || name.starts_with("Add to ") || name.ends_with("over life"))
                && !done.contains(name)
        }) {
            let steps = session.state().undo_steps();
            session.get_by_label(&name).click();
            session.settle();
            assert!(session.state().undo_steps() == steps + 1 && !session.shows("Not changed"), "{kind}: {name}");
            done.insert(name);
        }
        assert!(done.len() >= 4, "{kind}");
    }
}
