//! Linear algebra kernels.

mod conjugate_gradient;
mod panel_matrix;
mod vector;

pub(crate) use conjugate_gradient::solve_shifted_systems;
pub(crate) use panel_matrix::PanelMatrix;
pub use vector::dot;
