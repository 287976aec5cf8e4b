//! Saving a preset, with texture paths that work wherever its folder is moved.

use std::collections::HashMap;
use std::path::Path;

use super::TextureCopies;
use super::output::{PendingFile, is_same_volume, resolve_path};
use crate::base::error::{Error, Result};
use crate::base::limits::TEXT_BYTES;
use crate::base::texture::Texture;
use crate::effect::{Preset, resolve_link};

/// Writes `preset` to `file`, atomically. Embedded images are written beside it, never over a different file.
/// Gives the preset as it now stands, with those images as files.
pub fn save(preset: &Preset, file: &Path) -> Result<Preset> {
    let mut copies = TextureCopies::default();
    let (pending, saved) = stage_preset(preset, file, &mut copies)?;
    copies.transaction.add(pending, true);
    copies.transaction.commit(false).map(|()| saved)
}

/// Stages the text of `preset` for `file`, and its embedded images in `copies`. Also returns the preset with those
/// images as files.
pub(crate) fn stage_preset(preset: &Preset, file: &Path, copies: &mut TextureCopies) -> Result<(PendingFile, Preset)> {
    let target =
        resolve_link(file).map_or_else(|| std::path::absolute(file), Ok).map_err(|error| Error::at(file, error))?;
    let directory = target.parent().unwrap_or(&target);
    let mut saved = preset.clone();
    embed_textures(&mut saved, |path| cfg!(windows) && !is_same_volume(path, directory));
    copies.reserve(&target);
    let mut copied = HashMap::new();
    for texture in saved.textures() {
        if let Texture::Embedded(image) = &texture {
            copied.insert(texture.clone(), Texture::file(copies.stage(image, directory)?));
        }
    }
    saved.for_each_texture(|texture| *texture = copied.get(texture).unwrap_or(texture).clone());

    let (mut relative, resolved_directory) = (saved.clone(), resolve_path(directory));
    relative.for_each_texture(|texture| {
        if let Texture::File(path) = texture {
            // A path that is already under the directory stays as it was typed, links and all.
            let within = path.strip_prefix(directory).ok().map(Path::to_owned);
            let found = within.or_else(|| {
                pathdiff::diff_paths(resolve_path(path.parent()?).join(path.file_name()?), &resolved_directory)
            });
            *texture = found.map_or_else(|| texture.clone(), Texture::file);
        }
    });
    let text = relative.to_ron();
    TEXT_BYTES.check(text.len() as u64).map_err(|error| error.in_file(file))?;
    Ok((PendingFile::from_bytes(file, text.as_bytes())?, saved))
}

/// Reads the texture files that pass `wanted` into memory, so that a save copies them. Missing ones stay as they are.
pub fn embed_textures(preset: &mut Preset, wanted: impl Fn(&Path) -> bool) {
    let embedded = |texture: &Texture| {
        let Texture::File(path) = texture else { return None };
        // Only images are copied, whatever a preset names.
        let is_image = wanted(path)
            && path.is_file()
            && image::ImageReader::open(path).ok()?.with_guessed_format().ok()?.into_dimensions().is_ok();
        Some(Texture::embedded(path.file_name().filter(|_| is_image)?.to_string_lossy(), std::fs::read(path).ok()?))
    };
    let found: HashMap<_, _> =
        preset.textures().into_iter().filter_map(|old| embedded(&old).map(|new| (old, new))).collect();
    preset.for_each_texture(|texture| *texture = found.get(texture).unwrap_or(texture).clone());
}
