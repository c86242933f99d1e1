//! Serializes [`Fit::notes`](crate::Fit::notes) as a list of strings.

use onfloor_core::{Diagnostic, Severity};
use serde::{Deserialize, Deserializer, Serializer};

pub(crate) fn serialize<S: Serializer>(
    notes: &[Diagnostic],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(notes.iter().map(Diagnostic::to_string))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Diagnostic>, D::Error> {
    let texts = Vec::<String>::deserialize(deserializer)?;
    let notes = texts
        .into_iter()
        .map(|text| Diagnostic::new(Severity::Note, text));
    Ok(notes.collect())
}
