//! The `onfloor` binary.

use std::process::ExitCode;

/// Ingest makes many small allocations on one thread and frees them on another, which is slow
/// with system allocators.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    onfloor::run_command_line(std::env::args_os(), None).into()
}
