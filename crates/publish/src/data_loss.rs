//! The differences between a publication and an earlier one that was made from more data.

use std::collections::BTreeMap;

use onfloor_core::{Message, message};

/// The maximum number of inputs, and of omitted tables, that a message lists.
const MAX_LISTED_COUNT: usize = 8;

/// The way in which an input has less data than the manifest records.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InputShortfall {
    /// The input is absent.
    Missing,
    /// The input has fewer records.
    Smaller {
        /// The type of record, such as `games`.
        unit: String,
        /// The number of records in the manifest.
        published_count: usize,
        /// The number of records now.
        current_count: usize,
    },
    /// The input changed although the games did not, and a manifest of onfloor 0.1 has no count to
    /// compare it with.
    Uncounted,
}

/// Everything that a publication would lose.
#[derive(Debug, Clone, Default)]
pub struct DataLoss {
    /// For each input that shrank, by its key: the shortfall in the first table that reads it, and
    /// the names of all affected tables.
    pub inputs: BTreeMap<String, (InputShortfall, Vec<String>)>,
    /// The published tables that the data no longer supports, each with the reason.
    pub omitted_tables: Vec<(String, Message)>,
    /// The published tables whose season is absent, or that are no longer configured.
    pub obsolete_tables: Vec<String>,
}

impl DataLoss {
    pub(crate) fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.omitted_tables.is_empty() && self.obsolete_tables.is_empty()
    }

    /// Returns an indented line for each loss. Each starts with a line break.
    pub(crate) fn format_lines(&self) -> Message {
        let input_lines = self.inputs.iter().map(|(key, (shortfall, table_names))| {
            let description = match shortfall {
                InputShortfall::Missing => "missing".into(),
                InputShortfall::Smaller {
                    unit,
                    published_count,
                    current_count,
                } => format!("{current_count} of the published {published_count} {unit}"),
                InputShortfall::Uncounted => {
                    "changed, and the manifest has no count to compare".into()
                }
            };
            format!("{key}: {description} ({})", summarize_names(table_names)).into()
        });
        let omitted_lines = self
            .omitted_tables
            .iter()
            .map(|(name, reason)| message![format!("{name}: "), reason.clone()]);
        let obsolete_lines = self.obsolete_tables.first().map(|_| {
            let names = summarize_names(&self.obsolete_tables);
            format!("{names}: the season is not in the store, or the table is not configured")
                .into()
        });
        message![
            join_lines(obsolete_lines.into_iter()),
            join_lines(omitted_lines),
            join_lines(input_lines),
        ]
    }
}

fn summarize_names(names: &[String]) -> String {
    match names {
        [first, others @ ..] if others.len() > 1 => format!("{first} and {} more", others.len()),
        _ => names.join(" and "),
    }
}

fn join_lines(lines: impl ExactSizeIterator<Item = Message>) -> Message {
    let omitted_count = lines.len().saturating_sub(MAX_LISTED_COUNT);
    let last_line = (omitted_count > 0).then(|| format!("... and {omitted_count} more").into());
    lines
        .take(MAX_LISTED_COUNT)
        .chain(last_line)
        .fold(Message::default(), |text, line| {
            message![text, "\n  ", line]
        })
}
