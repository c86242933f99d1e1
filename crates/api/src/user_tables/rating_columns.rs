//! Selects the columns of a table's ratings: those that the settings name, onfloor's own, or those
//! of a public metric in `config/metrics.toml`.

use onfloor_core::{ColumnNames, ColumnRole, OffenseDefense};
use onfloor_io::{ColumnIndex, TableHeader};
use serde::Deserialize;

use super::ratings_validation::RatingsTableError;

/// The contents of `config/metrics.toml`, which documents the fields.
#[derive(Deserialize)]
pub(super) struct KnownMetrics {
    metric: Vec<Metric>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Metric {
    pub name: String,
    net: Vec<String>,
    offense: Vec<String>,
    defense: Vec<String>,
    #[serde(default)]
    requires: Vec<String>,
    #[serde(default)]
    pub writes_end_years: bool,
    #[serde(default)]
    is_defense_positive: bool,
    #[serde(default)]
    is_secondary: bool,
}

/// What is known about the sign of the column of defense.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DefenseSign {
    /// The column's name states the factor that makes higher better. `net` must agree with it.
    Declared(f64),
    /// Higher is better, unless this column is offense minus defense.
    CheckedAgainst(ColumnIndex),
}

pub(super) struct RatingColumns<'a> {
    pub net: ColumnIndex,
    pub phases: OffenseDefense<ColumnIndex>,
    pub defense_sign: DefenseSign,
    pub metric: Option<&'a Metric>,
}

impl<'a> RatingColumns<'a> {
    pub fn select(
        header: &TableHeader,
        columns: &ColumnNames,
        known_metrics: &'a KnownMetrics,
    ) -> Result<Self, RatingsTableError> {
        let named = Self::from_roles(header, |role| {
            header.find_named_column(columns.get_custom_names(role))
        });
        let own = Self::from_roles(header, |role| header.find_role(columns, role));
        let mut metrics: Vec<Self> = known_metrics
            .metric
            .iter()
            .filter_map(|metric| Self::from_metric(header, metric))
            .collect();
        if named.net.is_present() && !named.has_phases() {
            let metric = metrics.into_iter().find(|metric| metric.net == named.net);
            return Ok(metric.unwrap_or(named));
        }
        if named.has_phases() {
            return Ok(named);
        }
        // Naming only the defense of a metric states its sign.
        if let Some(metric) = metrics
            .iter()
            .find(|metric| metric.has_phases() && metric.phases.defense == named.phases.defense)
        {
            return Ok(Self {
                defense_sign: named.defense_sign,
                ..*metric
            });
        }
        if own.net.is_present() || own.has_phases() {
            return Ok(own);
        }
        let is_primary = |columns: &Self| columns.metric.is_some_and(|metric| !metric.is_secondary);
        if metrics.iter().any(is_primary) {
            metrics.retain(is_primary);
        }
        // Of two layouts of one metric, the one with a net rating is complete.
        metrics.sort_by_key(|columns| (columns.get_metric_name(), !columns.net.is_present()));
        metrics.dedup_by_key(|columns| columns.get_metric_name());
        if metrics.len() > 1 {
            let names = metrics.iter().map(|columns| columns.get_first_name(header));
            let columns = names.map(String::from).collect();
            return Err(RatingsTableError::SeveralMetrics { columns });
        }
        let selected = metrics
            .pop()
            .ok_or(RatingsTableError::MissingRatingColumn)?;
        if !selected.net.is_present()
            && selected
                .metric
                .is_some_and(|metric| !metric.is_defense_positive)
        {
            let column = header
                .get_name(selected.phases.defense)
                .unwrap_or_default()
                .into();
            return Err(RatingsTableError::UnknownDefenseSign { column });
        }
        Ok(selected)
    }

    pub fn has_phases(&self) -> bool {
        self.phases.offense.is_present() && self.phases.defense.is_present()
    }

    /// Returns the name of the column of net ratings or, without one, of offense.
    pub fn get_first_name<'h>(&self, header: &'h TableHeader) -> &'h str {
        let name = header
            .get_name(self.net)
            .or(header.get_name(self.phases.offense));
        name.unwrap_or_default()
    }

    fn get_metric_name(&self) -> Option<&'a str> {
        self.metric.map(|metric| metric.name.as_str())
    }

    fn from_roles(header: &TableHeader, find_role: impl Fn(ColumnRole) -> ColumnIndex) -> Self {
        let net = find_role(ColumnRole::Net);
        let (defense, defense_sign) = match find_role(ColumnRole::PointsAllowed) {
            column if column.is_present() => (column, DefenseSign::Declared(-1.0)),
            // Some sites call the net rating `total`, but a column of that name can be anything.
            _ if !net.is_present() && header.has_column("total") => (
                find_role(ColumnRole::Defense),
                DefenseSign::CheckedAgainst(header.find_column("total")),
            ),
            _ => (find_role(ColumnRole::Defense), DefenseSign::Declared(1.0)),
        };
        let offense = find_role(ColumnRole::Offense);
        Self {
            net,
            phases: OffenseDefense { offense, defense },
            defense_sign,
            metric: None,
        }
    }

    /// Returns `None` unless `header` has the ratings of `metric`.
    fn from_metric(header: &TableHeader, metric: &'a Metric) -> Option<Self> {
        let net = header.find_named_column(&metric.net);
        let columns = Self {
            net,
            phases: OffenseDefense {
                offense: header.find_named_column(&metric.offense),
                defense: header.find_named_column(&metric.defense),
            },
            defense_sign: DefenseSign::CheckedAgainst(net),
            metric: Some(metric),
        };
        // Without a net rating, only the preferred names are distinctive: `off` and `def` are not.
        let has_own_phases = columns.has_phases()
            && header
                .find_named_column(metric.offense.first())
                .is_present();
        let has_required = metric.requires.iter().all(|name| header.has_column(name));
        (has_required && (net.is_present() || has_own_phases)).then_some(columns)
    }
}
