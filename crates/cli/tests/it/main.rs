//! The binary itself: arguments, printing and exit codes.

mod commands;
mod support;
