//! The manual's examples work, and its links lead somewhere. Rust examples are doctests.

use std::path::{Path, PathBuf};

use crate::support::*;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let files = docs
        .filter(|file| file.extension().is_some_and(|extension| extension == "md"))
        .chain([root().join("README.md")]);
    files.map(|file| (file.clone(), std::fs::read_to_string(file).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn every_command_runs_and_every_preset_draws() {
    let mut counts = [0, 0];
    for (_, page) in pages() {
        let folder = Folder::new();
        for file in ["presets", "assets"]
            .iter()
            .flat_map(|name| std::fs::read_dir(root().join(name)).unwrap())
            .map(|entry| entry.unwrap().path())
        {
            folder.write(text(file.strip_prefix(root()).unwrap()), std::fs::read(&file).unwrap());
        }
        for command in blocks(&page, "sh").flat_map(str::lines).filter_map(|line| line.strip_prefix("streakline ")) {
            folder.run(&command.split(" #").next().unwrap().split_whitespace().collect::<Vec<_>>());
            counts[0] += 1;
        }
        for preset in blocks(&page, "ron") {
            folder.write("example.ron", preset);
            folder.run(&["render", "example.ron", "--at", "0.2", "-o", "example.png"]);
            assert!(folder.image("example.png").pixels().any(|pixel| pixel[3] > 0), "{preset}");
            counts[1] += 1;
        }
    }
    assert!(counts[0] >= 4 && counts[1] >= 3, "{counts:?}");
}

#[test]
fn every_link_leads_to_a_file() {
    for (file, page) in pages() {
        let prose: String = page.split("```").step_by(2).collect();
        for target in prose
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap())
            .filter(|target| !target.contains("://"))
        {
            assert!(file.with_file_name(target).exists(), "{}: {target}", file.display());
        }
    }
}
