//! The pen tool.

use eframe::egui::Pos2;

use super::select::{nearest_curve, nearest_marker};
use super::tools::{Gesture, Tool};
use crate::editor::Editor;
use crate::editor::edits::strokes;
use crate::editor::selection::PointId;
use crate::path::{Path, Stroke};

#[derive(Clone, Copy, PartialEq)]
pub enum PenState {
    /// Any stroke can be clicked, and a click on nothing goes on with the selected one.
    Resting,
    /// Only the stroke in hand can be clicked, so that it may cross or touch others.
    Drawing,
    /// The next click starts a stroke, wherever it falls.
    Fresh,
}

impl Editor {
    pub(in crate::editor) fn begin_new_stroke(&mut self) {
        if self.canvas.tool != Tool::Pen {
            self.set_tool(Tool::Pen);
        }
        self.canvas.pen = PenState::Fresh;
        self.selection.points.clear();
    }
}

/// The stroke that a click on nothing adds to.
pub fn stroke_in_hand(state: PenState, selected: Option<usize>, path: &Path) -> Option<usize> {
    selected
        .or(path.strokes.len().checked_sub(1))
        .filter(|&index| state != PenState::Fresh && !path.strokes[index].closed)
}

pub fn press(editor: &mut Editor, pointer: Pos2) -> Gesture {
    editor.ensure_path();
    let state = editor.canvas.pen;
    let only_stroke = editor.selection.stroke.filter(|_| state == PenState::Drawing);
    if state != PenState::Fresh {
        if let Some(held) = nearest_marker(editor, pointer, only_stroke, |stroke| &stroke.points) {
            return press_point(editor, held, pointer);
        }
        if let Some(held) = insert_on_curve(editor, pointer, only_stroke) {
            return Gesture::MovePoints(held).once_dragged(pointer);
        }
    }
    let point = strokes::tidy(editor.selected_pose().undo(editor.snapped(editor.canvas.camera.to_effect(pointer))));
    let Some(path) = editor.selection.path_in(&mut editor.document.preset) else { return Gesture::Idle };
    let stroke = stroke_in_hand(state, editor.selection.stroke, path).unwrap_or_else(|| {
        path.strokes.push(Stroke::default());
        path.strokes.len() - 1
    });
    path.strokes[stroke].points.push(point);
    let held = (stroke, path.strokes[stroke].points.len() - 1);
    editor.selection.select_point(held);
    editor.canvas.pen = PenState::Drawing;
    Gesture::MovePoints(held).once_dragged(pointer)
}

fn press_point(editor: &mut Editor, held: PointId, pointer: Pos2) -> Gesture {
    let closable = editor.selection.path_in(&mut editor.document.preset).map(|path| &mut path.strokes[held.0]);
    if let Some(stroke) =
        closable.filter(|stroke| editor.canvas.pen == PenState::Drawing && held.1 == 0 && stroke.points.len() > 2)
    {
        stroke.closed = true;
        editor.canvas.pen = PenState::Resting;
    }
    editor.selection.select_point(held);
    Gesture::MovePoints(held).once_dragged(pointer)
}

pub fn insert_on_curve(editor: &mut Editor, pointer: Pos2, only_stroke: Option<usize>) -> Option<PointId> {
    if nearest_marker(editor, pointer, only_stroke, |stroke| &stroke.points).is_some() {
        return None;
    }
    let (stroke, nearest) = nearest_curve(editor, pointer, only_stroke)?;
    let knots = editor.document.effect().route(editor.selection.layer?)?.strokes()[stroke].knots();
    let index = knots.partition_point(|&knot| knot <= nearest.along).clamp(1, knots.len() - 1);
    strokes::insert_point(
        &mut editor.selection.path_in(&mut editor.document.preset)?.strokes[stroke],
        index,
        strokes::tidy(nearest.point),
    );
    editor.selection.select_point((stroke, index));
    Some((stroke, index))
}
