//! Reads RON into settings, guided by their parameters. Letter case in names and numbers in quotes are accepted.

use std::fmt;

use ron::extensions::Extensions;
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::loose::{About, Loose, LooseSeed, NameSeed, Totals, assign};
use super::preset::VERSION;
use super::{Layer, Preset, comments, lexer};
use crate::base::error::{Error, Result, bail};
use crate::base::limits::{LAYERS, TEXT_BYTES};
use crate::base::params::{ANY, Param, Settings, Spec, Value};

pub fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

pub fn preset(text: &str) -> Result<Preset> {
    TEXT_BYTES.check(text.len() as u64)?;
    let text = &normalize_text(text);
    if text.trim().is_empty() {
        bail!("it is empty");
    }
    if let Some(version) = lexer::find_version(text).filter(|&version| version > VERSION.into()) {
        bail!("it is format version {version}, made by a newer release of Streakline; this one reads up to {VERSION}");
    }
    let mut preset = Preset::default();
    parse(text, preset.value(), ANY)?;
    comments::attach(text, preset.value());
    preset.fill_in();
    Ok(preset)
}

pub fn layers(text: &str) -> Result<Vec<Layer>> {
    let mut layers = Vec::new();
    let text = normalize_text(text.trim());
    let list = if text.starts_with('[') { text } else { format!("[{text}\n]") };
    parse(&list, layers.value(), ANY.limit(LAYERS))?;
    comments::attach(&list, layers.value());
    Ok(layers)
}

/// Removes a BOM, and ends every line with LF, as only that ends a RON comment.
fn normalize_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

fn parse(text: &str, value: Value, spec: Spec) -> Result<()> {
    let totals = Totals::default();
    options().from_str_seed(text, Slot { value, about: About { name: "the file", spec, totals: &totals } }).map_err(
        |error| {
            let place = error.span.start;
            Error::new(format_args!("line {}, column {}: {}", place.line, place.col, error.code))
        },
    )
}

/// A parameter that is about to be read.
struct Slot<'a, 'b> {
    value: Value<'a>,
    about: About<'b>,
}

impl<'de> DeserializeSeed<'de> for Slot<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.value {
            Value::Group(ref group) => deserializer.deserialize_struct(group.type_name(), &[], self),
            Value::Choice(_) => deserializer.deserialize_enum("", &[], self),
            Value::Optional(_) => deserializer.deserialize_option(self),
            Value::List(_) => deserializer.deserialize_seq(self),
            Value::Track(_) => deserializer.deserialize_any(self),
            _ => {
                let loose = LooseSeed(self.about).deserialize(deserializer)?;
                self.set(&loose)
            }
        }
    }
}

impl Slot<'_, '_> {
    fn set<E: de::Error>(self, loose: &Loose) -> Result<(), E> {
        assign(self.value, loose).map_err(|error| self.about.fail(error))
    }
}

impl<'de> Visitor<'de> for Slot<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a value for {}", self.about.name)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let group: &mut dyn Settings = match self.value {
            Value::Group(group) => group,
            Value::Track(track) => track,
            _ => return Err(self.about.fail("it has no fields")),
        };
        let (fields, mut seen) = (group.fields(), 0u128);
        let known = |index: usize| fields.get(index).map(|field| field.name);
        while let Some(index) = map.next_key_seed(NameSeed { what: "field", known: &known })? {
            let about = About { name: fields[index].name, spec: fields[index].spec, ..self.about };
            if seen & 1 << index != 0 {
                return Err(about.fail("it is given twice"));
            }
            seen |= 1 << index;
            map.next_value_seed(Slot { value: group.get(index), about })?;
        }
        Ok(())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<(), A::Error> {
        let Value::Choice(choice) = self.value else { return Err(self.about.fail("it has no variants")) };
        let variants = choice.variants();
        let (index, variant) = data.variant_seed(NameSeed {
            what: self.about.name,
            known: &|index| variants.get(index).map(|variant| variant.0),
        })?;
        choice.select(index);
        match choice.settings() {
            Some(group) => variant.newtype_variant_seed(Slot { value: Value::Group(group), about: self.about }),
            None => variant.unit_variant(),
        }
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        if let Value::Optional(optional) = self.value {
            optional.switch(false);
        }
        Ok(())
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let value = match self.value {
            Value::Optional(optional) => {
                optional.switch(true);
                optional.inner()
            }
            value => Some(value),
        };
        value.map_or(Ok(()), |value| Slot { value, about: self.about }.deserialize(deserializer))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let about = self.about;
        let Value::List(list) = self.value else { return self.set(&LooseSeed(about).visit_seq(entries)?) };
        // Whether there is another entry is known only by reading it into a new place.
        while entries.next_element_seed(Slot { value: list.add(), about })?.is_some() {
            about.check_growth(list.count())?;
        }
        list.delete(list.count() - 1);
        Ok(())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.set(&Loose::Number(number))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.set(&Loose::Text(text.into()))
    }
}
