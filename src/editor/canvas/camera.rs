//! The one mapping between the effect's pixels and the window's points.

use eframe::egui::{self, PointerButton, Pos2, Rect, Response, Ui};
use glam::{Vec2, vec2};

use crate::bake::Bounds;

const LEAST_ZOOM: f32 = 0.01;
const MOST_ZOOM: f32 = 64.0;

#[derive(Clone, Copy)]
pub struct Camera {
    pub rect: Rect,
    /// The point of the effect in the middle of `rect`.
    pub centre: Vec2,
    pub zoom: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { rect: Rect::ZERO, centre: Vec2::ZERO, zoom: 1.0 }
    }
}

impl Camera {
    pub fn to_screen(self, point: Vec2) -> Pos2 {
        self.rect.center().round() + egui::Vec2::from(((point - self.centre) * self.zoom).to_array())
    }

    pub fn to_effect(self, point: Pos2) -> Vec2 {
        let offset = (point - self.rect.center().round()) / self.zoom;
        self.centre + vec2(offset.x, offset.y)
    }

    pub fn rect_of(self, (min, max): Bounds) -> Rect {
        Rect::from_two_pos(self.to_screen(min), self.to_screen(max))
    }

    pub fn fit(&mut self, bounds: Option<Bounds>, most_zoom: f32) {
        let room = vec2(self.rect.width(), self.rect.height()) * 0.88;
        (self.centre, self.zoom) = bounds.map_or((Vec2::ZERO, 1.0), |(min, max)| {
            (min.midpoint(max).round(), (room / (max - min).max(Vec2::ONE)).min_element().clamp(LEAST_ZOOM, most_zoom))
        });
    }

    pub fn pan(&mut self, by: egui::Vec2) {
        self.centre -= vec2(by.x, by.y) / self.zoom;
    }

    /// The wheel and a pinch zoom about the pointer. The middle and right buttons pan.
    pub fn navigate(&mut self, ui: &Ui, canvas: &Response) {
        if canvas.dragged_by(PointerButton::Middle) || canvas.dragged_by(PointerButton::Secondary) {
            self.pan(canvas.drag_delta());
        }
        let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| canvas.contains_pointer()) else { return };
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp());
        if factor != 1.0 {
            let under_pointer = self.to_effect(pointer);
            self.zoom = (self.zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM);
            self.centre += under_pointer - self.to_effect(pointer);
        }
    }
}
