//! Reader adapters, text decoding and bounded reads.

use std::io::{self, Read};

use crate::{
    error::{InputLocation, ParseCause, ParseError},
    limits::SizeLimits,
};

/// The number of bytes inspected to distinguish JSON, HTML and CSV.
const DETECTION_PREFIX_BYTES: usize = 4096;

/// A reader that passes every chunk to a callback, which can fail the read.
pub(crate) struct InspectingReader<R, F> {
    inner: R,
    inspect_chunk: F,
}

impl<R, F> InspectingReader<R, F> {
    pub fn new(inner: R, inspect_chunk: F) -> Self {
        InspectingReader {
            inner,
            inspect_chunk,
        }
    }
}

impl<R: Read, F: FnMut(&[u8]) -> io::Result<()>> Read for InspectingReader<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self.inner.read(buffer)?;
        (self.inspect_chunk)(&buffer[..byte_count])?;
        Ok(byte_count)
    }
}

/// Transcodes `reader` to UTF-8 according to its byte-order mark, and removes the mark.
///
/// Input without a byte-order mark passes through unchanged and unvalidated.
pub(crate) fn decode_text(reader: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader)
}

/// The syntax of a text document.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextFormat {
    /// JSON, JSON Lines, or JSON that was encoded a second time, as a string.
    Json,
    /// An HTML page.
    Html,
    /// Anything else.
    Csv,
}

/// Decodes `reader` according to its byte-order mark, and returns its format and its text.
///
/// # Errors
///
/// Fails if the stream is empty, truncated or corrupt, or exceeds a size limit.
pub fn detect_text_format(reader: impl Read) -> Result<(TextFormat, impl Read), ParseError> {
    let mut reader = decode_text(reader);
    let prefix = read_prefix(&mut reader, DETECTION_PREFIX_BYTES)?;
    let format = match prefix.trim_ascii_start() {
        [] if prefix.len() < DETECTION_PREFIX_BYTES => return Err(ParseCause::EmptyFile.into()),
        [b'{' | b'[', ..] | [b'"', b'{', b'\\', ..] | [b'"', b'[', b'{', ..] => TextFormat::Json,
        [b'<', ..] => TextFormat::Html,
        _ => TextFormat::Csv,
    };
    Ok((format, io::Cursor::new(prefix).chain(reader)))
}

/// Reads up to `max_length` bytes from the start of `reader`.
///
/// # Errors
///
/// Fails if the stream is truncated or corrupt, or exceeds a size limit.
pub(crate) fn read_prefix(reader: &mut dyn Read, max_length: usize) -> Result<Vec<u8>, ParseError> {
    let mut prefix = Vec::with_capacity(max_length);
    reader
        .take(max_length as u64)
        .read_to_end(&mut prefix)
        .map_err(ParseError::from_stream_error)?;
    Ok(prefix)
}

/// Reads all of `reader` into memory, up to `limits.document_mb`.
pub(crate) fn read_document(reader: impl Read, limits: SizeLimits) -> Result<Vec<u8>, ParseError> {
    let max_bytes = limits.max_document_bytes();
    let mut bytes = Vec::with_capacity(1 << 19);
    reader
        .take(max_bytes + 1)
        .read_to_end(&mut bytes)
        .map_err(ParseError::from_stream_error)?;
    if bytes.len() as u64 > max_bytes {
        let limit_mb = limits.document_mb;
        return Err(ParseCause::DocumentTooLarge { limit_mb }.into());
    }
    Ok(bytes)
}

/// Reads all of `reader` into a string.
///
/// # Errors
///
/// Fails if the stream is corrupt, is not UTF-8, or is larger than `limits.document_mb`.
pub fn read_text_document(reader: impl Read, limits: SizeLimits) -> Result<String, ParseError> {
    String::from_utf8(read_document(reader, limits)?).map_err(|error| {
        let offset = error.utf8_error().valid_up_to();
        ParseError::from(ParseCause::InvalidUtf8).with_location(InputLocation::Byte { offset })
    })
}
