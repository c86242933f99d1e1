//! Shot coordinates and zones.

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// The distance in feet from the left sideline to the center of the hoop.
const HOOP_X: f64 = 25.0;
/// The distance in feet from the baseline to the center of the hoop.
const HOOP_Y: f64 = 5.25;
/// The exclusive maximum distance of [`ShotZone::Rim`].
const RIM_MAX_FEET: f64 = 4.0;
/// The exclusive maximum distance of [`ShotZone::ShortMid`].
const SHORT_MID_MAX_FEET: f64 = 14.0;

/// Court coordinates in feet, with a resolution of 0.01. Viewed from behind the target hoop, `x` is
/// measured from the left sideline and `y` from the baseline.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ShotLocation {
    hundredths: [i16; 2],
}

impl ShotLocation {
    /// The value of `y` at which the straight section of the three-point line ends.
    pub const CORNER_MAX_Y: f64 = 14.0;

    /// Creates a location, or returns `None` if `(x, y)` is far outside the court, as the sentinel
    /// values that feeds use for an unknown location are.
    pub fn new(x: f64, y: f64) -> Option<Self> {
        let is_in_range = (-5.0..=55.0).contains(&x) && (-5.0..=100.0).contains(&y);
        is_in_range.then(|| Self {
            hundredths: [x, y].map(|feet| (100.0 * feet).round() as i16),
        })
    }

    /// Creates a location from offsets to the hoop: `right_feet` to the right of a shooter who
    /// faces it, and `outward_feet` toward half court.
    pub fn from_hoop(right_feet: f64, outward_feet: f64) -> Option<Self> {
        Self::new(HOOP_X - right_feet, HOOP_Y + outward_feet)
    }

    /// Returns the distance from the left sideline, in feet.
    pub fn x(self) -> f64 {
        f64::from(self.hundredths[0]) / 100.0
    }

    /// Returns the distance from the baseline, in feet.
    pub fn y(self) -> f64 {
        f64::from(self.hundredths[1]) / 100.0
    }

    /// Returns the absolute distance from the hoop along the `x` axis, in feet.
    pub fn lateral_offset(self) -> f64 {
        (self.x() - HOOP_X).abs()
    }

    /// Returns the distance from the hoop, in feet.
    pub fn distance(self) -> f64 {
        self.lateral_offset().hypot(self.y() - HOOP_Y)
    }
}

/// The court region of a field-goal attempt. The discriminants are stored, and must never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum ShotZone {
    /// A two-point attempt from under 4 feet.
    Rim = 0,
    /// A two-point attempt from 4 to under 14 feet.
    ShortMid = 1,
    /// A two-point attempt from 14 feet or more.
    LongMid = 2,
    /// A three-point attempt from behind the straight section of the line.
    CornerThree = 3,
    /// A three-point attempt from above the break, or without a location.
    Three = 4,
}

impl ShotZone {
    /// Every zone, in ascending order of distance.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Returns the zone of a two-point attempt from `distance_feet`.
    pub fn from_two_point_distance(distance_feet: f64) -> Self {
        if distance_feet < RIM_MAX_FEET {
            Self::Rim
        } else if distance_feet < SHORT_MID_MAX_FEET {
            Self::ShortMid
        } else {
            Self::LongMid
        }
    }

    /// Returns the zone of a three-point attempt from `location`.
    pub fn from_three_point_location(location: Option<ShotLocation>) -> Self {
        match location {
            Some(location) if location.y() <= ShotLocation::CORNER_MAX_Y => Self::CornerThree,
            _ => Self::Three,
        }
    }

    /// Returns whether a shot from this zone is worth three points.
    pub fn is_three(self) -> bool {
        matches!(self, Self::CornerThree | Self::Three)
    }
}
