//! Effects and the built-in textures.

use std::cell::RefCell;

use streakline::preset::{Kind, Layer, Preset, Stroke};
use streakline::{Builtin, Effect, Error, Result, Texture};

use crate::export;
use crate::json::{Json, object};
use crate::mailbox::{attempt, name, reply, text};

thread_local! {
    static PIXELS: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

export! {
    /// Texts: the preset, and what to put before the name of each image file.
    fn effect_new() -> Option<Box<Effect>> {
        let (ron, folder) = (text(0), text(1));
        attempt(|| {
            let mut preset = Preset::from_ron(&ron)?;
            preset.for_each_texture(|texture| {
                if let Texture::File(path) = texture {
                    // Unlike a join, this keeps a name such as "/x.png" under the folder.
                    *texture = Texture::file(format!("{folder}{}", path.display()));
                }
            });
            Effect::new(preset).map(Box::new)
        })
    }

    /// Texts: the path layer, and the strokes.
    fn effect_with_strokes(effect: &Effect) -> Option<Box<Effect>> {
        attempt(|| effect.with_strokes(name(0).as_deref(), strokes(&text(1))?).map(Box::new))
    }

    fn effect_describe(effect: &Effect) {
        let files = effect.preset().textures().into_iter().filter(|texture| matches!(texture, Texture::File(_)));
        reply(object! {
            duration: effect.duration(),
            loops: effect.period().is_some(),
            layers: effect.preset().layers.iter().map(json_layer).collect::<Vec<_>>(),
            images: files.map(|texture| texture.to_string()).collect::<Vec<_>>(),
        });
    }

    fn effect_free(effect: Box<Effect>) {
        drop(effect);
    }

    /// Text: the texture's name. It replies with the size, and the pixels last until the next such call.
    fn builtin_pixels() -> Option<std::ptr::NonNull<u8>> {
        let name = text(0);
        let missing = || Error::new(format_args!("there is no built-in texture called {name:?}"));
        let builtin = attempt(|| Builtin::named(&name).ok_or_else(missing))?;
        reply(builtin.size().to_vec());
        PIXELS.set(builtin.pixels());
        PIXELS.with_borrow_mut(|pixels| std::ptr::NonNull::new(pixels.as_mut_ptr()))
    }
}

fn json_layer(layer: &Layer) -> Json {
    let labels = if let Kind::Clip(clip) = &layer.kind { &clip.labels[..] } else { &[] };
    let labels: Vec<_> = labels.iter().map(|label| label.name.as_str()).collect();
    object! { name: layer.name.as_str(), kind: layer.kind.name(), labels: labels }
}

/// Reads a RON list of strokes with the preset's own reader, so that the same fields and limits hold.
pub fn strokes(list: &str) -> Result<Vec<Stroke>> {
    let layers = Layer::list_from_ron(&format!("(kind: Path(strokes: {list}))"))?;
    Ok(match layers.into_iter().next().map(|layer| layer.kind) {
        Some(Kind::Path(path)) => path.strokes,
        _ => Vec::new(),
    })
}
