//! The panels round the canvas.

mod bars;
mod clip_details;
mod frame_strip;
mod gallery;
mod inspector;
mod layer_list;
mod stroke_list;
mod timeline;
mod transport;

pub use bars::{menu_bar, status_bar};
use eframe::egui::{self, Ui};
pub use inspector::show as inspector;

use super::Editor;
use crate::effect::Kind;

#[derive(Default)]
pub struct Panels {
    /// The layer whose name is being typed.
    pub renaming: Option<usize>,
    /// A selected clip shows the timeline in place of its frames.
    prefers_timeline: bool,
    thumbnails: gallery::Thumbnails,
}

pub fn sidebar(editor: &mut Editor, ui: &mut Ui) {
    let height = ui.available_height();
    let gallery = egui::Panel::bottom("gallery")
        .frame(egui::Frame::NONE)
        .resizable(true)
        .default_size(height * 0.62)
        .size_range(60.0..=(height - 170.0).max(60.0));
    gallery.show(ui, |ui| gallery::show(editor, ui));
    layer_list::show(editor, ui);
}

pub fn bottom(editor: &mut Editor, ui: &mut Ui) {
    ui.take_available_height();
    let has_clip = matches!(editor.selection.kind(&editor.document.preset), Some(Kind::Clip(_)));
    transport::show(editor, ui, has_clip);
    if has_clip && !editor.panels.prefers_timeline { frame_strip::show(editor, ui) } else { timeline::show(editor, ui) }
}

/// A panel's title, with buttons at the right.
fn title_row(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    egui::Sides::new().show(
        ui,
        |ui| ui.label(egui::RichText::new(title.to_uppercase()).size(11.5).weak().extra_letter_spacing(1.0)),
        buttons,
    );
}
