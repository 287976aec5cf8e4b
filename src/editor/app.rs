//! The editor's state, and one frame of it.

use std::path::PathBuf;

use eframe::egui::{self, Panel, Ui};

use super::canvas::{Canvas, renderer};
use super::commands::Command;
use super::device_loss::DeviceLoss;
use super::dialogs::{self, Dialog};
use super::document::{Document, Origin};
use super::files::Files;
use super::notices::Notices;
use super::panels::{self, Panels};
use super::preferences::Preferences;
use super::preview::Preview;
use super::selection::Selection;
use super::theme;
use super::widgets::Pictures;
use crate::effect::{Effect, Preset};
use crate::formats::gallery::GALLERY;

/// How the editor starts.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// A file to open, in place of the first preset of the gallery.
    pub file: Option<PathBuf>,
    /// Where preferences and autosaves are kept. With none, they are not.
    pub data_folder: Option<PathBuf>,
    /// Use the system's file dialogs. Otherwise paths are typed.
    pub system_dialogs: bool,
    /// Receives the report if the GPU device is lost.
    pub device_loss: DeviceLoss,
}

/// The editor, as an eframe app.
pub struct Editor {
    pub(super) document: Document,
    pub(super) selection: Selection,
    pub(super) preview: Preview,
    pub(super) canvas: Canvas,
    pub(super) panels: Panels,
    pub(super) pictures: Pictures,
    pub(super) files: Files,
    pub(super) preferences: Preferences,
    pub(super) notices: Notices,
    /// The last is showing.
    pub(super) dialogs: Vec<Dialog>,
    /// Carried out after the panels.
    pub(super) commands: Vec<Command>,
    /// Given while a text field had the focus. They wait a frame, so that the field gets the keys before them.
    deferred_commands: Vec<Command>,
    stored_preferences: Preferences,
    /// Escape was pressed in a drag, so the rest of the drag changes nothing.
    gesture_cancelled: bool,
    title: String,
    device_loss: DeviceLoss,
}

impl Editor {
    /// An editor that is already playing something.
    pub fn new(creation: &eframe::CreationContext<'_>, options: Options) -> Self {
        theme::install(&creation.egui_ctx);
        creation.wgpu_render_state.iter().for_each(renderer::install);
        creation.wgpu_render_state.iter().for_each(|state| options.device_loss.watch(state, &creation.egui_ctx));
        let preferences = Preferences::load(options.data_folder.as_deref());
        let first = GALLERY[0].preset().and_then(Effect::new).expect("the gallery is tested");
        let document = Document::new(first, Origin::Named(GALLERY[0].title()));
        let mut editor = Self {
            selection: Selection::first_in(&document.preset),
            preview: Preview::new(&document),
            document,
            canvas: Canvas::default(),
            panels: Panels::default(),
            pictures: Pictures::default(),
            files: Files::new(options.data_folder, options.system_dialogs),
            stored_preferences: preferences.clone(),
            preferences,
            notices: Notices::default(),
            dialogs: Vec::new(),
            commands: Vec::new(),
            deferred_commands: Vec::new(),
            gesture_cancelled: false,
            title: String::new(),
            device_loss: options.device_loss,
        };
        options.file.inspect(|file| editor.open(file));
        editor.offer_recovery();
        editor
    }

    /// The effect as it stands.
    pub fn preset(&self) -> &Preset {
        self.document.effect().preset()
    }

    /// Whether it differs from its file.
    pub fn is_unsaved(&self) -> bool {
        self.document.is_unsaved()
    }

    /// How many steps can be undone.
    pub fn undo_steps(&self) -> usize {
        self.document.history().undo_steps()
    }

    /// The player that the canvas shows.
    pub fn player(&self) -> &crate::Player {
        &self.preview.player
    }

    /// What the canvas shows.
    pub fn draw_list(&self) -> &crate::DrawList {
        &self.preview.list
    }

    /// Where a point of the effect is in the window.
    pub fn to_screen(&self, point: impl Into<glam::Vec2>) -> egui::Pos2 {
        self.canvas.camera.to_screen(point.into())
    }

    /// Carries out a command in the next frame.
    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub(super) fn set_document(&mut self, document: Document) {
        self.selection = Selection::first_in(&document.preset);
        self.preview = Preview::new(&document);
        self.document = document;
        self.canvas.start_afresh();
        self.files.start_afresh();
        self.pictures.start_afresh();
        self.notices.clear();
    }

    /// Takes up what has been edited so far, so that whatever comes next sees it.
    pub(super) fn settle(&mut self) {
        if self.gesture_cancelled {
            self.document.abort();
        }
        if let Err(error) = self.document.check() {
            self.notices.refuse(error);
        }
        self.selection.prune(&self.document.preset);
        self.preview.follow(&self.document);
    }

    fn take_input(&mut self, ctx: &egui::Context) {
        let (dragging, escaped) = ctx.input(|input| {
            (input.pointer.any_down() || input.pointer.any_released(), input.key_pressed(egui::Key::Escape))
        });
        self.gesture_cancelled = dragging && (self.gesture_cancelled || escaped);
        if !self.deferred_commands.is_empty() {
            // A field applies what has been typed when it loses the focus, which is before the commands run.
            ctx.memory_mut(|memory| memory.stop_text_input());
            self.commands.append(&mut self.deferred_commands);
        }
        let typing = ctx.text_edit_focused();
        let is_closing = ctx.input(|input| input.viewport().close_requested());
        let defers_closing = is_closing && typing && self.dialogs.is_empty();
        if defers_closing || (is_closing && !self.may_close()) {
            ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
        }
        self.deferred_commands.extend(defers_closing.then_some(Command::Quit));
        if !self.dialogs.is_empty() {
            return;
        }
        let queue = if typing { &mut self.deferred_commands } else { &mut self.commands };
        queue.extend(Command::from_keys(ctx));
        let (pasted, dropped) = ctx.input(|input| {
            let pasted = input
                .events
                .iter()
                .find_map(|event| if let egui::Event::Paste(text) = event { Some(text.clone()) } else { None });
            (pasted.filter(|_| !typing), input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect())
        });
        pasted.inspect(|text| self.paste(text));
        self.take_dropped(dropped);
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        let size = ui.available_size();
        Panel::top("menu").show(ui, |ui| panels::menu_bar(self, ui));
        Panel::bottom("status").show(ui, |ui| panels::status_bar(self, ui));
        let inspector = Panel::right("inspector")
            .default_size((size.x * 0.24).round().clamp(310.0, 380.0))
            .size_range(300.0..=(size.x * 0.45).min(size.x - 720.0).max(300.0));
        inspector.show(ui, |ui| panels::inspector(self, ui));
        self.settle();
        let sidebar = Panel::left("sidebar")
            .default_size((size.x * 0.17).round().clamp(200.0, 290.0))
            .size_range(180.0..=(size.x * 0.3).min(ui.available_width() - 520.0).max(180.0));
        sidebar.show(ui, |ui| panels::sidebar(self, ui));
        self.settle();
        let timeline = Panel::bottom("timeline")
            .resizable(true)
            .default_size((size.y * 0.25).clamp(190.0, 280.0))
            .size_range(120.0..=(size.y - 450.0).max(150.0));
        timeline.show(ui, |ui| panels::bottom(self, ui));
        self.settle();
        egui::CentralPanel::no_frame().show(ui, |ui| super::canvas::show(self, ui));
    }

    fn finish_frame(&mut self, ctx: &egui::Context, window: &eframe::Frame) {
        let is_nudging = |input: &egui::InputState| super::canvas::NUDGES.iter().any(|(key, _)| input.key_down(*key));
        if !ctx.text_edit_focused() && !ctx.input(|input| input.pointer.any_down() || is_nudging(input)) {
            if self.document.has_uncommitted_changes() {
                self.document.commit(self.selection.layer);
                ctx.request_repaint();
            }
            if self.preferences != self.stored_preferences {
                self.preferences.store(self.files.data_folder());
                self.stored_preferences = self.preferences.clone();
            }
            if self.preview.survey.count_some() {
                ctx.request_repaint();
            }
        }
        self.tend_files(ctx, window);
        let title =
            format!("{}{} - Streakline", if self.is_unsaved() { "* " } else { "" }, self.document.origin.title());
        if title != self.title {
            ctx.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn autosave_after_device_loss(&mut self) {
        let outcome = match (self.document.is_unsaved(), self.autosave_now()) {
            (false, _) => "There were no unsaved changes.",
            (true, true) => "Your unsaved changes were autosaved, and the next start offers to recover them.",
            (true, false) => "Your unsaved changes could not be autosaved.",
        };
        self.device_loss.set_outcome(outcome);
    }
}

/// The renderer may panic on a lost device before another frame starts.
impl Drop for Editor {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.autosave_after_device_loss();
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, window: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        if self.device_loss.has_happened() {
            self.autosave_after_device_loss();
            return ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        }
        let theme = if self.preferences.light_theme { egui::Theme::Light } else { egui::Theme::Dark };
        if ctx.theme() != theme {
            ctx.set_theme(theme);
            ctx.request_repaint();
        }
        let shown = self.document.revision();
        self.take_input(&ctx);
        // A click in the same frame must find the tool that a key has just chosen.
        self.run_commands(&ctx, |command| command.about().group == "Tools");
        self.show_panels(ui);
        dialogs::show(self, &ctx);
        self.settle();
        self.run_commands(&ctx, |_| true);
        self.finish_frame(&ctx, window);
        if self.preview.playing || shown != self.document.revision() || !self.deferred_commands.is_empty() {
            ctx.request_repaint();
        }
    }

    fn on_exit(&mut self) {
        self.autosave_now();
    }
}
