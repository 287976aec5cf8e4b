//! An export that the user has started: it is prepared, confirmed if need be, and committed.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{self, Ui};
use lucide_icons::Icon;

use super::options::Choices;
use super::summary::show_message;
use super::viewer::Viewer;
use super::worker::Worker;
use crate::Effect;
use crate::base::error::Result;
use crate::editor::dialogs::answer;
use crate::editor::theme::Theme;
use crate::formats::export::{Job, Output, PreparedExport};
use crate::formats::output::Sources;

pub const MAX_LIST_HEIGHT: f32 = 110.0;

pub enum Writing {
    Preparing(Worker<PreparedExport>),
    /// It would replace files that are not its own, or has notes that the preview has not shown.
    Confirming {
        export: Box<PreparedExport>,
        conflicts: Vec<PathBuf>,
        unseen_notes: Vec<String>,
    },
    /// Its result is the files that were written, with the main one last.
    Committing(Worker<Vec<PathBuf>>),
}

pub enum Step {
    Running(Writing),
    Declined,
    Finished(Result<Vec<PathBuf>>),
}

impl Writing {
    pub fn start(ctx: &egui::Context, effect: Effect, choices: Choices, path: PathBuf, sources: Arc<Sources>) -> Self {
        Self::Preparing(Worker::start(ctx, move |progress| {
            let job = Job { effect: &effect, options: &choices.options, progress };
            choices.exporter().prepare(&job, Output { path: &path, is_named: true, sources: &sources })
        }))
    }

    fn commit(ctx: &egui::Context, export: PreparedExport, force: bool) -> Self {
        Self::Committing(Worker::start(ctx, move |progress| {
            let files = export.transaction.files().map(|file| file.path.clone()).collect();
            progress.go_on().and_then(|()| export.transaction.commit(force)).map(|()| files)
        }))
    }

    /// Shows the progress or the question in place of the dialog's buttons.
    pub fn show(self, ui: &mut Ui, viewer: &Viewer) -> Step {
        Step::Running(match self {
            Self::Preparing(worker) => match show_progress(ui, &worker) {
                None => Self::Preparing(worker),
                Some(Err(error)) => return Step::Finished(Err(error)),
                Some(Ok(export)) => {
                    let conflicts: Vec<_> =
                        export.transaction.find_conflicts().into_iter().map(PathBuf::from).collect();
                    let unseen_notes: Vec<_> =
                        export.notes.iter().filter(|note| !viewer.has_shown(note)).cloned().collect();
                    match conflicts.is_empty() && unseen_notes.is_empty() {
                        true => Self::commit(ui.ctx(), export, false),
                        false => Self::Confirming { export: Box::new(export), conflicts, unseen_notes },
                    }
                }
            },
            Self::Confirming { export, conflicts, unseen_notes } => match ask_to_confirm(ui, &conflicts, &unseen_notes)
            {
                None => Self::Confirming { export, conflicts, unseen_notes },
                Some(true) => Self::commit(ui.ctx(), *export, !conflicts.is_empty()),
                Some(false) => return Step::Declined,
            },
            Self::Committing(worker) => match show_progress(ui, &worker) {
                None => Self::Committing(worker),
                Some(result) => return Step::Finished(result),
            },
        })
    }
}

fn show_progress<T: Send + 'static>(ui: &mut Ui, worker: &Worker<T>) -> Option<Result<T>> {
    let mut is_cancelled = ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), 28.0),
        egui::Layout::right_to_left(egui::Align::Center),
        |ui| {
            is_cancelled |= ui.add(egui::Button::new("Cancel").min_size(egui::vec2(84.0, 28.0))).clicked();
            ui.add(egui::ProgressBar::new(worker.progress.fraction()).show_percentage());
        },
    );
    if is_cancelled {
        worker.progress.cancel();
    }
    worker.result(ui.ctx())
}

/// Returns whether to write, once the user has answered. Enter never replaces a file.
fn ask_to_confirm(ui: &mut Ui, conflicts: &[PathBuf], notes: &[String]) -> Option<bool> {
    let theme = Theme::of(ui);
    egui::ScrollArea::vertical().id_salt("confirmation").max_height(MAX_LIST_HEIGHT).auto_shrink([false, true]).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            notes.iter().for_each(|note| show_message(ui, Icon::Info, theme.accent, note));
            if !conflicts.is_empty() {
                show_message(
                    ui,
                    Icon::TriangleAlert,
                    theme.error,
                    "these files are not from an earlier export, and would be overwritten:",
                );
            }
            conflicts.iter().for_each(|path| _ = ui.weak(path.display().to_string()));
        },
    );
    if conflicts.is_empty() {
        return answer(ui, &["Export", "Cancel"]).map(|choice| choice == "Export");
    }
    let is_escaped = ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
    answer(ui, &["Keep them", "Overwrite"]).map(|choice| choice == "Overwrite").or(is_escaped.then_some(false))
}
