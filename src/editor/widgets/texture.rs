//! The texture picker.

use eframe::egui::{self, Color32, Rect, Sense, Ui};
use lucide_icons::Icon;

use super::Pictures;
use crate::base::builtin::Builtin;
use crate::base::texture::Texture;
use crate::editor::theme::{STAGE, Theme, icon};

const TILE: f32 = 46.0;
const COLUMNS: usize = 6;

pub fn texture_picker(ui: &mut Ui, id: egui::Id, texture: &mut Texture, pictures: &mut Pictures) {
    if let Some((_, chosen)) = pictures.chosen.take_if(|(picker, _)| *picker == id) {
        *texture = chosen;
    }
    let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(22.0), Sense::hover());
    thumbnail(ui, texture, rect, pictures);
    let name = egui::RichText::new(short_name(texture));
    let name = if pictures.size(texture).is_some() { name } else { name.color(Theme::of(ui).error) };
    let button = ui.add(
        egui::Button::new(name)
            .right_text(icon(Icon::ChevronDown))
            .truncate()
            .min_size(egui::vec2(ui.available_width(), 0.0)),
    );
    egui::Popup::menu(&button.accessible_name("Choose a texture").on_hover_text(texture.to_string())).show(|ui| {
        let files = pictures.used.iter().filter(|used| !matches!(used, Texture::Builtin(_))).cloned();
        let offered: Vec<Texture> = Builtin::ALL.iter().map(|&builtin| builtin.into()).chain(files).collect();
        for row in offered.chunks(COLUMNS).take(8) {
            ui.horizontal(|ui| {
                for choice in row {
                    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(TILE), Sense::click());
                    thumbnail(ui, choice, rect, pictures);
                    if choice == texture || response.hovered() {
                        ui.painter().rect_stroke(rect, 4, (2.0, Theme::of(ui).accent), egui::StrokeKind::Inside);
                    }
                    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, short_name(choice)));
                    if response.on_hover_text(short_name(choice)).clicked() {
                        *texture = choice.clone();
                    }
                }
            });
        }
        if ui.button((icon(Icon::FolderOpen), "An image file…")).accessible_name("An image file…").clicked() {
            pictures.wanted_by = Some(id);
        }
    });
}

fn short_name(texture: &Texture) -> String {
    texture.to_string().rsplit('/').next().unwrap_or_default().to_owned()
}

fn thumbnail(ui: &Ui, texture: &Texture, rect: Rect, pictures: &mut Pictures) {
    ui.painter().rect_filled(rect, 4, STAGE);
    let room = rect.shrink(rect.width() / 10.0);
    // Built-in ribbon textures are made to be stretched.
    let size = pictures.size(texture).filter(|_| !matches!(texture, Texture::Builtin(_))).unwrap_or(room.size());
    pictures.paint(
        ui,
        texture,
        None,
        Rect::from_center_size(room.center(), size * (room.size() / size).min_elem()),
        Color32::WHITE,
    );
}
