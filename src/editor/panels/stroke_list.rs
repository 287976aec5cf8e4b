//! A path's strokes, and the selected stroke and point.

use eframe::egui::{self, Id, Ui};
use lucide_icons::Icon;

use crate::base::params::PIXELS;
use crate::editor::commands::Command;
use crate::editor::edits::strokes;
use crate::editor::selection::Selection;
use crate::editor::theme::icon;
use crate::editor::widgets::{Form, icon_button, point, row, section};
use crate::path::Path;

const ROW_HEIGHT: f32 = 22.0;
const MOST_ROWS_SHOWN: f32 = 8.0;

pub fn show(
    ui: &mut Ui,
    id: Id,
    path: &mut Path,
    selection: &mut Selection,
    form: &mut Form,
    commands: &mut Vec<Command>,
) {
    section(ui, Id::unique("strokes"), "Strokes", true, false, |ui| {
        form.named_field(ui, id, path, "tension");
        let height = (ROW_HEIGHT + 3.0) * (path.strokes.len() as f32).min(MOST_ROWS_SHOWN);
        egui::ScrollArea::vertical().id_salt("strokes").max_height(height).min_scrolled_height(height).show_rows(
            ui,
            ROW_HEIGHT,
            path.strokes.len(),
            |ui, rows| {
                for index in rows {
                    // A stroke may have been deleted further up.
                    if index < path.strokes.len() {
                        ui.push_id(index, |ui| ui.horizontal(|ui| stroke_row(ui, path, index, selection)));
                    }
                }
            },
        );
        if ui.button((icon(Icon::Plus), "New stroke")).accessible_name("New stroke").clicked() {
            commands.push(Command::NewStroke);
        }
    });
    let Some((index, stroke)) = selection.stroke.and_then(|index| Some((index, path.strokes.get_mut(index)?))) else {
        return;
    };
    section(ui, Id::unique("stroke"), &format!("Stroke {}", index + 1), true, false, |ui| {
        form.skipped.push("Stroke.checkpoints");
        form.fields(ui, id.with(index), "Stroke", stroke);
        let checkpoints = if stroke.checkpoints.is_empty() {
            "its points".into()
        } else {
            format!("{} placed", stroke.checkpoints.len())
        };
        if row(
            ui,
            "Checkpoints",
            "Places that a trace passes in order. Press K to place them.",
            !stroke.checkpoints.is_empty(),
            |ui| _ = ui.weak(checkpoints),
        ) {
            stroke.checkpoints.clear();
        }
        let only_point = selection
            .points
            .first()
            .filter(|point| selection.points.len() == 1 && point.0 == index && point.1 < stroke.points.len());
        let Some(&(_, selected)) = only_point else { return };
        row(ui, &format!("Point {}", selected + 1), "The selected point.", false, |ui| {
            point(ui, &mut stroke.points[selected], &PIXELS, "Point")
        });
        row(ui, "Corner", "The curve turns sharply at this point.", false, |ui| {
            if ui.checkbox(&mut stroke.corners.contains(&(selected as u32)), "").clicked() {
                commands.push(Command::ToggleCorner);
            }
        });
    });
}

fn stroke_row(ui: &mut Ui, path: &mut Path, index: usize, selection: &mut Selection) {
    ui.spacing_mut().item_spacing.x = 1.0;
    let (number, count) = (index + 1, path.strokes.len());
    let points = egui::RichText::new(format!("{} points", path.strokes[index].points.len())).weak();
    let button =
        egui::Button::selectable(selection.stroke == Some(index), format!("Stroke {number}")).right_text(points);
    let mut chosen = ui
        .add(button.min_size(egui::vec2(ui.available_width() - 104.0, 0.0)))
        .accessible_name(format!("Select stroke {number}"))
        .clicked()
        .then_some(index);
    if icon_button(ui, Icon::ArrowLeftRight, &format!("Reverse stroke {number}")).clicked() {
        strokes::reverse(&mut path.strokes[index]);
        chosen = Some(index);
    }
    for (symbol, when, other) in
        [(Icon::ArrowUp, "earlier", index.wrapping_sub(1)), (Icon::ArrowDown, "later", index + 1)]
    {
        if ui
            .add_enabled_ui(other < count, |ui| icon_button(ui, symbol, &format!("Draw stroke {number} {when}")))
            .inner
            .clicked()
        {
            path.strokes.swap(index, other);
            chosen = Some(other);
        }
    }
    let is_deleted = icon_button(ui, Icon::Trash2, &format!("Delete stroke {number}")).clicked();
    if is_deleted {
        path.strokes.remove(index);
    }
    if is_deleted || chosen.is_some() {
        (selection.stroke, selection.points) = (chosen, Default::default());
    }
}
