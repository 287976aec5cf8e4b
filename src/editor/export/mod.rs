//! The export dialog: the options on the left, and on the right what they would make.

mod composite;
mod options;
mod summary;
mod viewer;
mod worker;
mod writing;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use eframe::egui::{self, Key, Modifiers, RichText, Ui};
use lucide_icons::Icon;
use options::Choices;
use viewer::{Preview, Viewer};
use worker::Worker;
use writing::{Step, Writing};

use super::Editor;
use super::dialogs::{Dialog, Form, PathPrompt};
use super::files::Purpose;
use super::theme::{Theme, icon};
use crate::bake::{Timing, is_clips_alone};
use crate::base::error::{Error, Result};
use crate::formats::export::{EXPORTERS, Exporter, Job, Output};
use crate::formats::output::Sources;

const OPTIONS_WIDTH: f32 = 330.0;
const WIDEST: f32 = 1000.0;
const TALLEST_BODY: f32 = 520.0;

/// What was last chosen, kept for when the dialog is next opened.
#[derive(Clone, Default)]
struct Memory {
    choices: Choices,
    /// The document's title, and where it was sent.
    output: Option<(String, String)>,
    background: Option<egui::Color32>,
}

struct ExportDialog {
    /// `None` until it has been recalled.
    choices: Option<Choices>,
    /// As typed: within `folder`, or a path of its own.
    output: String,
    folder: PathBuf,
    browsed: (Sender<PathBuf>, Receiver<PathBuf>),
    sources: Arc<Sources>,
    /// The index in `EXPORTERS` of the format that the document was imported from, if that can be written.
    source_format: Option<usize>,
    /// The choices and the output that the newest preview was asked for.
    rehearsed: Option<(Choices, PathBuf)>,
    rehearsing: Option<Worker<Preview>>,
    viewer: Viewer,
    exporting: Option<Writing>,
    failure: Option<Error>,
    /// A list was open or a field was being typed in, so Escape leaves that and not the dialog.
    is_engaged: bool,
    /// The editor plays on when the dialog closes.
    was_playing: bool,
}

impl Editor {
    pub(super) fn show_export(&mut self) {
        let (folder, name) = self.suggestion(&Purpose::SaveAs(None));
        let was_playing = std::mem::take(&mut self.preview.playing);
        let (mut sources, mut source_format) = (Sources::of(self.document.effect()), None);
        if let Some(file) = self.document.origin.path() {
            sources.add_file(file);
            // The document does not keep the further pages, the templates or the region names that its file has.
            if let Ok(opened) = self.read_file(file) {
                sources.add_opened(file, &opened);
                source_format = EXPORTERS.iter().position(|exporter| exporter.name == opened.format);
            }
        }
        let viewer = Viewer::new(was_playing, self.get_stage_color());
        self.dialogs.push(Dialog::Form(Box::new(ExportDialog {
            sources: Arc::new(sources),
            source_format,
            choices: None,
            output: Path::new("export").join(name).display().to_string(),
            folder,
            browsed: channel(),
            rehearsed: None,
            rehearsing: None,
            viewer,
            exporting: None,
            failure: None,
            is_engaged: false,
            was_playing,
        })));
    }

    fn get_stage_color(&self) -> egui::Color32 {
        let [red, green, blue] = self.preferences.background;
        egui::Color32::from_rgb(red, green, blue)
    }
}

impl Form for ExportDialog {
    fn show(&mut self, editor: &mut Editor, ui: &mut Ui) -> bool {
        let mut choices = self.choices.take().unwrap_or_else(|| self.recall(editor, ui));
        let (format, room) = (choices.exporter(), ui.ctx().content_rect().size() - egui::vec2(80.0, 200.0));
        let is_asking = matches!(self.exporting, Some(Writing::Confirming { .. }));
        let height = (room.y - if is_asking { writing::MAX_LIST_HEIGHT } else { 0.0 }).clamp(200.0, TALLEST_BODY);
        ui.set_width(room.x.clamp(OPTIONS_WIDTH + 260.0, WIDEST));
        ui.heading(format!("Export {}", editor.document.origin.title()));
        ui.horizontal_top(|ui| {
            ui.add_enabled_ui(self.exporting.is_none(), |ui| {
                ui.set_width(OPTIONS_WIDTH);
                ui.vertical(|ui| {
                    let scroll = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
                    scroll
                        .auto_shrink(false)
                        .show(ui, |ui| choices.show(ui, self.viewer.facts(), is_clips_alone(editor.document.effect())));
                });
            });
            ui.add_space(8.0);
            let stage = editor.get_stage_color();
            ui.vertical(|ui| self.viewer.show(ui, height, stage, self.rehearsing.as_ref(), &mut choices));
        });
        if choices.exporter().name != format.name {
            self.rename(choices.exporter());
        }
        self.rehearse(editor, ui.ctx(), &choices);
        ui.separator();
        let stays = self.footer(editor, ui, &choices);
        self.is_engaged = egui::Popup::is_any_open(ui.ctx()) || ui.ctx().text_edit_focused();
        if !stays {
            editor.preview.playing = self.was_playing;
            let output = Some((editor.document.origin.title(), self.output.clone()));
            let background = Some(self.viewer.background).filter(|&color| color != editor.get_stage_color());
            ui.data_mut(|data| data.insert_temp(memory_id(), Memory { choices: choices.clone(), output, background }));
        }
        self.choices = Some(choices);
        stays
    }
}

fn memory_id() -> egui::Id {
    egui::Id::unique("export memory")
}

impl ExportDialog {
    /// The format and the sheet's options suit the user's game, and so outlast a document. The frames' do not, and an
    /// imported document starts on its own format.
    fn recall(&mut self, editor: &Editor, ui: &Ui) -> Choices {
        let Memory { mut choices, output, background } = ui.data(|data| data.get_temp(memory_id())).unwrap_or_default();
        self.viewer.background = background.unwrap_or(self.viewer.background);
        match output.filter(|(title, _)| *title == editor.document.origin.title()) {
            Some((_, output)) => self.output = output,
            None => {
                (choices.options.frames, choices.options.approximate, choices.options.alpha_threshold) =
                    Default::default();
                choices.format = self.source_format.unwrap_or(choices.format);
                self.rename(choices.exporter());
            }
        }
        choices
    }

    fn rename(&mut self, exporter: &Exporter) {
        self.output = Path::new(&self.output).with_extension(exporter.extension).display().to_string();
    }

    /// Keeps the preview up with the choices. A stale one is cancelled, and only one is made at a time.
    fn rehearse(&mut self, editor: &Editor, ctx: &egui::Context, choices: &Choices) {
        let request = (choices.clone(), PathPrompt::resolve(&self.folder, &self.output));
        let is_stale = self.rehearsed.as_ref() != Some(&request);
        if let Some(worker) = &self.rehearsing {
            if is_stale {
                self.rehearsed = None;
                worker.progress.cancel();
            }
            let Some(preview) = worker.result(ctx) else { return };
            self.rehearsing = None;
            if !is_stale {
                self.viewer.set(ctx, preview);
            }
        }
        if is_stale {
            let (effect, sources) = (editor.document.effect().clone(), self.sources.clone());
            let (choices, path) = self.rehearsed.insert(request).clone();
            self.failure = None;
            self.rehearsing = Some(Worker::start(ctx, move |progress| {
                let job = Job { effect: &effect, options: &choices.options, progress };
                let export =
                    choices.exporter().preview(&job, Output { path: &path, is_named: true, sources: &sources })?;
                Ok(Preview {
                    export,
                    repeats: Timing::new(&effect, &choices.options.frames).is_ok_and(|timing| timing.loops),
                })
            }));
        }
    }

    /// Says whether the dialog stays open.
    fn footer(&mut self, editor: &mut Editor, ui: &mut Ui, choices: &Choices) -> bool {
        if let Some(chosen) = self.browsed.1.try_iter().last() {
            self.output = chosen.strip_prefix(&self.folder).unwrap_or(&chosen).display().to_string();
            if chosen.extension().is_none() {
                self.rename(choices.exporter());
            }
        }
        if let Some(failure) = &self.failure {
            ui.colored_label(Theme::of(ui).error, format!("Not exported: {failure}"));
        }
        let pressed = |ui: &Ui, key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let button = |text| egui::Button::new(text).min_size(egui::vec2(84.0, 28.0));
        let backwards = egui::Layout::right_to_left(egui::Align::Center);
        let output = PathPrompt::resolve(&self.folder, &self.output);
        if let Some(writing) = self.exporting.take() {
            match writing.show(ui, &self.viewer) {
                Step::Running(writing) => self.exporting = Some(writing),
                Step::Declined => ui.ctx().request_repaint(),
                Step::Finished(outcome) => {
                    return self.finish(
                        editor,
                        outcome,
                        self.sources.is_input_of_format(&output, choices.exporter().name),
                    );
                }
            }
            return true;
        }
        let is_ready = !self.output.trim().is_empty() && (self.rehearsing.is_some() || !self.viewer.is_refused());
        let (mut starts, mut closes) = (false, false);
        ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 28.0), backwards, |ui| {
            let is_taken = output.is_file() || output.read_dir().is_ok_and(|mut entries| entries.next().is_some());
            let export = button(if is_taken { "Replace" } else { "Export" }).fill(Theme::of(ui).selected);
            starts = ui.add_enabled(is_ready, export).clicked();
            closes = ui.add(button("Close")).clicked();
            ui.add_space(12.0);
            if ui.button((icon(Icon::FolderOpen), "Browse")).accessible_name("Browse").clicked() {
                let (extension, answer) = (choices.exporter().extension, self.browsed.0.clone());
                editor.choose_file(Purpose::Export { extension, suggested: output.clone(), answer });
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let label = ui
                    .label(RichText::new(if choices.exporter().writes_directory() { "Folder" } else { "File" }).weak());
                let field = egui::TextEdit::singleline(&mut self.output).desired_width(f32::INFINITY);
                let field = ui.add(field).labelled_by(label.id).on_hover_text(output.display().to_string());
                starts |= field.lost_focus() && pressed(ui, Key::Enter);
            });
        });
        if starts && is_ready {
            self.failure = None;
            let effect = editor.document.effect().clone();
            self.exporting = Some(Writing::start(ui.ctx(), effect, choices.clone(), output, self.sources.clone()));
        }
        !(closes || (!self.is_engaged && pressed(ui, Key::Escape)))
    }

    /// Says whether the dialog stays open.
    fn finish(&mut self, editor: &mut Editor, outcome: Result<Vec<PathBuf>>, is_write_back: bool) -> bool {
        let Ok(files) = outcome.map_err(|error| self.failure = Some(error)) else { return true };
        // Any other document may hold more than the file does, so the watcher asks before it reloads.
        if is_write_back && is_clips_alone(editor.document.effect()) {
            editor.reload();
        }
        match &files[..] {
            [others @ .., last] if !others.is_empty() => {
                editor.notices.tell(format_args!("Exported {} and {} more", last.display(), others.len()));
            }
            _ => files.iter().for_each(|file| editor.notices.tell(format_args!("Exported {}", file.display()))),
        }
        false
    }
}
