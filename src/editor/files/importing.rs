//! The choices that apply to other tools' files, and stepping through a folder of them.

use std::path::{Path, PathBuf};

use eframe::egui::{DragValue, RichText, Ui};

use super::{Intent, is_image};
use crate::base::limits::IMAGE_SIDE;
use crate::editor::Editor;
use crate::editor::dialogs::{Dialog, Form, answer};
use crate::editor::document::Origin;
use crate::formats::{self, ImportOptions};

/// The options as they are being edited. A number is remembered while it is switched off.
struct OptionsForm {
    options: ImportOptions,
    frame_rate: f64,
    size: [u32; 2],
}

impl Form for OptionsForm {
    fn show(&mut self, editor: &mut Editor, ui: &mut Ui) -> bool {
        ui.heading("Import options");
        let help = "They apply to the open file, and to each file of another tool that you open or add after it.";
        ui.label(RichText::new(help).weak());
        let options = &mut self.options;
        ui.horizontal(|ui| {
            let mut is_set = options.frame_rate.is_some();
            ui.checkbox(&mut is_set, "Retime clips");
            number(ui, is_set, "Frames a second", DragValue::new(&mut self.frame_rate).range(0.1..=1000.0).speed(0.1));
            options.frame_rate = is_set.then_some(self.frame_rate);
        });
        ui.checkbox(&mut options.end_labels, "End each open-ended label at the next label");
        ui.horizontal(|ui| {
            let mut is_set = options.fit.is_some();
            ui.checkbox(&mut is_set, "Fit to a size");
            for (side, name) in self.size.iter_mut().zip(["Width", "Height"]) {
                number(ui, is_set, name, DragValue::new(side).range(1..=IMAGE_SIDE.max).suffix(" px"));
            }
            options.fit = is_set.then_some(self.size);
        });
        ui.checkbox(&mut options.flip_y, "Turn particles' motion upside down");
        let choice = answer(ui, &["Apply", "Cancel"]);
        if choice == Some("Apply") && std::mem::replace(&mut editor.files.import_options, *options) != *options {
            editor.import_again();
        }
        choice.is_none()
    }
}

fn number(ui: &mut Ui, is_set: bool, name: &str, value: DragValue) {
    ui.add_enabled_ui(is_set, |ui| {
        ui.add_space(12.0);
        let label = ui.weak(name);
        ui.add(value).labelled_by(label.id);
    });
}

impl Editor {
    pub(in crate::editor) fn show_import_options(&mut self) {
        let options = self.files.import_options;
        let (frame_rate, size) = (options.frame_rate.unwrap_or(24.0), options.fit.unwrap_or([512; 2]));
        self.dialogs.push(Dialog::Form(Box::new(OptionsForm { options, frame_rate, size })));
    }

    fn import_again(&mut self) {
        if let Origin::Imported(file) = &self.document.origin {
            self.when_work_is_safe(Intent::Open(file.clone()));
        }
    }

    /// Opens the next file of the folder that can be opened, going round at the end. Images are passed over.
    pub(in crate::editor) fn open_neighbour(&mut self, forward: bool) {
        let Some(present) = self.document.origin.path() else { return };
        let mut files = others_in_order(present);
        if !forward {
            files.reverse();
        }
        let opens = |file: &PathBuf| file.is_file() && !is_image(file) && self.read_file(file).is_ok();
        let Some(next) = files.iter().position(opens) else {
            return self.notices.tell("There is no other file to open in this folder");
        };
        self.when_work_is_safe(Intent::Open(files[next].clone()));
        let is_broken = |file: &&PathBuf| !is_image(file) && formats::recognise(file).is_some();
        let failures: Vec<_> =
            files[..next].iter().filter(is_broken).filter_map(|file| self.read_file(file).err()).collect();
        failures.iter().for_each(|error| self.notices.note(format_args!("Passed over {error}")));
    }
}

/// The rest of a file's folder, starting after it, in the order that a file manager shows.
fn others_in_order(file: &Path) -> Vec<PathBuf> {
    let order = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let parts = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        // Padding each number makes 2 come before 10.
        let padded = parts.flat_map(|part| {
            let padding = if part[0].is_ascii_digit() { 20usize.saturating_sub(part.len()) } else { 0 };
            std::iter::repeat_n(b'0', padding).chain(part.iter().copied())
        });
        (padded.collect::<Vec<_>>(), path.to_owned())
    };
    let entries = file.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let mut others: Vec<_> = entries.map(|entry| entry.path()).filter(|path| path != file).collect();
    let own = order(file);
    others.sort_by_cached_key(|path| {
        let place = order(path);
        (place < own, place)
    });
    others
}
