//! Splits the description of a play into its action and the names of its players.
//!
//! ESPN has two wordings, such as `A Bad Pass. Stolen by B.` and `A bad pass (B steals)`.

use std::ops::Range;

/// The text around the second player's name. An empty suffix matches the end of the description.
const SECOND_NAME_DELIMITERS: [(&str, &str); 9] = [
    ("enters the game for", ""),
    ("(", " assists"),
    ("(", " steals"),
    ("(", " draws the foul"),
    (". assisted by ", ""),
    (". stolen by ", ""),
    (" blocked by ", ""),
    (". ", " gains possession"),
    ("lost ball turnover", ""),
];

/// The parts of a description. Both wordings give the same parts.
#[derive(Debug, Default)]
pub(super) struct Description<'a> {
    /// The entire description, in lower case.
    pub text: &'a str,
    /// What happened, in lower case and without names. Empty if the wording is not recognized.
    pub action: &'a str,
    /// The byte ranges of the names of the acting player (who shoots, enters, fouls or loses the
    /// ball) and of the second player. A range is empty if the description has no such name.
    pub names: [Range<usize>; 2],
}

impl<'a> Description<'a> {
    /// Parses `text`, which must be in ASCII lower case.
    pub fn parse(text: &'a str) -> Self {
        let Some(action_start) = find_action_start(text) else {
            return Self {
                text,
                ..Self::default()
            };
        };
        let predicate = &text[action_start..];
        let (action, names) = if predicate.starts_with("blocks ") {
            // `B blocks A's layup` starts with the second player.
            let name_start = action_start + "blocks".len();
            let name_end = text.rfind("'s").unwrap_or_default().max(name_start);
            (&text[name_end..], [name_start..name_end, 0..action_start])
        } else if predicate.starts_with("vs. ") || predicate.starts_with("jumpball:") {
            // The order of the jumpers' ids is unrelated to that of their names.
            ("vs.", [0..0, 0..0])
        } else {
            let (action_length, name) = split_second_name(predicate);
            let second_name = action_start + name.start..action_start + name.end;
            (&predicate[..action_length], [0..action_start, second_name])
        };
        Self {
            text,
            action: action.trim(),
            names: names.map(|name| trim_name(text, name)),
        }
    }

    /// Returns whether the shot or free throw was made, or `None` if this describes neither.
    pub fn find_shot_result(&self) -> Option<bool> {
        match self.action.split(' ').next()? {
            "makes" | "made" => Some(true),
            "misses" | "missed" | "'s" => Some(false),
            _ => None,
        }
    }
}

/// Returns the offset at which the first name ends and the action starts.
fn find_action_start(text: &str) -> Option<usize> {
    let mut offset = 0;
    for word in text.split(' ') {
        if is_action_start(word.trim_end_matches('.'), &text[offset..]) {
            return Some(offset);
        }
        // `A's Layup blocked by B.`
        if let Some(name) = word.strip_suffix("'s")
            && text.contains(" blocked by ")
        {
            return Some(offset + name.len());
        }
        offset += word.len() + 1;
    }
    None
}

/// Returns whether an action starts with `word`, which is the first word of `remainder`.
fn is_action_start(word: &str, remainder: &str) -> bool {
    match word {
        "makes" | "made" | "misses" | "missed" | "blocks" | "enters" | "vs" | "jumpball:"
        | "jumpball" | "jump" | "defensive" | "offensive" | "offensivecharge" | "team" | "bad"
        | "lost" | "out" | "steps" | "possession" | "traveling" | "travelling" | "palming"
        | "disc" | "discontinue" | "double" | "back" | "backcourt" | "inbound" | "kicked"
        | "shot" | "turnover" | "personal" | "shooting" | "loose" | "away" | "clear"
        | "transition" | "technical" | "foul" | "illegal" | "delay" | "violation" | "ejected" => {
            true
        }
        // `Lane` is also a name.
        "lane" => remainder.starts_with("lane violation"),
        "3" | "5" | "8" => remainder[1..].starts_with(" sec"),
        _ => word.starts_with("flagrant") || word.starts_with('('),
    }
}

/// Returns the length of the action that starts `predicate`, and the range of the second name.
fn split_second_name(predicate: &str) -> (usize, Range<usize>) {
    SECOND_NAME_DELIMITERS
        .iter()
        .find_map(|&(prefix, suffix)| {
            let end = match suffix {
                "" => predicate.len(),
                _ => predicate.find(suffix)?,
            };
            let start = predicate[..end].find(prefix)? + prefix.len();
            let action_length = start - usize::from(prefix == "(");
            Some((action_length, start..end))
        })
        .unwrap_or((predicate.len(), 0..0))
}

/// Removes spaces and the sentence's full stop from `range`. An initial or a suffix retains its
/// own.
fn trim_name(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start().len();
    let name = text[range].trim();
    let is_abbreviation = |word: &str| word.chars().count() == 1 || matches!(word, "jr" | "sr");
    let name = name
        .strip_suffix('.')
        .filter(|stem| !stem.rsplit(' ').next().is_some_and(is_abbreviation))
        .unwrap_or(name);
    start..start + name.len()
}
