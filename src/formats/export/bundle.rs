//! A preset with copies of its textures, in a directory that it marks as its own.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::{Destination, Job};
use crate::Texture;
use crate::base::error::Result;
use crate::formats::output::{OutputTransaction, PendingFile};
use crate::formats::{TextureCopies, embed_textures, has_extension, stage_preset};
use crate::raster::TextureSizes;

/// Lists the files that bundles wrote in its directory, one name a line.
const MANIFEST_NAME: &str = ".streakline_bundle";

/// `file` is the preset to write.
pub fn stage_bundle(job: &Job, file: &Path, destination: &Destination) -> Result<OutputTransaction> {
    let (mut preset, sources) = (job.effect.preset().clone(), destination.output.sources);
    TextureSizes::verify(&preset)?;
    if destination.is_dry_run {
        return Ok(OutputTransaction::default());
    }
    sources.protect(file)?;
    let absolute = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let manifest = absolute.with_file_name(MANIFEST_NAME);
    let mut owned = read_manifest(&manifest);
    // Two bundles in one directory may share a texture, so neither replaces any.
    let is_shared = owned.iter().any(|path| *path != absolute && has_extension(path, "ron"));
    let mut copies = TextureCopies::default();
    copies
        .replaceable
        .extend(owned.iter().filter(|path| !is_shared && **path != absolute && !sources.contains(path)).cloned());

    embed_textures(&mut preset, |_| true);
    let (pending, saved) = stage_preset(&preset, file, &mut copies)?;
    let get_path = |texture| if let Texture::File(path) = texture { Some(path.to_path_buf()) } else { None };
    let used: HashSet<_> = saved.textures().into_iter().filter_map(get_path).collect();
    let mut transaction = copies.transaction;
    for stale in copies.replaceable.into_iter().filter(|path| !used.contains(path)) {
        owned.remove(&stale);
        transaction.add_removal(stale);
    }
    owned.extend(transaction.files().map(|copy| copy.path.clone()));
    let owns_preset = !owned.insert(absolute);
    let names: String = owned.iter().filter_map(|path| Some(format!("{}\n", path.file_name()?.to_str()?))).collect();
    transaction.add(PendingFile::from_bytes(&manifest, names.as_bytes())?, true);
    transaction.add(pending, owns_preset);
    Ok(transaction)
}

/// A line that is not a plain file name is ignored, so a manifest owns nothing outside its directory.
fn read_manifest(manifest: &Path) -> BTreeSet<PathBuf> {
    let text = manifest.is_file().then(|| std::fs::read_to_string(manifest).ok()).flatten().unwrap_or_default();
    let names = text.lines().filter(|line| Path::new(line).file_name().is_some_and(|name| name == *line));
    names.map(|name| manifest.with_file_name(name)).collect()
}
