//! Play, pause, step, speed and seed.

use eframe::egui::{self, DragValue, Ui};
use lucide_icons::Icon;

use crate::editor::Editor;
use crate::editor::commands::Command;
use crate::editor::widgets::{command_button, command_button_with, icon_toggle};

const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

pub fn show(editor: &mut Editor, ui: &mut Ui, has_clip: bool) {
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        [Command::Rewind, Command::StepBack].into_iter().for_each(|command| command_button(editor, ui, command));
        command_button_with(
            editor,
            ui,
            Command::PlayPause,
            if editor.preview.playing { Icon::Pause } else { Icon::Play },
        );
        [Command::StepForward, Command::Repeat].into_iter().for_each(|command| command_button(editor, ui, command));
        let preview = &mut editor.preview;
        if icon_toggle(ui, Icon::MoveHorizontal, "Loop a range", preview.loop_range.is_some()).clicked() {
            preview.loop_range = preview.loop_range.xor(Some((0.0, preview.survey.length / 2.0)));
        }
        ui.add_space(6.0);
        let mut time = preview.player.time();
        let field = DragValue::new(&mut time).range(0.0..=1e6).speed(0.005).fixed_decimals(2).suffix(" s");
        let field =
            ui.add_sized([62.0, 22.0], field).accessible_name("Time").on_hover_text("The time. Drag it, or type one");
        if field.changed() || field.gained_focus() {
            preview.playing = false;
            preview.seek(time);
        }
        let speeds = egui::ComboBox::from_id_salt("speed")
            .selected_text(format!("{}×", preview.speed))
            .width(56.0)
            .show_ui(ui, |ui| {
                SPEEDS
                    .into_iter()
                    .for_each(|speed| _ = ui.selectable_value(&mut preview.speed, speed, format!("{speed}×")));
            });
        speeds.response.accessible_name("Playback speed").on_hover_text("Playback speed");
        command_button(editor, ui, Command::NewSeed);
        if has_clip {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.selectable_value(&mut editor.panels.prefers_timeline, true, "Timeline");
                ui.selectable_value(&mut editor.panels.prefers_timeline, false, "Frames");
            });
        }
    });
}
