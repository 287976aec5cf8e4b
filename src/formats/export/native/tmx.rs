//! A Tiled map in the layout that tracing games read: strokes in a layer `path`, and checkpoints in `points`.

use glam::Vec2;
use image::RgbaImage;

use super::{Faults, Job, Parcel};
use crate::base::error::{Result, bail};
use crate::effect::Kind;
use crate::formats::encode_png;
use crate::formats::export::names::xml_text;

const TILE: u32 = 256;
/// The map has no more tiles than this along a side. Objects may lie outside it.
const MOST_TILES: u32 = 64;

pub fn tmx(job: &Job, parcel: &mut Parcel) -> Result<()> {
    let (mut faults, mut map) = (Faults::default(), Map::default());
    let layers = &job.effect.preset().layers;
    let is_any_shown = layers.iter().any(|layer| !layer.hidden && matches!(layer.kind, Kind::Path(_)));
    for layer in layers {
        let Kind::Path(path) = &layer.kind else {
            if !layer.hidden {
                parcel.note(format!("layer {:?} is not a path, and is left out", layer.name));
            }
            continue;
        };
        if layer.hidden && is_any_shown {
            continue;
        }
        if layer.follow.is_some() {
            faults.add(&layer.name, "`follow`");
        }
        let place = |points: &[Vec2]| points.iter().map(|&point| layer.pose().apply(point)).collect::<Vec<_>>();
        for stroke in path.strokes.iter().filter(|stroke| !stroke.points.is_empty()) {
            let tension = stroke.tension.unwrap_or(path.tension);
            let is_inner = |&corner: &u32| stroke.closed || (1..stroke.points.len() - 1).contains(&(corner as usize));
            if tension != 1.0 && stroke.corners.iter().any(is_inner) {
                faults.add(&layer.name, "`corners` in a curved stroke");
            }
            let checkpoints = if stroke.checkpoints.is_empty() { &stroke.points } else { &stroke.checkpoints };
            map.add_stroke(&place(&stroke.points), &place(checkpoints), stroke.closed, tension);
        }
    }
    if map.groups == 0 {
        bail!("a Tiled map holds paths, and there is no path with any points; bake it with the format `texturepacker`");
    }
    faults.settle("A Tiled map", "texturepacker", job, parcel)?;
    // Older Cocos loaders need a tileset with a real image.
    let image = format!("{}.tiles.png", parcel.stem);
    parcel.main = Some(map.text(&image).into_bytes());
    parcel.companions.push((image, encode_png(&RgbaImage::new(TILE, TILE))?));
    Ok(())
}

#[derive(Default)]
struct Map {
    strokes: String,
    checkpoints: String,
    groups: u32,
    objects: u32,
    reach: Vec2,
}

impl Map {
    fn add_stroke(&mut self, points: &[Vec2], checkpoints: &[Vec2], closed: bool, tension: f32) {
        self.groups += 1;
        let group = property("group", "int", self.groups);
        let pairs: Vec<_> = points.iter().map(|point| format!("{},{}", point.x + 0.0, point.y + 0.0)).collect();
        let shape = format!(r#"<{} points="{}"/>"#, if closed { "polygon" } else { "polyline" }, pairs.join(" "));
        // With the object at the origin, its vertices are the control points to the last digit.
        let stroke = self.object(Vec2::ZERO, &(group.clone() + &property("tension", "float", tension)), &shape);
        self.strokes += &stroke;
        for (&point, index) in checkpoints.iter().zip(1..) {
            let checkpoint = self.object(point, &(group.clone() + &property("index", "int", index)), "<point/>");
            self.checkpoints += &checkpoint;
        }
        self.reach = points.iter().chain(checkpoints).fold(self.reach, |reach, &point| reach.max(point));
    }

    fn object(&mut self, place: Vec2, properties: &str, shape: &str) -> String {
        self.objects += 1;
        let (id, Vec2 { x, y }) = (self.objects, place + 0.0);
        format!("  <object id=\"{id}\" x=\"{x}\" y=\"{y}\"><properties>{properties}</properties>{shape}</object>\n")
    }

    fn text(&self, image: &str) -> String {
        let [width, height] = self.reach.to_array().map(|side| (side as u32 / TILE + 1).min(MOST_TILES));
        let cells = vec!["0"; (width * height) as usize].join(",");
        let (Self { strokes, checkpoints, .. }, next) = (self, self.objects + 1);
        let image = xml_text(image).replace('&', "&amp;");
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.2" orientation="orthogonal" renderorder="right-down" width="{width}" height="{height}" tilewidth="{TILE}" tileheight="{TILE}" infinite="0" nextlayerid="4" nextobjectid="{next}">
 <tileset firstgid="1" name="blank" tilewidth="{TILE}" tileheight="{TILE}" tilecount="1" columns="1"><image source="{image}" width="{TILE}" height="{TILE}"/></tileset>
 <layer id="1" name="tiles" width="{width}" height="{height}"><data encoding="csv">{cells}</data></layer>
 <objectgroup id="2" name="path" draworder="index">
{strokes} </objectgroup>
 <objectgroup id="3" name="points" draworder="index">
{checkpoints} </objectgroup>
</map>
"#
        )
    }
}

fn property(name: &str, kind: &str, value: impl std::fmt::Display) -> String {
    format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#)
}
