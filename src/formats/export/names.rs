//! Users' names, made safe for where they are written.

use std::collections::{HashMap, HashSet};

/// Well within the 255 bytes of a file name, whatever is added.
const LONGEST_STEM_BYTES: usize = 160;

/// Hands out names, none of them twice.
#[derive(Debug, Default)]
pub struct Names {
    taken: HashSet<String>,
    /// The number that was last tried after each name, so that many equal names take linear time.
    last_numbers: HashMap<String, u32>,
}

impl Names {
    /// `requested`, or if it is taken, `requested` with the first free number after it. Loaders fail on an empty name.
    pub fn unique(&mut self, requested: &str) -> String {
        self.claim(if requested.is_empty() { "unnamed" } else { requested }, str::to_owned)
    }

    /// A safe file stem that is free even where letter case does not count.
    pub fn for_file(&mut self, requested: &str) -> String {
        self.claim(&file_stem(requested), str::to_lowercase)
    }

    fn claim(&mut self, requested: &str, key: fn(&str) -> String) -> String {
        let (mut name, number) = (requested.to_owned(), self.last_numbers.entry(key(requested)).or_insert(1));
        while !self.taken.insert(key(&name)) {
            *number += 1;
            name = format!("{requested}-{number}");
        }
        name
    }
}

/// `name` without what a file system, a URL or a line of an atlas would take for more than text.
pub fn file_stem(name: &str) -> String {
    let name = name.replace(|letter: char| letter.is_control() || "<>:\"/\\|?*#%".contains(letter), "_");
    match name[..name.floor_char_boundary(LONGEST_STEM_BYTES)]
        .trim_matches(|letter: char| letter == '.' || letter.is_whitespace())
    {
        "" => "effect".into(),
        stem => stem.into(),
    }
}

/// `stem` in ASCII, for an engine that reads file names in the platform's encoding: `é` becomes `ue9`.
pub fn to_ascii_stem(stem: &str) -> String {
    let escape = |letter: char| if letter.is_ascii() { letter.into() } else { format!("u{:x}", u32::from(letter)) };
    file_stem(&stem.chars().map(escape).collect::<String>())
}

/// Egret's tools pair `NAME_mc.json` with `NAME_tex.png`.
pub fn to_egret_texture_stem(stem: &str) -> Option<String> {
    stem.strip_suffix("_mc").map(|name| format!("{name}_tex"))
}

/// `text` without the characters that XML cannot hold even when escaped.
pub fn xml_text(text: &str) -> String {
    let is_illegal =
        |letter: char| (letter < ' ' && !"\t\n\r".contains(letter)) || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(is_illegal, "\u{fffd}")
}
