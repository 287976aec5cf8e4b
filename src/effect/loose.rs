//! Reads the small values of a preset: names, numbers, points, ranges, colours and curves.

use std::cell::{Cell, RefCell};
use std::fmt;

use glam::{Vec2, Vec4};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::base::color::{Color, Gradient};
use crate::base::curve::Curve;
use crate::base::error::{Error, Result, bail, nearest_name};
use crate::base::limits::{CURVE_KEYS, PRESET_ENTRIES};
use crate::base::params::{Spec, Value};
use crate::base::texture::Texture;
use crate::base::track::Range;

/// The parameter being read.
#[derive(Clone, Copy)]
pub struct About<'a> {
    pub name: &'static str,
    pub spec: Spec,
    pub totals: &'a Totals,
}

/// What has been read so far in the whole file.
#[derive(Default)]
pub struct Totals {
    entries: Cell<u64>,
    by_shared_limit: RefCell<Vec<(&'static str, u64)>>,
}

impl About<'_> {
    pub fn fail<E: de::Error>(&self, cause: impl fmt::Display) -> E {
        E::custom(format_args!("{}: {cause}", self.name))
    }

    pub fn count_entry<E: de::Error>(&self) -> Result<(), E> {
        let entries = &self.totals.entries;
        entries.set(entries.get() + 1);
        PRESET_ENTRIES.check(entries.get()).map_err(|error| self.fail(error))
    }

    /// Checks a list that has just grown by one to `length`.
    pub fn check_growth<E: de::Error>(&self, length: usize) -> Result<(), E> {
        self.count_entry()?;
        let Some(limit) = self.spec.limit else { return Ok(()) };
        let mut amount = length as u64;
        if self.spec.shares_limit {
            let mut totals = self.totals.by_shared_limit.borrow_mut();
            let index = totals.iter().position(|total| total.0 == limit.name).unwrap_or_else(|| {
                totals.push((limit.name, 0));
                totals.len() - 1
            });
            totals[index].1 += 1;
            amount = totals[index].1;
        }
        limit.check(amount).map_err(|error| self.fail(error))
    }
}

/// Reads the name of a field or a variant, and gives its index.
pub struct NameSeed<'a> {
    pub what: &'static str,
    pub known: &'a dyn Fn(usize) -> Option<&'static str>,
}

impl<'de> DeserializeSeed<'de> for NameSeed<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for NameSeed<'_> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the name of a {}", self.what)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        let known = || (0..).map_while(self.known);
        known().position(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let nearest = nearest_name(name, known()).unwrap_or_default();
            E::custom(format_args!("unknown {} `{name}`; the nearest is `{nearest}`", self.what))
        })
    }
}

/// A small value, read before its meaning is known.
pub enum Loose {
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Loose>),
    /// `(smooth: [...])`, the one such value with a field.
    Smooth(Box<Loose>),
}

pub struct LooseSeed<'a>(pub About<'a>);

impl<'de> DeserializeSeed<'de> for LooseSeed<'_> {
    type Value = Loose;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Loose, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for LooseSeed<'_> {
    type Value = Loose;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a value for {} (text goes in quotes)", self.0.name)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Loose, E> {
        Ok(Loose::Flag(flag))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Loose, E> {
        Ok(Loose::Number(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Loose, E> {
        Ok(Loose::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Loose, E> {
        Ok(Loose::Number(number as f64))
    }

    fn visit_str<E>(self, text: &str) -> Result<Loose, E> {
        Ok(Loose::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Loose, A::Error> {
        let mut list = Vec::new();
        while let Some(entry) = entries.next_element_seed(LooseSeed(self.0))? {
            self.0.count_entry()?;
            list.push(entry);
            CURVE_KEYS.check(list.len() as u64).map_err(|error| self.0.fail(error))?;
        }
        Ok(Loose::List(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Loose, A::Error> {
        match map.next_key_seed(NameSeed { what: "field", known: &|index| (index == 0).then_some("smooth") }) {
            Ok(Some(_)) => Ok(Loose::Smooth(Box::new(map.next_value_seed(self)?))),
            _ => Err(self.0.fail("expected a plain value here, with no named fields")),
        }
    }
}

impl Loose {
    fn number(&self) -> Result<f64> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Text(text) => text.trim().parse().map_err(|_| Error::new(format_args!("{text:?} is not a number"))),
            _ => bail!("expected a number"),
        }
    }

    fn pair(&self, example: &str) -> Result<(&Loose, &Loose)> {
        match self {
            Self::List(list) if list.len() == 2 => Ok((&list[0], &list[1])),
            _ => bail!("expected two values, as in {example}"),
        }
    }

    fn point(&self) -> Result<Vec2> {
        let (x, y) = self.pair("(3, 7)")?;
        Ok(Vec2::new(x.number()? as f32, y.number()? as f32))
    }

    fn range(&self) -> Result<Range> {
        match self {
            Self::List(_) => self.point().map(|ends| Range(ends.x, ends.y)),
            _ => Ok((self.number()? as f32).into()),
        }
    }

    fn color(&self) -> Result<Color> {
        match self {
            Self::Text(text) => Color::from_hex(text)
                .ok_or_else(|| Error::new(format_args!("{text:?} is not a colour such as \"#ff8800\""))),
            Self::List(list) if matches!(list.len(), 3 | 4) => {
                let mut color = Vec4::ONE;
                for (channel, value) in list.iter().enumerate() {
                    color[channel] = value.number()? as f32;
                }
                Ok(Color(color))
            }
            _ => bail!("expected a colour, as in \"#ff8800\" or (1, 0.5, 0, 1)"),
        }
    }

    fn gradient(&self) -> Result<Gradient> {
        let stop = |stop: &Loose| {
            stop.pair("(0.5, \"#ff8800\")").and_then(|(place, color)| Ok((place.number()? as f32, color.color()?)))
        };
        match self {
            Self::List(list) if matches!(list.first(), Some(Self::List(_))) => {
                Ok(Gradient { stops: list.iter().map(stop).collect::<Result<_>>()? })
            }
            _ => self.color().map(Gradient::from),
        }
    }

    fn curve(&self) -> Result<Curve> {
        match self {
            Self::Text(name) => Curve::named(name).ok_or_else(|| {
                let nearest = nearest_name(name, Curve::shapes().map(|shape| shape.0)).unwrap_or_default();
                Error::new(format_args!("unknown curve {name:?}; the nearest is {nearest:?}"))
            }),
            Self::List(keys) => Ok(Curve { keys: keys.iter().map(Self::point).collect::<Result<_>>()?, smooth: false }),
            Self::Smooth(keys) => Ok(Curve { smooth: true, ..keys.curve()? }),
            _ => bail!("expected a curve, as in \"ease_out\" or [(0, 1), (1, 0)]"),
        }
    }
}

pub fn assign(value: Value, loose: &Loose) -> Result<()> {
    match (value, loose) {
        (Value::Flag(flag), Loose::Flag(read)) => *flag = *read,
        (Value::Flag(flag), Loose::Text(text)) if let Ok(read) = text.trim().to_ascii_lowercase().parse() => {
            *flag = read
        }
        (Value::Flag(_), _) => bail!("expected true or false"),
        (Value::Count(count), _) => {
            let number = loose.number()?;
            if f64::from(number as u32) != number {
                bail!("{number} is not a whole number from 0 to {}", u32::MAX);
            }
            *count = number as u32;
        }
        (Value::Number(number), _) => *number = loose.number()? as f32,
        (Value::Precise(number), _) => *number = loose.number()?,
        (Value::Text(text), Loose::Text(read)) => text.clone_from(read),
        // Windows would ask that host for the file, with the user's credentials.
        (Value::Texture(_), Loose::Text(name))
            if ["//", "/??/"].iter().any(|start| name.replace('\\', "/").starts_with(start)) =>
        {
            bail!("{name:?} is a network path; keep the image near the preset")
        }
        (Value::Texture(texture), Loose::Text(name)) => *texture = Texture::named(name),
        (Value::Text(_) | Value::Texture(_), _) => bail!("expected text in quotes"),
        (Value::Point(point), _) => *point = loose.point()?,
        (Value::Range(range), _) => *range = loose.range()?,
        (Value::Track(track), _) => *track = loose.range()?.into(),
        (Value::Curve(curve), _) => *curve = loose.curve()?,
        (Value::Color(color), _) => *color = loose.color()?,
        (Value::Gradient(gradient), _) => *gradient = loose.gradient()?,
        (Value::Choice(_) | Value::Group(_) | Value::Optional(_) | Value::List(_), _) => {
            bail!("expected more than a plain value")
        }
    }
    Ok(())
}
