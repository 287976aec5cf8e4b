//! A file chooser that needs nothing from the system: a typed path, and a list of what is in its folder.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Ui};
use lucide_icons::Icon;

use super::answer;
use crate::editor::Editor;
use crate::editor::files::Purpose;
use crate::editor::theme::icon;
use crate::editor::widgets::select_all;

pub struct PathPrompt {
    purpose: Purpose,
    folder: PathBuf,
    /// A name within `folder`, or a path of its own.
    text: String,
    /// Folders first, each with whether it is a file. `None` until `folder` is read.
    entries: Option<Vec<(bool, String)>>,
}

impl PathPrompt {
    pub fn new(purpose: Purpose, folder: PathBuf, text: String) -> Self {
        Self { purpose, folder, text, entries: None }
    }

    fn list(&self) -> Vec<(bool, String)> {
        let extensions = self.purpose.extensions();
        let is_wanted = |path: &Path| {
            path.is_dir()
                || path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
        };
        let paths = std::fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| is_wanted(path));
        let mut entries: Vec<_> = paths
            .filter_map(|path| Some((!path.is_dir(), path.file_name()?.to_str()?.to_owned())))
            .filter(|entry| !entry.1.starts_with('.'))
            .collect();
        entries.sort();
        entries.splice(0..0, self.folder.parent().map(|_| (false, "..".into())));
        entries
    }

    /// The path that `typed` means, in `folder` unless it says otherwise.
    pub fn resolve(folder: &Path, typed: &str) -> PathBuf {
        let typed = typed.trim().trim_matches(['"', '\'']);
        let in_home = typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        in_home.unwrap_or_else(|| folder.join(typed))
    }

    /// Gives itself back until it is answered.
    pub fn show(mut self, editor: &mut Editor, ui: &mut Ui) -> Option<Self> {
        ui.set_width(520.0);
        ui.heading(self.purpose.title());
        ui.add(egui::Label::new(egui::RichText::new(self.folder.display().to_string()).weak()).truncate());
        let (is_new, mut chosen) = (self.entries.is_none(), None);
        let entries = self.entries.take().unwrap_or_else(|| self.list());
        egui::Frame::canvas(ui.style()).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            egui::ScrollArea::vertical().max_height(200.0).min_scrolled_height(200.0).auto_shrink(false).show_rows(
                ui,
                22.0,
                entries.len(),
                |ui, rows| {
                    for (is_file, name) in &entries[rows] {
                        let row = ui.selectable_label(
                            *name == self.text,
                            (icon(if *is_file { Icon::File } else { Icon::Folder }), name.as_str()),
                        );
                        if row.double_clicked() || (row.clicked() && !is_file) {
                            chosen = Some(self.folder.join(name));
                        } else if row.clicked() {
                            self.text.clone_from(name);
                        }
                    }
                },
            );
        });
        self.entries = Some(entries);
        let field = ui
            .add(
                egui::TextEdit::singleline(&mut self.text)
                    .hint_text("Type a name or a whole path")
                    .desired_width(f32::INFINITY),
            )
            .accessible_name("Path");
        if is_new || field.gained_focus() {
            select_all(ui, field.id, &self.text);
        }
        match answer(ui, &[self.purpose.verb(), "Cancel"]) {
            Some("Cancel") => return None,
            Some(_) if !self.text.trim().is_empty() => chosen = Some(Self::resolve(&self.folder, &self.text)),
            _ if ui.memory(|memory| memory.focused().is_none()) => field.request_focus(),
            _ => {}
        }
        match chosen {
            Some(folder) if folder.is_dir() => {
                let text = if Self::resolve(&self.folder, &self.text) == folder { String::new() } else { self.text };
                Some(Self::new(self.purpose, dunce::canonicalize(&folder).unwrap_or(folder), text))
            }
            Some(file) => {
                editor.use_file(self.purpose, file, false);
                None
            }
            None => Some(self),
        }
    }
}
