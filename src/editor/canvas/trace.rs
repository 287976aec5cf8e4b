//! The trace tool: the author plays the tracing exercise.

use eframe::egui::{self, Color32, Ui};
use glam::Vec2;
use lucide_icons::Icon;

use super::level_of_detail::CurveBudget;
use super::path_overlay::{paint_checkpoint, paint_order};
use super::tools::Tool;
use crate::editor::Editor;
use crate::editor::theme::{HANDLE, HANDLE_OUTLINE, HANDLE_SELECTED, Theme, icon};
use crate::effect::Kind;
use crate::path::StrokeLine;
use crate::{Pose, TraceEvent};

/// A demonstration moves at this many pixels a second, and takes between these times.
const DEMONSTRATION_SPEED: f32 = 350.0;
const DEMONSTRATION_SECONDS: (f32, f32) = (0.5, 3.0);
const MOST_CORRIDOR_STEPS: f32 = 1500.0;

#[derive(Default)]
pub struct Exercise {
    /// Each finished stroke, and its accuracy.
    scores: Vec<(usize, f32)>,
    advice: Option<&'static str>,
    /// How far along the stroke a demonstration has got.
    demonstrated: Option<f32>,
}

impl Editor {
    pub(super) fn restart_tracing(&mut self) {
        self.canvas.exercise = Exercise::default();
        self.preview.playing = true;
        let name = self.selection.layer.map(|index| self.document.preset.layers[index].name.as_str());
        if let Err(error) = self.preview.player.start_tracing(name) {
            self.notices.tell(error);
            self.canvas.tool = Tool::Select;
        }
    }
}

/// The stroke being traced, where its path stands, and the tolerance.
fn current_stroke(editor: &Editor) -> Option<(&StrokeLine, Pose, f32)> {
    let player = &editor.preview.player;
    let layer = player.traced_layer()?;
    let Kind::Path(path) = &player.effect().preset().layers[layer].kind else { return None };
    Some((
        player.effect().route(layer)?.strokes().get(player.tracer()?.strokes_done())?,
        player.layer_pose(layer)?,
        path.tolerance,
    ))
}

/// Opaque discs and bars, so that overlaps do not show.
pub fn paint_corridor(editor: &Editor, ui: &Ui) {
    let Some((line, pose, tolerance)) = current_stroke(editor) else { return };
    let (camera, [red, green, blue]) = (editor.canvas.camera, editor.preferences.background);
    let radius = tolerance * pose.scale * camera.zoom;
    let steps = (line.length() / (tolerance / 4.0)).clamp(1.0, MOST_CORRIDOR_STEPS).ceil();
    let centres: Vec<_> = (0..=steps as u32)
        .map(|step| camera.to_screen(pose.apply(line.point_at(line.length() * step as f32 / steps))))
        .collect();
    for (strength, radius) in [(0.35, radius), (0.1, radius - 1.5)] {
        let color = Color32::from_rgb(red, green, blue).lerp_to_gamma(HANDLE, strength);
        ui.painter().extend(centres.iter().map(|&centre| egui::Shape::circle_filled(centre, radius, color)));
        ui.painter().extend(
            centres.windows(2).map(|pair| egui::Shape::line_segment([pair[0], pair[1]], (radius * 2.0, color))),
        );
    }
}

pub fn show(editor: &mut Editor, ui: &Ui) {
    let exercise = &mut editor.canvas.exercise;
    for event in editor.preview.player.trace_events() {
        match event {
            TraceEvent::Grabbed { .. } => exercise.advice = None,
            TraceEvent::StrokeDone { stroke, accuracy } => exercise.scores.push((stroke, accuracy)),
            TraceEvent::Refused { reason, .. } => exercise.advice = Some(reason.advice()),
            TraceEvent::Checkpoint { .. } | TraceEvent::Finished => {}
        }
    }
    let mut demonstrated = editor.canvas.exercise.demonstrated;
    if let Some(((line, pose, _), tracer)) = current_stroke(editor).zip(editor.preview.player.tracer()) {
        let (painter, to_screen) = (ui.painter(), |point: Vec2| editor.canvas.camera.to_screen(pose.apply(point)));
        let runs =
            CurveBudget::new(editor.canvas.camera.rect).clip_curve(line.points().iter().map(|&point| to_screen(point)));
        painter.extend(runs.into_iter().flatten().map(|run| egui::Shape::line(run, (1.0, HANDLE))));
        paint_order(painter, line, tracer.strokes_done(), HANDLE, &to_screen);
        for &along in line.checkpoints().iter().take(500) {
            paint_checkpoint(painter, to_screen(line.point_at(along)), along <= tracer.along());
        }
        let pen = to_screen(line.point_at(tracer.along()));
        painter.circle(
            pen,
            9.0,
            if tracer.is_held() { HANDLE_SELECTED } else { Color32::WHITE },
            (2.0, HANDLE_OUTLINE),
        );
        painter.circle_stroke(pen, 14.0, (1.5, HANDLE_SELECTED));
        if let Some(along) = demonstrated {
            painter.circle(
                to_screen(line.point_at(along)),
                12.0,
                HANDLE_SELECTED.gamma_multiply(0.6),
                (2.0, Color32::WHITE),
            );
            let seconds = (line.length() / DEMONSTRATION_SPEED).clamp(DEMONSTRATION_SECONDS.0, DEMONSTRATION_SECONDS.1);
            demonstrated = Some(along + line.length() / seconds * ui.input(|input| input.stable_dt))
                .filter(|&along| along < line.length());
            ui.ctx().request_repaint();
        }
    }
    editor.canvas.exercise.demonstrated = demonstrated;
    let area = egui::Area::new(ui.scope_id().with("exercise"))
        .fixed_pos(editor.canvas.camera.rect.min + egui::vec2(10.0, 10.0));
    area.show(ui.ctx(), |ui| egui::Frame::popup(ui.style()).show(ui, |ui| show_report(editor, ui)));
}

fn show_report(editor: &mut Editor, ui: &mut Ui) {
    let Some(tracer) = editor.preview.player.tracer() else { return };
    let (stroke, is_finished, progress) = (tracer.strokes_done(), tracer.is_finished(), tracer.progress());
    ui.set_width(170.0);
    ui.label(if is_finished { "All strokes done".into() } else { format!("Stroke {}", stroke + 1) });
    ui.add(egui::ProgressBar::new(progress).desired_height(5.0).fill(Theme::of(ui).accent));
    for (stroke, accuracy) in editor.canvas.exercise.scores.iter().rev().take(8).rev() {
        ui.weak(format!("Stroke {}: {:.0}% accurate", stroke + 1, accuracy * 100.0));
    }
    if let Some(advice) = editor.canvas.exercise.advice {
        ui.add(egui::Label::new(egui::RichText::new(advice).color(Theme::of(ui).warning)).wrap());
    }
    let mut action = |symbol, name: &str, enabled| {
        ui.add_enabled(enabled, egui::Button::new((icon(symbol), name)).frame_when_inactive(false))
            .accessible_name(name)
            .clicked()
    };
    if action(Icon::Play, "Show me", !is_finished) {
        editor.canvas.exercise.demonstrated = Some(0.0);
    }
    if action(Icon::RotateCcw, "Restart stroke", !is_finished) {
        editor.preview.player.trace_from(stroke);
    }
    if action(Icon::SkipBack, "Start over", true) {
        editor.restart_tracing();
    }
}
