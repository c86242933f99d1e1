//! String utilities for event descriptions.

/// Returns whether `text` contains the non-empty `pattern`, ignoring ASCII case.
pub(in crate::parse) fn contains_ignore_ascii_case(text: &str, pattern: &str) -> bool {
    let pattern = pattern.as_bytes();
    // Comparing the first byte with the case bit set rejects most windows cheaply.
    text.as_bytes()
        .windows(pattern.len())
        .any(|window| window[0] | 0x20 == pattern[0] | 0x20 && window.eq_ignore_ascii_case(pattern))
}

/// Returns `[n, m]` if `text` ends in `n of m`, and `[1, 1]` otherwise.
pub(in crate::parse) fn parse_free_throw_sequence(text: &str) -> [u8; 2] {
    match text.as_bytes() {
        [
            ..,
            attempt @ b'1'..=b'3',
            b' ',
            _,
            _,
            b' ',
            attempts @ b'1'..=b'3',
        ] => [attempt - b'0', attempts - b'0'],
        _ => [1, 1],
    }
}

pub(in crate::parse) fn join_non_empty(parts: &[&str], separator: &str) -> String {
    Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty())).join(separator)
}
