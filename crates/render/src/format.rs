//! Renders a table as aligned text, CSV, JSON, Markdown or HTML. Every format escapes its cells.

use arrow_array::RecordBatch;
use comfy_table::{CellAlignment, presets};
use minijinja::HtmlEscape;

use crate::{
    column::{CellValue, ColumnView, round_to_decimals},
    metadata::get_caption,
};

/// The number of decimal places in CSV and JSON: enough to compare results with another solver,
/// and few enough to hide floating-point noise.
const FULL_PRECISION_DECIMALS: usize = 8;

/// An output format for tables.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// Aligned text under a caption, with rounded values and without hidden columns.
    #[default]
    Table,
    /// CSV with every column, to eight decimal places.
    Csv,
    /// A JSON array of row objects with every column, to eight decimal places.
    Json,
    /// A Markdown table under a caption, with rounded values and without hidden columns.
    Markdown,
}

/// Renders `table` in `format`. The result ends with a newline.
pub fn render(table: &RecordBatch, format: Format) -> String {
    render_table(table, format, false)
}

/// Renders `table` in `format`, including the columns that are hidden by default.
pub fn render_wide(table: &RecordBatch, format: Format) -> String {
    render_table(table, format, true)
}

/// Renders the caption and visible columns of `table` as an HTML fragment, for notebooks.
pub fn render_html(table: &RecordBatch) -> String {
    let columns = ColumnView::list_visible(table, false);
    let head = format_html_row("th", columns.iter().map(|column| column.name.to_owned()));
    let body: String = (0..table.num_rows())
        .map(|row_index| format_html_row("td", format_row_values(&columns, row_index)))
        .collect();
    let caption = HtmlEscape(get_caption(table));
    format!("<p>{caption}</p><table><thead>{head}</thead><tbody>{body}</tbody></table>")
}

/// Renders `table` as CSV, with each column rounded to its display precision.
pub fn render_rounded_csv(table: &RecordBatch) -> String {
    render_csv(table, |column| column.decimals).unwrap_or_default()
}

fn render_table(table: &RecordBatch, format: Format, include_hidden: bool) -> String {
    let caption = get_caption(table).replace(
        |character: char| character.is_control() && character != '\n',
        " ",
    );
    match format {
        Format::Table => format!(
            "{caption}\n\n{}\n",
            render_aligned_text(table, include_hidden)
        ),
        Format::Markdown => {
            format!(
                "{}\n\n{}",
                escape_markdown(&caption),
                render_markdown(table, include_hidden)
            )
        }
        Format::Csv => render_csv(table, |_| FULL_PRECISION_DECIMALS).unwrap_or_default(),
        Format::Json => render_json(table),
    }
}

fn format_row_values(columns: &[ColumnView<'_>], row_index: usize) -> impl Iterator<Item = String> {
    columns
        .iter()
        .map(move |column| column.format_value(row_index))
}

fn format_html_row(tag: &str, cells: impl Iterator<Item = String>) -> String {
    let cells: String = cells
        .map(|cell| format!("<{tag}>{}</{tag}>", HtmlEscape(&cell)))
        .collect();
    format!("<tr>{cells}</tr>")
}

fn render_aligned_text(table: &RecordBatch, include_hidden: bool) -> String {
    let columns = ColumnView::list_visible(table, include_hidden);
    let mut text_table = comfy_table::Table::new();
    text_table
        .load_style(presets::NOTHING)
        .set_header(columns.iter().map(ColumnView::format_name))
        .add_rows((0..table.num_rows()).map(|row_index| format_row_values(&columns, row_index)));
    for (text_column, column) in text_table.column_iter_mut().zip(&columns) {
        let alignment = if column.is_numeric() {
            CellAlignment::Right
        } else {
            CellAlignment::Left
        };
        text_column
            .set_padding((0, 2))
            .set_cell_alignment(alignment);
    }
    text_table.trim_fmt()
}

fn render_markdown(table: &RecordBatch, include_hidden: bool) -> String {
    let columns = ColumnView::list_visible(table, include_hidden);
    let alignments = columns
        .iter()
        .map(|column| if column.is_numeric() { "--:" } else { ":--" });
    let mut output = format_markdown_row(columns.iter().map(ColumnView::format_name));
    output += &format_markdown_row(alignments);
    for row_index in 0..table.num_rows() {
        output += &format_markdown_row(format_row_values(&columns, row_index));
    }
    output
}

fn format_markdown_row(cells: impl Iterator<Item = impl AsRef<str>>) -> String {
    let cells: Vec<String> = cells.map(|cell| escape_markdown(cell.as_ref())).collect();
    format!("| {} |\n", cells.join(" | "))
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

fn render_csv(
    table: &RecordBatch,
    get_decimals: impl Fn(&ColumnView<'_>) -> usize,
) -> Option<String> {
    let columns = ColumnView::list_all(table);
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(columns.iter().map(|column| escape_formula(column.name)))
        .ok()?;
    for row_index in 0..table.num_rows() {
        let cells = columns
            .iter()
            .map(|column| match column.get_value(row_index) {
                CellValue::Missing => String::new(),
                CellValue::Text(text) => escape_formula(&text),
                CellValue::Integer(value) => value.to_string(),
                // `Debug` keeps a trailing `.0`, so that readers do not infer an integer column.
                CellValue::Float(value) => {
                    format!("{:?}", round_to_decimals(value, get_decimals(column)))
                }
            });
        writer.write_record(cells).ok()?;
    }
    String::from_utf8(writer.into_inner().ok()?).ok()
}

/// Prefixes `text` with an apostrophe if a spreadsheet would evaluate it as a formula.
fn escape_formula(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}")
    } else {
        text.into()
    }
}

fn render_json(table: &RecordBatch) -> String {
    let columns = ColumnView::list_all(table);
    let objects: Vec<String> = (0..table.num_rows())
        .map(|row_index| format_json_object(&columns, row_index))
        .collect();
    format!("[\n{}\n]\n", objects.join(",\n"))
}

/// Formats one row as a JSON object whose keys are in column order.
fn format_json_object(columns: &[ColumnView<'_>], row_index: usize) -> String {
    let members: Vec<String> = columns
        .iter()
        .map(|column| {
            let value = match column.get_value(row_index) {
                CellValue::Missing => serde_json::Value::Null,
                CellValue::Text(text) => text.into(),
                CellValue::Integer(value) => value.into(),
                CellValue::Float(value) => round_to_decimals(value, FULL_PRECISION_DECIMALS).into(),
            };
            format!("{}:{value}", serde_json::Value::from(column.name))
        })
        .collect();
    format!("{{{}}}", members.join(","))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builder::TableBuilder;

    #[test]
    fn escapes_markup_formulas_and_control_characters() {
        let names = ["<script>|[x](y)", "@SUM(1)", "\u{1b}[2J"];
        let table = TableBuilder::new(&names)
            .column("player", |name| *name)
            .column("net", |_| -0.001)
            .build();
        assert!(render(&table, Format::Markdown).contains("| &lt;script>\\|\\[x\\](y) | 0.00 |"));
        assert!(render(&table, Format::Csv).contains("\n'@SUM(1),-0.001\n"));
        assert!(!render(&table, Format::Table).contains('\u{1b}'));
        let parsed: serde_json::Value =
            serde_json::from_str(&render(&table, Format::Json)).unwrap();
        assert_eq!(parsed[2]["player"], names[2]);
    }
}
