//! Tests of the forecast against simulated leagues with known abilities.

mod daily;
mod fits;
mod support;
