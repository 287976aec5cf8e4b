use eframe::egui::{self, Ui};

use super::answer;
use crate::editor::commands::Command;
use crate::editor::theme::Theme;

const GESTURES: [(&str, &str); 5] = [
    ("Zoom", "Wheel"),
    ("Pan", "Middle or right drag"),
    ("Nudge", "Arrows, Shift for 10"),
    ("Add to the selection", "Shift+click"),
    ("Cancel a drag", "Escape"),
];

/// `Some` once it is closed.
pub fn show(ui: &mut Ui) -> Option<()> {
    let room = ui.ctx().content_rect().size();
    ui.set_width((room.x - 100.0).min(860.0));
    ui.heading("Shortcuts");
    let ctx = ui.ctx().clone();
    let with_keys = |group: &[Command]| {
        let rows = group
            .iter()
            .map(|command| (command.about().label, command.keys_text(&ctx)))
            .filter(|row| !row.1.is_empty());
        (group[0].about().group, rows.collect::<Vec<_>>())
    };
    let groups: Vec<_> = Command::groups()
        .map(with_keys)
        .chain([("Canvas", GESTURES.map(|(what, how)| (what, how.into())).into())])
        .collect();
    egui::ScrollArea::vertical().max_height(room.y - 180.0).min_scrolled_height(room.y - 180.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(28.0, 0.0);
        ui.columns(3, |columns| {
            for (title, rows) in groups {
                let Some(ui) = columns.iter_mut().min_by(|a, b| a.cursor().top().total_cmp(&b.cursor().top())) else {
                    break;
                };
                ui.colored_label(Theme::of(ui).accent, title);
                for (label, keys) in rows {
                    egui::Sides::new().show(ui, |ui| ui.label(label), |ui| ui.weak(keys));
                }
                ui.add_space(12.0);
            }
        });
    });
    answer(ui, &["Close"]).map(drop)
}
