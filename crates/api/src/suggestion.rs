//! Suggests a correction for a misspelled name.

use std::fmt;

use onfloor_core::names::normalize_name;

/// The Jaro-Winkler similarity that a candidate must exceed.
const MIN_SIMILARITY: f64 = 0.75;

/// The name that a misspelled one probably meant, if there is one.
///
/// It displays as ``; did you mean `name`?``, or as nothing, so it can end any message.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Suggestion(pub Option<String>);

impl Suggestion {
    /// Finds the candidate that is most similar to `input`, ignoring case and accents.
    pub fn find_closest<'a>(input: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        let input = normalize_name(input);
        let closest = candidates
            .into_iter()
            .map(|candidate| {
                (
                    strsim::jaro_winkler(&input, &normalize_name(candidate)),
                    candidate,
                )
            })
            .filter(|&(similarity, _)| similarity > MIN_SIMILARITY)
            .max_by(|(left, _), (right, _)| left.total_cmp(right));
        Self(closest.map(|(_, candidate)| candidate.to_owned()))
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(name) => write!(formatter, "; did you mean `{name}`?"),
            None => Ok(()),
        }
    }
}
