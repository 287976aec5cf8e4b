//! Aids under and over the effect: background, grid, reference image, onion skin, wireframe and the export area.

use std::sync::Arc;

use eframe::egui::{self, Color32, Stroke, Ui};
use glam::{Vec2, vec2};

use super::{renderer, trace};
use crate::bake::Bounds;
use crate::base::texture::Texture;
use crate::editor::Editor;
use crate::editor::theme::HANDLE;
use crate::editor::widgets::{Pictures, paint_checker};
use crate::effect::Kind;
use crate::raster::View;
use crate::{Color, DrawList, Play};

/// Past this many shapes a wireframe is a solid block, and slow.
const MOST_WIRES: usize = 10_000;
/// Grid lines are thinned out until they are this many points apart.
const CLOSEST_LINES: f32 = 8.0;

/// An image to draw over. It is no part of the effect.
pub struct Reference {
    pub texture: Texture,
    pub opacity: f32,
    pub scale: f32,
    pub centre: Vec2,
}

impl Reference {
    pub fn new(texture: Texture) -> Self {
        Self { texture, opacity: 0.4, scale: 1.0, centre: Vec2::ZERO }
    }

    pub fn bounds(&self, pictures: &Pictures) -> Option<Bounds> {
        let half = pictures.size(&self.texture).map(|size| vec2(size.x, size.y) * self.scale / 2.0)?;
        Some((self.centre - half, self.centre + half))
    }
}

pub fn paint_background(editor: &Editor, ui: &Ui) {
    let ([red, green, blue], rect) = (editor.preferences.background, editor.canvas.camera.rect);
    if editor.preferences.checker {
        paint_checker(ui.painter(), rect, 16.0);
    } else {
        ui.painter().rect_filled(rect, 0, Color32::from_rgb(red, green, blue));
    }
}

pub fn paint_under(editor: &mut Editor, ui: &Ui) {
    paint_background(editor, ui);
    trace::paint_corridor(editor, ui);
    if let Some((reference, bounds)) =
        editor.canvas.reference.as_ref().and_then(|reference| Some((reference, reference.bounds(&editor.pictures)?)))
    {
        let tint = Color32::WHITE.gamma_multiply(reference.opacity);
        editor.pictures.paint(ui, &reference.texture, None, editor.canvas.camera.rect_of(bounds), tint);
    }
    if editor.preferences.grid || editor.preferences.snap {
        paint_grid(editor, ui);
    }
    if editor.preferences.onion_skin {
        paint_onion_skin(editor, ui);
    }
}

fn paint_grid(editor: &Editor, ui: &Ui) {
    let camera = editor.canvas.camera;
    let size = editor.preferences.grid_size;
    let step = size * (CLOSEST_LINES / (size * camera.zoom)).log2().ceil().max(0.0).exp2();
    let (first, last) =
        ((camera.to_effect(camera.rect.min) / step).ceil(), (camera.to_effect(camera.rect.max) / step).floor());
    let stroke = |line: i64| {
        Stroke::new(
            1.0,
            Color32::from_rgba_unmultiplied(
                128,
                136,
                156,
                if line == 0 {
                    130
                } else if line % 5 == 0 {
                    56
                } else {
                    26
                },
            ),
        )
    };
    for line in first.x as i64..=last.x as i64 {
        ui.painter().vline(camera.to_screen(Vec2::splat(line as f32 * step)).x, camera.rect.y_range(), stroke(line));
    }
    for line in first.y as i64..=last.y as i64 {
        ui.painter().hline(camera.rect.x_range(), camera.to_screen(Vec2::splat(line as f32 * step)).y, stroke(line));
    }
}

/// The selected clip's previous picture in red, and its next in blue.
fn paint_onion_skin(editor: &Editor, ui: &Ui) {
    let (Some(index), Some(Kind::Clip(clip))) =
        (editor.selection.layer, editor.selection.kind(&editor.document.preset))
    else {
        return;
    };
    let Some(picture) = editor.preview.player.clip_frame(index).and_then(|number| clip.picture_of(number)) else {
        return;
    };
    let (starts, count) = (crate::editor::edits::frames::starts(clip), clip.frames.len());
    let (mut player, mut list) = (editor.preview.player.clone(), DrawList::new());
    for (step, tint) in [(count - 1, Color::new(1.0, 0.35, 0.35, 0.4)), (1, Color::new(0.35, 0.6, 1.0, 0.4))] {
        let play = Play::default().from_frame(starts[(picture + step) % count]);
        if player.clip(&editor.document.preset.layers[index].name).and_then(|mut clip| clip.play(play)).is_ok() {
            player.set_tint(tint);
            player.draw_layer(index, &mut list);
        }
    }
    renderer::paint(ui, renderer::ONION_SLOT, &editor.canvas.camera, &Arc::new(list), &editor.pictures.textures);
}

pub fn paint_over(editor: &mut Editor, ui: &Ui) {
    let (camera, list) = (editor.canvas.camera, &editor.preview.list);
    if editor.preferences.wireframe {
        let triangles = list
            .indices()
            .as_chunks::<3>()
            .0
            .iter()
            .map(|corners| corners.map(|index| list.vertices()[index as usize].position).to_vec());
        for corners in triangles.chain(list.sprites().iter().map(|sprite| sprite.corners().to_vec())).take(MOST_WIRES) {
            let corners: Vec<_> = corners.into_iter().map(|corner| camera.to_screen(corner)).collect();
            // Single lines, because an outline's joins spike on a thin triangle.
            for (index, &from) in corners.iter().enumerate() {
                ui.painter()
                    .line_segment([from, corners[(index + 1) % corners.len()]], (1.0, HANDLE.gamma_multiply(0.5)));
            }
        }
    }
    if let Some(bounds) = editor.preferences.export_frame.then(|| export_area(editor)).flatten() {
        let (rect, [width, height], color) =
            (camera.rect_of(bounds), View::around(Some(bounds), 1.0).size, Color32::from_gray(150));
        let outline = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()]
            .map(|corner| camera.rect.expand(2.0).clamp(corner));
        ui.painter().extend(egui::Shape::dashed_line(&outline, (1.0, color), 6.0, 4.0));
        ui.painter().text(
            rect.left_top() - egui::vec2(0.0, 3.0),
            egui::Align2::LEFT_BOTTOM,
            format!("{width} × {height} px"),
            egui::FontId::proportional(12.0),
            color,
        );
    }
}

/// Finding it draws every frame, so during a drag the last one stands.
fn export_area(editor: &mut Editor) -> Option<Bounds> {
    let (document, known) = (&editor.document, &mut editor.canvas.export_area);
    if known.is_none_or(|(revision, _)| revision != document.revision()) && !document.has_uncommitted_changes() {
        *known = Some((document.revision(), crate::bake::default_area(document.effect())));
    }
    known.and_then(|(_, bounds)| bounds)
}
