//! Access to the files of `config/` that are compiled into this crate.

/// Expands to the text of `config/$file`.
macro_rules! include_config {
    ($file:literal) => {
        include_str!(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/",
            env!("CONFIG_DIR"),
            "/",
            $file
        ))
    };
}

pub(crate) use include_config;
