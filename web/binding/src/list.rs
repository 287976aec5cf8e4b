//! A draw list, laid out for JavaScript to read in place.

use streakline::{Blend, DrawList, Geometry, Material, Texture, Triangles};

use crate::export;
use crate::json::object;
use crate::mailbox::reply;

#[derive(Default)]
pub struct List {
    pub drawn: DrawList,
    triangles: Triangles,
    /// Each material that it has met. JavaScript knows them by their index.
    materials: Vec<Material>,
    /// The material of each batch of the last frame, which is mostly that of the next.
    last_used: Vec<usize>,
    sheet_sizes: Vec<(Texture, [u32; 2])>,
    table: Vec<usize>,
}

export! {
    fn list_new() -> Box<List> { Box::default() }
    fn list_free(list: Box<List>) { drop(list) }
    fn list_clear(list: &mut List) { list.drawn.clear() }

    /// A table: the address and count of the sprites, of the vertices and of the indices; the number of batches; and
    /// for each its material, whether it is a mesh, its first item and its count.
    fn list_instances(list: &mut List) -> *const usize {
        let List { drawn, materials, last_used, table, .. } = list;
        last_used.resize(drawn.batches().len(), usize::MAX);
        table.clear();
        table.extend([span(drawn.sprites()), span(drawn.vertices()), span(drawn.indices())].as_flattened());
        table.push(drawn.batches().len());
        for (batch, index) in drawn.batches().iter().zip(last_used) {
            if materials.get(*index) != Some(&batch.material) {
                *index = materials.iter().position(|known| *known == batch.material).unwrap_or_else(|| {
                    materials.push(batch.material.clone());
                    materials.len() - 1
                });
            }
            let (Geometry::Sprites(range) | Geometry::Mesh(range)) = &batch.geometry;
            table.extend([*index, matches!(batch.geometry, Geometry::Mesh(_)).into(), range.start, range.len()]);
        }
        table.as_ptr()
    }

    /// A table: for each batch, the address and count of its vertices and of its indices.
    fn list_triangles(list: &mut List) -> *const usize {
        let List { drawn, triangles, sheet_sizes, table, .. } = list;
        triangles.fill(drawn, |texture| sheet_sizes.iter().find(|sheet| sheet.0 == *texture).map_or([1, 1], |sheet| sheet.1));
        table.clear();
        for batch in triangles.batches() {
            table.extend(span(&triangles.vertices()[batch.vertices.clone()]));
            table.extend(span(&triangles.indices()[batch.indices.clone()]));
        }
        table.as_ptr()
    }

    fn list_set_sheet_size(list: &mut List, material: usize, width: u32, height: u32) {
        let texture = &list.materials[material].texture;
        match list.sheet_sizes.iter_mut().find(|sheet| sheet.0 == *texture) {
            Some(sheet) => sheet.1 = [width, height],
            None => list.sheet_sizes.push((texture.clone(), [width, height])),
        }
    }

    fn list_material(list: &List, index: usize) {
        let Material { texture, blend, grid, tiled, crisp } = &list.materials[index];
        let name = if let Blend::Custom(_) = blend { "custom".into() } else { format!("{blend:?}").to_ascii_lowercase() };
        reply(object! {
            texture: texture.to_string(),
            builtin: matches!(texture, Texture::Builtin(_)),
            blend: name,
            source: format!("{:?}", blend.factors().source),
            destination: format!("{:?}", blend.factors().destination),
            premultipliesColor: blend.premultiplies_color(),
            grid: grid.map(Vec::from),
            tiled: *tiled,
            crisp: *crisp,
        });
    }
}

fn span<T>(items: &[T]) -> [usize; 2] {
    [items.as_ptr().expose_provenance(), items.len()]
}
