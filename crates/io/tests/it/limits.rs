//! Small files that decode to much data are rejected, and large tables are read.

use std::sync::Arc;

use arrow_array::{Int32Array, ListArray, StringArray, types::Int32Type};
use onfloor_io::ParseCause;

use crate::support::{build_parquet, build_workbook, build_zip, read_values};

#[track_caller]
fn assert_expansion_rejected(bytes: &[u8]) {
    let error = read_values(bytes).map(|values| values.len()).unwrap_err();
    assert!(
        matches!(error.cause, ParseCause::ExpansionTooLarge { .. }),
        "{error}"
    );
}

fn build_equal_rows(row_count: usize) -> Vec<u8> {
    build_parquet(Arc::new(Int32Array::from(vec![7; row_count])), 1)
}

#[test]
fn rejects_many_equal_rows_in_any_format() {
    let parquet = build_equal_rows(600_000);
    assert_expansion_rejected(&parquet);
    assert_expansion_rejected(&build_zip([("a", &parquet[..]), ("b", &parquet[..])]));
    let csv = format!("value\n{}", "7\n".repeat(600_000));
    assert_expansion_rejected(&liblzma::encode_all(csv.as_bytes(), 0).unwrap());
}

#[test]
fn rejects_many_json_values_before_first_row() {
    let json = format!(r#"{{"other": [{}7]}}"#, "7,".repeat(3_000_000));
    assert_expansion_rejected(&liblzma::encode_all(json.as_bytes(), 0).unwrap());
}

#[test]
fn archive_members_share_one_budget() {
    let parquet = build_equal_rows(300_000);
    assert_eq!(read_values(&parquet).unwrap().len(), 300_000);
    assert_expansion_rejected(&build_zip([("a", &parquet[..]), ("b", &parquet[..])]));
}

#[test]
fn reads_many_distinct_rows() {
    let values = (0..600_000).map(|index: i32| index.wrapping_mul(index) % 10_007);
    let parquet = build_parquet(Arc::new(Int32Array::from_iter_values(values)), 1);
    assert_eq!(read_values(&parquet).unwrap().len(), 600_000);
}

#[test]
fn rejects_repeated_long_string() {
    let text = "x".repeat(500_000);
    assert_expansion_rejected(&build_parquet(
        Arc::new(StringArray::from(vec![&text[..]])),
        150,
    ));
    let rows = r#"<row><c t="s"><v>0</v></c></row>"#.repeat(150);
    assert_eq!(
        read_values(&build_workbook(&rows, "x")).unwrap(),
        ["x"; 150]
    );
    assert_expansion_rejected(&build_workbook(&rows, &text));
}

#[test]
fn rejects_long_parquet_row() {
    let text = StringArray::from(vec!["x".repeat(2 << 20)]);
    let error = read_values(&build_parquet(Arc::new(text), 1)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "row 1, column value: the values of the row exceed 1 MB"
    );

    let list = ListArray::from_iter_primitive::<Int32Type, _, _>([Some(vec![Some(7); 3_000_000])]);
    assert_expansion_rejected(&build_parquet(Arc::new(list), 1));
}

#[test]
fn rejects_distant_cell_and_names_its_position() {
    let rows = r#"<row r="200000"><c r="XFD200000"><v>1</v></c></row>"#;
    let message = read_values(&build_workbook(rows, ""))
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("`Data` extends to row 200000 and column 16384"),
        "{message}"
    );
}

#[test]
fn rejects_many_styles() {
    let styles = format!("<cellXfs>{}</cellXfs>", "<xf/>".repeat(300_000));
    let parts = [
        ("xl/workbook.xml", &b""[..]),
        ("xl/styles.xml", styles.as_bytes()),
    ];
    assert_expansion_rejected(&build_zip(parts));
}

#[test]
fn rejects_many_members_and_long_member_name() {
    let inner_zip = build_zip((0..200).map(|index| (index, &b"BZh"[..])));
    let outer_zip = build_zip((0..200).map(|index| (index, &inner_zip[..])));
    assert_expansion_rejected(&liblzma::encode_all(&outer_zip[..], 0).unwrap());

    let error = read_values(&build_zip([("x".repeat(513), &b"value\n7\n"[..])])).unwrap_err();
    assert!(
        matches!(error.cause, ParseCause::MemberNameTooLong { .. }),
        "{error}"
    );
}
