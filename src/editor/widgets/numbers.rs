//! Numbers, points and ranges. Showing one never changes it.

use eframe::egui::emath::Numeric;
use eframe::egui::{self, DragValue, Response, Ui};
use glam::Vec2;
use lucide_icons::Icon;

use super::icon_toggle;
use crate::base::params::Spec;
use crate::base::track::Range;

pub const ICON_WIDTH: f32 = 27.0;

/// `role` tells it from the other numbers in its row, as "x" does.
pub fn number<T: Numeric>(ui: &mut Ui, value: &mut T, spec: &Spec, width: f32, name: &str, role: &str) -> Response {
    let most = spec.limit.map_or(spec.max, |limit| spec.max.min(limit.max as f64));
    // Large values move faster, so that a count of 10,000 is as easy to drag as one of 10.
    let speed = spec.step.max(value.to_f64().abs() * 0.002);
    let decimals = if T::INTEGRAL { 0 } else { (1.0 - spec.step.log10()).clamp(1.0, 4.0) as usize };
    let mut copy = *value;
    let mut drag = DragValue::new(&mut copy)
        .range(spec.min..=most)
        .clamp_existing_to_range(false)
        .speed(speed)
        .update_while_editing(true);
    drag = drag.custom_formatter(move |value, _| {
        let text = format!("{value:.*}", if value.abs() < 1.0 { decimals.max(3) } else { decimals });
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
    });
    if !spec.unit.is_empty() && (width > 72.0 || spec.unit.chars().count() <= 2) {
        drag = drag.suffix(
            egui::RichText::new(if spec.unit.starts_with(['°', '/', '×']) {
                spec.unit.into()
            } else {
                format!(" {}", spec.unit)
            })
            .weak(),
        );
    }
    if matches!(role, "x" | "y") {
        drag = drag.prefix(egui::RichText::new(format!("{role} ")).weak());
    }
    let response = ui.add_sized([width.max(30.0), 22.0], drag.clip_text(true));
    // Leaving the field parses its rounded text again, which is not an edit.
    let is_typing = ui
        .input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Text(_) | egui::Event::Paste(_))));
    if copy.to_f64().is_finite() && (!response.lost_focus() || is_typing) {
        *value = copy;
    }
    let full_name = if role.is_empty() { name.to_owned() } else { format!("{name} {role}") };
    response.accessible_name(&full_name).on_hover_text(if spec.unit.is_empty() {
        full_name
    } else {
        format!("{full_name}, in {}", spec.unit)
    })
}

pub fn point(ui: &mut Ui, point: &mut Vec2, spec: &Spec, name: &str) {
    let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
    number(ui, &mut point.x, spec, width, name, "x");
    number(ui, &mut point.y, spec, width, name, "y");
}

/// One number, or the two ends of a random range. `reserved` is width to leave free after it.
pub fn range(ui: &mut Ui, id: egui::Id, range: &mut Range, spec: &Spec, name: &str, reserved: f32) {
    let width = ui.available_width() - ICON_WIDTH - reserved;
    // The two fields stay while one is being edited, even as its value passes the other's.
    let is_split = !range.is_fixed() || ui.data(|data| data.get_temp(id).unwrap_or(false));
    let mut is_busy = false;
    if is_split {
        for (end, role) in [(&mut range.0, "from"), (&mut range.1, "to")] {
            let response = number(ui, end, spec, (width - ui.spacing().item_spacing.x) / 2.0, name, role);
            is_busy |= response.is_pointer_button_down_on() || response.has_focus();
        }
    } else {
        number(ui, &mut range.0, spec, width, name, "");
        range.1 = range.0;
    }
    ui.data_mut(|data| data.insert_temp(id, is_busy));
    if icon_toggle(ui, Icon::Dices, &format!("{name}: random between two values"), is_split).clicked() {
        let (middle, half) = (range.mean(), (range.mean().abs() / 4.0).max(spec.step as f32 * 20.0));
        let bounded = |end: f32| end.clamp(spec.min as f32, spec.max as f32);
        *range = if is_split { middle.into() } else { Range(bounded(middle - half), bounded(middle + half)) };
    }
}
