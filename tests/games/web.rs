//! Runs the npm package's own tests, which compare it with this program.

use std::process::Command;

use crate::support::ROOT;

fn run_node_tests(file: &str) {
    let status = Command::new("node")
        .args(["--test", file])
        .current_dir(format!("{ROOT}/web"))
        .env("STREAKLINE", env!("CARGO_BIN_EXE_streakline"))
        .status()
        .expect("Node is installed");
    assert!(status.success());
}

#[test]
#[ignore = "needs Node and `npm run build` in web/"]
fn the_packed_package_plays_as_the_native_runtime_does() {
    run_node_tests("test/package.js");
}

#[test]
#[ignore = "needs Node and `npm run build` in web/"]
fn the_javascript_api_does_what_a_game_needs() {
    run_node_tests("test/api.js");
}

#[test]
#[ignore = "needs Chromium, Node and `npm run build` in web/"]
fn the_pixi_adapter_and_the_demo_work_in_chromium() {
    run_node_tests("test/browser.js");
}
