//! The embedded templates and static assets. Templates escape every value as HTML.

use minijinja::{Environment, UndefinedBehavior, Value, syntax::SyntaxConfig, value::Serde};
use onfloor_render::{
    RecordBatch,
    column::{CellValue, ColumnView},
};
use serde::Serialize;

use super::filters::register_filters;
use crate::error::PublishError;

/// Concatenates files of the crate's `site` directory, each followed by a newline.
macro_rules! embed_files {
    ($($path:expr),*) => {
        concat!($(include_str!(concat!("../../site/", $path)), "\n"),*)
    };
}

macro_rules! embed_templates {
    ($($name:literal),* $(,)?) => {
        &[$(($name, embed_files!(concat!("templates/", $name)))),*]
    };
}

macro_rules! bundle_scripts {
    ($($name:literal),* $(,)?) => {
        concat!("\"use strict\";\n", $(embed_files!(concat!("scripts/", $name))),*)
    };
}

const TEMPLATE_SOURCES: &[(&str, &str)] = embed_templates![
    "audit.html",
    "base.html",
    "compare.html",
    "comparison.html",
    "convergence.html",
    "game.html",
    "games.html",
    "glossary.html",
    "index.html",
    "macros.html",
    "models.html",
    "player.html",
    "players.html",
    "ratings.html",
    "search.html",
    "team.html",
    "teams.html",
];

const SCRIPT_BUNDLE: &str = bundle_scripts![
    "common.js",
    "theme.js",
    "chart.js",
    "intervals.js",
    "download.js",
    "table.js",
    "dates.js",
    "search.js",
    "history.js",
    "compare.js",
    "game.js",
    "methodology.js",
    "main.js",
];

/// The relative path and the text of each file that every page links to.
pub const ASSETS: [(&str, &str); 3] = [
    ("icon.svg", embed_files!("icon.svg")),
    ("site.css", embed_files!("site.css")),
    ("site.js", SCRIPT_BUNDLE),
];

/// The variables that one page's template is rendered with.
#[derive(Debug, Default)]
pub struct TemplateVariables(Vec<(&'static str, Value)>);

impl TemplateVariables {
    pub fn with_variable(mut self, name: &'static str, value: impl Serialize) -> Self {
        self.0.push((name, Serde(value).into()));
        self
    }

    /// Adds `table` as a list of rows, each a map from column name to cell value.
    pub fn with_table(mut self, name: &'static str, table: &RecordBatch) -> Self {
        let columns = ColumnView::list_all(table);
        let rows = (0..table.num_rows()).map(|row_index| {
            let cells = columns
                .iter()
                .map(|column| (column.name, to_template_value(column.get_value(row_index))));
            Value::from_pairs(cells)
        });
        self.0.push((name, rows.collect()));
        self
    }
}

fn to_template_value(cell: CellValue<'_>) -> Value {
    match cell {
        CellValue::Missing => Value::from(()),
        CellValue::Text(text) => text.into(),
        CellValue::Integer(number) => number.into(),
        CellValue::Float(number) => number.into(),
    }
}

pub struct TemplateEngine(Environment<'static>);

impl TemplateEngine {
    /// Compiles every template. Each can read `globals` as the variable `site`.
    pub fn new(globals: impl Serialize) -> Result<Self, PublishError> {
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .build()
            .expect("the default delimiters are valid");
        let mut environment = Environment::new();
        environment.set_syntax(syntax);
        // Printing an undefined variable is an error instead of an empty string.
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment.add_global("site", Serde(globals));
        register_filters(&mut environment);
        for &(template_name, source) in TEMPLATE_SOURCES {
            environment
                .add_template(template_name, source)
                .map_err(|cause| PublishError::Template {
                    template_name,
                    cause,
                })?;
        }
        Ok(Self(environment))
    }

    /// Renders the page at `relative_path`, from which the variable `root_url` is derived.
    pub fn render_page(
        &self,
        template_name: &'static str,
        relative_path: &str,
        TemplateVariables(mut variables): TemplateVariables,
    ) -> Result<String, PublishError> {
        let root_url = "../".repeat(relative_path.matches('/').count());
        variables.push(("root_url", Value::from_safe_string(root_url)));
        self.0
            .get_template(template_name)
            .and_then(|template| template.render(Value::from_pairs(variables)))
            .map_err(|cause| PublishError::Template {
                template_name,
                cause,
            })
    }
}
