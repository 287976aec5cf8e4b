//! Writes settings as RON, leaving defaults out.

use serde::ser::{Serialize, SerializeStruct, SerializeTuple, Serializer};

use super::comments::CommentCollector;
use super::{Preset, read};
use crate::base::color::Color;
use crate::base::comments::Segment;
use crate::base::params::{Param, Settings, Value};
use crate::base::track::Range;

pub fn preset(mut preset: Preset) -> String {
    preset.fill_in();
    value_to_ron(preset.value()) + "\n"
}

/// Any parameter as a preset would hold it, with its comments.
pub fn value_to_ron(value: Value) -> String {
    let style = ron::ser::PrettyConfig::new().new_line("\n");
    let mut collector = CommentCollector::default();
    let root = Node::of(value, &mut collector);
    collector.insert_into(
        read::options().to_string_pretty(&root, style).expect("RON holds every node, and they nest a few deep"),
    )
}

/// What is to be written. Parameters are opened by `&mut`, which `Serialize` does not give.
enum Node {
    None,
    Flag(bool),
    Count(u32),
    Number(f32),
    Precise(f64),
    Text(String),
    Tuple(Vec<Node>),
    List(Vec<Node>),
    Fields(Vec<(&'static str, Node)>),
    Variant(&'static str, Option<Box<Node>>),
}

impl Node {
    fn of(value: Value, collector: &mut CommentCollector) -> Self {
        match value {
            Value::Flag(flag) => Self::Flag(*flag),
            Value::Count(count) => Self::Count(*count),
            Value::Number(number) => Self::Number(*number),
            Value::Precise(number) => Self::Precise(*number),
            Value::Text(text) => Self::Text(text.clone()),
            Value::Texture(texture) => Self::Text(texture.to_string()),
            Value::Point(point) => Self::numbers(point.to_array()),
            Value::Range(range) => Self::range(*range),
            Value::Track(track) if track.is_steady() && !track.relative => Self::range(track.from),
            Value::Track(track) => Self::group(track, collector),
            Value::Curve(curve) => {
                let keys = Self::List(curve.keys.iter().map(|key| Self::numbers(key.to_array())).collect());
                match curve.name() {
                    Some(name) => Self::Text(name.into()),
                    None if curve.smooth => Self::Fields(vec![("smooth", keys)]),
                    None => keys,
                }
            }
            Value::Color(color) => Self::color(*color),
            Value::Gradient(gradient) => match gradient.stops[..] {
                [(0.0, only)] => Self::color(only),
                ref stops => Self::List(
                    stops
                        .iter()
                        .map(|&(place, color)| Self::Tuple(vec![Self::Number(place), Self::color(color)]))
                        .collect(),
                ),
            },
            Value::Choice(choice) => Self::Variant(
                choice.variant_name(),
                choice.settings().map(|group| Box::new(Self::group(group, collector))),
            ),
            Value::Group(group) => Self::group(group, collector),
            Value::Optional(optional) => optional.inner().map_or(Self::None, |inner| Self::of(inner, collector)),
            Value::List(list) => {
                let indices = 0..list.count();
                let entry = |index| {
                    collector.visit_child(Segment::Index(index), |collector| Self::of(list.entry(index), collector))
                };
                Self::List(indices.map(entry).collect())
            }
        }
    }

    fn numbers<const N: usize>(numbers: [f32; N]) -> Self {
        Self::Tuple(numbers.map(Self::Number).into())
    }

    fn range(range: Range) -> Self {
        if range.is_fixed() { Self::Number(range.0) } else { Self::numbers([range.0, range.1]) }
    }

    fn color(color: Color) -> Self {
        if Color::from_bytes(color.to_bytes()) == color {
            Self::Text(color.to_hex())
        } else {
            Self::numbers(color.0.to_array())
        }
    }

    /// A field at its default is left out, unless a comment is attached to it.
    fn group(group: &mut dyn Settings, collector: &mut CommentCollector) -> Self {
        group.comments_mut().into_iter().for_each(|comments| collector.add(comments));
        let mut fields = Vec::new();
        for (index, field) in group.fields().iter().enumerate() {
            collector.visit_child(Segment::Key(field.name.into()), |collector| {
                if field.spec.always_saved || !group.is_default(index) || collector.is_commented() {
                    fields.push((field.name, Self::of(group.get(index), collector)));
                }
            });
        }
        Self::Fields(fields)
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None => serializer.serialize_none(),
            Self::Flag(flag) => serializer.serialize_bool(*flag),
            Self::Count(count) => serializer.serialize_u32(*count),
            Self::Number(number) => serializer.serialize_f32(*number),
            Self::Precise(number) => serializer.serialize_f64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(nodes) => serializer.collect_seq(nodes),
            Self::Tuple(nodes) => {
                let mut tuple = serializer.serialize_tuple(nodes.len())?;
                nodes.iter().try_for_each(|node| tuple.serialize_element(node))?;
                tuple.end()
            }
            Self::Fields(nodes) => {
                let mut fields = serializer.serialize_struct("Fields", nodes.len())?;
                nodes.iter().try_for_each(|(name, node)| fields.serialize_field(name, node))?;
                fields.end()
            }
            Self::Variant(name, None) => serializer.serialize_unit_variant("Choice", 0, name),
            Self::Variant(name, Some(node)) => serializer.serialize_newtype_variant("Choice", 0, name, node),
        }
    }
}
