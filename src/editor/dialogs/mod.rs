//! Questions that need an answer before work goes on.

mod path_prompt;
mod sheet_cutter;
mod shortcuts;

use std::path::PathBuf;

use eframe::egui::{self, Key, Modifiers, RichText, Ui};
pub use path_prompt::PathPrompt;
pub use sheet_cutter::SheetCutter;

use super::Editor;
use super::files::Intent;
use super::recovery::Shelter;
use super::theme::Theme;
use crate::base::texture::Texture;
use crate::effect::Kind;

pub enum Dialog {
    Unsaved(Intent),
    /// `changed` says that it is the document's own file, and someone else has written to it.
    Replace {
        file: PathBuf,
        then: Option<Intent>,
        changed: bool,
    },
    ChangedOnDisk,
    Recovery(Shelter),
    Path(PathPrompt),
    UseImage(Texture),
    CutSheet(SheetCutter),
    Shortcuts,
    /// A dialog that keeps its own state.
    Form(Box<dyn Form>),
}

pub trait Form {
    /// Says whether it stays open. A dialog that it pushes shows on top, and it comes back afterwards.
    fn show(&mut self, editor: &mut Editor, ui: &mut Ui) -> bool;
}

pub fn show(editor: &mut Editor, ctx: &egui::Context) {
    let Some(dialog) = editor.dialogs.pop() else { return };
    let depth = editor.dialogs.len();
    let id = egui::Id::unique(("dialog", std::mem::discriminant(&dialog)));
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(18);
    let still_open = egui::Modal::new(id).frame(frame).show(ctx, |ui| {
        ui.set_width(430.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        dialog.show(editor, ui)
    });
    raise_open_popup(ctx);
    match still_open.inner {
        Some(dialog) => editor.dialogs.insert(depth.min(editor.dialogs.len()), dialog),
        None => ctx.request_repaint(),
    }
}

/// If a click's press and release arrive in one frame, egui raises both the dialog and the popup that it opens, and
/// can leave the popup underneath.
fn raise_open_popup(ctx: &egui::Context) {
    let layers: Vec<_> = ctx.memory(|memory| memory.layer_ids().collect());
    layers.into_iter().filter(|layer| egui::Popup::is_id_open(ctx, layer.id)).for_each(|layer| ctx.move_to_top(layer));
}

/// A row of buttons. Enter takes the first, and Escape the last.
pub fn answer<'a>(ui: &mut Ui, choices: &[&'a str]) -> Option<&'a str> {
    let pressed = |ui: &Ui, key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    ui.add_space(6.0);
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for (index, &choice) in choices.iter().enumerate() {
            let button = egui::Button::new(choice).min_size(egui::vec2(84.0, 28.0));
            if ui.add(if index == 0 { button.fill(Theme::of(ui).selected) } else { button }).clicked() {
                chosen = Some(choice);
            }
        }
    });
    chosen
        .or_else(|| pressed(ui, Key::Enter).then(|| choices[0]))
        .or_else(|| choices.last().copied().filter(|_| pressed(ui, Key::Escape)))
}

fn ask<'a>(ui: &mut Ui, title: &str, text: &str, choices: &[&'a str]) -> Option<&'a str> {
    ui.heading(title);
    ui.label(RichText::new(text).weak());
    answer(ui, choices)
}

impl Dialog {
    /// Gives itself back until it is answered.
    fn show(self, editor: &mut Editor, ui: &mut Ui) -> Option<Self> {
        let name = editor.document.origin.title();
        match self {
            Self::Unsaved(ref intent) => match ask(
                ui,
                "Save your changes?",
                &format!("{name} has changes that are not saved."),
                &["Save", "Don't save", "Cancel"],
            ) {
                Some("Save") => editor.save_then(Some(intent.clone())),
                Some("Don't save") => editor.go_ahead(intent.clone()),
                Some(_) => {}
                None => return Some(self),
            },
            Self::Replace { ref file, ref then, changed } => {
                let why =
                    if changed { "has been changed by another program since it was opened" } else { "already exists" };
                match ask(ui, "Replace the file?", &format!("{} {why}.", file.display()), &["Replace", "Cancel"]) {
                    Some("Replace") => editor.save_to(file, then.clone()),
                    Some(_) => {}
                    None => return Some(self),
                }
            }
            Self::ChangedOnDisk => {
                let text = format!(
                    "{name} has changed on disk, and you have edits that are not saved. A reload can be undone."
                );
                match ask(ui, "Reload the file?", &text, &["Reload", "Keep my edits"]) {
                    Some("Reload") => editor.reload(),
                    Some(_) => editor.document.part_from_file(),
                    None => return Some(self),
                }
            }
            Self::Recovery(shelter) => {
                let text = format!(
                    "Streakline did not close properly, and {} had changes that were not saved.",
                    shelter.origin().title()
                );
                match ask(ui, "Recover your work?", &text, &["Recover", "Discard", "Ask next time"]) {
                    Some("Recover") => editor.recover(shelter),
                    Some("Discard") => {
                        shelter.remove();
                        editor.offer_recovery();
                    }
                    Some(_) => {}
                    None => return Some(Self::Recovery(shelter)),
                }
            }
            Self::Path(prompt) => return prompt.show(editor, ui).map(Self::Path),
            Self::UseImage(ref texture) => return use_image(editor, ui, texture).is_none().then_some(self),
            Self::CutSheet(cutter) => return cutter.show(editor, ui).map(Self::CutSheet),
            Self::Form(mut form) => return form.show(editor, ui).then_some(Self::Form(form)),
            Self::Shortcuts => return shortcuts::show(ui).is_none().then_some(self),
        }
        None
    }
}

fn use_image(editor: &mut Editor, ui: &mut Ui, image: &Texture) -> Option<()> {
    let slot = editor.selection.layer_in(&mut editor.document.preset).map(|layer| match &mut layer.kind {
        Kind::Particles(particles) => &mut particles.texture,
        Kind::Streak(streak) => &mut streak.texture,
        Kind::Path(path) => &mut path.texture,
        Kind::Clip(clip) => &mut clip.texture,
    });
    let choices = ["Layer's texture", "Reference image", "Cut into a clip", "Cancel"];
    match (ask(ui, "Use this image as…", &image.to_string(), &choices[usize::from(slot.is_none())..])?, slot) {
        ("Layer's texture", Some(slot)) => *slot = image.clone(),
        ("Reference image", _) => editor.canvas.set_reference(image.clone()),
        ("Cut into a clip", _) => editor.dialogs.push(Dialog::CutSheet(SheetCutter::new(image.clone()))),
        _ => {}
    }
    Some(())
}
