//! A clip's labels, and the selected label and frame.

use eframe::egui::{self, Id, RichText, Ui};
use lucide_icons::Icon;

use crate::clip::Clip;
use crate::editor::edits::frames;
use crate::editor::preview::Preview;
use crate::editor::selection::Selection;
use crate::editor::theme::icon;
use crate::editor::widgets::{Form, icon_button, name_field, row, section};

const ROW_HEIGHT: f32 = 22.0;
const MOST_ROWS_SHOWN: f32 = 7.0;

/// Selects a label, or with `None` the whole clip, and plays it from its start.
pub fn play_label(clip: &mut Clip, label: Option<usize>, selection: &mut Selection, preview: &mut Preview) {
    clip.label = label.map(|index| clip.labels[index].name.clone());
    (selection.label, selection.pictures) = (label, None);
    preview.seek(0.0);
    preview.playing = true;
}

pub fn show(ui: &mut Ui, id: Id, clip: &mut Clip, selection: &mut Selection, form: &mut Form, preview: &mut Preview) {
    section(ui, Id::unique("labels"), "Labels", true, false, |ui| label_list(ui, clip, selection, preview));
    if let Some(index) = selection.label.filter(|&index| index < clip.labels.len()) {
        section(ui, Id::unique("label"), "Selected label", true, false, |ui| {
            label_fields(ui, id.with(("label", index)), clip, index, form)
        });
    }
    if let Some(picture) = selection.pictures.as_ref().map(|pictures| *pictures.start()) {
        section(ui, Id::unique("frame"), "Selected frame", true, false, |ui| {
            let mut frame = clip.frames[picture].clone();
            form.fields(ui, id.with(("frame", picture)), "Frame", &mut frame);
            if frame.hold != clip.frames[picture].hold {
                frames::set_holds(clip, picture..=picture, |_| frame.hold);
            }
            clip.frames[picture] = frame;
        });
    }
}

fn label_list(ui: &mut Ui, clip: &mut Clip, selection: &mut Selection, preview: &mut Preview) {
    let (count, rows) = (clip.frame_count(), clip.labels.len() + 1);
    let height = (ROW_HEIGHT + 3.0) * (rows as f32).min(MOST_ROWS_SHOWN);
    let (mut played, mut deleted) = (None, None);
    egui::ScrollArea::vertical().id_salt("labels").max_height(height).min_scrolled_height(height).show_rows(
        ui,
        ROW_HEIGHT,
        rows,
        |ui, rows| {
            for index in rows.map(|row| row.checked_sub(1)) {
                let label = index.map(|index| &clip.labels[index]);
                let (name, (first, last)) =
                    label.map_or(("All frames", (1, count)), |label| (&label.name, label.range(count)));
                let is_playing = clip.label.as_ref() == label.map(|label| &label.name);
                ui.horizontal(|ui| {
                    let mark = icon(Icon::Play).color(if is_playing {
                        ui.visuals().hyperlink_color
                    } else {
                        egui::Color32::TRANSPARENT
                    });
                    let button = egui::Button::selectable(index.is_some() && selection.label == index, (mark, name))
                        .right_text(RichText::new(format!("{first}–{last}")).weak());
                    if ui
                        .add_sized([ui.available_width() - 32.0, ROW_HEIGHT], button.truncate())
                        .accessible_name(format!("Play {name}"))
                        .clicked()
                    {
                        played = Some(index);
                    }
                    deleted = deleted
                        .or(index.filter(|_| icon_button(ui, Icon::Trash2, &format!("Delete label {name}")).clicked()));
                });
            }
        },
    );
    played.into_iter().for_each(|label| play_label(clip, label, selection, preview));
    if let Some(index) = deleted {
        frames::delete_label(clip, index);
        selection.label = None;
    }
    add_label_button(ui, clip, selection, preview, "Add label");
}

pub fn add_label_button(ui: &mut Ui, clip: &mut Clip, selection: &mut Selection, preview: &mut Preview, name: &str) {
    let button =
        ui.add_enabled(!clip.frames.is_empty(), egui::Button::new((icon(Icon::Tag), name))).accessible_name(name);
    if button.on_hover_text("Names the selected frames, or those after the last label").clicked() {
        let index = frames::add_label(clip, selection.pictures.clone());
        play_label(clip, Some(index), selection, preview);
        ui.data_mut(|data| data.insert_temp(Id::unique("name the label"), ()));
    }
}

fn label_fields(ui: &mut Ui, id: Id, clip: &mut Clip, index: usize, form: &mut Form) {
    row(ui, "Name", "What the game calls it.", false, |ui| {
        let (field, typed) = name_field(ui, id, &clip.labels[index].name, ui.available_width() - 8.0);
        if ui.data_mut(|data| data.remove_temp::<()>(Id::unique("name the label"))).is_some() {
            field.request_focus();
        }
        field.accessible_name("Label name");
        typed.filter(|typed| !typed.trim().is_empty()).inspect(|typed| frames::rename_label(clip, index, typed.trim()));
    });
    let count = clip.frame_count();
    let label = &mut clip.labels[index];
    let before = label.clone();
    form.skipped.push("Label.name");
    form.fields(ui, id, "Label", label);
    // The range is kept within the clip, so that a drag or a half-typed number is never refused.
    label.first = label.first.min(count);
    label.last = label.last.map(|last| if before.last.is_none() { count } else { last.clamp(label.first, count) });
    if before.frame_rate.is_none() {
        label.frame_rate = label.frame_rate.and(Some(clip.frame_rate));
    }
}
