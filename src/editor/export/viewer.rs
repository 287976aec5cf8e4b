//! Shows what an export would hold: the frames of its files playing, and its pages.

use eframe::egui::{self, Color32, ColorImage, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2};
use lucide_icons::Icon;

use super::composite::{composite_frame, shrink_page};
use super::options::{Choices, Facts};
use super::summary::{show_message, show_summary};
use super::worker::Worker;
use crate::bake::Place;
use crate::base::error::Result;
use crate::editor::theme::{HANDLE, HANDLE_SELECTED, Theme};
use crate::editor::widgets::{icon_button, paint_checker};
use crate::formats::export::{Family, FramePreview, PreparedExport};

/// Playback pauses after this many seconds with no input.
const IDLE_TIMEOUT: f64 = 20.0;
/// Below the two images: their controls, and a few lines of facts and notes.
const FOOT_HEIGHT: f32 = 150.0;
const WHOLE_TEXTURE: Rect = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
/// Offered beside the canvas's own background.
const BACKGROUNDS: [(&str, Color32); 2] = [("Sky", Color32::from_rgb(0x6a, 0xa5, 0xd8)), ("White", Color32::WHITE)];

/// A dry run of the export.
pub struct Preview {
    pub export: PreparedExport,
    /// The effect loops or has no end.
    pub repeats: bool,
}

pub struct Viewer {
    preview: Option<Result<Preview>>,
    /// Outlasts a refusal, so that the options do not jump about.
    facts: Facts,
    playing: bool,
    /// Seconds into the sequence.
    playhead: f64,
    last_input: Option<f64>,
    /// When playback last moved on, or NaN while it rests.
    last_frame: f64,
    /// What the frames are shown over. It is no part of the export.
    pub background: Color32,
    /// The frame and the page that are showing, each with its index.
    frame: Option<((usize, Color32), TextureHandle)>,
    page: Option<(usize, TextureHandle)>,
}

impl Viewer {
    pub fn new(playing: bool, background: Color32) -> Self {
        let facts = Facts::default();
        Self {
            preview: None,
            facts,
            playing,
            playhead: 0.0,
            last_input: None,
            last_frame: f64::NAN,
            background,
            frame: None,
            page: None,
        }
    }

    pub fn set(&mut self, ctx: &egui::Context, preview: Result<Preview>) {
        if let Ok(Preview { export: PreparedExport { preview: Some(frames), .. }, repeats }) = &preview {
            let seconds = frames.frames.iter().map(|frame| frame.seconds).sum();
            self.facts = Facts { frame_rate: frames.frame_rate, seconds, size: frames.frame_size, repeats: *repeats };
            if self.preview.is_none() && !self.playing {
                self.playhead = seconds / 3.0;
            }
        }
        (self.preview, self.frame, self.page) = (Some(preview), None, None);
        ctx.request_repaint();
    }

    pub fn facts(&self) -> Facts {
        self.facts
    }

    /// The export would fail.
    pub fn is_refused(&self) -> bool {
        matches!(self.preview, Some(Err(_)))
    }

    pub fn has_shown(&self, note: &String) -> bool {
        matches!(&self.preview, Some(Ok(preview)) if preview.export.notes.contains(note))
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        height: f32,
        stage: Color32,
        busy: Option<&Worker<Preview>>,
        choices: &mut Choices,
    ) {
        ui.set_height(height);
        let (theme, preview) = (Theme::of(ui), self.preview.take());
        let top = ui.available_rect_before_wrap();
        match &preview {
            None => _ = ui.weak("Preparing the preview…"),
            Some(Err(error)) => {
                egui::ScrollArea::vertical().id_salt("refusal").max_height(height - 50.0).show(ui, |ui| {
                    show_message(ui, Icon::TriangleAlert, theme.error, &error.to_string());
                });
                if choices.exporter().family() == Family::Native && ui.button("Bake a sheet instead").clicked() {
                    choices.format = Choices::default().format;
                }
            }
            Some(Ok(preview)) => {
                if let Some(frames) = &preview.export.preview {
                    self.show_frames(ui, height - FOOT_HEIGHT, stage, frames);
                }
                let scroll = egui::ScrollArea::vertical()
                    .id_salt("summary")
                    .min_scrolled_height(40.0)
                    .auto_shrink([false, true]);
                scroll
                    .max_height(top.top() + height - ui.cursor().top())
                    .show(ui, |ui| show_summary(ui, &preview.export));
            }
        }
        if let Some(worker) = busy {
            let bar = Rect::from_min_size(
                top.min - egui::vec2(0.0, 5.0),
                egui::vec2(top.width() * worker.progress.fraction(), 2.0),
            );
            ui.painter().rect_filled(bar, 1, theme.accent);
        }
        self.preview = preview;
    }

    fn show_frames(&mut self, ui: &mut Ui, height: f32, stage: Color32, preview: &FramePreview) {
        let (frames, mut step, background) = (&preview.frames, self.advance(ui, preview), self.background);
        let shown = &frames[step];
        let (mut pane, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), height), Sense::hover());
        if preview.is_sheet {
            let halves = pane.split_left_right_at_fraction(0.5);
            pane = halves.0.with_max_x(halves.0.right() - 4.0);
            self.sheet(ui, halves.1.with_min_x(halves.1.left() + 4.0), preview, &shown.place);
        }
        ui.painter().rect_filled(pane, 4, background);
        let (frame, zoom) = fitted(pane.shrink(10.0), preview.frame_size);
        let texture = cached(ui, &mut self.frame, (step, background), || composite_frame(preview, shown, background));
        ui.painter().image(texture, part(frame, zoom, shown.corner, shown.place.size), WHOLE_TEXTURE, Color32::WHITE);
        ui.painter().rect_stroke(frame, 0, (1.0, Color32::GRAY.gamma_multiply(0.4)), egui::StrokeKind::Outside);
        let (pivot, painter) = (frame.min + Vec2::from(preview.pivot.to_array()) * zoom, ui.painter_at(pane));
        for arm in [Vec2::X, Vec2::Y] {
            painter.line_segment([pivot - arm * 5.0, pivot + arm * 5.0], (1.0, HANDLE));
        }
        ui.horizontal(|ui| {
            let (symbol, name) =
                if self.playing { (Icon::Pause, "Pause preview") } else { (Icon::Play, "Play preview") };
            self.playing ^= icon_button(ui, symbol, name).clicked();
            ui.spacing_mut().slider_width = ui.available_width() - 210.0;
            let scrubber = egui::Slider::new(&mut step, 0..=frames.len() - 1).show_value(false);
            if ui.add(scrubber).accessible_name("Preview frame").changed() {
                self.playing = false;
                self.playhead =
                    frames[..step].iter().map(|frame| frame.seconds).sum::<f64>() + frames[step].seconds / 2.0;
            }
            ui.weak(format!("{} / {}", step + 1, frames.len()));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| self.choose_background(ui, stage));
        });
    }

    /// It lays its controls out from the right.
    fn choose_background(&mut self, ui: &mut Ui, stage: Color32) {
        ui.spacing_mut().item_spacing.x = 4.0;
        let mut custom = [self.background.r(), self.background.g(), self.background.b()];
        if ui.color_edit_button_srgb(&mut custom).on_hover_text("Preview over any colour").changed() {
            self.background = Color32::from_rgb(custom[0], custom[1], custom[2]);
        }
        ui.add_space(4.0);
        for (name, color) in [("The canvas's background", stage)].into_iter().chain(BACKGROUNDS).rev() {
            let outline = if self.background == color { Theme::of(ui).accent } else { Theme::of(ui).weak_text };
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(18.0), Sense::click());
            ui.painter().circle(rect.center(), 7.5, color, (1.5, outline));
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
            if response.on_hover_text(format!("Preview over: {}", name.to_lowercase())).clicked() {
                self.background = color;
            }
        }
    }

    /// The page that holds the frame that is showing.
    fn sheet(&mut self, ui: &Ui, pane: Rect, preview: &FramePreview, showing: &Place) {
        let image = &preview.images[showing.page];
        let size = image.size;
        ui.painter().rect_filled(pane, 4, Theme::of(ui).sunken);
        let (page, zoom) = fitted(pane.shrink(10.0).with_max_y(pane.bottom() - 26.0), size);
        paint_checker(ui.painter(), page, 8.0);
        let texture = cached(ui, &mut self.page, showing.page, || shrink_page(image, &preview.encoding));
        ui.painter().image(texture, page, WHOLE_TEXTURE, Color32::WHITE);
        let [width, height] = showing.size;
        let outline = part(page, zoom, showing.corner, if showing.rotated { [height, width] } else { showing.size });
        ui.painter().rect_stroke(outline, 0, (1.0, HANDLE_SELECTED), egui::StrokeKind::Outside);
        let caption = format!("Page {} of {}  ·  {} × {}", showing.page + 1, preview.images.len(), size[0], size[1]);
        let (place, font) = (pane.center_bottom() - egui::vec2(0.0, 6.0), egui::TextStyle::Small.resolve(ui.style()));
        ui.painter().text(place, egui::Align2::CENTER_BOTTOM, caption, font, Theme::of(ui).weak_text);
    }

    /// Gives the step that shows, and wakes the window only for when the next is due.
    fn advance(&mut self, ui: &Ui, preview: &FramePreview) -> usize {
        let (now, has_input) = ui.input(|input| (input.time, !input.events.is_empty()));
        if has_input || self.last_input.is_none() {
            self.last_input = Some(now);
        }
        let runs =
            self.playing && preview.frames.len() > 1 && self.last_input.is_some_and(|last| now - last < IDLE_TIMEOUT);
        let since = now - std::mem::replace(&mut self.last_frame, if runs { now } else { f64::NAN });
        if runs && since > 0.0 {
            self.playhead += since;
        }
        self.playhead %= self.facts.seconds;
        let mut left = self.playhead;
        let step = preview.frames.iter().position(|frame| {
            left -= frame.seconds;
            left < 0.0
        });
        if runs {
            ui.ctx().request_repaint_after_secs(left.abs() as f32);
        }
        step.unwrap_or(0)
    }
}

/// Where a picture of `size` goes in `pane`, and at what zoom. A small one is enlarged by a whole number.
fn fitted(pane: Rect, size: [u32; 2]) -> (Rect, f32) {
    let size = Vec2::from(size.map(|side| side as f32));
    let zoom = (pane.size() / size).min_elem();
    let zoom = if zoom > 1.0 { zoom.floor().min(8.0) } else { zoom };
    (Rect::from_center_size(pane.center(), size * zoom), zoom)
}

fn part(whole: Rect, zoom: f32, corner: [u32; 2], size: [u32; 2]) -> Rect {
    let [corner, size] = [corner, size].map(|pair| Vec2::from(pair.map(|pixels| pixels as f32)) * zoom);
    Rect::from_min_size(whole.min + corner, size)
}

/// The texture for `key`, uploaded only when that has changed.
fn cached<K: Copy + PartialEq>(
    ui: &Ui,
    slot: &mut Option<(K, TextureHandle)>,
    key: K,
    image: impl FnOnce() -> ColorImage,
) -> egui::TextureId {
    slot.take_if(|(own, _)| *own != key);
    let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
    slot.get_or_insert_with(|| (key, ui.ctx().load_texture("export preview", image(), options))).1.id()
}
