//! Display text shared by several pages.

use onfloor_core::SeasonRange;

/// Formats `seasons` as `2021-22` or `2021-22 to 2022-23`.
pub fn format_season_range(seasons: SeasonRange) -> String {
    let SeasonRange { first, last } = seasons;
    if first == last {
        first.to_string()
    } else {
        format!("{first} to {last}")
    }
}
