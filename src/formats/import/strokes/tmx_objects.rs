//! The objects of a Tiled map, placed where Tiled draws them.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2, dvec2};
use roxmltree::Node;

use crate::base::error::{Error, Result, bail};
use crate::base::limits::{CONTROL_POINTS, SHORT_LIST};
use crate::effect::{decode_text, read_limited};
use crate::formats::import::{Input, xml};

pub struct Object {
    /// Its layer's name, in lower case.
    pub layer: String,
    pub visible: bool,
    pub is_line: bool,
    pub closed: bool,
    /// The vertices of a polyline or a polygon, or the centre of any other shape.
    pub points: Vec<Vec2>,
    pub group: Option<f64>,
    pub index: Option<f64>,
    pub tension: Option<f64>,
}

/// What a layer has from itself and the groups round it.
#[derive(Clone, Copy)]
struct Setting {
    offset: DVec2,
    visible: bool,
    tension: Option<f64>,
}

/// From a map's object coordinates to pixels.
#[derive(Clone, Copy)]
enum Projection {
    Flat,
    /// The width of a tile as a share of its height, and where the map's top corner is.
    Isometric {
        widening: f64,
        top: f64,
    },
}

/// Every object of the map's layers, in file order.
pub fn objects(input: &Input, map: Node) -> Result<Vec<Object>> {
    let projection = Projection::of(input, map)?;
    let (mut objects, mut templates, mut points) = (Vec::new(), BTreeMap::new(), 0);
    let mut pending = vec![(map, Setting { offset: DVec2::ZERO, visible: true, tension: None })];
    while let Some((node, outer)) = pending.pop() {
        let setting = Setting {
            offset: outer.offset + pair(&[node], ["offsetx", "offsety"])?,
            visible: outer.visible && is_visible(&[node]),
            tension: property(&[node], "tension").or(outer.tension),
        };
        let is_layer = |child: &Node| child.has_tag_name("group") || child.has_tag_name("objectgroup");
        pending.extend(node.children().rev().filter(is_layer).map(|child| (child, setting)));
        let layer =
            node.attribute("name").unwrap_or_default().trim().chars().take(16).collect::<String>().to_lowercase();
        for object in node.children().filter(|child| child.has_tag_name("object")) {
            let template = object.attribute("template");
            if let Some(name) = template.filter(|name| !templates.contains_key(name)) {
                SHORT_LIST.check(templates.len() as u64).map_err(|error| error.within("templates"))?;
                templates.insert(name, read_template(input, name));
            }
            let template = template.and_then(|name| xml::parse(templates.get(name)?.as_deref()?).ok());
            let inherited = template.as_ref().and_then(|template| xml::child(template.root_element(), "object"));
            let parts: Vec<_> = std::iter::once(object).chain(inherited).collect();
            let object = read_object(&parts, &layer, setting, projection).map_err(|error| {
                error
                    .within(format_args!("the object on line {}", map.document().text_pos_at(object.range().start).row))
            })?;
            points += if object.is_line { object.points.len() as u64 } else { 0 };
            CONTROL_POINTS.check(points)?;
            objects.extend((object.is_line || layer == "points").then_some(object));
        }
    }
    Ok(objects)
}

fn read_template(input: &Input, name: &str) -> Option<String> {
    let bytes = input.find_beside(name).and_then(|file| read_limited(&file).ok());
    let text = bytes.as_deref().and_then(|bytes| decode_text(bytes).ok()).filter(|text| xml::parse(text).is_ok());
    if text.is_none() {
        input.note(format!("the template {name} is missing or damaged, so any line that comes from it is left out"));
    }
    text.map(str::to_owned)
}

/// `parts` are the object and then its template. The first that has a thing gives it.
fn read_object(parts: &[Node], layer: &str, setting: Setting, projection: Projection) -> Result<Object> {
    let shape = parts.iter().find_map(|&part| xml::child(part, "polyline").or_else(|| xml::child(part, "polygon")));
    let is_tile = parts.iter().any(|part| part.has_attribute("gid"));
    let vertices = match shape {
        Some(shape) => vertices(shape.attribute("points").unwrap_or_default())?,
        // A tile hangs from its bottom left corner, and the other shapes from their top left.
        None => vec![pair(parts, ["width", "height"])? * dvec2(0.5, if is_tile { -0.5 } else { 0.5 })],
    };
    let (position, turn) = (pair(parts, ["x", "y"])?, DVec2::from_angle(number(parts, "rotation")?.to_radians()));
    let origin = projection.apply(position);
    let place = |vertex| origin + turn.rotate(projection.apply(position + vertex) - origin) + setting.offset;
    // Rounding hides the error in the sine of a right angle.
    let points = vertices.into_iter().map(|vertex| ((place(vertex) * 1e6).round() / 1e6 + 0.0).as_vec2());
    let points: Vec<_> = points.collect();
    Ok(Object {
        layer: layer.into(),
        visible: setting.visible && is_visible(parts),
        is_line: shape.is_some() && !points.is_empty(),
        closed: shape.is_some_and(|shape| shape.has_tag_name("polygon")),
        points,
        group: ordinal(parts, layer, "group")?,
        index: ordinal(parts, layer, "index")?,
        tension: property(parts, "tension").or(setting.tension),
    })
}

fn vertices(text: &str) -> Result<Vec<DVec2>> {
    let numbers = text.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|word| !word.is_empty());
    CONTROL_POINTS.check(numbers.clone().count() as u64 / 2)?;
    let numbers: Option<Vec<f64>> = numbers.map(|word| word.parse().ok().filter(|n: &f64| n.is_finite())).collect();
    match numbers.filter(|numbers| numbers.len() == 2 * text.matches(',').count()) {
        Some(numbers) => Ok(numbers.as_chunks().0.iter().copied().map(DVec2::from_array).collect()),
        None => bail!("its `points` are not pairs of numbers such as \"0,0 80,120\""),
    }
}

fn number(parts: &[Node], attribute: &str) -> Result<f64> {
    let found = parts.iter().find_map(|&part| xml::number(part, attribute).transpose());
    found.unwrap_or(Ok(0.0))
}

fn pair(parts: &[Node], [x, y]: [&str; 2]) -> Result<DVec2> {
    Ok(dvec2(number(parts, x)?, number(parts, y)?))
}

fn is_visible(parts: &[Node]) -> bool {
    !matches!(parts.iter().find_map(|part| part.attribute("visible")), Some("0" | "false"))
}

fn property_text(parts: &[Node], name: &str) -> Option<String> {
    let mut properties =
        parts.iter().filter_map(|&part| xml::child(part, "properties")).flat_map(|list| list.children());
    let found =
        properties.find(|entry| entry.attribute("name").is_some_and(|own| own.trim().eq_ignore_ascii_case(name)))?;
    Some(found.attribute("value").map_or_else(|| xml::content(found), str::to_owned))
}

fn property(parts: &[Node], name: &str) -> Option<f64> {
    property_text(parts, name)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// A property that orders strokes or check points. Elsewhere in a map its name may mean anything.
fn ordinal(parts: &[Node], layer: &str, name: &str) -> Result<Option<f64>> {
    match (property(parts, name), property_text(parts, name)) {
        (None, Some(text)) if layer == "points" && !text.trim().is_empty() => {
            Err(Error::new(format_args!("its `{name}` is \"{text:.40}\", which is not a number")))
        }
        (number, _) => Ok(number),
    }
}

impl Projection {
    fn of(input: &Input, map: Node) -> Result<Self> {
        if !map.attribute("orientation").is_some_and(|name| name.eq_ignore_ascii_case("isometric")) {
            return Ok(Self::Flat);
        }
        let tile = pair(&[map], ["tilewidth", "tileheight"])?;
        if tile.min_element() <= 0.0 {
            bail!("an isometric map needs a `tilewidth` and a `tileheight` above 0");
        }
        input.note("the map is isometric: its lines are placed as Tiled draws them, not at the file's coordinates");
        Ok(Self::Isometric { widening: tile.x / tile.y, top: number(&[map], "height")? * tile.x / 2.0 })
    }

    fn apply(self, point: DVec2) -> DVec2 {
        match self {
            Self::Flat => point,
            Self::Isometric { widening, top } => {
                dvec2((point.x - point.y) * widening / 2.0 + top, (point.x + point.y) / 2.0)
            }
        }
    }
}
