//! Colours by role, sizes and icons.

use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use eframe::egui::{self, Color32, CornerRadius, FontFamily, FontId, RichText, Stroke, TextStyle, Ui};
use lucide_icons::Icon;

use crate::effect::Kind;

pub struct Theme {
    pub panel: Color32,
    /// Wells: plots, tracks and text fields.
    pub sunken: Color32,
    pub control: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub text: Color32,
    pub weak_text: Color32,
    pub accent: Color32,
    pub selected: Color32,
    pub playhead: Color32,
    pub warning: Color32,
    pub error: Color32,
    particles: Color32,
    streak: Color32,
    path: Color32,
    clip: Color32,
}

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

/// The canvas has its own background, so what is drawn on it is the same in both themes.
pub const HANDLE: Color32 = hex(0x5cc8ff);
pub const HANDLE_SELECTED: Color32 = hex(0xffc84d);
pub const HANDLE_OUTLINE: Color32 = hex(0x0b0d12);
pub const CHECKPOINT: Color32 = hex(0x6ee7a0);
pub const STAGE: Color32 = hex(0x0f1117);

const DARK: Theme = Theme {
    panel: hex(0x1c1f27),
    sunken: hex(0x14161c),
    control: hex(0x2a2e3a),
    hovered: hex(0x373d4d),
    line: hex(0x313644),
    text: hex(0xe4e7ee),
    weak_text: hex(0x9aa2b4),
    accent: hex(0x6cb8ff),
    selected: hex(0x27496f),
    playhead: hex(0xff6b7d),
    warning: hex(0xffc24d),
    error: hex(0xff7a7a),
    particles: hex(0xffb454),
    streak: hex(0x5fd0f0),
    path: hex(0x7fdc9a),
    clip: hex(0xc79bff),
};

const LIGHT: Theme = Theme {
    panel: hex(0xf3f4f7),
    sunken: hex(0xffffff),
    control: hex(0xe1e4eb),
    hovered: hex(0xd0d5e0),
    line: hex(0xcdd2dc),
    text: hex(0x14171f),
    weak_text: hex(0x535b6d),
    accent: hex(0x1466c4),
    selected: hex(0xc4defc),
    playhead: hex(0xe02848),
    warning: hex(0xa86400),
    error: hex(0xc42626),
    particles: hex(0xd07a0a),
    streak: hex(0x0c8cb4),
    path: hex(0x22964c),
    clip: hex(0x8950d8),
};

impl Theme {
    pub fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }

    pub fn kind(&self, kind: &Kind) -> (Icon, Color32) {
        match kind {
            Kind::Particles(_) => (Icon::Sparkles, self.particles),
            Kind::Streak(_) => (Icon::Wind, self.streak),
            Kind::Path(_) => (Icon::Spline, self.path),
            Kind::Clip(_) => (Icon::Film, self.clip),
        }
    }

    fn apply(&self, style: &mut egui::Style) {
        for (text_style, size) in
            [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.0), (TextStyle::Heading, 17.0)]
        {
            style.text_styles.insert(text_style, FontId::proportional(size));
        }
        style.spacing.item_spacing = egui::vec2(5.0, 4.0);
        style.spacing.button_padding = egui::vec2(6.0, 2.0);
        style.spacing.interact_size = egui::vec2(24.0, 22.0);
        style.spacing.tooltip_width = 320.0;
        style.spacing.combo_height = 420.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (self.panel, self.panel, self.sunken);
        (visuals.warn_fg_color, visuals.error_fg_color, visuals.hyperlink_color) =
            (self.warning, self.error, self.accent);
        visuals.weak_text_color = Some(self.weak_text);
        visuals.window_stroke = Stroke::new(1.0, self.line);
        visuals.selection.bg_fill = self.selected;
        visuals.selection.stroke = Stroke::new(1.0, self.text);
        // A blinking cursor would keep a resting editor awake.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        let states = [
            (&mut widgets.noninteractive, self.panel, Stroke::new(1.0, self.line)),
            (&mut widgets.inactive, self.control, Stroke::NONE),
            (&mut widgets.hovered, self.hovered, Stroke::NONE),
            (&mut widgets.active, self.hovered, Stroke::new(1.0, self.accent)),
            (&mut widgets.open, self.hovered, Stroke::NONE),
        ];
        for (state, fill, outline) in states {
            (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (fill, fill, outline);
            (state.fg_stroke.color, state.corner_radius, state.expansion) = (self.text, CornerRadius::same(4), 0.0);
        }
    }
}

pub fn install(ctx: &egui::Context) {
    let family = InsertFontFamily { family: icon_font(1.0).family, priority: FontPriority::Highest };
    ctx.add_font(FontInsert::new("lucide", egui::FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES), vec![family]));
    ctx.style_mut_of(egui::Theme::Dark, |style| DARK.apply(style));
    ctx.style_mut_of(egui::Theme::Light, |style| LIGHT.apply(style));
}

pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

pub fn icon(symbol: Icon) -> RichText {
    RichText::new(char::from(symbol)).font(icon_font(14.0))
}
