//! Locates the settings and corrections that are compiled into the library.
//!
//! `builtin/` has symbolic links to them, so that `cargo package` includes them. A Windows checkout
//! may have no symbolic links, and then uses the original directories.

use std::path::Path;

fn main() {
    for (variable, link, original) in [
        ("CONFIG_DIR", "builtin/config", "../../config"),
        (
            "CORRECTIONS_DIR",
            "builtin/corrections",
            "../../data/corrections",
        ),
    ] {
        let directory = if Path::new(link).is_dir() {
            link
        } else {
            original
        };
        println!("cargo::rustc-env={variable}={directory}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
