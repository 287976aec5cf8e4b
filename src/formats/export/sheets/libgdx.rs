//! libGDX's texture atlas: regions that share a name make an animation.

use super::{Atlas, Names, Parcel, SheetFormat, file_stem};
use crate::Blend;
use crate::base::blend::{Factor, Factors};
use crate::base::error::Result;
use crate::formats::export::gl_factors::get_gl_number;
use crate::raster::PixelEncoding;

pub const LIBGDX: SheetFormat = SheetFormat { centred: true, is_libgdx: true, ..SheetFormat::new(describe) };

fn describe(atlas: &Atlas, parcel: &mut Parcel) -> Result<()> {
    let premultiplied = if atlas.encoding.premultiplied { "pma:true\n" } else { "" };
    // The loader skips a page's unknown fields, and gives a region's to the game if they are integers.
    let (blend_mode, blend_factors) = get_gl_factors(atlas).map_or_else(Default::default, |[source, destination]| {
        (format!("blendMode:{}\n", atlas.get_blend_name()), format!("blend:{source},{destination}\n"))
    });
    let headers = atlas.pages.iter().map(|page| {
        let (image, [width, height]) = (&page.image, page.size);
        format!("{image}\nsize:{width},{height}\nformat:RGBA8888\nfilter:Linear,Linear\nrepeat:none\n{premultiplied}{blend_mode}")
    });
    let (mut pages, mut names) = (headers.collect::<Vec<_>>(), Names::default());
    for mut track in atlas.tracks()? {
        track.sequence.unroll()?;
        // A colon or a line break would turn a name into a field.
        let name = names.unique(&track.name.split('/').map(file_stem).collect::<Vec<_>>().join("/"));
        let (rate, ticks) = atlas.ticks(&track)?;
        parcel.add_animation(&name, ticks.len(), ticks.len() as f64 / rate);
        // Custom values are whole numbers.
        let micros = (1e6 / rate).round() as i32;
        for (index, (entry, _)) in ticks.iter().enumerate() {
            let ([x, y], [w, h], [left, top]) = (entry.place.corner, entry.place.size, entry.cel.corner);
            let [width, height] = entry.animation.size;
            let bottom = height - top - h;
            pages[entry.place.page] += &format!(
                "{name}\nindex:{index}\nbounds:{x},{y},{w},{h}\noffsets:{left},{bottom},{width},{height}\nmicroseconds:{micros}\n{blend_factors}"
            );
        }
    }
    if let Some(animation) = parcel.animations.iter().find(|animation| !animation.name.is_ascii()) {
        let name = &animation.name;
        parcel.note(format!(
            "libGDX finds the region {name:?} only where Java's default encoding is UTF-8, as it is from Java 18"
        ));
    }
    if atlas.has_events() {
        parcel.note("a libGDX atlas has no place for frame events, so they are left out");
    }
    parcel.main = Some(pages.join("\n").into_bytes());
    Ok(())
}

/// The OpenGL source and destination factors, unless the sheet blends normally with straight alpha.
fn get_gl_factors(atlas: &Atlas) -> Option<[u32; 2]> {
    let PixelEncoding { blend, premultiplied, .. } = atlas.encoding;
    let Factors { source, destination } = blend.factors();
    let source = if premultiplied { source } else { Factor::SourceAlpha };
    (premultiplied || blend != Blend::Normal).then(|| [source, destination].map(get_gl_number))
}
