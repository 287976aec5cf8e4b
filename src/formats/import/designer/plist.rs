//! Cocos's particle property list, in XML or binary. Many real ones break a strict reader, so XML is read as plain XML.

use std::collections::BTreeMap;
use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use plist::Value;

use super::{Dialect, Emitter, creator, look, number_key};
use crate::base::error::{Error, Result, bail};
use crate::effect::Preset;
use crate::formats::import::{Input, xml};

const BINARY: &[u8] = b"bplist00";

/// The top dictionary's keys, with each scalar as text.
pub type Entries = BTreeMap<String, String>;

pub fn is_plist(input: &Input) -> bool {
    input.bytes.starts_with(BINARY) || matches!(xml::root_name(input), Some("plist" | "dict"))
}

pub fn recognises(input: &Input) -> bool {
    is_plist(input) && entries(input).is_ok_and(|entries| entries.contains_key("maxParticles"))
}

pub fn entries(input: &Input) -> Result<Entries> {
    if input.bytes.starts_with(BINARY) { binary_entries(input.bytes) } else { xml_entries(input.text()?) }
}

fn binary_entries(bytes: &[u8]) -> Result<Entries> {
    let list = Value::from_reader(Cursor::new(bytes));
    let list = list.map_err(|error| Error::new(error).within("it is not a valid binary property list"))?;
    let text = |value| match value {
        Value::String(text) => text,
        Value::Real(number) => number.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Boolean(flag) => flag.to_string(),
        Value::Data(bytes) => BASE64_STANDARD.encode(bytes),
        _ => String::new(),
    };
    Ok(list.into_dictionary().into_iter().flatten().map(|(key, value)| (key, text(value))).collect())
}

fn xml_entries(text: &str) -> Result<Entries> {
    let document = xml::parse(text.split_inclusive("</plist>").next().unwrap_or(text))?;
    let root = document.root_element();
    let elements = xml::child(root, "dict").filter(|_| !root.has_tag_name("dict")).unwrap_or(root).children();
    let pairs = elements.filter(|node| node.has_tag_name("key")).filter_map(|key| {
        let value = key.next_sibling_element().filter(|value| !value.has_tag_name("key"))?;
        let text = match value.tag_name().name() {
            flag @ ("true" | "false") => flag.into(),
            _ => xml::content(value),
        };
        Some((xml::content(key).trim().to_owned(), text))
    });
    Ok(pairs.collect())
}

pub fn read(input: &Input) -> Result<Preset> {
    let entries = entries(input)?;
    let text = |key: &str| entries.get(key).map(String::as_str);
    let mut numbers = numbers(input, &entries)?;
    if text("configName").is_some_and(|name| !name.is_empty()) {
        for key in ["maxRadius", "minRadius", "rotatePerSecond"] {
            numbers.entry(key.into()).and_modify(|number| *number = number.trunc());
        }
    }
    if numbers.contains_key("emissionRate") {
        input.note("it emits at its `emissionRate`, as in Cocos Creator; Cocos2d-x ignores that key");
    }
    let is_for_creator = creator::is_for_creator(&entries);
    let mut emitter = Emitter {
        dialect: Dialect::Cocos,
        numbers,
        y_is_up: true,
        fits_image: is_for_creator,
        texture: look::texture(input, text("textureFileName"), text("textureImageData"))?,
        blend: look::blend(input, [text("blendFuncSource"), text("blendFuncDestination")]),
    };
    if is_for_creator {
        emitter.numbers.remove("yCoordFlipped");
        creator::convert_look(input, &mut emitter)?;
    }
    let comments = match ["sourcePositionx", "sourcePositiony"].map(|key| emitter.number(key) as f32) {
        [0.0, 0.0] => String::new(),
        [x, y] => format!("// On its author's canvas the emitter stood at ({x}, {y}), with y up.\n"),
    };
    Ok(Preset {
        comments: crate::base::comments::Comments::above(&comments),
        ..Preset::of([emitter.into_layer(input)?])
    })
}

/// Like Cocos, it takes as much of a value as reads as a number.
fn numbers(input: &Input, entries: &Entries) -> Result<BTreeMap<String, f64>> {
    let (mut numbers, mut doubtful) = (BTreeMap::new(), Vec::new());
    for (key, text) in entries {
        let Some(known) = number_key(key) else { continue };
        if !key.starts_with(known) {
            input.note(format!("`{key:.40}` is not read, as Cocos minds letter case"));
            continue;
        }
        let text = match text.trim() {
            "true" => "1",
            "false" | "" => "0",
            text => text,
        };
        let is_numeric = |letter: char| letter.is_ascii_digit() || "+-.eE".contains(letter);
        let numeric = text.len() - text.trim_start_matches(is_numeric).len();
        let prefix = (1..=numeric.min(400)).rev().find_map(|end| Some((text[..end].parse::<f64>().ok()?, end)));
        let (number, end) = prefix.unwrap_or_default();
        if !number.is_finite() || (end == 0 && text.parse::<f64>().is_ok()) {
            bail!("`{key}` is {text:.40}, which is not a finite number");
        }
        if end < text.len() && doubtful.len() < 20 {
            doubtful.push(format!("`{key}` ({text:.24}) as {number}"));
        }
        numbers.insert(key.clone(), number);
    }
    if !doubtful.is_empty() {
        input.note(format!("some values are not numbers, and are read as Cocos reads them: {}", doubtful.join(", ")));
    }
    Ok(numbers)
}
