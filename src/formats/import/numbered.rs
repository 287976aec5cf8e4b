//! Names that end in a frame number, such as `walk_07.png`.

/// A name, split round the last number before its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Numbered<'a> {
    /// All before the number, or if there is none, before the extension.
    pub stem: &'a str,
    pub number: Option<u64>,
    pub extension: &'a str,
}

impl<'a> Numbered<'a> {
    pub fn of(name: &'a str) -> Self {
        let bare = without_extension(name);
        let extension = &name[bare.len()..];
        // File managers number copies as `walk (7)`.
        let counted = bare.strip_suffix(')').unwrap_or(bare);
        let stem = counted.trim_end_matches(|letter: char| letter.is_ascii_digit());
        match counted[stem.len()..].parse() {
            Ok(number) => Self { stem, number: Some(number), extension },
            Err(_) => Self { stem: bare, number: None, extension },
        }
    }

    /// What to call the series. It is empty if the name is only a number.
    pub fn title(&self) -> &'a str {
        self.stem.trim_end_matches([' ', '_', '-', '.', '/', '\\', '('])
    }
}

/// An extension starts with a letter, so `walk.07` has none.
pub fn without_extension(name: &str) -> &str {
    let is_extension = |text: &str| {
        text.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    name.rsplit_once('.').filter(|parts| is_extension(parts.1)).map_or(name, |parts| parts.0)
}
