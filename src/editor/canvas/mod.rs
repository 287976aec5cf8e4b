//! The canvas: the effect, what lies under and over it, and the tools that work on it.

mod backdrop;
mod camera;
mod checkpoints;
mod freehand;
mod handles;
mod level_of_detail;
mod path_overlay;
mod pen;
mod pipelines;
pub mod renderer;
mod select;
mod sheet_view;
mod toolbar;
mod tools;
mod trace;

use backdrop::Reference;
pub use camera::Camera;
use eframe::egui::{self, Key, Response, Sense, Ui};
use glam::{Vec2, vec2};
use pen::PenState;
use tools::Gesture;
pub use tools::Tool;

use super::Editor;
use super::edits::strokes;
use crate::bake::{Bounds, unite};
use crate::base::pose::Pose;
use crate::base::texture::Texture;
use crate::effect::Kind;

pub const NUDGES: [(Key, Vec2); 4] =
    [(Key::ArrowLeft, Vec2::NEG_X), (Key::ArrowRight, Vec2::X), (Key::ArrowUp, Vec2::NEG_Y), (Key::ArrowDown, Vec2::Y)];
/// How near the pointer must be to take something, in points.
const GRIP: f32 = 8.0;

pub struct Canvas {
    pub camera: Camera,
    pub tool: Tool,
    pub needs_fit: bool,
    pub shows_sheet: bool,
    gesture: Gesture,
    pen: PenState,
    reference: Option<Reference>,
    exercise: trace::Exercise,
    /// What an export would cover, and the revision of the document that this was found for.
    export_area: Option<(u64, Option<Bounds>)>,
    /// The preview's clock has moved in the frame with this number.
    advanced_in: Option<u64>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            tool: Tool::Select,
            needs_fit: true,
            shows_sheet: false,
            gesture: Gesture::Idle,
            pen: PenState::Resting,
            reference: None,
            exercise: Default::default(),
            export_area: None,
            advanced_in: None,
        }
    }
}

impl Canvas {
    pub fn start_afresh(&mut self) {
        *self = Self { camera: self.camera, ..Self::default() };
    }

    pub fn set_reference(&mut self, texture: Texture) {
        self.reference = Some(Reference::new(texture));
    }
}

pub fn show(editor: &mut Editor, ui: &mut Ui) {
    egui::Panel::top("tools").show(ui, |ui| toolbar::show(editor, ui));
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    ui.set_clip_rect(rect);
    editor.canvas.camera.rect = rect;
    editor.canvas.shows_sheet &= matches!(editor.selection.kind(&editor.document.preset), Some(Kind::Clip(_)));
    if editor.canvas.needs_fit && !ui.is_sizing_pass() {
        fit(editor);
    }
    editor.canvas.camera.navigate(ui, &response);
    if !editor.canvas.shows_sheet {
        tools::take_input(editor, ui, &response);
        nudge(editor, ui);
        editor.settle();
    }
    // egui may lay a frame out twice.
    let frame = Some(ui.ctx().cumulative_frame_nr());
    let is_new_frame = std::mem::replace(&mut editor.canvas.advanced_in, frame) != frame;
    editor.preview.update(if is_new_frame { ui.input(|input| input.stable_dt).into() } else { 0.0 });
    if editor.canvas.shows_sheet {
        sheet_view::show(editor, ui, &response);
    } else {
        show_effect(editor, ui, &response);
    }
    toolbar::show_problems(editor, ui, rect);
    editor.notices.show(ui, rect);
}

fn show_effect(editor: &mut Editor, ui: &mut Ui, response: &Response) {
    backdrop::paint_under(editor, ui);

    renderer::paint(ui, renderer::CANVAS_SLOT, &editor.canvas.camera, &editor.preview.list, &editor.pictures.textures);
    backdrop::paint_over(editor, ui);
    if editor.canvas.tool == Tool::Trace {
        trace::show(editor, ui);
    } else if !editor.preview.is_led() && editor.canvas.tool != Tool::Lead {
        path_overlay::paint(editor, ui, response);
        handles::show(editor, ui);
    }
    if editor.document.preset.layers.is_empty()
        && editor.canvas.tool == Tool::Select
        && editor.canvas.reference.is_none()
    {
        toolbar::show_welcome(editor, ui, response.rect);
    }
}

fn fit(editor: &mut Editor) {
    editor.canvas.needs_fit = false;
    let preset = &editor.document.preset;
    let bounds = match editor.selection.kind(preset) {
        Some(Kind::Clip(clip)) if editor.canvas.shows_sheet => {
            editor.pictures.size(&clip.texture).map(|size| (Vec2::ZERO, vec2(size.x, size.y)))
        }
        _ => {
            let points = preset.layers.iter().flat_map(|layer| {
                let strokes = if let Kind::Path(path) = &layer.kind { &path.strokes[..] } else { &[] };
                strokes.iter().flat_map(|stroke| &stroke.points).map(|&point| layer.pose().apply(point))
            });
            let reference = editor.canvas.reference.as_ref().and_then(|reference| reference.bounds(&editor.pictures));
            unite(points.map(|point| (point, point)).chain(editor.preview.survey.extent()).chain(reference))
        }
    };
    let is_all_clips = preset.layers.iter().all(|layer| matches!(layer.kind, Kind::Clip(_)));
    editor.canvas.camera.fit(bounds, if is_all_clips { 4.0 } else { 1.5 });
}

/// The arrow keys move the selected points, or else the layer.
fn nudge(editor: &mut Editor, ui: &Ui) {
    if ui.ctx().text_edit_focused() || !editor.dialogs.is_empty() {
        return;
    }
    let step = ui.input(|input| {
        NUDGES.iter().map(|(key, way)| *way * input.num_presses(*key) as f32).sum::<Vec2>()
            * if input.modifiers.shift { 10.0 } else { 1.0 }
    });
    if step == Vec2::ZERO {
        return;
    }
    // egui would also move the keyboard focus with these keys.
    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    let local = Pose { position: Vec2::ZERO, scale: 1.0, ..editor.selected_pose() }.undo(step);
    match editor.selection.path_in(&mut editor.document.preset) {
        Some(path) if !editor.selection.points.is_empty() => {
            strokes::move_points(path, &editor.selection.points, local)
        }
        _ => {
            editor.selection.layer_in(&mut editor.document.preset).into_iter().for_each(|layer| layer.position += step)
        }
    }
}

impl Editor {
    /// Where the selected layer stands on the canvas now.
    fn selected_pose(&self) -> Pose {
        self.selection.layer.and_then(|index| self.preview.player.layer_pose(index)).unwrap_or_default()
    }

    /// `point`, on the grid if snapping is on.
    fn snapped(&self, point: Vec2) -> Vec2 {
        let size = self.preferences.grid_size;
        if self.preferences.snap { (point / size).round() * size } else { point }
    }
}
