//! The dialog's controls for the format and its options.

use eframe::egui::{self, DragValue, Id, RichText, Ui};

use crate::bake::{self, Packing};
use crate::base::color::Color;
use crate::base::limits::IMAGE_SIDE;
use crate::editor::widgets::{row, section};
use crate::formats::export::{CocosTarget, EXPORTERS, Exporter, Family, Options};

const FAMILIES: [(Family, &str); 3] =
    [(Family::Sheet, "Sprite sheets"), (Family::Movie, "Animated images"), (Family::Native, "Native, not baked")];

#[derive(Clone, Default, PartialEq)]
pub struct Choices {
    /// An index in `EXPORTERS`.
    pub format: usize,
    pub options: Options,
}

/// What the options that were left out came to.
#[derive(Clone, Copy)]
pub struct Facts {
    pub frame_rate: f64,
    pub seconds: f64,
    pub size: [u32; 2],
    /// The effect loops or has no end.
    pub repeats: bool,
}

impl Default for Facts {
    fn default() -> Self {
        Self { frame_rate: 30.0, seconds: 1.0, size: [256; 2], repeats: false }
    }
}

impl Choices {
    pub fn exporter(&self) -> &'static Exporter {
        &EXPORTERS[self.format]
    }

    pub fn show(&mut self, ui: &mut Ui, facts: Facts, is_clips_alone: bool) {
        ui.spacing_mut().item_spacing.y = 4.0;
        let formats = egui::ComboBox::from_id_salt("format").width(ui.available_width()).height(520.0);
        let chooser = formats.selected_text(self.exporter().title).show_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (family, title) in FAMILIES {
                ui.label(RichText::new(title).weak().small());
                for (index, exporter) in EXPORTERS.iter().enumerate().filter(|entry| entry.1.family() == family) {
                    ui.selectable_value(&mut self.format, index, exporter.title);
                }
            }
        });
        chooser.response.accessible_name("Format");
        let (name, family, options) = (self.exporter().name, self.exporter().family(), &mut self.options);
        if family == Family::Native {
            ui.weak("The game plays the effect's own parameters, so it stays small and is different each time.");
            let help = "Writes the nearest thing that the format can hold, in place of refusing.";
            row(ui, "Approximate", help, false, |ui| _ = ui.checkbox(&mut options.approximate, ""));
            if name == "plist" {
                setting(
                    ui,
                    "Engine",
                    "The two engines draw the same file differently.",
                    &mut options.target,
                    CocosTarget::Creator,
                    |ui, target| {
                        ui.selectable_value(target, CocosTarget::Creator, "Creator");
                        ui.selectable_value(target, CocosTarget::Cocos2dX, "Cocos2d-x");
                    },
                );
            }
            return;
        }
        section(ui, Id::unique("export time"), "Time", true, false, |ui| time(ui, &mut options.frames, facts));
        section(ui, Id::unique("export frames"), "Frames", true, false, |ui| {
            frames(ui, &mut options.frames, facts);
            if name == "gif" {
                show_alpha_threshold(ui, &mut options.alpha_threshold);
            }
        });
        if family == Family::Sheet {
            section(ui, Id::unique("export sheet"), "Sheet", true, false, |ui| {
                sheet(ui, &mut options.packing);
                if is_clips_alone {
                    let help =
                        "Packs the clips on new pages, also where they could keep the sheet that they came with.";
                    setting(ui, "Repack", help, &mut options.repack, false, |ui, on| _ = ui.checkbox(on, ""));
                }
            });
        }
    }
}

/// A row for a value with a default, which its reset button brings back.
fn setting<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    help: &str,
    value: &mut T,
    usual: T,
    edit: impl FnOnce(&mut Ui, &mut T),
) {
    if row(ui, name, help, *value != usual, |ui| edit(ui, value)) {
        *value = usual;
    }
}

/// A row that shows `found` until the user gives a value of their own.
fn automatic<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    help: &str,
    value: &mut Option<T>,
    found: T,
    edit: impl FnOnce(&mut Ui, &mut T) -> bool,
) {
    setting(ui, name, help, value, None, |ui, value| {
        let mut shown = value.unwrap_or(found);
        if edit(ui, &mut shown) {
            *value = Some(shown);
        } else if value.is_none() {
            ui.weak("auto");
        }
    });
}

/// Says whether it was changed. A number is taken only once it has been typed in full.
fn number<T: egui::emath::Numeric>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    range: [f64; 2],
    step: f64,
    unit: &str,
) -> bool {
    let field = DragValue::new(value).range(range[0]..=range[1]).clamp_existing_to_range(false).speed(step);
    let field = field
        .suffix(unit)
        .custom_formatter(|number, _| ((number * 1e3).round() / 1e3).to_string())
        .update_while_editing(false);
    ui.add_sized([68.0, 20.0], field).accessible_name(name).changed()
}

fn time(ui: &mut Ui, options: &mut bake::Options, facts: Facts) {
    let help = "Fewer frames make a smaller file.";
    automatic(ui, "Frame rate", help, &mut options.frame_rate, facts.frame_rate, |ui, rate| {
        let changed = number(ui, "Frame rate", rate, [1.0, 240.0], 0.2, " fps");
        if ui.input(|input| input.pointer.any_down()) {
            *rate = rate.round();
        }
        changed
    });
    setting(ui, "Start", "The time of the first frame.", &mut options.start, 0.0, |ui, start| {
        number(ui, "Start", start, [0.0, 3600.0], 0.01, " s");
    });
    let help = "By default it reaches the finish, or covers one round of a loop.";
    automatic(ui, "Length", help, &mut options.seconds, facts.seconds, |ui, seconds| {
        number(ui, "Length", seconds, [0.01, 3600.0], 0.01, " s")
    });
    if facts.repeats || !options.seamless {
        let help = "Bakes the steady state, so that the last frame leads into the first. Off, it plays from its start.";
        setting(ui, "Seamless", help, &mut options.seamless, true, |ui, on| _ = ui.checkbox(on, ""));
    }
}

fn frames(ui: &mut Ui, options: &mut bake::Options, facts: Facts) {
    setting(ui, "Scale", "Picture pixels for each effect pixel.", &mut options.scale, 1.0, |ui, scale| {
        number(ui, "Scale", scale, [0.01, 16.0], 0.01, " ×");
    });
    let help = "By default the frames fit the effect. A size of your own has the origin at its centre.";
    automatic(ui, "Size", help, &mut options.size, facts.size, |ui, size| {
        let mut side = |name, side| number(ui, name, side, [1.0, IMAGE_SIDE.max as f64], 1.0, " px");
        let [width, height] = size;
        side("Width", width) | side("Height", height)
    });
    let help = "Draws over a colour, in place of transparency.";
    setting(ui, "Background", help, &mut options.background, None, |ui, background| {
        let mut on = background.is_some();
        ui.checkbox(&mut on, "");
        *background = on.then(|| background.unwrap_or(Color::new(0.0, 0.0, 0.0, 1.0)));
        let Some([red, green, blue, _]) = background.map(Color::to_bytes) else { return };
        let mut picked = [red, green, blue];
        if ui.color_edit_button_srgb(&mut picked).accessible_name("Background colour").changed() {
            *background = Some(Color::from_bytes([picked[0], picked[1], picked[2], u8::MAX]));
        }
    });
}

fn show_alpha_threshold(ui: &mut Ui, threshold: &mut Option<u8>) {
    let help = "Cuts the GIF out in place of giving it a background: pixels with less alpha are transparent.";
    setting(ui, "Threshold", help, threshold, None, |ui, threshold| {
        let mut is_set = threshold.is_some();
        ui.checkbox(&mut is_set, "");
        *threshold = is_set.then(|| threshold.unwrap_or(128));
        threshold.iter_mut().for_each(|level| _ = number(ui, "Alpha level", level, [1.0, 255.0], 1.0, ""));
    });
}

fn sheet(ui: &mut Ui, packing: &mut Packing) {
    let usual = Packing::default();
    let help = "The longest side of a page. By default it is 2048, which every GPU takes, or as large as a format with one page needs.";
    setting(ui, "Largest page", help, &mut packing.largest_page, usual.largest_page, |ui, page| {
        let describe = |side: Option<u32>| side.map_or("Auto".into(), |side| format!("{side} px"));
        egui::ComboBox::from_id_salt("page").width(90.0).selected_text(describe(*page)).show_ui(ui, |ui| {
            for side in [None].into_iter().chain((8..=IMAGE_SIDE.max.ilog2()).map(|power| Some(1 << power))) {
                ui.selectable_value(page, side, describe(side));
            }
        });
    });
    let pixels = |name| move |ui: &mut Ui, value: &mut u32| _ = number(ui, name, value, [0.0, 64.0], 0.05, " px");
    setting(
        ui,
        "Padding",
        "Transparent pixels between frames.",
        &mut packing.padding,
        usual.padding,
        pixels("Padding"),
    );
    let help = "Repeats each frame's edge outward, so that no neighbour bleeds in.";
    setting(ui, "Extrude", help, &mut packing.extrude, usual.extrude, pixels("Extrude"));
    let flag = |ui: &mut Ui, on: &mut bool| _ = ui.checkbox(on, "");
    let help = "Makes each side of a page a power of two.";
    setting(ui, "Power of two", help, &mut packing.power_of_two, usual.power_of_two, flag);
    let help =
        "Multiplies colour by alpha, which keeps additive light additive over any background. The game must expect it.";
    setting(ui, "Premultiplied", help, &mut packing.premultiplied, usual.premultiplied, flag);
}
