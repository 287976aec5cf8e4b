use std::fs;

use streakline::formats::save;
use streakline::preset::Preset;
use streakline::{Result, Watcher};

use crate::support::eventually;

fn next_seed(watcher: &mut Watcher) -> Result<u32> {
    eventually("reload", || watcher.poll().map(|loaded| loaded.map(|effect| effect.preset().seed)))
}

#[test]
fn each_save_is_loaded_and_a_broken_one_keeps_the_last_good_preset() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("fx.ron");
    fs::write(&file, "(seed: 1, layers: [])").unwrap();
    let mut watcher = Watcher::new(&file).unwrap();
    assert!(watcher.poll().is_none());

    // The editor replaces the file, and text editors may write in place.
    for seed in [2, 3] {
        save(&Preset { seed, ..Preset::default() }, &file).unwrap();
        assert_eq!(next_seed(&mut watcher), Ok(seed));
    }
    fs::write(&file, "(seed: 4, layres: [])").unwrap();
    let error = next_seed(&mut watcher).unwrap_err().to_string();
    assert!(error.contains("fx.ron") && error.contains("layres"), "{error}");
    fs::remove_file(&file).unwrap();
    assert!(next_seed(&mut watcher).is_err());
    assert_eq!(watcher.effect().preset().seed, 3);

    fs::write(&file, "(seed: 5, layers: [])").unwrap();
    assert_eq!(next_seed(&mut watcher), Ok(5));
    assert!(watcher.poll().is_none());
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_to_another_folder() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (target, link) = (folders[0].path().join("real.ron"), folders[1].path().join("fx.ron"));
    fs::write(&target, "(seed: 1)").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    let mut watcher = Watcher::new(&link).unwrap();
    fs::write(&target, "(seed: 2)").unwrap();
    assert_eq!(next_seed(&mut watcher), Ok(2));
}

#[test]
fn a_missing_file_is_named() {
    assert!(Watcher::new("nowhere/fx.ron").unwrap_err().to_string().starts_with("nowhere/fx.ron: "));
}
