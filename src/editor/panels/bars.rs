//! The menu bar and the status bar.

use eframe::egui::{self, RichText, Ui};
use lucide_icons::Icon;

use crate::editor::Editor;
use crate::editor::commands::Command;
use crate::editor::files::Intent;
use crate::editor::theme::{Theme, icon};
use crate::editor::widgets::{command_button, menu_item};

pub fn menu_bar(editor: &mut Editor, ui: &mut Ui) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        for group in Command::groups() {
            ui.menu_button(group[0].about().group, |ui| {
                ui.set_min_width(230.0);
                for &command in group {
                    menu_item(editor, ui, command);
                    if command == Command::Open {
                        recent_files(editor, ui);
                    }
                }
            });
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            [Command::Shortcuts, Command::LightTheme, Command::Redo, Command::Undo]
                .into_iter()
                .for_each(|command| command_button(editor, ui, command));
            ui.add_space(12.0);
            if editor.document.is_unsaved() {
                ui.label(RichText::new("unsaved").color(Theme::of(ui).warning));
            }
            ui.add(egui::Label::new(editor.document.origin.title()).truncate());
        });
    });
}

fn recent_files(editor: &mut Editor, ui: &mut Ui) {
    ui.add_enabled_ui(!editor.preferences.recent_files.is_empty(), |ui| {
        let button =
            egui::Button::new((icon(Icon::Clock), "Open recent")).gap(8.0).right_text(icon(Icon::ChevronRight));
        let (response, _) = egui::containers::menu::SubMenuButton::from_button(button).ui(ui, |ui| {
            for file in editor.preferences.recent_files.clone() {
                if ui
                    .button(file.file_name().unwrap_or_default().to_string_lossy())
                    .on_hover_text(file.display().to_string())
                    .clicked()
                {
                    editor.when_work_is_safe(Intent::Open(file));
                }
            }
        });
        response.accessible_name("Open recent");
    });
}

pub fn status_bar(editor: &mut Editor, ui: &mut Ui) {
    let preview = &editor.preview;
    let cost = if preview.cost < 1e-3 {
        format!("{:.0} µs", preview.cost * 1e6)
    } else {
        format!("{:.1} ms", preview.cost * 1e3)
    };
    let figures =
        format!("Particles {}     Batches {}     {cost} a frame", preview.live_particles, preview.list.batches().len());
    let hint = |ui: &mut Ui| {
        if !editor.is_choosing_file() {
            ui.add(egui::Label::new(RichText::new(editor.hint()).weak()).truncate());
        } else if ui.link("Waiting for the file dialog. Type a path instead").clicked() {
            editor.type_path_instead();
        }
    };
    let figures = |ui: &mut Ui| {
        ui.weak(figures).on_hover_text(
            "Live particles, draw calls, and the time to advance and draw this effect. Past 200,000 particles it is shared among all cores",
        )
    };
    egui::Sides::new().shrink_left().show(ui, hint, figures);
}
