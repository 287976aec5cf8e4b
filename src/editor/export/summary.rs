//! Describes in words what an export would write.

use eframe::egui::{self, Color32, RichText, Ui};
use indicatif::DecimalBytes;
use lucide_icons::Icon;

use crate::editor::theme::{Theme, icon};
use crate::formats::export::{AnimationSummary, PreparedExport};

const SEPARATOR: &str = "  ·  ";
const MAX_LISTED_ITEMS: usize = 3;

/// The animations, the pages and the files, and then the notes.
pub fn show_summary(ui: &mut Ui, export: &PreparedExport) {
    ui.spacing_mut().item_spacing.y = 4.0;
    let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let describe_animation = |AnimationSummary { name, frame_count, seconds }: &AnimationSummary| {
        let prefix = if name.is_empty() { String::new() } else { format!("{name}: ") };
        format!("{prefix}{} in {} s", count(*frame_count, "frame"), (seconds * 100.0).round() / 100.0)
    };
    match &export.preview {
        None => _ = ui.label("This format can hold the effect."),
        Some(preview) => {
            let pixel_count: u64 =
                preview.images.iter().map(|image| u64::from(image.size[0]) * u64::from(image.size[1])).sum();
            let mut facts = vec![format!("{} × {} px", preview.frame_size[0], preview.frame_size[1])];
            facts.extend(preview.is_sheet.then(|| count(preview.images.len(), "page")));
            facts.push(format!("{:.1} MB of texture memory", (pixel_count * 4) as f64 / f64::from(1 << 20)));
            ui.label(abbreviate(export.animations.iter().map(describe_animation)) + SEPARATOR + &facts.join(SEPARATOR));
        }
    }
    let mut files: Vec<_> = export.transaction.files().collect();
    let total_bytes = DecimalBytes(files.iter().map(|file| file.size).sum());
    files.sort_by_key(|file| (file.path.as_os_str().len(), &file.path));
    if !files.is_empty() {
        let names = files.iter().map(|file| file.path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        ui.weak(format!("Writes {}{SEPARATOR}{total_bytes}", abbreviate(names)));
    }
    export.notes.iter().for_each(|note| show_message(ui, Icon::Info, Theme::of(ui).accent, note));
}

fn abbreviate(items: impl ExactSizeIterator<Item = String>) -> String {
    let unlisted_count = items.len().saturating_sub(MAX_LISTED_ITEMS);
    let listed = items.take(MAX_LISTED_ITEMS).collect::<Vec<_>>().join(", ");
    if unlisted_count == 0 { listed } else { format!("{listed} and {unlisted_count} more") }
}

/// Shows a note or an error as a sentence, with each command-line option under the name of its control.
pub fn show_message(ui: &mut Ui, symbol: Icon, color: Color32, text: &str) {
    let capitalize = |text: &str| {
        let mut letters = text.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect::<String>()
    };
    let rename_option = |word: &str| match word.strip_prefix("--") {
        Some("seconds") => "Length".into(),
        Some("alpha-threshold") => "Threshold".into(),
        Some("fps") => "Frame rate".into(),
        Some(option) => capitalize(&option.replace('-', " ")),
        None => word.replace('`', ""),
    };
    ui.horizontal_top(|ui| {
        ui.label(icon(symbol).color(color));
        ui.add(
            egui::Label::new(RichText::new(capitalize(
                &text.split(' ').map(rename_option).collect::<Vec<_>>().join(" "),
            )))
            .wrap(),
        );
    });
}
