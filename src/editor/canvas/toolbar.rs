//! The bar above the canvas, and the cards that appear on it.

use eframe::egui::{self, Align2, DragValue, Rect, Ui};
use lucide_icons::Icon;

use crate::editor::Editor;
use crate::editor::commands::Command;
use crate::editor::files::Purpose;
use crate::editor::test_motion::TestMotion;
use crate::editor::theme::{Theme, icon};
use crate::editor::widgets::{command_button, menu_item, row};

const MOST_PROBLEMS_SHOWN: usize = 4;

pub fn show(editor: &mut Editor, ui: &mut Ui) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        Command::ALL
            .iter()
            .filter(|command| command.about().group == "Tools")
            .for_each(|&command| command_button(editor, ui, command));
        ui.separator();
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            popup(ui, Icon::Settings2, "Canvas settings", |ui| settings(editor, ui));
            popup(ui, Icon::Orbit, "Preview motion", |ui| {
                TestMotion::ALL
                    .into_iter()
                    .for_each(|(motion, name)| _ = ui.radio_value(&mut editor.preview.motion, motion, name));
            });
            [Command::ExportFrame, Command::Wireframe, Command::Snap, Command::Grid, Command::Fit]
                .into_iter()
                .for_each(|command| command_button(editor, ui, command));
            let zoom =
                egui::Button::new(format!("{:.0}%", editor.canvas.camera.zoom * 100.0)).frame_when_inactive(false);
            if ui.add(zoom).on_hover_text("Zoom. Click for actual size").clicked() {
                editor.send(Command::ActualSize);
            }
        });
    });
    ui.add_space(1.0);
}

fn popup(ui: &mut Ui, symbol: Icon, name: &str, contents: impl FnOnce(&mut Ui)) {
    let button = egui::Button::new(icon(symbol).size(16.0)).frame_when_inactive(false).min_size(egui::vec2(28.0, 26.0));
    let response = ui.add(button).accessible_name(name).on_hover_text(name);
    egui::Popup::from_toggle_button_response(&response)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .show(contents);
}

fn settings(editor: &mut Editor, ui: &mut Ui) {
    ui.set_width(270.0);
    let preferences = &mut editor.preferences;
    row(ui, "Background", "The colour under the effect. It is not saved in the preset.", false, |ui| {
        let swatches = [
            ("Night", [15, 17, 23]),
            ("Black", [0; 3]),
            ("Grey", [110; 3]),
            ("Sky", [96, 160, 220]),
            ("White", [255; 3]),
        ];
        for (name, [red, green, blue]) in swatches {
            let swatch = egui::Button::new("")
                .fill(egui::Color32::from_rgb(red, green, blue))
                .stroke((1.0, Theme::of(ui).line))
                .min_size(egui::Vec2::splat(22.0));
            if ui.add(swatch).on_hover_text(name).clicked() {
                (preferences.background, preferences.checker) = ([red, green, blue], false);
            }
        }
    });
    row(ui, "RGB", "Any other background colour.", false, |ui| {
        preferences.background.iter_mut().for_each(|channel| _ = ui.add(DragValue::new(channel)))
    });
    row(ui, "Grid", "The distance between grid lines.", false, |ui| {
        _ = ui.add(DragValue::new(&mut preferences.grid_size).range(1.0..=1000.0).suffix(" px"))
    });
    menu_item(editor, ui, Command::Checker);
    ui.separator();
    menu_item(editor, ui, Command::Reference);
    let Some(reference) = &mut editor.canvas.reference else { return };
    row(ui, "Opacity", "How strongly the reference shows.", false, |ui| {
        _ = ui.add(egui::Slider::new(&mut reference.opacity, 0.0..=1.0))
    });
    row(ui, "Scale", "The reference's size.", false, |ui| {
        _ = ui.add(DragValue::new(&mut reference.scale).range(0.01..=100.0).speed(0.01).suffix("×"))
    });
    row(ui, "Centre", "Where the reference is.", false, |ui| {
        reference
            .centre
            .as_mut()
            .iter_mut()
            .for_each(|value| _ = ui.add(DragValue::new(value).range(-1e6..=1e6).suffix(" px")))
    });
    if ui.button("Remove the reference").clicked() {
        editor.canvas.reference = None;
    }
}

pub fn show_welcome(editor: &mut Editor, ui: &Ui, canvas: Rect) {
    egui::Area::new(ui.scope_id().with("welcome")).pivot(Align2::CENTER_CENTER).fixed_pos(canvas.center()).show(
        ui.ctx(),
        |ui| {
            egui::Frame::popup(ui.style()).inner_margin(16).show(ui, |ui| {
                ui.set_width(330.0);
                ui.heading("Start with a layer");
                ui.add_space(6.0);
                let starts = [
                    (Command::AddParticles, "Particles", "sparks, smoke, fire"),
                    (Command::AddStreak, "Streak", "a ribbon behind a motion"),
                    (Command::AddPath, "Path", "strokes to follow or trace"),
                    (Command::AddClip, "Clip", "frames from a sheet"),
                ];
                for (command, name, about) in starts {
                    let button = egui::Button::new((icon(command.about().icon).size(18.0), name))
                        .right_text(egui::RichText::new(about).weak())
                        .gap(10.0);
                    if ui
                        .add(button.min_size(egui::vec2(330.0, 36.0)))
                        .accessible_name(format!("Start with {name}"))
                        .clicked()
                    {
                        editor.send(command);
                    }
                }
                ui.add_space(4.0);
                ui.weak("Or pick a preset from the gallery, or drop a file here.");
            });
        },
    );
}

/// Images that are missing or do not fit stay named until they are put right.
pub fn show_problems(editor: &mut Editor, ui: &Ui, canvas: Rect) {
    let missing = editor
        .pictures
        .missing
        .iter()
        .take(MOST_PROBLEMS_SHOWN)
        .map(|(texture, error)| (Some(texture.clone()), error.to_string()));
    let problems: Vec<_> =
        missing.chain(editor.pictures.misfit.iter().map(|error| (None, error.to_string()))).collect();
    if problems.is_empty() {
        return;
    }
    let area = egui::Area::new(ui.scope_id().with("problems"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(canvas.center_top() + egui::vec2(0.0, 10.0));
    area.show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).stroke((1.0, Theme::of(ui).warning)).show(ui, |ui| {
            ui.set_width((canvas.width() - 60.0).clamp(200.0, 520.0));
            for (texture, text) in problems {
                ui.horizontal(|ui| {
                    ui.label(icon(Icon::TriangleAlert).color(Theme::of(ui).warning));
                    if let Some(texture) = texture.filter(|_| ui.button("Relink…").clicked()) {
                        editor.choose_file(Purpose::Relink(texture));
                    }
                    ui.vertical(|ui| ui.add(egui::Label::new(text).wrap()));
                });
            }
        });
    });
}
