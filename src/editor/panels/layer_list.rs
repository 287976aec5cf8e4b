//! The layers, with the front one at the top.

use eframe::egui::{self, Align, Layout, RichText, Sense, Ui};
use lucide_icons::Icon;

use super::title_row;
use crate::editor::Editor;
use crate::editor::commands::Command;
use crate::editor::edits::layers;
use crate::editor::theme::{Theme, icon};
use crate::editor::widgets::{icon_button, icon_toggle, menu_item, name_field};

const ROW_HEIGHT: f32 = 26.0;
const ADD: [Command; 4] = [Command::AddParticles, Command::AddStreak, Command::AddPath, Command::AddClip];
const ON_A_LAYER: [Command; 7] = [
    Command::Rename,
    Command::Duplicate,
    Command::Copy,
    Command::Paste,
    Command::Raise,
    Command::Lower,
    Command::DeleteLayer,
];

/// The index of the layer being dragged.
struct Dragged(usize);

pub fn show(editor: &mut Editor, ui: &mut Ui) {
    title_row(ui, "Layers", |ui| {
        let add = ui.button((icon(Icon::Plus), "Add")).accessible_name("Add a layer");
        egui::Popup::menu(&add).show(|ui| ADD.into_iter().for_each(|command| menu_item(editor, ui, command)));
    });
    let (count, mut moved) = (editor.document.preset.layers.len(), None);
    ui.spacing_mut().item_spacing = egui::vec2(2.0, 0.0);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
        for index in rows.map(|row| count - 1 - row) {
            moved = ui.push_id(index, |ui| layer_row(editor, ui, index)).inner.or(moved);
        }
    });
    if let Some((from, to)) = moved {
        layers::reorder(&mut editor.document.preset.layers, from, to);
        editor.selection.layer = Some(to);
    }
}

/// Gives the old and new index of a layer that was dropped on it.
fn layer_row(editor: &mut Editor, ui: &mut Ui, index: usize) -> Option<(usize, usize)> {
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK | Sense::DRAG);
    let (theme, name) = (Theme::of(ui), editor.document.preset.layers[index].name.clone());
    let is_selected = editor.selection.layer == Some(index);
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, format!("Layer {name}")));
    if response.clicked() || response.drag_started() || response.secondary_clicked() {
        editor.selection.select(Some(index));
    }
    if response.double_clicked() {
        editor.panels.renaming = Some(index);
    }
    response.dnd_set_drag_payload(Dragged(index));
    response.context_menu(|ui| ON_A_LAYER.into_iter().for_each(|command| menu_item(editor, ui, command)));
    if is_selected || response.contains_pointer() {
        ui.painter().rect_filled(rect, 4, if is_selected { theme.selected } else { theme.control });
    }

    let mut cells = ui.new_child(
        egui::UiBuilder::new()
            .max_rect(rect.shrink2(egui::vec2(5.0, 0.0)))
            .layout(Layout::right_to_left(Align::Center)),
    );
    let layer = &mut editor.document.preset.layers[index];
    layer.hidden ^=
        icon_button(&mut cells, if layer.hidden { Icon::EyeOff } else { Icon::Eye }, &format!("Hide {name}")).clicked();
    let is_solo = editor.preview.solo.as_ref() == Some(&name);
    if (is_solo || is_selected || response.contains_pointer())
        && icon_toggle(&mut cells, Icon::Focus, &format!("Solo {name}"), is_solo).clicked()
    {
        editor.preview.solo = (!is_solo).then(|| name.clone());
    }
    let ((symbol, color), is_dim) =
        (theme.kind(&layer.kind), layer.hidden || (editor.preview.solo.is_some() && !is_solo));
    cells.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.label(icon(symbol).color(color));
        ui.add_space(5.0);
        if editor.panels.renaming == Some(index) {
            return rename(editor, ui, index, &name);
        }
        ui.add(
            egui::Label::new(RichText::new(&name).color(if is_dim { theme.weak_text } else { theme.text })).truncate(),
        );
    });

    let from = response.dnd_hover_payload::<Dragged>()?.0;
    let is_above = ui.ctx().pointer_latest_pos()?.y < rect.center().y;
    ui.painter().hline(rect.x_range(), if is_above { rect.top() } else { rect.bottom() }, (2.0, theme.accent));
    let gap = index + usize::from(is_above);
    response.dnd_release_payload::<Dragged>().map(|_| (from, gap - usize::from(from < gap)))
}

fn rename(editor: &mut Editor, ui: &mut Ui, index: usize, name: &str) {
    let (field, typed) = name_field(ui, egui::Id::unique(("rename", index)), name, ui.available_width() - 8.0);
    if field.lost_focus() {
        editor.panels.renaming = None;
    } else if !field.has_focus() {
        field.request_focus();
    }
    field.accessible_name("New name");
    typed.inspect(|typed| layers::rename(&mut editor.document.preset, index, typed));
}
