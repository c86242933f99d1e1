//! `Store::refresh_seasons` against a mock mirror of every source.

mod completeness;
mod fallback;
mod fixture;
mod http_errors;
mod mock_sources;
mod raw_files;
mod updates;
mod validation;
