//! The checkpoint tool.

use eframe::egui::Pos2;
use glam::Vec2;

use super::select::{nearest_curve, nearest_marker};
use super::tools::Gesture;
use crate::editor::Editor;
use crate::editor::edits::strokes;
use crate::editor::selection::PointId;

pub fn press(editor: &mut Editor, pointer: Pos2) -> Gesture {
    if let Some(held) = nearest_marker(editor, pointer, None, |stroke| &stroke.checkpoints) {
        return Gesture::MoveCheckpoint(held);
    }
    let on_curve = nearest_curve(editor, pointer, None);
    let Some(((stroke, nearest), path)) = on_curve.zip(editor.selection.path_in(&mut editor.document.preset)) else {
        return Gesture::Idle;
    };
    path.strokes[stroke].checkpoints.push(nearest.point);
    Gesture::MoveCheckpoint((stroke, path.strokes[stroke].checkpoints.len() - 1))
}

pub fn slide(editor: &mut Editor, (stroke, index): PointId, pointer: Vec2) -> Option<()> {
    let line = editor.document.effect().route(editor.selection.layer?)?.strokes().get(stroke)?;
    let point = line.nearest(editor.selected_pose().undo(pointer)).point;
    *editor.selection.path_in(&mut editor.document.preset)?.strokes[stroke].checkpoints.get_mut(index)? = point;
    Some(())
}

pub fn remove(editor: &mut Editor, pointer: Pos2) {
    let found = nearest_marker(editor, pointer, None, |stroke| &stroke.checkpoints);
    if let Some(((stroke, index), path)) = found.zip(editor.selection.path_in(&mut editor.document.preset)) {
        path.strokes[stroke].checkpoints.remove(index);
    }
}

/// Puts the selected path's checkpoints back on the curve and in order, after it or they have moved.
pub fn settle(editor: &mut Editor) {
    if let Some(path) = editor.selection.path_in(&mut editor.document.preset) {
        path.strokes.iter_mut().for_each(|stroke| strokes::settle_checkpoints(stroke, path.tension));
    }
}
