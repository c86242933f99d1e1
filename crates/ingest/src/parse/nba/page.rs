//! nba.com game pages, which embed their data as JSON in `<script id="__NEXT_DATA__">`.
//!
//! Building the DOM of a whole page takes quadratic time if elements are deeply nested or a tag has
//! very many attributes, and quadratic memory if formatting elements are misnested. The page is
//! therefore split at its scripts in one linear pass, and the HTML parser receives one start tag
//! at a time.

use std::sync::LazyLock;

use scraper::{Html, Selector};

use crate::parse::error::ContentError;

const DATA_SCRIPT_ID: &str = "__NEXT_DATA__";
/// The maximum length of a script's start tag or of the title element.
const MAX_MARKUP_BYTES: usize = 4096;
/// The maximum number of scripts whose start tag is parsed.
const MAX_CANDIDATE_SCRIPTS: usize = 64;
/// The maximum number of `>` characters tried as the end of one start tag.
const MAX_TAG_END_CANDIDATES: usize = 16;
const MAX_TITLE_CHARACTERS: usize = 80;

static DATA_SELECTOR: LazyLock<Selector> =
    LazyLock::new(|| compile_selector(&format!("script#{DATA_SCRIPT_ID}")));
static TITLE_SELECTOR: LazyLock<Selector> = LazyLock::new(|| compile_selector("title"));

fn compile_selector(css: &str) -> Selector {
    Selector::parse(css).expect("the selector is a valid constant")
}

/// Returns the JSON embedded in `html`.
pub(in crate::parse) fn extract_page_data(html: &str) -> Result<&str, ContentError> {
    split_scripts(html)
        .filter(|script| truncate_markup(script).contains(DATA_SCRIPT_ID))
        .take(MAX_CANDIDATE_SCRIPTS)
        .find_map(strip_data_start_tag)
        .ok_or_else(|| ContentError::PageWithoutData {
            title: extract_title(html),
        })
}

/// Returns the content of `script` if its start tag matches [`DATA_SELECTOR`]. The content of a
/// script is raw text, so only the start tag needs parsing.
fn strip_data_start_tag(script: &str) -> Option<&str> {
    // A `>` can also be inside an attribute value, where the parser finds no complete tag.
    let tag_end = truncate_markup(script)
        .match_indices('>')
        .take(MAX_TAG_END_CANDIDATES)
        .map(|(offset, _)| offset + 1)
        .find(|&end| select_text(&script[..end], &DATA_SELECTOR).is_some())?;
    Some(&script[tag_end..])
}

fn extract_title(html: &str) -> Option<String> {
    let start = find_markup(html, "<title")?;
    let text = select_text(truncate_markup(&html[start..]), &TITLE_SELECTOR)?;
    let title: String = text.trim().chars().take(MAX_TITLE_CHARACTERS).collect();
    (!title.is_empty()).then_some(title)
}

/// Parses `fragment`, and returns the text of the first element that matches `selector`.
fn select_text(fragment: &str, selector: &Selector) -> Option<String> {
    let dom = Html::parse_fragment(fragment);
    dom.select(selector)
        .next()
        .map(|element| element.text().collect())
}

/// Yields the source of each script outside comments, from its start tag to before its end tag.
fn split_scripts(html: &str) -> impl Iterator<Item = &str> {
    let mut remaining = html;
    std::iter::from_fn(move || {
        loop {
            remaining = &remaining[remaining.find('<')?..];
            if is_script_start(remaining) {
                let end = find_markup(remaining, "</script").unwrap_or(remaining.len());
                let (script, rest) = remaining.split_at(end);
                remaining = rest;
                return Some(script);
            }
            let skipped_bytes = if remaining.starts_with("<!--") {
                remaining.find("-->")?
            } else {
                1
            };
            remaining = &remaining[skipped_bytes..];
        }
    })
}

/// Returns whether `html` starts with a `script` start tag, as opposed to a longer tag name.
fn is_script_start(html: &str) -> bool {
    const START_TAG: &str = "<script";
    let is_delimiter = |byte: &u8| byte.is_ascii_whitespace() || b"/>".contains(byte);
    has_prefix_ignore_case(html, START_TAG)
        && html
            .as_bytes()
            .get(START_TAG.len())
            .is_some_and(is_delimiter)
}

/// Returns the offset of `markup`, which must start with `<`, ignoring ASCII case.
fn find_markup(html: &str, markup: &str) -> Option<usize> {
    html.match_indices('<')
        .map(|(offset, _)| offset)
        .find(|&offset| has_prefix_ignore_case(&html[offset..], markup))
}

fn has_prefix_ignore_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

fn truncate_markup(html: &str) -> &str {
    let mut end = html.len().min(MAX_MARKUP_BYTES);
    while !html.is_char_boundary(end) {
        end -= 1;
    }
    &html[..end]
}

#[cfg(test)]
mod tests {
    use super::*;

    const DATA: &str = r#"{"text": "<b>A &amp; B</b>"}"#;

    #[test]
    fn accepts_any_valid_spelling_of_the_start_tag() {
        for start_tag in [
            r#"<script id="__NEXT_DATA__" type="application/json">"#,
            "<SCRIPT data-note='a > b' ID='__NEXT_DATA__'>",
            "<script id=__NEXT_DATA__ data-note='a > b'>",
            "<script\nid = __NEXT_DATA__>",
        ] {
            let html = format!("<html><body>{start_tag}{DATA}</SCRIPT></body></html>");
            assert_eq!(extract_page_data(&html).unwrap(), DATA, "{start_tag}");
        }
    }

    #[test]
    fn ignores_the_id_in_comments_other_scripts_and_other_elements() {
        let html = format!(
            "<!-- <script id=\"__NEXT_DATA__\">1</script> -->\
             <script>write('<script id=\"__NEXT_DATA__\">2')</script>\
             <div id=\"__NEXT_DATA__\">3</div>\
             <script id=\"__NEXT_DATA__\">{DATA}</script>"
        );
        assert_eq!(extract_page_data(&html).unwrap(), DATA);
    }

    #[test]
    fn finds_data_after_deep_nesting_and_oversized_tags() {
        let nesting = "<div><b>".repeat(100_000);
        let attributes: String = (0..100_000).map(|index| format!(" a{index}")).collect();
        let html = format!(
            "{nesting}<script id=__NEXT_DATA__{attributes}>1</script>\
             <script id=__NEXT_DATA__>{DATA}</script>"
        );
        assert_eq!(extract_page_data(&html).unwrap(), DATA);
    }

    #[test]
    fn reports_the_decoded_title_of_a_page_without_data() {
        let error = extract_page_data("<TITLE lang=en> 403 &amp; 404 </TITLE>").unwrap_err();
        assert!(error.to_string().contains("titled `403 & 404`"), "{error}");
    }
}
