//! A matrix layout for repeated products with a few columns.

use faer::{Accum, Mat, MatRef, Par, linalg::matmul::matmul};

/// A multiple of the row count of the SIMD kernel: 12 with AVX2, and 24 with AVX-512.
const PANEL_ROW_COUNT: usize = 24;

/// A matrix stored as contiguous panels of [`PANEL_ROW_COUNT`] rows.
///
/// The product kernel reads a few rows across all columns. In one large column-major matrix, each
/// of those columns would be on a different memory page.
pub(crate) struct PanelMatrix {
    panels: Vec<Mat<f64>>,
}

impl PanelMatrix {
    /// Copies `matrix` into panels.
    pub fn new(matrix: MatRef<'_, f64>) -> Self {
        let panels = (0..matrix.nrows()).step_by(PANEL_ROW_COUNT).map(|start| {
            let row_count = PANEL_ROW_COUNT.min(matrix.nrows() - start);
            matrix.subrows(start, row_count).to_owned()
        });
        Self {
            panels: panels.collect(),
        }
    }

    /// Computes the matrix product `self · columns`.
    pub fn multiply_columns(&self, columns: MatRef<'_, f64>) -> Mat<f64> {
        let mut product = Mat::zeros(self.panels.iter().map(Mat::nrows).sum(), columns.ncols());
        for (index, panel) in self.panels.iter().enumerate() {
            let destination = product.subrows_mut(index * PANEL_ROW_COUNT, panel.nrows());
            matmul(destination, Accum::Replace, panel, columns, 1.0, Par::Seq);
        }
        product
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn product_matches_dense_product() {
        for size in [1, PANEL_ROW_COUNT, 2 * PANEL_ROW_COUNT + 1] {
            let matrix = Mat::from_fn(size, size, |row, column| (row * 3 + column * column) as f64);
            let columns = Mat::from_fn(size, 4, |row, column| (row % 7) as f64 - column as f64);
            let product = PanelMatrix::new(matrix.as_ref()).multiply_columns(columns.as_ref());
            assert_eq!(product, &matrix * &columns);
        }
    }
}
