//! The selected clip's sheet, with its regions.

use eframe::egui::{self, Align2, Color32, FontId, Response, Ui};
use glam::{Vec2, vec2};

use super::backdrop::paint_background;
use crate::editor::Editor;
use crate::editor::edits::frames;
use crate::editor::theme::{HANDLE, HANDLE_SELECTED};
use crate::effect::Kind;

pub fn show(editor: &mut Editor, ui: &Ui, canvas: &Response) {
    paint_background(editor, ui);
    let Some(layer) = editor.selection.layer else { return };
    let Kind::Clip(clip) = &editor.document.preset.layers[layer].kind else { return };
    let (camera, starts) = (editor.canvas.camera, frames::starts(clip));
    let shown = editor.preview.player.clip_frame(layer).and_then(|number| clip.picture_of(number));
    let page_of = |picture: usize| clip.frames[picture].texture.as_ref().unwrap_or(&clip.texture);
    let page = shown.map_or(&clip.texture, page_of);
    let size = editor.pictures.size(page).unwrap_or_default();
    let sheet = camera.rect_of((Vec2::ZERO, vec2(size.x, size.y)));
    ui.painter().rect_stroke(sheet, 0, (1.0, Color32::GRAY), egui::StrokeKind::Outside);
    editor.pictures.paint(ui, page, None, sheet, Color32::WHITE);

    let (mut seen, mut clicked) = (std::collections::HashSet::new(), None);
    for picture in shown.into_iter().chain(0..clip.frames.len()).filter(|&picture| page_of(picture) == page) {
        let Some(region) = clip.frames[picture].region.filter(|region| seen.insert(*region)) else { continue };
        let corner = vec2(region.x as f32, region.y as f32);
        let rect = camera.rect_of((corner, corner + Vec2::from(region.footprint().map(|side| side as f32))));
        let (width, color) = if shown == Some(picture) { (2.5, HANDLE_SELECTED) } else { (1.0, HANDLE) };
        ui.painter().rect_stroke(rect, 0, (width, color), egui::StrokeKind::Inside);
        if rect.width() > 24.0 {
            ui.painter().text(
                rect.min + egui::vec2(4.0, 3.0),
                Align2::LEFT_TOP,
                starts[picture],
                FontId::proportional(11.0),
                color,
            );
        }
        clicked = clicked.or(canvas
            .interact_pointer_pos()
            .filter(|pointer| canvas.clicked() && rect.contains(*pointer))
            .map(|_| picture));
    }
    if let Some(picture) = clicked {
        editor.selection.pictures = Some(picture..=picture);
        editor.preview.hold_frame(&editor.document.preset.layers[layer].name, starts[picture]);
    }
}
