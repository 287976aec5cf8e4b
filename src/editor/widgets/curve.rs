//! The curve editor.

use eframe::egui::{self, Pos2, Rect, Response, Sense, Ui};
use egui_plot::{Line, Plot, PlotBounds, PlotPoint, PlotTransform, Points};
use glam::{Vec2, vec2};

use super::words;
use crate::base::curve::Curve;
use crate::base::limits::CURVE_KEYS;
use crate::editor::theme::Theme;

const GRIP: f32 = 11.0;

/// The key being dragged, and the plot's range, which holds still meanwhile.
#[derive(Clone, Copy)]
struct Drag {
    key: usize,
    range: (f32, f32),
}

fn value_range(curve: &Curve) -> (f32, f32) {
    curve.keys.iter().fold((0.0, 1.0), |(low, high), key| (key.y.min(low), key.y.max(high)))
}

fn samples(curve: &Curve, count: u32) -> impl Iterator<Item = Vec2> + use<> {
    let ramp = curve.ramp();
    (0..=count).map(move |step| step as f32 / count as f32).map(move |place| vec2(place, ramp.at(place)))
}

/// A button that shows a curve's shape.
pub fn curve_button(ui: &mut Ui, curve: &Curve, width: f32, is_lit: bool, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(egui::vec2(width, 22.0), Sense::click());
    let (theme, (low, high), inner) = (Theme::of(ui), value_range(curve), rect.shrink(4.0));
    ui.painter().rect_filled(rect, 4, if is_lit { theme.selected } else { ui.style().interact(&response).bg_fill });
    let points =
        samples(curve, 32).map(|point| inner.lerp_inside(egui::vec2(point.x, (high - point.y) / (high - low))));
    ui.painter().line(points.collect(), (1.5, theme.accent));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    response.on_hover_text(name)
}

/// Press to add a key or to drag one, and right-click a key to delete it. Values stay at or above `least`.
pub fn curve_editor(ui: &mut Ui, id: egui::Id, curve: &mut Curve, least: f32, name: &str) {
    let theme = Theme::of(ui);
    let mut drag = ui.data(|data| data.get_temp::<Drag>(id));
    let range = drag.map_or_else(|| value_range(curve), |drag| drag.range);
    let margin = f64::from(range.1 - range.0) * 0.12;
    let as_plot = |point: Vec2| [f64::from(point.x), f64::from(point.y)];
    let line = Line::new("curve", samples(curve, 160).map(as_plot).collect::<Vec<_>>())
        .color(theme.accent)
        .width(2.0)
        .allow_hover(false);
    let keys = Points::new("keys", curve.keys.iter().copied().map(as_plot).collect::<Vec<_>>())
        .radius(4.5)
        .color(theme.text)
        .allow_hover(false);
    let plot = Plot::new(id.with("plot"))
        .height(130.0)
        .show_axes([false, true])
        .y_axis_min_width(22.0)
        .show_x(false)
        .show_y(false)
        .grid_spacing(24.0..=160.0);
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false);
    let shown = plot.show(ui, |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max(
            [-0.04, f64::from(range.0) - margin],
            [1.04, f64::from(range.1) + margin],
        ));
        plot.line(line);
        plot.points(keys);
    });
    let (response, transform) = (shown.response, shown.transform);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{name} plot")));
    let at = |pointer: Pos2| {
        let value = transform.value_from_position(pointer);
        (vec2((value.x as f32).clamp(0.0, 1.0), (value.y as f32).max(least)) * 100.0).round() / 100.0
    };

    let (pressed, moved) = ui.input(|input| (input.pointer.primary_pressed(), input.pointer.is_decidedly_dragging()));
    let origin = ui.input(|input| input.pointer.press_origin()).or(response.interact_pointer_pos());
    if let Some(pointer) = origin.filter(|_| pressed && (response.is_pointer_button_down_on() || response.clicked())) {
        let key = key_near(curve, &transform, pointer).or_else(|| {
            let index = curve.keys.partition_point(|key| key.x <= at(pointer).x);
            ((curve.keys.len() as u64) < CURVE_KEYS.max).then(|| curve.keys.insert(index, at(pointer))).map(|()| index)
        });
        drag = key.map(|key| Drag { key, range });
    }
    if let Some((Drag { key, .. }, pointer)) =
        drag.filter(|drag| moved && drag.key < curve.keys.len()).zip(response.interact_pointer_pos())
    {
        let (low, high) = (
            curve.keys.get(key.wrapping_sub(1)).map_or(0.0, |key| key.x),
            curve.keys.get(key + 1).map_or(1.0, |key| key.x),
        );
        curve.keys[key] = vec2(at(pointer).x.max(low).min(high), at(pointer).y);
    }
    let hovered = response.hover_pos().and_then(|pointer| key_near(curve, &transform, pointer));
    if let Some(key) = hovered.filter(|_| response.secondary_clicked() && curve.keys.len() > 1) {
        curve.keys.remove(key);
    } else if let Some(key) = drag.map(|drag| drag.key).or(hovered).and_then(|key| curve.keys.get(key)) {
        let corner = Rect::shrink(*transform.frame(), 5.0).right_top();
        ui.painter().text(
            corner,
            egui::Align2::RIGHT_TOP,
            format!("{:.2}, {:.2}", key.x, key.y),
            egui::FontId::proportional(11.0),
            theme.weak_text,
        );
        ui.painter().circle_stroke(
            transform.position_from_point(&PlotPoint::new(key.x, key.y)),
            7.0,
            (1.5, theme.accent),
        );
    }
    ui.data_mut(|data| match drag.filter(|_| response.is_pointer_button_down_on()) {
        Some(drag) => _ = data.insert_temp(id, drag),
        None => data.remove::<Drag>(id),
    });
    response.on_hover_text("Click to add a key, drag to move one, right-click to delete it");

    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (shape_name, shape) in Curve::shapes() {
            if curve_button(ui, &shape, 30.0, shape == *curve, &words(shape_name)).clicked() {
                *curve = shape;
            }
        }
        ui.checkbox(&mut curve.smooth, "Smooth");
    });
}

fn key_near(curve: &Curve, transform: &PlotTransform, pointer: Pos2) -> Option<usize> {
    let distances =
        curve.keys.iter().map(|key| transform.position_from_point(&PlotPoint::new(key.x, key.y)).distance(pointer));
    distances.enumerate().filter(|near| near.1 <= GRIP).min_by(|a, b| a.1.total_cmp(&b.1)).map(|near| near.0)
}
