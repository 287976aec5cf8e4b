//! The tools, and the gesture that is under way. Every pointer event is taken, however many a frame brings.

use eframe::egui::{self, Event, PointerButton, Pos2, Response, Ui};
use glam::Vec2;

use super::pen::PenState;
use super::{checkpoints, freehand, pen, select};
use crate::editor::Editor;
use crate::editor::commands::Command;
use crate::editor::edits::layers;
use crate::editor::selection::PointId;
use crate::effect::Kind;

/// A press that moves less than this many points is a click.
const CLICK_SLOP: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Select,
    Pen,
    Freehand,
    Checkpoints,
    Trace,
    Lead,
}

impl Tool {
    pub fn of(command: Command) -> Option<Self> {
        Some(match command {
            Command::SelectTool => Self::Select,
            Command::PenTool => Self::Pen,
            Command::FreehandTool => Self::Freehand,
            Command::CheckpointTool => Self::Checkpoints,
            Command::TraceTool => Self::Trace,
            Command::LeadTool => Self::Lead,
            _ => return None,
        })
    }
}

pub enum Gesture {
    Idle,
    /// Pressed, and not yet far enough from `origin` to become `drag`.
    Waiting {
        origin: Pos2,
        drag: Box<Gesture>,
    },
    Pan {
        last: Pos2,
    },
    /// Moves the selected points with this one.
    MovePoints(PointId),
    /// The layer's position less the pointer's.
    MoveLayer {
        offset: Vec2,
    },
    BoxSelect {
        origin: Pos2,
    },
    Draw(Vec<Vec2>),
    MoveCheckpoint(PointId),
    Lead,
    Trace,
}

impl Gesture {
    pub fn once_dragged(self, origin: Pos2) -> Self {
        Self::Waiting { origin, drag: Box::new(self) }
    }
}

impl Editor {
    pub(in crate::editor) fn set_tool(&mut self, tool: Tool) {
        self.settle();
        (self.canvas.gesture, self.canvas.pen, self.canvas.shows_sheet) = (Gesture::Idle, PenState::Resting, false);
        self.preview.stop_leading();
        if self.preview.player.tracer().is_some() {
            self.preview.player.stop_tracing();
            self.preview.seek(0.0);
        }
        let preset = &self.document.preset;
        let is_path = |index: &usize| matches!(preset.layers[*index].kind, Kind::Path(_));
        let followed = self.selection.layer.and_then(|index| preset.find(&preset.layers[index].follow.as_ref()?.path));
        let path = self.selection.layer.filter(is_path).or(followed).or((0..preset.layers.len()).find(is_path));
        self.canvas.tool = tool;
        match (tool, path) {
            (Tool::Trace | Tool::Checkpoints, None) => {
                self.notices.tell("There is no path yet: press P and click to make one");
                self.canvas.tool = Tool::Select;
            }
            (Tool::Checkpoints, path) => self.selection.select(path),
            (Tool::Trace, path) => {
                self.selection.select(path);
                self.restart_tracing();
            }
            _ => {}
        }
    }

    /// Selects a new path layer, unless a path is selected.
    pub(super) fn ensure_path(&mut self) {
        if !matches!(self.selection.kind(&self.document.preset), Some(Kind::Path(_))) {
            self.add_layers(vec![layers::starter_path()]);
            self.settle();
        }
    }

    /// What the pointer does now, for the status bar.
    pub(in crate::editor) fn hint(&self) -> &'static str {
        match (self.canvas.tool, self.selection.kind(&self.document.preset)) {
            _ if self.canvas.shows_sheet => "Click a region to show its frame",
            (Tool::Select, Some(Kind::Path(_))) => {
                "Drag points, or a box round them. Double-click the curve to insert. C makes a corner"
            }
            (Tool::Select, Some(Kind::Streak(_) | Kind::Particles(_))) => {
                "Drag anywhere to lead the effect with the pointer. Wheel to zoom, right-drag to pan"
            }
            (Tool::Select, _) => "Click to select, drag to move. Wheel to zoom, right-drag to pan",
            (Tool::Pen, _) if self.canvas.pen == PenState::Fresh => "Click to start a new stroke",
            (Tool::Pen, _) => {
                "Click to add a point, the curve to insert, the first point to close. Enter starts a new stroke"
            }
            (Tool::Freehand, _) => "Drag to draw a stroke",
            (Tool::Checkpoints, _) => {
                "Click the curve to place a checkpoint, drag to slide it, right-click to remove it"
            }
            (Tool::Trace, _) => "Press on the pen and drag it along the stroke",
            (Tool::Lead, _) => "Drag to lead the effect, as a finger would in a game",
        }
    }
}

pub fn take_input(editor: &mut Editor, ui: &Ui, canvas: &Response) {
    let is_pressed_here = canvas.is_pointer_button_down_on() || canvas.clicked() || canvas.drag_stopped();
    let events = ui.input(|input| input.events.clone());
    for event in events {
        match event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers }
                if is_pressed_here && canvas.rect.contains(pos) =>
            {
                editor.canvas.gesture = press(editor, pos, modifiers.shift);
            }
            Event::PointerMoved(pos) => drag(editor, pos),
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. } => release(editor, pos),
            Event::Key { key: egui::Key::Escape, pressed: true, .. } if editor.dialogs.is_empty() => escape(editor),
            _ => continue,
        }
        editor.settle();
    }
    let pointer = canvas.interact_pointer_pos();
    match (editor.canvas.tool, pointer) {
        (Tool::Select, Some(pointer)) if canvas.double_clicked() => _ = pen::insert_on_curve(editor, pointer, None),
        (Tool::Checkpoints, Some(pointer)) if canvas.secondary_clicked() => checkpoints::remove(editor, pointer),
        (Tool::Pen, _) if canvas.secondary_clicked() => editor.begin_new_stroke(),
        (Tool::Select, _) if editor.preview.has_settled() => editor.preview.stop_leading(),
        (Tool::Trace, _) if editor.preview.player.tracer().is_none() => editor.set_tool(Tool::Select),
        _ => {}
    }
    if canvas.hovered() && !matches!(editor.canvas.tool, Tool::Select) {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
    }
}

fn press(editor: &mut Editor, pointer: Pos2, shift: bool) -> Gesture {
    let point = editor.canvas.camera.to_effect(pointer);
    match editor.canvas.tool {
        Tool::Select => select::press(editor, pointer, shift),
        Tool::Pen => pen::press(editor, pointer),
        Tool::Freehand => Gesture::Draw(vec![point]),
        Tool::Checkpoints => checkpoints::press(editor, pointer),
        Tool::Trace => {
            editor.preview.playing = true;
            editor.preview.player.trace_down(point);
            Gesture::Trace
        }
        Tool::Lead => {
            editor.preview.press(point);
            Gesture::Lead
        }
    }
}

fn drag(editor: &mut Editor, pointer: Pos2) {
    let point = editor.canvas.camera.to_effect(pointer);
    let mut gesture = match std::mem::replace(&mut editor.canvas.gesture, Gesture::Idle) {
        Gesture::Waiting { origin, drag } if origin.distance(pointer) > CLICK_SLOP => {
            if matches!(*drag, Gesture::Lead) {
                editor.preview.press(editor.canvas.camera.to_effect(origin));
            }
            *drag
        }
        gesture => gesture,
    };
    match &mut gesture {
        Gesture::Idle | Gesture::Waiting { .. } | Gesture::BoxSelect { .. } => {}
        Gesture::Pan { last } => editor.canvas.camera.pan(pointer - std::mem::replace(last, pointer)),
        Gesture::MovePoints(held) => select::move_points(editor, *held, point),
        Gesture::MoveLayer { offset } => {
            let position = editor.snapped(point + *offset).round();
            editor
                .selection
                .layer_in(&mut editor.document.preset)
                .into_iter()
                .for_each(|layer| layer.position = position);
        }
        Gesture::Draw(line) => line.push(point),
        Gesture::MoveCheckpoint(held) => _ = checkpoints::slide(editor, *held, point),
        Gesture::Lead => editor.preview.player.move_to(point),
        Gesture::Trace => editor.preview.player.trace_move(point),
    }
    editor.canvas.gesture = gesture;
}

fn release(editor: &mut Editor, pointer: Pos2) {
    drag(editor, pointer);
    match std::mem::replace(&mut editor.canvas.gesture, Gesture::Idle) {
        Gesture::Waiting { drag, .. }
            if matches!(*drag, Gesture::Lead | Gesture::Pan { .. } | Gesture::BoxSelect { .. }) =>
        {
            select::click(editor, pointer)
        }
        Gesture::BoxSelect { origin } => select::points_within(editor, egui::Rect::from_two_pos(origin, pointer)),
        Gesture::Draw(line) => freehand::add_stroke(editor, &line),
        Gesture::MovePoints(_) | Gesture::MoveCheckpoint(_) => checkpoints::settle(editor),
        Gesture::Lead => editor.preview.release(),
        Gesture::Trace => editor.preview.player.trace_up(),
        _ => {}
    }
}

/// Escape backs out one level: the gesture, the stroke in hand, the selected points, and then the tool.
fn escape(editor: &mut Editor) {
    match std::mem::replace(&mut editor.canvas.gesture, Gesture::Idle) {
        Gesture::Lead => editor.preview.release(),
        Gesture::Trace => editor.preview.player.trace_up(),
        Gesture::Idle if editor.canvas.pen == PenState::Drawing => editor.begin_new_stroke(),
        Gesture::Idle if !editor.selection.points.is_empty() => editor.selection.points.clear(),
        Gesture::Idle => editor.set_tool(Tool::Select),
        _ => {}
    }
}
