//! Embeds the Windows manifest in the program.

fn main() {
    println!("cargo::rerun-if-changed=src/windows/manifest.xml");
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|environment| environment == "msvc") {
        println!("cargo::rustc-link-arg-bins=/MANIFEST:EMBED");
        println!("cargo::rustc-link-arg-bins=/MANIFESTINPUT:{}/src/windows/manifest.xml", env!("CARGO_MANIFEST_DIR"));
    }
}
