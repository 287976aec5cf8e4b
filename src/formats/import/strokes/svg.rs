//! SVG, KanjiVG included: each subpath is a stroke, in document order.

use glam::{Vec2, vec2};
use kurbo::{PathEl, Point};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{Group, Node, Paint};

use super::{fit, path_of};
use crate::base::color::Color;
use crate::base::error::{Error, Result, bail};
use crate::base::limits::CONTROL_POINTS;
use crate::effect::{Kind, Layer, Preset};
use crate::formats::import::options::Placement;
use crate::formats::import::{Input, xml};

/// A colour whose channels are all within this of each other is a grey, which may not show on the game's backdrop.
const GREY: u8 = 24;

const LARGEST: f64 = 1e12;

pub fn recognises(input: &Input) -> bool {
    xml::root_name(input) == Some("svg")
}

pub fn read(input: &Input) -> Result<Preset> {
    // KanjiVG may declare its prefix only in its DOCTYPE. Its attributes say nothing of the strokes' shape.
    let text = input.text()?.split_inclusive(char::is_whitespace).map(|word| match word.strip_prefix("kvg:") {
        Some(rest) => ["kvg-", rest],
        None => ["", word],
    });
    let text: String = text.flatten().collect();
    let document = xml::parse(&text)?;
    let is_numbering =
        |node: roxmltree::Node| node.attribute("id").is_some_and(|id| id.starts_with("kvg:StrokeNumbers"));
    let is_left_out = |node: roxmltree::Node| match node.tag_name().name() {
        "text" => !node.parent().is_some_and(is_numbering),
        name => name == "image",
    };
    if document.descendants().any(is_left_out) {
        input.note("its text and images are left out");
    }
    document.descendants().try_for_each(|node| check_shape(input, node))?;
    // Images are not wanted, so no other file is opened.
    let image_href =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let tree = usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &usvg::Resolvers { image_href })
        .map_err(|error| Error::new(error).within("it is not valid SVG"))?;

    let size = vec2(tree.size().width(), tree.size().height());
    let placement = input.options.placement((Vec2::ZERO, size));
    let mut shapes = Vec::new();
    gather(input, tree.root(), &mut shapes);
    let (mut strokes, mut points) = (Vec::new(), 0);
    for shape in &shapes {
        for subpath in elements(shape, placement).chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
            let stroke =
                fit::stroke(subpath).map_err(|error| error.within(format_args!("stroke {}", strokes.len() + 1)))?;
            points += stroke.points.len() as u64;
            CONTROL_POINTS.check(points)?;
            strokes.extend((subpath.len() > 1).then_some(stroke));
        }
    }
    if strokes.is_empty() {
        bail!("it has no visible paths, lines or shapes to make strokes of");
    }
    let mut path = path_of(strokes, size * placement.scale);
    let mut pens = shapes.iter().filter_map(|shape| pen(shape));
    if let Some((width, color)) = pens.next() {
        path.width = width * placement.scale;
        path.color = color.map_or(path.color, Into::into);
        if pens.any(|other| other != (width, color)) {
            input.note("all strokes have the width and colour of the first");
        }
    }
    Ok(Preset::of([Layer::new(input.stem(), Kind::Path(path))]))
}

/// Refuses vast numbers, as the time to read an arc grows with its radius, and notes path data that ends early.
fn check_shape(input: &Input, node: roxmltree::Node) -> Result<()> {
    for text in ["d", "r", "rx", "ry"].into_iter().filter_map(|name| node.attribute(name)) {
        let mut numbers = text.split(|letter: char| !letter.is_ascii_digit() && !".eE+".contains(letter));
        if let Some(vast) = numbers.find(|number| number.parse().is_ok_and(|number: f64| number > LARGEST)) {
            bail!("a <{}> has the number {vast:.20}, which is too large", node.tag_name().name());
        }
    }
    let is_stray =
        |letter: char| !letter.is_whitespace() && !"0123456789.,+-emlhvcsqtaz".contains(letter.to_ascii_lowercase());
    if node.has_tag_name("path") && node.attribute("d").is_some_and(|data| data.contains(is_stray)) {
        input.note("a path's data has an error, and is read only as far as that, as browsers do");
    }
    Ok(())
}

fn gather<'a>(input: &Input, group: &'a Group, shapes: &mut Vec<&'a usvg::Path>) {
    if group.clip_path().is_some() || group.mask().is_some() || !group.filters().is_empty() {
        input.note("its clipping, masks and filters are left out");
    }
    for node in group.children() {
        match node {
            Node::Group(group) if group.opacity().get() > 0.0 => gather(input, group, shapes),
            Node::Path(shape) if shape.is_visible() => {
                if shape.stroke().is_none() {
                    input.note("it has filled shapes, and their strokes run round the outline, not along a pen's way");
                }
                shapes.push(shape);
            }
            Node::Path(_) => input.note("shapes that are hidden, or have neither a stroke nor a fill, are left out"),
            _ => {}
        }
    }
}

/// The width of a shape's line, and its colour if that is a plain one and not a grey.
fn pen(shape: &usvg::Path) -> Option<(f32, Option<Color>)> {
    let (stroke, (across, down)) = (shape.stroke()?, shape.abs_transform().get_scale());
    let color = match *stroke.paint() {
        Paint::Color(usvg::Color { red, green, blue })
            if red.max(green).max(blue) - red.min(green).min(blue) > GREY =>
        {
            Some(Color::from_bytes([red, green, blue, 255]))
        }
        _ => None,
    };
    Some((stroke.width().get() * (across * down).sqrt(), color))
}

fn elements(shape: &usvg::Path, placement: Placement) -> Vec<PathEl> {
    let place = |mut point: tiny_skia_path::Point| {
        shape.abs_transform().map_point(&mut point);
        let placed = placement.apply(vec2(point.x, point.y));
        Point::new(placed.x.into(), placed.y.into())
    };
    let element = |segment| match segment {
        PathSegment::MoveTo(a) => PathEl::MoveTo(place(a)),
        PathSegment::LineTo(a) => PathEl::LineTo(place(a)),
        PathSegment::QuadTo(a, b) => PathEl::QuadTo(place(a), place(b)),
        PathSegment::CubicTo(a, b, c) => PathEl::CurveTo(place(a), place(b), place(c)),
        PathSegment::Close => PathEl::ClosePath,
    };
    shape.data().segments().map(element).collect()
}
