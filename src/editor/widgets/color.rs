//! The colour picker and the gradient editor.

use eframe::egui::color_picker::{Alpha, color_picker_hsva_2d};
use eframe::egui::ecolor::Hsva;
use eframe::egui::{self, Color32, Rect, Response, Sense, Ui};
use lucide_icons::Icon;

use super::{icon_button, name_field, paint_checker};
use crate::base::color::{Color, Gradient};
use crate::base::limits::CURVE_KEYS;
use crate::editor::theme::Theme;

const MARKER: f32 = 12.0;

fn shown(color: Color) -> Color32 {
    let [red, green, blue, alpha] = color.to_bytes();
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn color_button(ui: &mut Ui, color: &mut Color, width: f32, name: &str) {
    let (rect, response) = ui.allocate_exact_size(egui::vec2(width, 20.0), Sense::click());
    paint_checker(ui.painter(), rect, 5.0);
    ui.painter().rect(rect, 0, shown(*color), (1.0, Theme::of(ui).line), egui::StrokeKind::Outside);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    picker_popup(&response.on_hover_text(color.to_hex()), color);
}

fn picker_popup(button: &Response, color: &mut Color) {
    egui::Popup::menu(button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        // Grey and black have no hue, so the picker's own is kept for as long as it gives this colour.
        let id = button.id.with("hue");
        let kept = ui.data(|data| data.get_temp::<(Color, Hsva)>(id)).filter(|kept| kept.0 == *color);
        let [red, green, blue, _] = color.to_bytes();
        let mut hsva = kept.map_or(Hsva { a: color.0.w, ..Hsva::from_srgb([red, green, blue]) }, |kept| kept.1);
        ui.spacing_mut().slider_width = 250.0;
        let before = hsva;
        ui.name_inputs("Colour", |ui| color_picker_hsva_2d(ui, &mut hsva, Alpha::OnlyBlend));
        let is_touched =
            ui.input(|input| input.pointer.any_down() || input.pointer.any_released() || !input.keys_down.is_empty());
        if hsva != before && is_touched {
            let [red, green, blue] = Hsva { a: 1.0, ..hsva }.to_srgb();
            *color = Color::from_bytes([red, green, blue, (hsva.a.abs() * 255.0).round() as u8]);
        }
        ui.data_mut(|data| data.insert_temp(id, (*color, hsva)));
        let (field, typed) = name_field(ui, id.with("hex"), &color.to_hex(), 242.0);
        field.accessible_name("Hex colour");
        *color = typed.and_then(|text| Color::from_hex(&text)).unwrap_or(*color);
    });
}

/// A plain colour with a button to add stops, or a bar: click it to add a stop, and drag, click or right-click a stop.
pub fn gradient_editor(ui: &mut Ui, id: egui::Id, gradient: &mut Gradient, name: &str) {
    if let [(_, only)] = &mut gradient.stops[..] {
        color_button(ui, only, ui.available_width() - super::numbers::ICON_WIDTH, name);
        if icon_button(ui, Icon::Plus, &format!("{name}: make it a gradient")).clicked() {
            gradient.stops = vec![(0.0, *only), (1.0, Color(only.0.with_w(0.0)))];
        }
        return;
    }
    let (rect, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), 22.0 + MARKER), Sense::hover());
    let bar =
        Rect::from_min_max(rect.min + egui::vec2(MARKER / 2.0, 1.0), rect.max - egui::vec2(MARKER / 2.0, MARKER + 1.0));
    let (x_of, place_of) = (
        |place: f32| bar.left() + place * bar.width(),
        |x: f32| (((x - bar.left()) / bar.width()).clamp(0.0, 1.0) * 200.0).round() / 200.0,
    );
    let response = ui.interact(bar, id, Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{name} gradient")));
    if let Some(pointer) =
        response.interact_pointer_pos().filter(|_| response.clicked() && (gradient.stops.len() as u64) < CURVE_KEYS.max)
    {
        let place = place_of(pointer.x);
        let stop = (place, Color::from_bytes(gradient.at(place).to_bytes()));
        gradient.stops.insert(gradient.stops.partition_point(|stop| stop.0 <= place), stop);
    }
    response.on_hover_text("Click to add a stop");

    paint_checker(ui.painter(), bar, 5.0);
    let mut mesh = egui::Mesh::default();
    for step in 0..=64 {
        let place = step as f32 / 64.0;
        [bar.top(), bar.bottom()]
            .into_iter()
            .for_each(|y| mesh.colored_vertex(egui::pos2(x_of(place), y), shown(gradient.at(place))));
        mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| step * 2 + corner).into_iter().filter(|_| step < 64));
    }
    ui.painter().add(mesh);

    let mut removed = None;
    for index in 0..gradient.stops.len() {
        // A stop stays between its neighbours, so that it keeps its index, and the drag its grip.
        let (low, high) = (
            gradient.stops.get(index.wrapping_sub(1)).map_or(0.0, |stop| stop.0),
            gradient.stops.get(index + 1).map_or(1.0, |stop| stop.0),
        );
        let (place, color) = &mut gradient.stops[index];
        let marker = Rect::from_center_size(
            egui::pos2(x_of(*place), rect.bottom() - MARKER / 2.0 - 1.0),
            egui::Vec2::splat(MARKER),
        );
        let response = ui.interact(marker.expand(2.0), id.with(index), Sense::click_and_drag());
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{name} stop {}", index + 1)));
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            *place = place_of(pointer.x).max(low).min(high);
        }
        removed = removed.or(response.secondary_clicked().then_some(index));
        let outline =
            if response.hovered() || response.dragged() { Theme::of(ui).accent } else { Theme::of(ui).weak_text };
        ui.painter().vline(marker.center().x, bar.bottom() - 5.0..=marker.top(), (1.5, outline));
        ui.painter().rect(marker, 3, shown(Color(color.0.with_w(1.0))), (1.5, outline), egui::StrokeKind::Inside);
        picker_popup(&response.on_hover_text("Click to change the colour, drag to move, right-click to delete"), color);
    }
    if let Some(index) = removed {
        gradient.stops.remove(index);
        if let [only] = &mut gradient.stops[..] {
            only.0 = 0.0;
        }
    }
}
