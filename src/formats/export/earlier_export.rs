//! Finds the files of the export that an output path already holds. A new export may replace or remove those.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::names::{to_ascii_stem, to_egret_texture_stem};
use super::{Destination, EXPORTERS, Exporter, Parcel};
use crate::base::limits::TEXT_BYTES;
use crate::formats::output::is_named_output_replaceable;
use crate::formats::recognise;

/// The name that marks a file as ours, where its format has a field for one.
pub const GENERATOR: &str = "Streakline";
/// The files of an export that its main file does not name, after the stem.
const IMPLIED_SUFFIXES: [&str; 3] = [".anims.json", ".multiatlas.json", ".animations.plist"];
/// An animated image is recognised by this many of its first bytes.
const IMAGE_HEADER_BYTES: u64 = 1 << 16;

/// How to recognise a format's main file.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// Text that every such file contains. With none, the importer of the same name recognises it.
    pub format: &'static [&'static str],
    /// Text that only Streakline writes into one.
    pub generator: &'static str,
}

#[derive(Default)]
pub struct EarlierExport {
    pub files: BTreeSet<PathBuf>,
}

impl Exporter {
    fn is_format_of(&self, path: &Path, text: &str) -> bool {
        match self.signature.format {
            [] => recognise(path).is_some_and(|importer| importer.name == self.name),
            fragments => fragments.iter().all(|fragment| text.contains(fragment)),
        }
    }
}

impl EarlierExport {
    /// Another tool's file of the same format is replaced only if the user named it, and its images never are: they
    /// may be the only copy of someone's art.
    pub fn find(exporter: &Exporter, destination: &Destination, parcel: &Parcel) -> Self {
        let (path, mut files) = (destination.output.path, BTreeSet::new());
        let is_image = ["gif", "png"].contains(&exporter.extension);
        let text = read_text(path, if is_image { IMAGE_HEADER_BYTES } else { TEXT_BYTES.max });
        let mut related = EXPORTERS.iter().filter(|other| other.extension == exporter.extension);
        if !related.any(|other| text.contains(other.signature.generator) && other.is_format_of(path, &text)) {
            let is_replaceable = is_named_output_replaceable(path, |path| exporter.is_format_of(path, &text));
            files.extend((destination.output.is_named && is_replaceable).then(|| path.to_owned()));
            return Self { files };
        }
        files.insert(path.to_owned());
        let (stem, mut descriptions) = (&parcel.stem, vec![text]);
        for suffix in IMPLIED_SUFFIXES.iter().filter(|suffix| suffix.rsplit('.').next() == Some(exporter.extension)) {
            let implied = destination.directory.join(format!("{stem}{suffix}"));
            let text = read_text(&implied, TEXT_BYTES.max);
            if list_strings(&text).any(|string| [stem, &parcel.main_name, &format!("{stem}.png")].contains(&&string)) {
                files.insert(implied);
                descriptions.push(text);
            }
        }
        let stems: Vec<_> =
            [stem.clone(), to_ascii_stem(stem)].into_iter().chain(to_egret_texture_stem(stem)).collect();
        while let Some(text) = descriptions.pop() {
            for name in list_strings(&text).filter(|name| stems.iter().any(|stem| is_companion_name(name, stem))) {
                let companion = destination.directory.join(&name);
                if files.insert(companion.clone()) && !name.ends_with(".png") {
                    descriptions.push(read_text(&companion, TEXT_BYTES.max));
                }
            }
        }
        Self { files }
    }
}

/// The first `max_bytes` of a regular file, or nothing if it cannot be read.
fn read_text(path: &Path, max_bytes: u64) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        _ = std::fs::File::open(path).and_then(|file| file.take(max_bytes).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The quoted strings, element contents and lines of `text`. An output's stem has none of these delimiters.
fn list_strings(text: &str) -> impl Iterator<Item = String> {
    text.split(['"', '<', '>', '\r', '\n']).map(|string| string.replace("&apos;", "'").replace("&amp;", "&"))
}

/// Whether an export with this stem could have given a page or a texture this name.
fn is_companion_name(name: &str, stem: &str) -> bool {
    let Some((suffix, extension)) = name.strip_prefix(stem).and_then(|rest| rest.rsplit_once('.')) else {
        return false;
    };
    let unnumbered = suffix.trim_end_matches(|letter: char| letter.is_ascii_digit());
    matches!(
        (unnumbered, unnumbered.len() < suffix.len(), extension),
        ("" | ".tiles", false, "png") | ("_particle", true, "png") | (".page", true, "png" | "json" | "plist")
    )
}
