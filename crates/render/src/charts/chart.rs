//! A rendered chart.

use minijinja::HtmlEscape;

const TITLE_HEIGHT: u32 = 30;
/// The approximate width of one character, in pixels.
pub(super) const CHARACTER_WIDTH: u32 = 7;

/// A rendered SVG chart and its title.
#[derive(Debug, Clone)]
pub struct Chart {
    /// A description of the chart's content.
    pub title: String,
    /// The SVG document, without the title or a background.
    pub svg: String,
    /// The width of `svg`, in pixels.
    pub(super) width: u32,
    /// The height of `svg`, in pixels.
    pub(super) height: u32,
}

impl Chart {
    /// Returns an SVG document with the title above the chart, on a white background.
    pub fn to_standalone_svg(&self) -> String {
        let width = self
            .width
            .max(CHARACTER_WIDTH * self.title.len() as u32 + 16);
        let height = self.height + TITLE_HEIGHT;
        let title = HtmlEscape(&self.title);
        let svg = &self.svg;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
             <text x=\"8\" y=\"20\" font-family=\"sans-serif\" font-size=\"13\">{title}</text>\n\
             <g transform=\"translate(0 {TITLE_HEIGHT})\">{svg}</g></svg>\n"
        )
    }
}
