//! The engine's working copy of an event.

use std::ops::Range;

use onfloor_core::Event;

/// An event after repairs, with its players resolved and without its description.
#[derive(Debug, Clone, PartialEq)]
pub struct Play {
    /// The repaired event.
    pub event: Event,
    /// The event's index in the parsed game. `None` if a correction inserted it.
    pub source_index: Option<usize>,
}

impl Play {
    pub(crate) fn from_event(source_index: usize, event: &Event) -> Self {
        Self {
            event: Event {
                text: Box::default(),
                ..*event
            },
            source_index: Some(source_index),
        }
    }
}

/// Returns the index range of `period` in `plays`, which must be in time order.
pub(crate) fn find_period_range(plays: &[Play], period: u8) -> Range<usize> {
    plays.partition_point(|play| play.event.period < period)
        ..plays.partition_point(|play| play.event.period <= period)
}
