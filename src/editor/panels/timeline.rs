//! The ruler, a bar for each layer, events, and the live particle count.

use eframe::egui::{self, Align2, CursorIcon, FontId, Id, Rangef, Rect, Response, Sense, Ui, pos2};
use egui_plot::{Line, Plot, PlotBounds};

use crate::editor::Editor;
use crate::editor::theme::{Theme, icon_font};
use crate::effect::Kind;
use crate::{Event, EventKind};

const NAMES_WIDTH: f32 = 104.0;
const RULER_HEIGHT: f32 = 22.0;
const ROW_HEIGHT: f32 = 20.0;
const PLOT_HEIGHT: f32 = 34.0;
const END_GRIP: f32 = 6.0;
const TICK_STEPS: [f64; 3] = [1.0, 2.0, 5.0];

/// Maps seconds to the window's x.
#[derive(Clone, Copy)]
struct Axis {
    span: Rangef,
    length: f64,
}

impl Axis {
    fn x(self, time: f64) -> f32 {
        egui::lerp(self.span, (time / self.length).clamp(0.0, 1.0) as f32)
    }

    fn seconds(self, points: f32) -> f64 {
        f64::from(points / self.span.span()) * self.length
    }

    fn time(self, x: f32) -> f64 {
        self.seconds(x - self.span.min).max(0.0)
    }
}

fn tidy(seconds: f64) -> f64 {
    (seconds.max(0.0) * 100.0).round() / 100.0
}

fn font() -> FontId {
    FontId::proportional(11.5)
}

pub fn show(editor: &mut Editor, ui: &mut Ui) {
    let area = ui.available_rect_before_wrap();
    // The scale holds still in a drag, though the drag may change the effect's length.
    let held = ui.data(|data| data.get_temp(ui.scope_id())).filter(|_| ui.input(|input| input.pointer.any_down()));
    let axis = Axis {
        span: Rangef::new(area.left() + NAMES_WIDTH, area.right() - 8.0),
        length: held.unwrap_or(editor.preview.survey.length),
    };
    ui.data_mut(|data| data.insert_temp(ui.scope_id(), axis.length));
    let has_particles = editor.document.preset.layers.iter().any(|layer| matches!(layer.kind, Kind::Particles(_)));

    ui.spacing_mut().item_spacing.y = 0.0;
    ruler(editor, ui, axis);
    let count = editor.document.preset.layers.len();
    let height = (ui.available_height() - if has_particles { PLOT_HEIGHT + 3.0 } else { 0.0 }).max(ROW_HEIGHT);
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(ROW_HEIGHT).auto_shrink(false).show_rows(
        ui,
        ROW_HEIGHT,
        count,
        |ui, rows| {
            rows.for_each(|row| layer_row(editor, ui, count - 1 - row, axis));
        },
    );
    if has_particles {
        ui.add_space(3.0);
        count_plot(editor, ui, axis);
    }
    let (theme, x) = (Theme::of(ui), axis.x(editor.preview.playhead()));
    ui.painter().vline(x, area.top() + 6.0..=area.bottom(), (1.5, theme.playhead));
    ui.painter().add(egui::Shape::convex_polygon(
        vec![pos2(x - 5.0, area.top() + 1.0), pos2(x + 5.0, area.top() + 1.0), pos2(x, area.top() + 9.0)],
        theme.playhead,
        egui::Stroke::NONE,
    ));
}

pub fn grip(ui: &Ui, rect: Rect, id: Id, name: &str, cursor: CursorIcon) -> Response {
    let response = ui.interact(rect, id, Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    response.on_hover_and_drag_cursor(cursor)
}

pub fn end_grip(ui: &Ui, x: f32, rows: Rangef, id: Id, name: &str) -> Option<f32> {
    let response =
        grip(ui, Rect::from_x_y_ranges(x - END_GRIP..=x + END_GRIP, rows), id, name, CursorIcon::ResizeHorizontal);
    response.interact_pointer_pos().filter(|_| response.drag_delta().x != 0.0).map(|pointer| pointer.x)
}

fn ruler(editor: &mut Editor, ui: &mut Ui, axis: Axis) {
    let (row, theme) = (ui.allocate_space(egui::vec2(ui.available_width(), RULER_HEIGHT)).1, Theme::of(ui));
    let rect = Rect::from_x_y_ranges(axis.span, row.y_range());
    let scrubber = grip(
        ui,
        rect.expand2(egui::vec2(6.0, 0.0)),
        ui.scope_id().with("scrubber"),
        "Scrubber",
        CursorIcon::PointingHand,
    );
    let preview = &mut editor.preview;
    if let Some(pointer) = scrubber.interact_pointer_pos() {
        preview.playing = false;
        preview.seek(axis.time(pointer.x).min(axis.length));
    }
    if let Some((from, to)) = &mut preview.loop_range {
        ui.painter().rect_filled(Rect::from_x_y_ranges(axis.x(*from)..=axis.x(*to), rect.y_range()), 3, theme.selected);
        [*from, *to]
            .into_iter()
            .for_each(|end| _ = ui.painter().vline(axis.x(end), rect.y_range(), (3.0, theme.accent)));
        *from = end_grip(ui, axis.x(*from), rect.y_range(), ui.scope_id().with("from"), "Loop start")
            .map_or(*from, |x| tidy(axis.time(x).min(*to - 0.02)));
        *to = end_grip(ui, axis.x(*to), rect.y_range(), ui.scope_id().with("to"), "Loop end")
            .map_or(*to, |x| tidy(axis.time(x).min(axis.length).max(*from + 0.02)));
    }
    let wanted = axis.seconds(56.0).max(1e-3);
    let decade = 10f64.powf(wanted.log10().floor());
    let step = TICK_STEPS.iter().map(|step| step * decade).find(|&step| step >= wanted).unwrap_or(decade * 10.0);
    for tick in 0..=(axis.length / step * 5.0) as u32 {
        let (time, is_major) = (f64::from(tick) * step / 5.0, tick % 5 == 0);
        ui.painter().vline(
            axis.x(time),
            rect.bottom() - if is_major { 9.0 } else { 4.0 }..=rect.bottom(),
            (1.0, theme.weak_text.gamma_multiply(0.6)),
        );
        if is_major && axis.x(time) < axis.span.max - 20.0 {
            ui.painter().text(
                pos2(axis.x(time) + 4.0, rect.top() + 2.0),
                Align2::LEFT_TOP,
                (time * 1e4).round() / 1e4,
                font(),
                theme.weak_text,
            );
        }
    }
    event_marks(ui, preview.survey.events.iter().filter(|event| event.layer.is_none()), rect.bottom() - 5.0, axis);
}

fn event_marks<'a>(ui: &Ui, events: impl Iterator<Item = &'a Event>, y: f32, axis: Axis) {
    let theme = Theme::of(ui);
    for (index, event) in events.enumerate() {
        let centre = pos2(axis.x(event.time), y);
        let corners =
            [(0.0, -4.5), (4.5, 0.0), (0.0, 4.5), (-4.5, 0.0)].map(|corner| centre + egui::Vec2::from(corner));
        ui.painter().add(egui::Shape::convex_polygon(
            corners.into(),
            if event.kind == EventKind::Frame { theme.warning } else { theme.text },
            (1.0, theme.sunken),
        ));
        let mark = ui.interact(
            Rect::from_center_size(centre, egui::Vec2::splat(10.0)),
            ui.scope_id().with((index, y as i32)),
            Sense::hover(),
        );
        mark.on_hover_text(format!(
            "{} {} at {:.2} s",
            event.kind.name(),
            event.name.as_deref().unwrap_or_default(),
            event.time
        ));
    }
}

fn layer_row(editor: &mut Editor, ui: &mut Ui, index: usize, axis: Axis) {
    let (row, theme, id) =
        (ui.allocate_space(egui::vec2(ui.available_width(), ROW_HEIGHT)).1, Theme::of(ui), ui.scope_id().with(index));
    let effect = editor.document.effect();
    let over = effect.layer_end(index).unwrap_or(f64::MAX);
    let layer = &mut editor.document.preset.layers[index];
    let ((symbol, color), is_selected) = (theme.kind(&layer.kind), editor.selection.layer == Some(index));
    let (color, painter) = (color.gamma_multiply(if layer.hidden { 0.35 } else { 1.0 }), ui.painter());
    let track = Rect::from_x_y_ranges(axis.span, row.y_range().shrink(1.0));
    painter.rect_filled(track, 3, theme.sunken);
    painter.text(row.left_center(), Align2::LEFT_CENTER, char::from(symbol), icon_font(12.0), color);
    let names = ui.painter_at(row.with_max_x(axis.span.min - 6.0));
    names.text(
        row.left_center() + egui::vec2(18.0, 0.0),
        Align2::LEFT_CENTER,
        &layer.name,
        FontId::proportional(12.5),
        if is_selected { theme.text } else { theme.weak_text },
    );

    // The solid part is when it is active, and the faint part when what it emitted is dying out.
    let end = layer.duration.map_or(over, |duration| layer.start + duration).min(axis.length).max(layer.start);
    let bar = Rect::from_x_y_ranges(
        axis.x(layer.start)..=axis.x(end).max(axis.x(layer.start) + 4.0),
        track.y_range().shrink(2.0),
    );
    painter.rect_filled(bar.with_max_x(axis.x(over).max(bar.right())), 3, color.gamma_multiply(0.16));
    painter.rect(
        bar,
        3,
        color.gamma_multiply(if is_selected { 0.62 } else { 0.36 }),
        (1.0, color.gamma_multiply(if is_selected { 1.0 } else { 0.5 })),
        egui::StrokeKind::Inside,
    );

    let mut is_touched = ui.interact(row, id, Sense::CLICK).accessible_name(format!("Row of {}", layer.name)).clicked();
    let body = grip(ui, bar, id.with("bar"), &format!("Bar of {}", layer.name), CursorIcon::Grab);
    if body.drag_started() {
        ui.data_mut(|data| data.insert_temp(body.id, layer.start));
    }
    if let Some((start, moved)) = ui
        .data(|data| data.get_temp::<f64>(body.id))
        .zip(body.total_drag_delta())
        .filter(|_| body.drag_delta().x != 0.0)
    {
        layer.start = tidy(start + axis.seconds(moved.x));
    }
    if let Some(x) = end_grip(ui, bar.left(), bar.y_range(), id.with("start"), &format!("Start of {}", layer.name)) {
        let start = tidy(axis.time(x).min(end));
        (layer.duration, layer.start, is_touched) =
            (layer.duration.map(|duration| tidy(layer.start + duration - start)), start, true);
    }
    if let Some(x) = end_grip(ui, bar.right(), bar.y_range(), id.with("end"), &format!("End of {}", layer.name)) {
        (layer.duration, is_touched) = (Some(tidy(axis.time(x) - layer.start).max(0.01)), true);
    }
    event_marks(
        ui,
        editor.preview.survey.events.iter().filter(|event| event.layer.as_deref() == Some(&layer.name)),
        track.center().y,
        axis,
    );
    if is_touched || body.interact_pointer_pos().is_some() {
        editor.selection.select(Some(index));
    }
}

fn count_plot(editor: &Editor, ui: &mut Ui, axis: Axis) {
    let (row, theme) = (ui.allocate_space(egui::vec2(ui.available_width(), PLOT_HEIGHT)).1, Theme::of(ui));
    let counts = editor.preview.survey.counts.clone();
    let peak = counts.iter().map(|count| count[1]).fold(0.0, f64::max);
    ui.painter().text(
        row.left_center(),
        Align2::LEFT_CENTER,
        format!("Live particles\nup to {peak}"),
        font(),
        theme.weak_text,
    );
    let mut cell = ui.new_child(egui::UiBuilder::new().max_rect(Rect::from_x_y_ranges(axis.span, row.y_range())));
    let plot = Plot::new("count")
        .width(axis.span.span())
        .height(PLOT_HEIGHT)
        .min_size(egui::Vec2::ZERO)
        .show_axes(false)
        .show_grid(false)
        .show_x(false)
        .show_y(false);
    plot.sense(Sense::hover()).allow_zoom(false).allow_scroll(false).show(&mut cell, |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max([0.0, 0.0], [axis.length, peak.max(1.0) * 1.15]));
        plot.line(Line::new("particles", counts).color(theme.accent).fill(0.0).fill_alpha(0.18).allow_hover(false));
    });
}
