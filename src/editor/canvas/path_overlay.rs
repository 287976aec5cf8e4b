//! The selected path's curves, points, order, direction and checkpoints, and the gesture under way.

use eframe::egui::{self, Align2, Color32, FontId, Painter, Pos2, Rect, Response, Ui};
use glam::Vec2;

use super::level_of_detail::{CurveBudget, paint_markers};
use super::pen::stroke_in_hand;
use super::select::{markers, nearest_curve, nearest_marker};
use super::tools::{Gesture, Tool};
use crate::editor::Editor;
use crate::editor::selection::PointId;
use crate::editor::theme::{CHECKPOINT, HANDLE, HANDLE_OUTLINE, HANDLE_SELECTED};
use crate::effect::Kind;
use crate::path::StrokeLine;

/// With more strokes than this in view, only the selected one shows its number and direction.
const MAX_NUMBERED_STROKES: usize = 200;

pub fn paint(editor: &Editor, ui: &Ui, canvas: &Response) {
    let (painter, camera, pointer) = (ui.painter(), editor.canvas.camera, ui.ctx().pointer_latest_pos());
    match (&editor.canvas.gesture, pointer) {
        (Gesture::BoxSelect { origin }, Some(pointer)) => {
            painter.rect(
                Rect::from_two_pos(*origin, pointer),
                0,
                HANDLE.gamma_multiply(0.1),
                (1.0, HANDLE),
                egui::StrokeKind::Inside,
            );
        }
        (Gesture::Draw(line), _) => {
            _ = painter.line(line.iter().map(|&point| camera.to_screen(point)).collect(), (2.0, HANDLE_SELECTED))
        }
        _ => {}
    }
    let (Some(layer), Some(Kind::Path(path))) =
        (editor.selection.layer, editor.selection.kind(&editor.document.preset))
    else {
        return;
    };
    let pose = editor.selected_pose();
    // A long path has hundreds of thousands of points, so the pose and the camera are joined once.
    let (origin, axes) = (camera.to_screen(pose.position), pose.affine().matrix2 * camera.zoom);
    let to_screen = |point: Vec2| origin + egui::Vec2::from((axes * point).to_array());
    let lines = editor.document.effect().route(layer).map_or(&[][..], |route| route.strokes());
    paint_curves(painter, camera.rect, lines, editor.selection.stroke, &to_screen);

    let hovering = canvas.hover_pos().filter(|_| matches!(editor.canvas.gesture, Gesture::Idle));
    let hovered = hovering.and_then(|pointer| nearest_marker(editor, pointer, None, |stroke| &stroke.points));
    let get_fill =
        |id: &PointId, unselected| if editor.selection.points.contains(id) { HANDLE_SELECTED } else { unselected };
    let paint_point = |id: PointId, position| {
        let radius = if hovered == Some(id) { 6.0 } else { 4.5 };
        let rounding = if path.strokes[id.0].corners.contains(&(id.1 as u32)) { 0.0 } else { radius };
        painter.rect(
            Rect::from_center_size(position, egui::Vec2::splat(radius * 2.0)),
            rounding,
            get_fill(&id, Color32::WHITE),
            (1.5, HANDLE_OUTLINE),
            egui::StrokeKind::Outside,
        );
    };
    paint_markers(
        painter,
        camera.rect,
        markers(editor, |stroke| &stroke.points),
        |id| get_fill(id, HANDLE),
        paint_point,
    );
    if let Some((stroke, index)) = hovered {
        paint_point((stroke, index), to_screen(path.strokes[stroke].points[index]));
    }
    paint_markers(
        painter,
        camera.rect,
        markers(editor, |stroke| &stroke.checkpoints),
        |_| CHECKPOINT,
        |_, position| paint_checkpoint(painter, position, false),
    );

    let Some(pointer) =
        hovering.filter(|_| hovered.is_none() && matches!(editor.canvas.tool, Tool::Pen | Tool::Checkpoints))
    else {
        return;
    };
    let in_hand = stroke_in_hand(editor.canvas.pen, editor.selection.stroke, path)
        .and_then(|stroke| path.strokes[stroke].points.last());
    if let Some((_, nearest)) = nearest_curve(editor, pointer, None) {
        painter.circle_stroke(to_screen(nearest.point), 5.0, (1.5, Color32::WHITE));
    } else if let Some(&end) = in_hand.filter(|_| editor.canvas.tool == Tool::Pen) {
        let next = camera.to_screen(editor.snapped(camera.to_effect(pointer)));
        let start = next + (to_screen(end) - next).normalized() * to_screen(end).distance(next).min(4000.0);
        painter.extend(egui::Shape::dashed_line(&[start, next], (1.0, HANDLE), 4.0, 4.0));
    }
}

fn paint_curves(
    painter: &Painter,
    view: Rect,
    lines: &[StrokeLine],
    selected: Option<usize>,
    to_screen: &impl Fn(Vec2) -> Pos2,
) {
    let clip_stroke = |budget: &mut CurveBudget, index: usize| {
        Some((index, budget.clip_curve(lines.get(index)?.points().iter().map(|&point| to_screen(point)))?))
    };
    let mut budget = CurveBudget::new(view);
    let all_strokes: Option<Vec<_>> = (0..lines.len()).map(|index| clip_stroke(&mut budget, index)).collect();
    let mut strokes = all_strokes.unwrap_or_else(|| {
        selected.and_then(|index| clip_stroke(&mut CurveBudget::new(view), index)).into_iter().collect()
    });
    strokes.retain(|(index, runs)| !runs.is_empty() || lines[*index].points().len() == 1);
    let numbers_all = strokes.len() <= MAX_NUMBERED_STROKES;
    for (index, runs) in strokes {
        let color = if selected == Some(index) { HANDLE_SELECTED } else { HANDLE };
        for run in runs {
            painter.line(run.clone(), (3.0, HANDLE_OUTLINE.gamma_multiply(0.5)));
            painter.line(run, (1.25, color));
        }
        if numbers_all || selected == Some(index) {
            paint_order(painter, &lines[index], index, color, to_screen);
        }
    }
}

/// The stroke's number before its start, and arrows along it.
pub fn paint_order(
    painter: &Painter,
    line: &StrokeLine,
    index: usize,
    color: Color32,
    to_screen: &dyn Fn(Vec2) -> Pos2,
) {
    let heading = |along: f32| {
        (to_screen(line.point_at(along) + line.direction_at(along) * 10.0) - to_screen(line.point_at(along)))
            .normalized()
    };
    let badge = to_screen(line.point_at(0.0)) - heading(0.0) * 20.0;
    painter.circle(badge, 9.0, color, (1.5, HANDLE_OUTLINE));
    painter.text(badge, Align2::CENTER_CENTER, index + 1, FontId::proportional(12.0), HANDLE_OUTLINE);
    let on_screen = line.length() * to_screen(Vec2::ZERO).distance(to_screen(Vec2::X));
    let arrows = if on_screen < 40.0 { 0.0 } else { (on_screen / 220.0).ceil().min(40.0) };
    for arrow in 0..arrows as u32 {
        let along = line.length() * (arrow as f32 + 0.62) / arrows;
        let (tip, back) = (to_screen(line.point_at(along)), heading(along) * -10.0);
        painter.add(egui::Shape::convex_polygon(
            vec![tip, tip + back + back.rot90() * 0.5, tip + back - back.rot90() * 0.5],
            color,
            (1.0, HANDLE_OUTLINE),
        ));
    }
}

pub fn paint_checkpoint(painter: &Painter, place: Pos2, is_passed: bool) {
    let corners = [egui::vec2(0.0, -7.0), egui::vec2(7.0, 0.0), egui::vec2(0.0, 7.0), egui::vec2(-7.0, 0.0)]
        .map(|corner| place + corner);
    painter.add(egui::Shape::convex_polygon(
        corners.into(),
        if is_passed { CHECKPOINT } else { HANDLE_OUTLINE },
        (1.5, CHECKPOINT),
    ));
}
