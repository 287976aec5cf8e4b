//! The freehand tool.

use glam::Vec2;

use crate::editor::Editor;
use crate::editor::edits::strokes;

/// How closely the curve keeps to the drawn line, in points on the screen. A hand shakes about this much.
const TOLERANCE: f32 = 3.5;
/// The line is resampled at no more than this many even places.
const MOST_SAMPLES: f32 = 600.0;

pub fn add_stroke(editor: &mut Editor, drawn: &[Vec2]) {
    editor.ensure_path();
    let pose = editor.selected_pose();
    let tolerance = TOLERANCE / (editor.canvas.camera.zoom * pose.scale).max(1e-6);
    let line = resample(&drawn.iter().map(|&point| pose.undo(point)).collect::<Vec<_>>(), tolerance);
    let Some(path) = editor.selection.path_in(&mut editor.document.preset) else { return };
    path.strokes.push(strokes::fit(&line, path.tension, tolerance));
    editor.selection.stroke = Some(path.strokes.len() - 1);
    editor.selection.points.clear();
}

/// Even spacing makes the fit the same for a quick hand and a slow one.
fn resample(line: &[Vec2], least_spacing: f32) -> Vec<Vec2> {
    let spacing = least_spacing.max(line.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>() / MOST_SAMPLES);
    let (mut samples, mut last) = (vec![line[0]], line[0]);
    for &point in line {
        for _ in 0..(last.distance(point) / spacing) as u32 {
            last = last.move_towards(point, spacing);
            samples.push(last);
        }
    }
    if let [_, .., end] = &mut samples[..] {
        *end = line[line.len() - 1];
    }
    samples
}
