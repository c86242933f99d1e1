//! JSON tables. Cells are stored as spans of the document, and parsed only when requested.

use indexmap::IndexSet;
use jiter::{Jiter, JiterResult, Peek};
use rustc_hash::FxBuildHasher;

use crate::{
    error::{ParseCause, ParseError},
    table::{
        header::{ColumnIndex, TableHeader},
        row::{CellSpan, CellStorage, RowSink, TableRow},
    },
};

/// Further object keys are ignored, which bounds the width of a row.
const MAX_COLUMNS: usize = 128;

/// The rows of a JSON table. Each row is an array of cells, or an object keyed by column name.
#[derive(Default)]
pub struct JsonRows<'a> {
    document: &'a str,
    /// The decoded strings that contained escapes. Their spans start at `document.len()`.
    unescaped: String,
    keys: IndexSet<Vec<u8>, FxBuildHasher>,
    /// Element `i + 1` is the column that last followed column `i`; element 0 last began a row.
    successors: Vec<u8>,
    spans: Vec<CellSpan>,
    /// The column index of each span, if rows are objects.
    span_columns: Vec<u8>,
    /// The end of each row in `spans`.
    row_ends: Vec<usize>,
}

impl<'a> JsonRows<'a> {
    /// Parses the array of rows at the position of `parser`, which must be parsing `document`.
    ///
    /// # Errors
    ///
    /// Fails if the next value is not a well-formed array of arrays or objects.
    pub fn parse_rows(parser: &mut Jiter<'_>, document: &'a str) -> JiterResult<JsonRows<'a>> {
        let mut rows = JsonRows {
            document,
            successors: vec![0; MAX_COLUMNS + 1],
            ..JsonRows::default()
        };
        let mut next_row = parser.next_array()?;
        while let Some(row_type) = next_row {
            if row_type == Peek::Object {
                rows.parse_object(parser)?;
            } else {
                rows.parse_array(parser)?;
            }
            rows.row_ends.push(rows.spans.len());
            next_row = parser.array_step()?;
        }
        Ok(rows)
    }

    /// Parses a column-oriented `document` as pandas writes it: an object of equally long columns,
    /// each an array or an object keyed by row index. Returns `None` for any other document.
    pub fn parse_columns(document: &'a str) -> Option<JsonRows<'a>> {
        let mut parser = Jiter::new(document.as_bytes()).with_allow_inf_nan();
        let mut rows = JsonRows {
            document,
            ..JsonRows::default()
        };
        let mut row_count = None;
        let mut next_key = parser.next_object().ok()?.map(str::to_owned);
        while let Some(name) = next_key {
            let start = rows.spans.len();
            rows.parse_column(&mut parser).ok()?;
            let cell_count = rows.spans.len() - start;
            if *row_count.get_or_insert(cell_count) != cell_count
                || !rows.keys.insert(name.into_bytes())
            {
                return None;
            }
            next_key = parser.next_key().ok()?.map(str::to_owned);
        }
        let row_count = row_count?;
        let column_major = std::mem::take(&mut rows.spans);
        for row in 0..row_count {
            let cells = (0..rows.keys.len()).map(|column| column_major[column * row_count + row]);
            rows.spans.extend(cells);
            rows.row_ends.push(rows.spans.len());
        }
        Some(rows)
    }

    /// Returns the header formed by the object keys, in order of first occurrence.
    pub fn build_header(&self) -> TableHeader {
        let names = Vec::from_iter(self.keys.iter().map(|key| String::from_utf8_lossy(key)));
        TableHeader::new(names.iter().map(AsRef::as_ref))
    }

    /// Returns whether the table has no rows.
    pub fn is_empty(&self) -> bool {
        self.row_ends.is_empty()
    }

    /// Writes every row to `sink`, with the column names in `header`.
    ///
    /// # Errors
    ///
    /// Fails if a row's length differs from that of `header`, or if `sink` fails.
    pub fn write_rows(
        &self,
        header: &TableHeader,
        sink: &mut impl RowSink,
    ) -> Result<(), ParseError> {
        let has_object_rows = self.span_columns.len() == self.spans.len();
        let mut spans_by_column = vec![[0; 2]; self.keys.len()];
        let mut start = 0;
        for (number, &end) in (1..).zip(&self.row_ends) {
            let mut spans = &self.spans[start..end];
            if has_object_rows {
                spans_by_column.fill([0; 2]);
                for (&column, &span) in self.span_columns[start..end].iter().zip(spans) {
                    spans_by_column[usize::from(column)] = span;
                }
                spans = &spans_by_column;
            }
            let row = TableRow {
                number,
                cells: CellStorage::Spans {
                    buffers: [self.document, &self.unescaped],
                    spans,
                },
                header,
            };
            if spans.len() != header.column_count() {
                let cause = ParseCause::RowLengthMismatch {
                    value_count: spans.len(),
                    column_count: header.column_count(),
                };
                return Err(row.create_error(ColumnIndex::default(), cause));
            }
            sink.write_row(&row)?;
            start = end;
        }
        Ok(())
    }

    fn parse_column(&mut self, parser: &mut Jiter<'_>) -> JiterResult<()> {
        if parser.peek()? == Peek::Array {
            return self.parse_array(parser);
        }
        let mut has_cell = parser.next_object_bytes()?.is_some();
        while has_cell {
            let value_type = parser.peek()?;
            self.parse_cell(parser, value_type)?;
            has_cell = parser.next_key_bytes()?.is_some();
        }
        Ok(())
    }

    fn parse_array(&mut self, parser: &mut Jiter<'_>) -> JiterResult<()> {
        let mut next_cell = parser.next_array()?;
        while let Some(value_type) = next_cell {
            self.parse_cell(parser, value_type)?;
            next_cell = parser.array_step()?;
        }
        Ok(())
    }

    fn parse_object(&mut self, parser: &mut Jiter<'_>) -> JiterResult<()> {
        let mut successor_index = 0;
        let mut next_key = parser.next_object_bytes()?;
        while let Some(key) = next_key {
            // Keys usually repeat the order of the previous row, so a prediction avoids hashing.
            let predicted_column = usize::from(self.successors[successor_index]);
            let existing_column = match self.keys.get_index(predicted_column) {
                Some(predicted_key) if predicted_key == key => Some(predicted_column),
                _ => self.keys.get_index_of(key),
            };
            let column = existing_column.unwrap_or(self.keys.len());
            if column < MAX_COLUMNS {
                if existing_column.is_none() {
                    self.keys.insert(key.to_vec());
                }
                self.span_columns.push(column as u8);
                let value_type = parser.peek()?;
                self.parse_cell(parser, value_type)?;
                self.successors[successor_index] = column as u8;
                successor_index = column + 1;
            } else {
                parser.next_skip()?;
            }
            next_key = parser.next_key_bytes()?;
        }
        Ok(())
    }

    #[inline]
    fn parse_cell(&mut self, parser: &mut Jiter<'_>, value_type: Peek) -> JiterResult<()> {
        let start = parser.current_index();
        let span = match value_type {
            Peek::Null => {
                parser.known_null()?;
                [0, 0]
            }
            Peek::String => {
                let text = parser.known_str()?;
                // jiter returns a slice of the document unless the string contained escapes.
                let document_range = self.document.as_bytes().as_ptr_range();
                if document_range.contains(&text.as_ptr()) {
                    [start + 1, start + 1 + text.len()]
                } else {
                    let start = self.document.len() + self.unescaped.len();
                    self.unescaped += text;
                    [start, start + text.len()]
                }
            }
            _ if value_type.is_num() => {
                [start, start + parser.known_number_bytes(value_type)?.len()]
            }
            _ => {
                parser.known_skip(value_type)?;
                [start, parser.current_index()]
            }
        };
        self.spans.push(span.map(|offset| offset as u32));
        Ok(())
    }
}
