//! The select tool.

use eframe::egui::{Pos2, Rect};
use glam::Vec2;

use super::GRIP;
use super::tools::Gesture;
use crate::DrawList;
use crate::base::pose::distance_to_segment;
use crate::editor::Editor;
use crate::editor::edits::strokes;
use crate::editor::selection::PointId;
use crate::effect::Kind;
use crate::path::{Nearest, Stroke};

pub fn press(editor: &mut Editor, pointer: Pos2, shift: bool) -> Gesture {
    let point = editor.canvas.camera.to_effect(pointer);
    let Some(index) = editor.selection.layer else { return Gesture::Pan { last: pointer }.once_dragged(pointer) };
    if let Some(held) = nearest_marker(editor, pointer, None, |stroke| &stroke.points) {
        if shift && editor.selection.points.remove(&held) {
            return Gesture::Idle;
        }
        if !shift && !editor.selection.points.contains(&held) {
            editor.selection.points.clear();
        }
        editor.selection.points.insert(held);
        editor.selection.stroke = Some(held.0);
        return Gesture::MovePoints(held).once_dragged(pointer);
    }
    let layer = &editor.document.preset.layers[index];
    let gesture = match &layer.kind {
        Kind::Path(_) => {
            if !shift {
                editor.selection.points.clear();
            }
            Gesture::BoxSelect { origin: pointer }
        }
        Kind::Streak(_) | Kind::Particles(_) => Gesture::Lead,
        Kind::Clip(_) if covers(editor, index, point) => Gesture::MoveLayer { offset: layer.position - point },
        Kind::Clip(_) => Gesture::Pan { last: pointer },
    };
    gesture.once_dragged(pointer)
}

/// Selects a stroke of the selected path, or else the front layer under the pointer.
pub fn click(editor: &mut Editor, pointer: Pos2) {
    if let Some((stroke, _)) = nearest_curve(editor, pointer, None) {
        editor.selection.stroke = Some(stroke);
        return;
    }
    let point = editor.canvas.camera.to_effect(pointer);
    if let Some(index) = (0..editor.document.preset.layers.len()).rfind(|&index| covers(editor, index, point)) {
        editor.selection.select(Some(index));
    }
}

fn covers(editor: &Editor, layer: usize, point: Vec2) -> bool {
    let mut list = DrawList::new();
    editor.preview.player.draw_layer(layer, &mut list);
    let reach = GRIP / 2.0 / editor.canvas.camera.zoom;
    let is_over = |corners: &[Vec2]| {
        let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
        let sides = || edges().map(|(&a, &b)| (b - a).perp_dot(point - a));
        sides().all(|side| side > 0.0)
            || sides().all(|side| side < 0.0)
            || edges().any(|(&a, &b)| distance_to_segment(point, a, b) < reach)
    };
    let mut triangles = list.indices().as_chunks::<3>().0.iter();
    list.sprites().iter().any(|sprite| is_over(&sprite.corners()))
        || triangles.any(|corners| is_over(&corners.map(|index| list.vertices()[index as usize].position)))
}

/// Each of the selected path's control points or checkpoints, and where it is in the window.
pub fn markers(editor: &Editor, of: fn(&Stroke) -> &Vec<Vec2>) -> impl Iterator<Item = (PointId, Pos2)> {
    let (pose, camera) = (editor.selected_pose(), editor.canvas.camera);
    let strokes = if let Some(Kind::Path(path)) = editor.selection.kind(&editor.document.preset) {
        &path.strokes[..]
    } else {
        &[]
    };
    strokes.iter().enumerate().flat_map(move |(stroke, data)| {
        of(data).iter().enumerate().map(move |(index, &point)| ((stroke, index), camera.to_screen(pose.apply(point))))
    })
}

/// Where markers coincide, the selected stroke's wins.
pub fn nearest_marker(
    editor: &Editor,
    pointer: Pos2,
    only_stroke: Option<usize>,
    of: fn(&Stroke) -> &Vec<Vec2>,
) -> Option<PointId> {
    let near = markers(editor, of)
        .filter(|(id, place)| only_stroke.is_none_or(|only| only == id.0) && place.distance(pointer) <= GRIP);
    let rank = |(id, place): &(PointId, Pos2)| {
        place.distance(pointer) + if editor.selection.stroke == Some(id.0) { 0.0 } else { 1.0 }
    };
    near.min_by(|a, b| rank(a).total_cmp(&rank(b))).map(|(id, _)| id)
}

/// The stroke of the selected path that the pointer is on, and where, in the path's own space.
pub fn nearest_curve(editor: &Editor, pointer: Pos2, only_stroke: Option<usize>) -> Option<(usize, Nearest)> {
    let (pose, camera) = (editor.selected_pose(), editor.canvas.camera);
    let (lines, point) =
        (editor.document.effect().route(editor.selection.layer?)?.strokes(), pose.undo(camera.to_effect(pointer)));
    let candidates = lines
        .iter()
        .enumerate()
        .filter(|(index, line)| line.length() > 0.0 && only_stroke.is_none_or(|only| only == *index));
    let nearest = candidates
        .map(|(index, line)| (index, line.nearest(point)))
        .min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
    nearest.filter(|(_, nearest)| nearest.distance * pose.scale * camera.zoom <= GRIP * 0.75)
}

/// Puts `held` under the pointer, and moves the other selected points as far.
pub fn move_points(editor: &mut Editor, held: PointId, pointer: Vec2) {
    let target = strokes::tidy(editor.selected_pose().undo(editor.snapped(pointer)));
    let Some(path) = editor.selection.path_in(&mut editor.document.preset) else { return };
    if let Some(&point) = path.strokes.get(held.0).and_then(|stroke| stroke.points.get(held.1)) {
        strokes::move_points(path, &editor.selection.points, target - point);
    }
}

pub fn points_within(editor: &mut Editor, area: Rect) {
    let inside: Vec<_> =
        markers(editor, |stroke| &stroke.points).filter(|(_, place)| area.contains(*place)).map(|(id, _)| id).collect();
    editor.selection.stroke = inside.first().map(|id| id.0).or(editor.selection.stroke);
    editor.selection.points.extend(inside);
}
