//! Picks the blend mode that baked frames are drawn with, and names the layers that it cannot reproduce.

use std::collections::BTreeMap;

use super::Options;
use crate::raster::{PixelEncoding, find_equivalent_blend};
use crate::{Blend, Effect};

/// A note names at most this many layers.
const MAX_LISTED_LAYERS: usize = 12;

/// The blend modes that each layer draws with, by the layer's index.
#[derive(Clone, Debug, Default)]
pub struct BlendUsage(BTreeMap<usize, Vec<Option<Blend>>>);

/// What an output format can say about how its frames are drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlendSupport {
    /// The modes other than `Normal` that it can record.
    pub modes: &'static [Blend],
    /// Whether its pixels are premultiplied, or `None` if they cannot be.
    pub premultiplied: Option<bool>,
}

impl BlendUsage {
    pub(super) fn add(&mut self, layer: usize, blend: Blend) {
        let (modes, mode) = (self.0.entry(layer).or_default(), find_equivalent_blend(blend));
        modes.extend((!modes.contains(&mode)).then_some(mode));
    }

    /// The one mode that everything is drawn with, if there is one.
    pub fn find_common_mode(&self) -> Option<Blend> {
        let mut modes = self.0.values().flatten();
        let first = *modes.next()?;
        first.filter(|_| modes.all(|mode| *mode == first))
    }

    pub(super) fn choose_encoding(&self, options: &Options, support: BlendSupport) -> PixelEncoding {
        let blend = self.find_common_mode().filter(|mode| options.background.is_none() && support.modes.contains(mode));
        PixelEncoding {
            background: options.background,
            premultiplied: support.premultiplied == Some(true),
            blend: blend.unwrap_or_default(),
        }
    }

    /// Notes on the layers whose look depends on a background that frames with `encoding` do not know.
    pub(super) fn describe_losses(
        &self,
        effect: &Effect,
        encoding: &PixelEncoding,
        support: BlendSupport,
    ) -> Vec<String> {
        if encoding.blend != Blend::Normal || encoding.background.is_some_and(|color| color.0.w >= 1.0) {
            return Vec::new();
        }
        let list_layers = |is_lost: fn(&Option<Blend>) -> bool| {
            let indices = self.0.iter().filter(|(_, modes)| modes.iter().any(is_lost)).map(|(&index, _)| index);
            let mut names: Vec<_> = indices.map(|index| format!("{:?}", effect.preset().layers[index].name)).collect();
            let (noun, unlisted) =
                (if names.len() == 1 { "layer" } else { "layers" }, names.len().saturating_sub(MAX_LISTED_LAYERS));
            names.truncate(MAX_LISTED_LAYERS);
            names.extend((unlisted > 0).then(|| format!("and {unlisted} more")));
            (!names.is_empty()).then(|| format!("{noun} {}", names.join(", ")))
        };
        let approximated = list_layers(|mode| !matches!(mode, Some(Blend::Normal | Blend::Add))).map(|layers| {
            format!("{layers}: these frames cannot hold this blend mode, so they are the nearest image with normal blending; --background is exact")
        });
        let exact_option = if support.premultiplied.is_some() { "--premultiplied" } else { "--background" };
        let additive = list_layers(|mode| *mode == Some(Blend::Add)).filter(|_| !encoding.premultiplied).map(|layers| {
            format!("{layers}: additive light is exact over black, and dims a lighter background; {exact_option} keeps it additive")
        });
        approximated.into_iter().chain(additive).collect()
    }
}
