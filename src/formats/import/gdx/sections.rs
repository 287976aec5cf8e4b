//! The text of a libGDX particle file: emitters, each a name and then sections of `key: value` lines.
//!
//! libGDX reads by position. Going by name reads all its layouts alike, and says what is missing.

use std::collections::BTreeMap;

use crate::base::error::{Error, Result, bail};
use crate::base::limits::{LAYERS, Limit};
use crate::base::track::Range;

/// libGDX has no limit. This one bounds memory, and the exporter writes no more in a whole emitter.
const SECTION_LINES: Limit = Limit { max: 65_536, name: "lines a section" };
/// More than any layout has.
const MOST_SECTIONS: usize = 64;
/// No setting is of use beyond this, and within it no sum overflows.
const LARGEST: f32 = 1e12;

#[derive(Default)]
pub struct Emitter<'a> {
    pub name: &'a str,
    sections: BTreeMap<String, Section<'a>>,
    pub images: Vec<&'a str>,
}

#[derive(Default)]
pub struct Section<'a> {
    title: &'a str,
    values: BTreeMap<String, &'a str>,
}

/// As Java reads lines: a lone carriage return ends one too.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// The words of a line such as `- Life Offset -`.
pub fn title(line: &str) -> Option<&str> {
    Some(line.trim().strip_prefix("- ")?.strip_suffix('-')?.trim())
}

pub fn is_first_title(line: &str) -> bool {
    title(line).is_some_and(|title| title.eq_ignore_ascii_case("delay"))
}

pub fn parse(text: &str) -> Result<Vec<Emitter<'_>>> {
    let mut emitters: Vec<Emitter> = Vec::new();
    let (mut name, mut section) = ("", String::new());
    let mut lines = lines(text).map(str::trim).zip(1..).filter(|line| !line.0.is_empty()).peekable();
    while let Some((line, number)) = lines.next() {
        // An emitter with no name comes straight after the last image of the one before.
        if lines.peek().is_some_and(|next| is_first_title(next.0) && (next.1 == number + 1 || !line.contains('.'))) {
            name = line;
            continue;
        }
        if is_first_title(line) {
            emitters.push(Emitter { name: std::mem::take(&mut name), ..Emitter::default() });
            LAYERS.check(emitters.len() as u64)?;
        }
        let Some(emitter) = emitters.last_mut() else { continue };
        if let Some(title) = title(line) {
            section = title.to_lowercase();
            let is_repeated =
                emitter.sections.insert(section.clone(), Section { title, ..Section::default() }).is_some();
            if is_repeated || emitter.sections.len() > MOST_SECTIONS {
                bail!("line {number}: the section {title:.40} is one too many for its emitter");
            }
        } else if section.starts_with("image path") {
            emitter.images.push(line);
            SECTION_LINES.check(emitter.images.len() as u64).map_err(|error| error.within("image paths"))?;
        } else if let (Some((key, value)), Some(section)) = (line.split_once(':'), emitter.sections.get_mut(&section)) {
            section.values.insert(key.trim().to_lowercase(), value.trim());
            SECTION_LINES.check(section.values.len() as u64).map_err(|error| error.within(section.title))?;
        } else {
            bail!("line {number} is \"{line:.40}\", where `key: value` was expected; the file may be cut short");
        }
    }
    Ok(emitters)
}

impl<'a> Emitter<'a> {
    pub fn section(&self, title: &str) -> Result<&Section<'a>> {
        let missing = || Error::new(format_args!("it has no {title} section; the file may be cut short"));
        self.sections.get(&title.to_lowercase()).ok_or_else(missing)
    }

    /// A section that is there and is switched on.
    pub fn active(&self, title: &str) -> Result<Option<&Section<'a>>> {
        let Ok(section) = self.section(title) else { return Ok(None) };
        Ok((section.text("active").is_none() || section.flag("active")?).then_some(section))
    }
}

impl Section<'_> {
    pub fn text(&self, key: &str) -> Option<String> {
        self.values.get(&key.to_lowercase()).map(|value| value.to_lowercase())
    }

    /// One that is missing is false.
    pub fn flag(&self, key: &str) -> Result<bool> {
        match self.text(key).as_deref() {
            Some("true") => Ok(true),
            Some("false") | None => Ok(false),
            Some(other) => bail!("{}: `{key}` is \"{other:.40}\", which is neither true nor false", self.title),
        }
    }

    pub fn number(&self, key: &str) -> Result<f32> {
        let Some(text) = self.text(key) else { bail!("{}: `{key}` is missing", self.title) };
        match text.parse::<f32>() {
            Ok(number) if number.abs() <= LARGEST => Ok(number),
            _ => bail!("{}: `{key}` is \"{text:.40}\", which is not a usable number", self.title),
        }
    }

    /// `lowMin` to `lowMax`, or the same for `high`, with the lesser first.
    pub fn range(&self, end: &str) -> Result<Range> {
        let range = Range(self.number(&format!("{end}Min"))?, self.number(&format!("{end}Max"))?);
        Ok(Range(range.min(), range.max()))
    }

    /// `name0`, `name1` and so on, as many as `nameCount` says.
    pub fn list(&self, name: &str) -> Result<Vec<f32>> {
        (0..self.number(&format!("{name}Count"))? as usize)
            .map(|index| self.number(&format!("{name}{index}")))
            .collect()
    }

    /// The values of `name`, in groups of `N`, with each group's place on the timeline.
    pub fn keys<const N: usize>(&self, name: &str) -> Result<Vec<(f32, [f32; N])>> {
        let (places, values) = (self.list("timeline")?, self.list(name)?);
        if places.is_empty() || values.len() < places.len() * N {
            bail!("{}: it has {} `timeline` and {} `{name}` values", self.title, places.len(), values.len());
        }
        let places = places.into_iter().scan(0.0, |reached: &mut f32, place| {
            *reached = place.clamp(*reached, 1.0);
            Some(*reached)
        });
        Ok(places.zip(values.as_chunks().0.iter().copied()).collect())
    }
}
