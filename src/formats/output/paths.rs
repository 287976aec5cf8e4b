//! Compares paths by the file that they lead to.

use std::path::{Component, Path, PathBuf, Prefix};

/// `path` made absolute, with links and `..` resolved as they will be once its missing directories exist.
pub fn resolve_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    path.components().fold(PathBuf::new(), |mut resolved, component| {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            Component::Prefix(_) => resolved.push(component),
            _ => {
                resolved.push(component);
                resolved = resolved.canonicalize().unwrap_or(resolved);
            }
        }
        resolved
    })
}

/// Whether a relative path can lead from one to the other. It cannot between two Windows drives or shares.
pub fn is_same_volume(first: &Path, second: &Path) -> bool {
    let get_volume = |path: &Path| match resolve_path(path).components().next() {
        Some(Component::Prefix(prefix)) => Some(normalize_prefix(prefix.kind())),
        _ => None,
    };
    get_volume(first) == get_volume(second)
}

/// The same text for every spelling of a volume: `c:` and the canonical `\\?\C:` are one drive.
fn normalize_prefix(prefix: Prefix) -> String {
    match prefix {
        Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)),
        Prefix::UNC(server, share) | Prefix::VerbatimUNC(server, share) => {
            format!("{}/{}", server.display(), share.display())
        }
        Prefix::Verbatim(name) | Prefix::DeviceNS(name) => name.display().to_string(),
    }
    .to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_canonical_windows_path_is_on_the_same_volume() {
        let [server, share] = ["nas", "art"].map(std::ffi::OsStr::new);
        assert_eq!(normalize_prefix(Prefix::Disk(b'c')), normalize_prefix(Prefix::VerbatimDisk(b'C')));
        assert_eq!(normalize_prefix(Prefix::UNC(server, share)), normalize_prefix(Prefix::VerbatimUNC(server, share)));
        assert_ne!(normalize_prefix(Prefix::Disk(b'D')), normalize_prefix(Prefix::VerbatimDisk(b'C')));
    }
}
