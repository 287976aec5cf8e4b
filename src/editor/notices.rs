//! Messages that appear over the canvas.

use std::fmt::Display;

use eframe::egui::{self, Align2, Ui};
use lucide_icons::Icon;

use super::theme::{Theme, icon};
use super::widgets::icon_button;

const BRIEF_SECONDS: f64 = 4.0;
const MOST_SHOWN: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Weight {
    /// Goes by itself.
    Brief,
    /// An edit that was not taken. It goes by itself, and the next one replaces it.
    Refusal,
    /// These two stay until they are dismissed.
    Note,
    Failure,
}

struct Notice {
    text: String,
    weight: Weight,
    first_shown: Option<f64>,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn tell(&mut self, text: impl Display) {
        self.add(Weight::Brief, text.to_string());
    }

    pub fn refuse(&mut self, cause: impl Display) {
        self.add(Weight::Refusal, format!("Not changed: {cause}"));
    }

    pub fn note(&mut self, text: impl Display) {
        self.add(Weight::Note, text.to_string());
    }

    pub fn fail(&mut self, error: impl Display) {
        self.add(Weight::Failure, error.to_string());
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn add(&mut self, weight: Weight, text: String) {
        let is_passing = matches!(weight, Weight::Brief | Weight::Refusal);
        self.0.retain(|old| old.text != text && !(is_passing && old.weight == weight));
        self.0.push(Notice { text, weight, first_shown: None });
    }

    pub fn show(&mut self, ui: &Ui, canvas: egui::Rect) {
        let (now, theme) = (ui.input(|input| input.time), Theme::of(ui));
        self.0.retain_mut(|notice| {
            let left = BRIEF_SECONDS - (now - *notice.first_shown.get_or_insert(now));
            let stays = matches!(notice.weight, Weight::Note | Weight::Failure);
            if !stays && left > 0.0 {
                ui.ctx().request_repaint_after_secs(left as f32);
            }
            stays || left > 0.0
        });
        if self.0.is_empty() {
            return;
        }
        let mut dismissed = None;
        let area = egui::Area::new(ui.scope_id().with("notices"))
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(canvas.center_bottom() - egui::vec2(0.0, 12.0));
        area.show(ui.ctx(), |ui| {
            for (index, notice) in self.0.iter().enumerate().rev().take(MOST_SHOWN).rev() {
                let (symbol, color) = match notice.weight {
                    Weight::Brief | Weight::Note => (Icon::Info, theme.accent),
                    Weight::Refusal => (Icon::TriangleAlert, theme.warning),
                    Weight::Failure => (Icon::TriangleAlert, theme.error),
                };
                egui::Frame::popup(ui.style()).stroke((1.0, color)).show(ui, |ui| {
                    ui.set_max_width((canvas.width() - 80.0).clamp(200.0, 560.0));
                    ui.horizontal(|ui| {
                        ui.label(icon(symbol).color(color));
                        ui.vertical(|ui| ui.add(egui::Label::new(&notice.text).wrap()));
                        if icon_button(ui, Icon::X, "Dismiss").clicked() {
                            dismissed = Some(index);
                        }
                    });
                });
            }
        });
        dismissed.map(|index| self.0.remove(index));
    }
}
