//! Name normalization, for comparing names across providers.

/// Converts `name` to lower-case ASCII words separated by single spaces: `Nikola Jokić` becomes
/// `nikola jokic`, and `P.J.` becomes `pj`.
pub fn normalize_name(name: &str) -> String {
    let mut normalized = String::with_capacity(name.len());
    for character in deunicode::deunicode(name).chars() {
        if character.is_ascii_alphanumeric() {
            normalized.push(character.to_ascii_lowercase());
        } else if !matches!(character, '.' | '\'' | '`')
            && !normalized.is_empty()
            && !normalized.ends_with(' ')
        {
            normalized.push(' ');
        }
    }
    normalized.truncate(normalized.trim_end().len());
    normalized
}

/// Returns the generation that `word` denotes as the suffix of a normalized name. `jr` and `ii` are
/// equal, because feeds use them interchangeably.
fn parse_suffix(word: &str) -> Option<u8> {
    match word {
        "sr" => Some(1),
        "jr" | "ii" => Some(2),
        "iii" => Some(3),
        "iv" => Some(4),
        "v" => Some(5),
        _ => None,
    }
}

/// Returns whether `text` is only a generational suffix, such as `Jr.`.
pub fn is_name_suffix(text: &str) -> bool {
    parse_suffix(&normalize_name(text)).is_some()
}

/// Returns the generation that the suffix of `name` denotes: 1 for `Sr.`, 2 for `Jr.`, and so on.
pub fn parse_generation(name: &str) -> Option<u8> {
    parse_suffix(normalize_name(name).rsplit_once(' ')?.1)
}

/// Removes a generational suffix such as `jr` or `iii` from `normalized_name`. Feeds include these
/// suffixes inconsistently.
pub fn strip_name_suffix(normalized_name: &str) -> &str {
    match normalized_name.rsplit_once(' ') {
        Some((name, suffix)) if parse_suffix(suffix).is_some() => name,
        _ => normalized_name,
    }
}

/// Normalizes `name` and removes its generational suffix, for use as a lookup key.
pub fn to_lookup_key(name: &str) -> String {
    strip_name_suffix(&normalize_name(name)).into()
}

/// Converts `Jackson Jr., Jaren`, `Jackson, Jaren Jr.` or `Jackson, Jr., Jaren` to
/// `Jaren Jackson Jr.`.
pub fn reorder_surname_first(name: &str) -> String {
    let Some((surname, given_name)) = name.split_once(',') else {
        return name.into();
    };
    let mut words: Vec<&str> = [given_name, surname]
        .into_iter()
        .flat_map(|part| part.split([' ', ',']))
        .filter(|word| !word.is_empty())
        .collect();
    // A given name of `JR` or `V.` has the spelling of a suffix, but then only the surname remains.
    if words.len() > 2 {
        words.sort_by_key(|word| is_name_suffix(word));
    }
    words.join(" ")
}

/// Returns whether `name` has an unclosed parenthesis. Such a name is a scorer's annotation that
/// the feed has truncated, as in `McCray, Nikki (`, and can refer to another player.
pub fn is_garbled(name: &str) -> bool {
    name.matches('(').count() > name.matches(')').count()
}
