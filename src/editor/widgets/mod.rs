//! Controls that several panels use.

mod color;
mod curve;
mod fields;
mod numbers;
mod pictures;
mod texture;

use eframe::egui::{self, Color32, Painter, Rect, Response, Ui};
pub use fields::{Form, row, section};
use lucide_icons::Icon;
pub use numbers::point;
pub use pictures::Pictures;

use super::Editor;
use super::commands::Command;
use super::theme::icon;

pub fn icon_button(ui: &mut Ui, symbol: Icon, name: &str) -> Response {
    icon_toggle(ui, symbol, name, false)
}

pub fn icon_toggle(ui: &mut Ui, symbol: Icon, name: &str, on: bool) -> Response {
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding.x, 4.0);
    let response = ui.add(egui::Button::selectable(on, icon(symbol)).min_size(egui::vec2(22.0, 22.0)));
    ui.spacing_mut().button_padding.x = padding;
    response.accessible_name(name).on_hover_text(name)
}

/// A button with the command's icon, which is lit while the command is on.
pub fn command_button(editor: &mut Editor, ui: &mut Ui, command: Command) {
    command_button_with(editor, ui, command, command.about().icon);
}

pub fn command_button_with(editor: &mut Editor, ui: &mut Ui, command: Command, symbol: Icon) {
    let button = egui::Button::selectable(editor.is_on(command) == Some(true), icon(symbol).size(16.0))
        .min_size(egui::vec2(28.0, 26.0));
    let (label, keys) = (command.about().label, command.keys_text(ui.ctx()));
    let response = ui.add_enabled(editor.is_enabled(command), button).accessible_name(label);
    if response.on_hover_text(if keys.is_empty() { label.into() } else { format!("{label}  ({keys})") }).clicked() {
        editor.send(command);
    }
}

pub fn menu_item(editor: &mut Editor, ui: &mut Ui, command: Command) {
    let about = command.about();
    let button =
        egui::Button::new((icon(about.icon), about.label)).selected(editor.is_on(command) == Some(true)).gap(8.0);
    let response = ui.add_enabled(editor.is_enabled(command), button.shortcut_text(command.keys_text(ui.ctx())));
    if response.accessible_name(about.label).clicked() {
        editor.send(command);
    }
}

/// A text field for a name that must be whole before it is used. It gives the new text when the typing ends.
pub fn name_field(ui: &mut Ui, id: egui::Id, name: &str, width: f32) -> (Response, Option<String>) {
    let typed = ui.data(|data| data.get_temp::<String>(id));
    if typed.is_none() && ui.memory(|memory| memory.has_focus(id)) {
        select_all(ui, id, name);
    }
    let mut text = typed.unwrap_or_else(|| name.to_owned());
    let response = ui.add(egui::TextEdit::singleline(&mut text).id(id).desired_width(width));
    if response.gained_focus() {
        select_all(ui, id, &text);
    }
    let is_done = response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    let typing = response.has_focus().then(|| text.clone());
    ui.data_mut(|data| match typing {
        Some(text) => _ = data.insert_temp(id, text),
        None => data.remove::<String>(id),
    });
    (response, (is_done && text != name).then_some(text))
}

/// Selects a text field's contents, so that typing replaces them.
pub fn select_all(ui: &Ui, field: egui::Id, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = egui::TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), field);
}

pub fn paint_checker(painter: &Painter, rect: Rect, cell: f32) {
    let mut mesh = egui::Mesh::default();
    mesh.add_colored_rect(rect, Color32::from_gray(58));
    for row in 0..(rect.height() / cell).ceil() as u32 {
        for column in (row % 2..(rect.width() / cell).ceil() as u32).step_by(2) {
            let corner = rect.min + egui::vec2(column as f32, row as f32) * cell;
            mesh.add_colored_rect(
                Rect::from_min_size(corner, egui::Vec2::splat(cell)).intersect(rect),
                Color32::from_gray(82),
            );
        }
    }
    painter.add(mesh);
}

/// A preset's `snake_case` or `CamelCase` name as words.
pub fn words(name: &str) -> String {
    let letters = name.chars().enumerate().flat_map(|(index, letter)| match letter {
        _ if index == 0 => [None, Some(letter.to_ascii_uppercase())],
        '_' => [None, Some(' ')],
        _ => [letter.is_ascii_uppercase().then_some(' '), Some(letter.to_ascii_lowercase())],
    });
    letters.flatten().collect()
}
