//! A serde adapter that represents a matrix as a sequence of columns.

use faer::Mat;
use serde::{Deserialize, Deserializer, Serializer};

pub(crate) fn serialize<S: Serializer>(
    matrix: &Mat<f64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq((0..matrix.ncols()).map(|column| matrix.col_as_slice(column)))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Mat<f64>, D::Error> {
    let columns = Vec::<Vec<f64>>::deserialize(deserializer)?;
    let row_count = columns.iter().map(Vec::len).min().unwrap_or(0);
    Ok(Mat::from_fn(row_count, columns.len(), |row, column| {
        columns[column][row]
    }))
}
