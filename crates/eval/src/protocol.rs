//! The evaluation protocols.

use serde::{Deserialize, Serialize};

/// The rule that selects the predicted possessions and the information available to a candidate.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Parker's protocol: only possessions whose ten players all played both offense and defense
    /// in the training games.
    #[default]
    Known,
    /// Every possession, from net ratings only, with unrated players at replacement level.
    All,
    /// Each game from earlier days only, with projected minutes.
    Daily,
}
