//! The presets that come with the program, as moving thumbnails.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::{self, Align2, FontId, Rect, Sense, Ui};

use super::title_row;
use crate::bake::Bounds;
use crate::editor::Editor;
use crate::editor::canvas::{Camera, renderer};
use crate::editor::files::Intent;
use crate::editor::survey;
use crate::editor::theme::{STAGE, Theme};
use crate::formats::gallery::{GALLERY, GalleryEntry};
use crate::{DrawList, Effect, Player};

const LEAST_WIDTH: f32 = 84.0;
const GAP: f32 = 5.0;
const CAPTION: f32 = 17.0;
/// A frame with less than this share of what the fullest one shows is as good as blank.
const FAINT: f32 = 0.2;

/// Each is made when it first scrolls into view, and only one in a frame, so that the window opens at once.
#[derive(Default)]
pub struct Thumbnails {
    made: HashMap<usize, Option<Thumbnail>>,
    may_make_one: bool,
}

impl Thumbnails {
    fn get(&mut self, ui: &Ui, index: usize) -> Option<&mut Thumbnail> {
        if !self.made.contains_key(&index) {
            ui.ctx().request_repaint();
            if std::mem::take(&mut self.may_make_one) {
                self.made.insert(index, Thumbnail::new(&GALLERY[index]));
            }
        }
        self.made.get_mut(&index)?.as_mut()
    }
}

struct Thumbnail {
    player: Player,
    list: Arc<DrawList>,
    bounds: Option<Bounds>,
    /// The time that it rests at while the editor is paused.
    poster: f64,
    /// An effect that ends starts again here, so that its last faint specks do not leave the tile blank.
    faded: f64,
}

impl Thumbnail {
    fn new(entry: &GalleryEntry) -> Option<Self> {
        let effect = entry.preset().and_then(Effect::new).ok()?;
        let length = survey::length(&effect);
        let mut thumbnail = Self {
            bounds: survey::extent(&effect, length),
            player: Player::new(&effect),
            list: Arc::default(),
            poster: 0.0,
            faded: f64::MAX,
        };
        let fullness = |time: f64| {
            thumbnail.poster = time;
            thumbnail.show(None);
            let area = thumbnail.list.bounds().map_or(0.0, |(min, max)| (max - min).length());
            (time, area * (thumbnail.list.sprites().len() + thumbnail.list.vertices().len()) as f32)
        };
        let looks: Vec<_> = (1..9).map(|ninth| length * f64::from(ninth) / 9.0).map(fullness).collect();
        let (poster, fullest) = *looks[..7].iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        thumbnail.poster = poster;
        if effect.period().is_none() && effect.duration().is_some() {
            thumbnail.faded = looks.iter().rfind(|look| look.1 >= fullest * FAINT)?.0 + length / 9.0;
        }
        Some(thumbnail)
    }

    /// Plays on by `dt`, or with none rests at its poster.
    fn show(&mut self, dt: Option<f64>) {
        match dt {
            None => self.player.seek(self.poster),
            Some(dt) if self.player.is_finished() || self.player.time() + dt > self.faded => self.player.seek(dt),
            Some(dt) => _ = self.player.advance(dt),
        }
        let list = Arc::make_mut(&mut self.list);
        list.clear();
        self.player.draw(list);
    }
}

pub fn show(editor: &mut Editor, ui: &mut Ui) {
    title_row(ui, "Gallery", |_| {});
    editor.panels.thumbnails.may_make_one = true;
    let columns = (((ui.available_width() + GAP) / (LEAST_WIDTH + GAP)) as usize).max(1);
    let width = (ui.available_width() + GAP) / columns as f32 - GAP;
    let size = egui::vec2(width, (width * 0.7).round() + CAPTION).floor();
    ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        size.y,
        GALLERY.len().div_ceil(columns),
        |ui, rows| {
            for row in rows {
                ui.horizontal(|ui| {
                    (row * columns..GALLERY.len()).take(columns).for_each(|index| tile(editor, ui, index, size))
                });
            }
        },
    );
}

fn tile(editor: &mut Editor, ui: &mut Ui, index: usize, size: egui::Vec2) {
    let (entry, theme) = (&GALLERY[index], Theme::of(ui));
    let (_, rect) = ui.allocate_space(size);
    let response = ui.interact(rect, ui.scope_id().with(index), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Preset {}", entry.title())));
    let picture = Rect::from_min_size(rect.min, size - egui::vec2(0.0, CAPTION));
    ui.painter().rect(
        picture,
        5,
        STAGE,
        (1.0, if response.hovered() { theme.accent } else { theme.line }),
        egui::StrokeKind::Inside,
    );
    ui.painter_at(rect).text(
        rect.center_bottom(),
        Align2::CENTER_BOTTOM,
        entry.title(),
        FontId::proportional(12.0),
        if response.hovered() { theme.text } else { theme.weak_text },
    );
    if let Some(thumbnail) = editor.panels.thumbnails.get(ui, index) {
        // They rest with the editor, so that it can sleep.
        let dt = if ui.ctx().current_pass_index() == 0 { ui.input(|input| input.stable_dt.min(0.25)) } else { 0.0 };
        thumbnail.show(editor.preview.playing.then_some(dt.into()));
        let mut camera = Camera { rect: picture.shrink(2.0), ..Camera::default() };
        camera.fit(thumbnail.bounds, 1.0);
        camera.zoom *= 1.15;
        renderer::paint(
            ui,
            renderer::FIRST_THUMBNAIL_SLOT + index,
            &camera,
            &thumbnail.list,
            &editor.pictures.textures,
        );
    }
    if response.on_hover_text(entry.description()).clicked() {
        editor.when_work_is_safe(Intent::Gallery(*entry));
    }
}
