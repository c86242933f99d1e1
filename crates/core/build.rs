//! Sets `CONFIG_DIR` to the directory of the built-in tables of leagues, teams and column names.
//!
//! `builtin/` holds symbolic links to them, which makes `cargo package` copy the files. A Windows
//! checkout may store a link as a text file, in which case the workspace's copies are used.

fn main() {
    let is_link_resolved = std::fs::read_to_string("builtin/leagues.toml")
        .is_ok_and(|text| text.contains("[[league]]"));
    let directory = if is_link_resolved {
        "builtin"
    } else {
        "../../config"
    };
    println!("cargo::rustc-env=CONFIG_DIR={directory}");
    println!("cargo::rerun-if-changed=build.rs");
}
