//! Handles for whatever in the selected layer has a place or a size.

use eframe::egui::{self, Color32, Pos2, Rect, Sense, Ui};
use glam::{Vec2, vec2};

use super::tools::Tool;
use super::{Camera, GRIP};
use crate::base::pose::Pose;
use crate::base::track::Range;
use crate::editor::Editor;
use crate::editor::theme::{CHECKPOINT, HANDLE, HANDLE_OUTLINE, HANDLE_SELECTED};
use crate::effect::Kind;
use crate::particles::{Particles, Shape};

/// The lengths on the screen of the rotation arm and the direction cone.
const ARM: f32 = 46.0;
const CONE: f32 = 92.0;

/// Draws guides and handles in one layer's own space.
struct Board<'a> {
    ui: &'a Ui,
    camera: Camera,
    pose: Pose,
    grid: Option<f32>,
}

pub fn show(editor: &mut Editor, ui: &Ui) {
    let Some(index) = editor.selection.layer.filter(|_| editor.canvas.tool == Tool::Select) else { return };
    let is_travelling = editor.preview.player.effect().preset().layers[index].follow.is_some();
    let pose = editor.selected_pose();
    let board = Board {
        ui,
        camera: editor.canvas.camera,
        pose,
        grid: editor.preferences.snap.then_some(editor.preferences.grid_size),
    };
    let layer = &mut editor.document.preset.layers[index];
    // A handle that moves cannot be caught, and a sub-emitter has no one place.
    let is_brood = matches!(&layer.kind, Kind::Particles(particles) if particles.source.is_some());
    if (is_travelling && editor.preview.playing) || is_brood || pose.scale < 1e-3 {
        return;
    }
    match &mut layer.kind {
        Kind::Particles(particles) => board.particles(particles),
        Kind::Streak(streak) => {
            let half = vec2(0.0, (streak.stroke / 2.0).max(board.points(14.0)));
            board.line([-half, half], HANDLE);
            board.handle("Streak width", -half, HANDLE).inspect(|to| streak.stroke = (to.y.abs() * 2.0).round());
        }
        Kind::Clip(clip) => {
            // The pictures hold still while the pivot moves over them.
            if let Some(to) = board.handle("Pivot", Vec2::ZERO, CHECKPOINT).map(Vec2::round) {
                clip.pivot += to;
                layer.position = layer.pose().apply(to);
            }
        }
        // Its own handles would get in the way of its points.
        Kind::Path(_) if editor.selection.stroke.is_some() => return,
        Kind::Path(_) => {}
    }
    let arm = Vec2::NEG_Y.rotate(Vec2::from_angle(-0.6)) * board.points(ARM);
    board.line([Vec2::ZERO, arm], Color32::GRAY);
    if let Some(to) = board.free_handle("Rotation", arm, Color32::WHITE) {
        layer.rotation = board.angle(layer.rotation + arm.angle_to(to).to_degrees());
    }
    if !matches!(layer.kind, Kind::Clip(_)) {
        let in_parent = |to| layer.pose().apply(to).round();
        layer.position = board.handle("Position", Vec2::ZERO, HANDLE_SELECTED).map_or(layer.position, in_parent);
    }
}

impl Board<'_> {
    fn to_screen(&self, point: Vec2) -> Pos2 {
        self.camera.to_screen(self.pose.apply(point))
    }

    /// A length on the screen, in the layer's pixels.
    fn points(&self, length: f32) -> f32 {
        length / (self.camera.zoom * self.pose.scale)
    }

    fn angle(&self, degrees: f32) -> f32 {
        let step = if self.grid.is_some() || self.ui.input(|input| input.modifiers.shift) { 15.0 } else { 1.0 };
        (degrees / step).round() * step + 0.0
    }

    fn line(&self, points: impl IntoIterator<Item = Vec2>, color: Color32) {
        self.ui
            .painter()
            .line(points.into_iter().map(|point| self.to_screen(point)).collect(), (1.0, color.gamma_multiply(0.65)));
    }

    fn arc(&self, radii: Vec2, arc: Range, color: Color32) {
        let span = (arc.1 - arc.0).clamp(-360.0, 360.0);
        self.line((0..=64).map(|step| towards(arc.0 + span * step as f32 / 64.0) * radii), color);
    }

    /// A rectangle with a handle at its corner, which sets its size.
    fn rectangle(&self, name: &str, centre: Vec2, size: &mut Vec2, color: Color32) {
        let half = *size / 2.0;
        self.line(
            [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)]
                .map(|corner| centre + Vec2::from(corner) * half),
            color,
        );
        // With no size, the handle stands off a little so that it can be caught.
        let corner = if half == Vec2::ZERO { Vec2::splat(self.points(20.0)) } else { half };
        *size = self.handle(name, centre + corner, color).map_or(*size, |to| ((to - centre).abs() * 2.0).round());
    }

    /// Gives where it has been dragged to.
    fn free_handle(&self, name: &str, at: Vec2, color: Color32) -> Option<Vec2> {
        let place = self.to_screen(at);
        let response = self.ui.interact(
            Rect::from_center_size(place, egui::Vec2::splat(GRIP * 2.0)),
            self.ui.scope_id().with(name),
            Sense::DRAG,
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{name} handle")));
        self.ui.painter().circle(
            place,
            if response.hovered() || response.dragged() { 6.5 } else { 5.0 },
            color,
            (1.5, HANDLE_OUTLINE),
        );
        let has_moved = response.dragged() && response.drag_delta() != egui::Vec2::ZERO;
        let pointer =
            response.on_hover_and_drag_cursor(egui::CursorIcon::Grab).on_hover_text(name).interact_pointer_pos();
        pointer.filter(|_| has_moved).map(|pointer| self.pose.undo(self.camera.to_effect(pointer)))
    }

    /// As [`free_handle`](Self::free_handle), on the grid if snapping is on.
    fn handle(&self, name: &str, at: Vec2, color: Color32) -> Option<Vec2> {
        let to = self.free_handle(name, at, color)?;
        Some(self.grid.map_or(to, |size| self.pose.undo((self.pose.apply(to) / size).round() * size)))
    }

    fn particles(&self, particles: &mut Particles) {
        self.shape(&mut particles.shape, particles.squash);
        for (burst, number) in
            particles.bursts.iter_mut().zip(1..).filter(|(burst, _)| burst.sites > 1 || burst.area != Vec2::ZERO)
        {
            self.rectangle(&format!("Burst {number} area"), Vec2::ZERO, &mut burst.area, CHECKPOINT);
        }
        let radius = particles.radius.to.as_mut().unwrap_or(&mut particles.radius.from);
        if *radius != Range::ZERO {
            [radius.0, radius.1]
                .into_iter()
                .for_each(|end| self.arc(vec2(end, end * particles.squash), Range(0.0, 360.0), HANDLE_SELECTED));
            if let Some(to) = self.handle("Radius", vec2(-radius.max(), 0.0), HANDLE_SELECTED) {
                let shift = (-to.x).round().max(1.0) - radius.max();
                *radius = Range(radius.0 + shift, radius.1 + shift);
            }
        }
        if !particles.outward && (particles.speed != 0.0.into() || particles.radius != 0.0.into()) {
            self.cone(&mut particles.direction.from);
        }
        if let Some(homing) = &mut particles.homing {
            homing.target = self.handle("Homing target", homing.target, CHECKPOINT).map_or(homing.target, Vec2::round);
        }
        if let Some(area) = &mut particles.bounds {
            self.rectangle("Bounds", area.centre, &mut area.size, Color32::GRAY);
        }
        if let Some(floor) = &mut particles.floor {
            let effect = Board { pose: Pose::IDENTITY, ..*self };
            let middle = vec2(self.camera.centre.x, floor.y);
            effect.line(
                [-1.0, 1.0].map(|side| middle + Vec2::X * side * effect.points(self.camera.rect.width())),
                CHECKPOINT,
            );
            floor.y = effect
                .handle("Floor", middle + Vec2::X * effect.points(120.0), CHECKPOINT)
                .map_or(floor.y, |to| to.y.round());
        }
    }

    fn shape(&self, shape: &mut Shape, squash: f32) {
        let round = |radius: &mut f32, thickness: f32, aspect: f32, arc: Range| {
            let radii = vec2(1.0, aspect * squash);
            [*radius, (*radius - thickness).max(0.0)]
                .into_iter()
                .for_each(|radius| self.arc(radii * radius, arc, HANDLE));
            *radius = self.handle("Shape radius", vec2(*radius, 0.0), HANDLE).map_or(*radius, |to| to.x.abs().round());
        };
        match shape {
            Shape::Point | Shape::Path(_) => {}
            Shape::Line(line) => {
                let end = towards(line.angle) * line.length / 2.0;
                self.line([-end, end], HANDLE);
                if let Some(to) = self.handle("Line end", end, HANDLE) {
                    (line.length, line.angle) = ((to.length() * 2.0).round(), self.angle(to.to_angle().to_degrees()));
                }
            }
            Shape::Box(shape) => self.rectangle("Box size", Vec2::ZERO, &mut shape.size, HANDLE),
            Shape::Disc(disc) => round(&mut disc.radius, 0.0, disc.aspect, disc.arc),
            Shape::Ring(ring) => round(&mut ring.radius, ring.thickness, ring.aspect, ring.arc),
        }
    }

    /// One handle aims the cone, and one opens it.
    fn cone(&self, direction: &mut Range) {
        let (middle, half, reach) =
            (direction.mean(), ((direction.1 - direction.0).abs() / 2.0).min(180.0), self.points(CONE));
        self.arc(
            Vec2::splat(reach),
            Range(middle - half, middle + half),
            HANDLE.gamma_multiply(if half < 180.0 { 1.0 } else { 0.4 }),
        );
        if half < 180.0 {
            self.line([towards(middle - half) * reach, Vec2::ZERO, towards(middle + half) * reach], HANDLE);

            self.line([Vec2::ZERO, towards(middle) * reach * 1.3], HANDLE);
            if let Some(to) = self.free_handle("Direction", towards(middle) * reach * 1.3, HANDLE) {
                let aim = self.angle(middle + towards(middle).angle_to(to).to_degrees());
                *direction = Range(aim - half, aim + half);
            }
        }
        if let Some(to) = self.free_handle("Spread", towards(middle + half) * reach, HANDLE) {
            let half = self.angle(towards(middle).angle_to(to).to_degrees().abs());
            *direction = Range(middle - half, middle + half);
        }
    }
}

fn towards(degrees: f32) -> Vec2 {
    Vec2::from_angle(degrees.to_radians())
}
