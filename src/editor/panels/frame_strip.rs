//! A clip's frames as thumbnails, with its labels as bars above them.

use eframe::egui::{self, Align2, Color32, CursorIcon, FontId, Rangef, Rect, Sense, Ui};
use glam::{Vec2, vec2};
use lucide_icons::Icon;

use super::clip_details::{add_label_button, play_label};
use super::timeline::{end_grip, grip};
use crate::bake::{Bounds, unite};
use crate::clip::{Clip, Frame};
use crate::editor::Editor;
use crate::editor::commands::Command;
use crate::editor::edits::frames;
use crate::editor::theme::{STAGE, Theme, icon_font};
use crate::editor::widgets::{command_button, icon_button};

/// The width of one frame number is fitted to the panel, between these.
const LEAST_WIDTH: f32 = 10.0;
const LEAST_PICTURE_WIDTH: f32 = 56.0;
const MOST_WIDTH: f32 = 76.0;
const LANE_HEIGHT: f32 = 20.0;
const MOST_LANES: usize = 3;

/// Maps frame numbers to the window's x.
#[derive(Clone, Copy)]
struct Scale {
    left: f32,
    width: f32,
    count: u32,
}

impl Scale {
    fn x(self, number: u32) -> f32 {
        self.left + (number - 1) as f32 * self.width
    }

    /// The number whose left edge is nearest to `x`.
    fn edge_at(self, x: f32) -> u32 {
        ((x - self.left) / self.width).round() as u32 + 1
    }

    fn number_at(self, x: f32) -> u32 {
        self.edge_at(x - self.width / 2.0)
    }
}

/// Marks a drag of the selected pictures.
struct Dragged;

pub fn show(editor: &mut Editor, ui: &mut Ui) {
    ui.horizontal(|ui| buttons(editor, ui));
    let Some(clip) = editor.selection.clip_in(&mut editor.document.preset) else { return };
    let frame_count = clip.frame_count();
    let count = frame_count.max(1) as f32;
    let least = (LEAST_PICTURE_WIDTH * clip.frames.len() as f32 / count).max(LEAST_WIDTH);
    let width = (ui.available_width() / count).clamp(least, MOST_WIDTH).floor();
    let lanes = lanes(clip);
    egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        let (_, area) = ui.allocate_space(egui::vec2(width * count, (ui.available_height() - 6.0).max(50.0)));
        let scale = Scale { left: area.left(), width, count: frame_count };
        let pictures_top = area.top() + LANE_HEIGHT * lanes.iter().max().map_or(0.0, |last| *last as f32 + 1.0);
        for (index, lane) in lanes.into_iter().enumerate() {
            let top = area.top() + LANE_HEIGHT * lane as f32;
            label_bar(editor, ui, index, scale, Rangef::new(top, top + LANE_HEIGHT - 3.0));
        }
        pictures(editor, ui, scale, Rangef::new(pictures_top, area.bottom().max(pictures_top + 30.0)));
    });
}

fn buttons(editor: &mut Editor, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let selection = &mut editor.selection;
    let Some(clip) = selection.clip_in(&mut editor.document.preset) else { return };
    add_label_button(ui, clip, selection, &mut editor.preview, "Label");
    ui.separator();
    ui.add_enabled_ui(selection.pictures.is_some(), |ui| {
        let mut pressed =
            |symbol, name| icon_button(ui, symbol, name).clicked().then(|| selection.pictures.clone()).flatten();
        pressed(Icon::Minus, "Hold shorter")
            .into_iter()
            .for_each(|pictures| frames::set_holds(clip, pictures, |hold| hold - 1));
        pressed(Icon::Plus, "Hold longer")
            .into_iter()
            .for_each(|pictures| frames::set_holds(clip, pictures, |hold| hold + 1));
        pressed(Icon::Copy, "Duplicate frames").into_iter().for_each(|pictures| frames::duplicate(clip, pictures));
        editor.commands.extend(pressed(Icon::Trash2, "Delete frames").map(|_| Command::Delete));
    });
    ui.separator();
    [Command::OnionSkin, Command::SheetView].into_iter().for_each(|command| command_button(editor, ui, command));
    ui.add(egui::Label::new(egui::RichText::new("  Shift+click selects a run, drag reorders").weak()).truncate());
}

/// Each label's row: the first in which it overlaps no earlier one.
fn lanes(clip: &Clip) -> Vec<usize> {
    let count = clip.frame_count();
    let mut order: Vec<_> = clip.labels.iter().map(|label| label.range(count)).zip(0..).collect();
    order.sort_unstable();
    let (mut lanes, mut taken_until) = (vec![0; order.len()], [0; MOST_LANES]);
    for ((first, last), index) in order {
        lanes[index] = taken_until.iter().position(|&until| until < first).unwrap_or(MOST_LANES - 1);
        taken_until[lanes[index]] = last;
    }
    lanes
}

fn label_bar(editor: &mut Editor, ui: &Ui, index: usize, scale: Scale, rows: Rangef) {
    let Some(clip) = editor.selection.clip_in(&mut editor.document.preset) else { return };
    let count = scale.count;
    let (theme, id, label) = (Theme::of(ui), ui.scope_id().with(("label", index)), &mut clip.labels[index]);
    let (first, last) = label.range(count);
    let bar = Rect::from_x_y_ranges(scale.x(first) + 1.0..=scale.x(last + 1) - 1.0, rows);
    if !ui.is_rect_visible(bar) {
        return;
    }
    let color = Color32::from(egui::ecolor::Hsva::new((0.72 + index as f32 * 0.382).fract(), 0.72, 0.62, 1.0));
    let is_active = editor.selection.label == Some(index) || clip.label.as_ref() == Some(&label.name);
    ui.painter().rect(
        bar,
        4,
        color.gamma_multiply(if is_active { 0.6 } else { 0.28 }),
        (1.0, color),
        egui::StrokeKind::Inside,
    );
    let text_start = egui::pos2(bar.left().max(ui.clip_rect().left()) + 8.0, bar.center().y);
    ui.painter_at(bar).text(text_start, Align2::LEFT_CENTER, &label.name, FontId::proportional(12.0), theme.text);

    let is_clicked = grip(ui, bar, id, &format!("Label {}", label.name), CursorIcon::PointingHand).drag_started();
    let inset = (bar.width() / 4.0).min(5.0);
    if let Some(x) = end_grip(ui, bar.left() + inset, rows, id.with("first"), &format!("Start of label {}", label.name))
    {
        label.first = scale.edge_at(x).min(last);
    }
    if let Some(x) = end_grip(ui, bar.right() - inset, rows, id.with("last"), &format!("End of label {}", label.name)) {
        label.last = Some((scale.edge_at(x) - 1).clamp(first, count));
    }
    if is_clicked {
        play_label(clip, Some(index), &mut editor.selection, &mut editor.preview);
    }
}

fn bounds(frame: &Frame) -> Option<Bounds> {
    frame.region.map(|region| (frame.offset, frame.offset + vec2(region.width as f32, region.height as f32)))
}

fn pictures(editor: &mut Editor, ui: &Ui, scale: Scale, rows: Rangef) -> Option<()> {
    let (layer, theme) = (editor.selection.layer?, Theme::of(ui));
    let (name, shown) = (editor.document.preset.layers[layer].name.clone(), editor.preview.player.clip_frame(layer));
    let clip = editor.selection.clip_in(&mut editor.document.preset).filter(|clip| !clip.frames.is_empty())?;
    let starts = frames::starts(clip);
    // All pictures share one scale and origin, so that their motion shows.
    let (min, max) = unite(clip.frames.iter().filter_map(bounds)).unwrap_or((Vec2::ZERO, Vec2::ONE));
    let picture_at = |x: f32| frames::picture_at(&starts, scale.number_at(x));
    for picture in picture_at(ui.clip_rect().left())..=picture_at(ui.clip_rect().right()) {
        let frame = &clip.frames[picture];
        let cell = Rect::from_x_y_ranges(scale.x(starts[picture]) + 1.0..=scale.x(starts[picture + 1]) - 1.0, rows);
        let is_selected = editor.selection.pictures.as_ref().is_some_and(|pictures| pictures.contains(&picture));
        ui.painter().rect(
            cell,
            4,
            STAGE,
            if is_selected { (2.0, theme.accent) } else { (1.0, theme.line) },
            egui::StrokeKind::Inside,
        );
        if let Some((from, to)) = bounds(frame) {
            let room = Rect::from_min_max(
                cell.min + egui::vec2(2.0, 14.0),
                egui::pos2(cell.right().min(cell.left() + 120.0), cell.bottom()) - egui::vec2(2.0, 3.0),
            );
            let zoom = (vec2(room.width(), room.height()) / (max - min).max(Vec2::ONE)).min_element();
            let place = |point: Vec2| room.center() + egui::Vec2::from(((point - min.midpoint(max)) * zoom).to_array());
            editor.pictures.paint(
                ui,
                frame.texture.as_ref().unwrap_or(&clip.texture),
                frame.region,
                Rect::from_min_max(place(from), place(to)),
                Color32::WHITE,
            );
        }
        ui.painter_at(cell).text(
            cell.min + egui::vec2(4.0, 2.0),
            Align2::LEFT_TOP,
            starts[picture],
            FontId::proportional(10.5),
            Color32::from_gray(150),
        );
        if frame.event.is_some() {
            ui.painter().text(
                cell.right_top() + egui::vec2(-3.0, 3.0),
                Align2::RIGHT_TOP,
                char::from(Icon::Flag),
                icon_font(11.0),
                crate::editor::theme::HANDLE_SELECTED,
            );
        }
        let response = ui.interact(cell, ui.scope_id().with(("picture", picture)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, format!("Frame {}", starts[picture]))
        });
        if response.clicked() || (response.drag_started() && !is_selected) {
            let run = editor
                .selection
                .pictures
                .clone()
                .filter(|_| ui.input(|input| input.modifiers.shift))
                .unwrap_or(picture..=picture);
            (editor.selection.pictures, editor.selection.label) =
                (Some(picture.min(*run.start())..=picture.max(*run.end())), None);
            editor.preview.hold_frame(&name, starts[picture]);
        }
        response.dnd_set_drag_payload(Dragged);
        frame.event.as_ref().map(|event| response.on_hover_text(format!("Event: {event}")));
    }
    if let Some(number) = shown {
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(scale.x(number) + 1.0..=scale.x(number + 1) - 1.0, rows.max - 3.0..=rows.max),
            1,
            theme.playhead,
        );
    }

    egui::DragAndDrop::payload::<Dragged>(ui.ctx())?;
    let x = ui.ctx().pointer_latest_pos()?.x;
    let before =
        picture_at(x) + usize::from(x > scale.x(starts[picture_at(x)]).midpoint(scale.x(starts[picture_at(x) + 1])));
    ui.painter().vline(scale.x(starts[before]), rows, (3.0, theme.accent));
    if ui.input(|input| input.pointer.primary_released()) {
        editor.selection.pictures = Some(frames::reorder(clip, editor.selection.pictures.clone()?, before));
    }
    Some(())
}
