//! Builds files in memory, and reads their column `value`.

use std::io::{Cursor, Write};

use arrow_array::{ArrayRef, RecordBatch};
use onfloor_io::{ColumnIndex, ParseError, RowSink, TableRow, read_table};
use parquet::{arrow::ArrowWriter, basic::Compression, file::properties::WriterProperties};
use zip::{ZipWriter, write::SimpleFileOptions};

struct ValueCollector {
    column: ColumnIndex,
    values: Vec<String>,
}

impl RowSink for ValueCollector {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        self.values.push(row.text(self.column).into());
        Ok(())
    }
}

pub fn read_values(bytes: &[u8]) -> Result<Vec<String>, ParseError> {
    let collector = read_table("file", bytes, "values", |header| {
        let column = header.find_column("value");
        let values = Vec::new();
        column
            .is_present()
            .then_some(Ok(ValueCollector { column, values }))
    })?;
    Ok(collector.values)
}

/// Builds a Parquet file whose only column, `value`, is `repeat_count` copies of `values`.
pub fn build_parquet(values: ArrayRef, repeat_count: usize) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter([("value", values)]).unwrap();
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(Default::default()))
        .set_dictionary_page_size_limit(usize::MAX)
        .build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    for _ in 0..repeat_count {
        writer.write(&batch).unwrap();
    }
    writer.into_inner().unwrap()
}

pub fn build_zip<'a>(members: impl IntoIterator<Item = (impl ToString, &'a [u8])>) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in members {
        writer
            .start_file(path.to_string(), SimpleFileOptions::default())
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Builds a workbook with the header `value` in A1, followed by the XML `rows`. Its shared string
/// with index 0 is `shared_string`.
pub fn build_workbook(rows: &str, shared_string: &str) -> Vec<u8> {
    let build_relationships = |kind: &str, target: &str| {
        format!(
            "<Relationships><Relationship Id=\"rId1\" Target=\"{target}\" Type=\"http://schemas.\
             openxmlformats.org/officeDocument/2006/relationships/{kind}\"/></Relationships>"
        )
    };
    let header = r#"<row r="1"><c r="A1" t="inlineStr"><is><t>value</t></is></c></row>"#;
    let sheets = r#"<sheets><sheet name="Data" sheetId="1" r:id="rId1"/></sheets>"#;
    let parts = [
        (
            "_rels/.rels",
            build_relationships("officeDocument", "xl/workbook.xml"),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            build_relationships("worksheet", "worksheets/sheet1.xml"),
        ),
        ("xl/workbook.xml", format!("<workbook>{sheets}</workbook>")),
        (
            "xl/sharedStrings.xml",
            format!("<sst><si><t>{shared_string}</t></si></sst>"),
        ),
        (
            "xl/worksheets/sheet1.xml",
            format!("<worksheet><sheetData>{header}{rows}</sheetData></worksheet>"),
        ),
    ];
    build_zip(parts.iter().map(|(path, xml)| (path, xml.as_bytes())))
}
