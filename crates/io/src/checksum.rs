//! SHA-256 digests, which identify content, and XXH3 checksums, which detect corruption.

use std::{
    fs::File,
    hash::Hasher,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use sha2::{Digest, Sha256};
use twox_hash::XxHash3_64;

use crate::{error::ParseError, stream::InspectingReader};

/// Returns the SHA-256 digest of the concatenation of `parts`, in lowercase hexadecimal.
pub fn compute_sha256(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
    }
    hex::encode(hasher.finalize())
}

/// Returns the 64-bit XXH3 checksum of `bytes` in hexadecimal. It is fast, and not cryptographic.
pub fn compute_checksum(bytes: &[u8]) -> String {
    format!("{:016x}", XxHash3_64::oneshot(bytes))
}

/// Returns `payload` preceded by a line that holds its checksum.
pub fn prepend_checksum(payload: &[u8]) -> Vec<u8> {
    [compute_checksum(payload).as_bytes(), b"\n", payload].concat()
}

/// Returns the payload of [`prepend_checksum`]'s output, or `None` if the checksum does not match.
pub fn strip_verified_checksum(bytes: &[u8]) -> Option<&[u8]> {
    let newline_index = bytes.iter().position(|&byte| byte == b'\n')?;
    let (checksum_line, payload) = bytes.split_at(newline_index + 1);
    (checksum_line.trim_ascii_end() == compute_checksum(payload).as_bytes()).then_some(payload)
}

/// Returns the SHA-256 digest of the file at `path`, using constant memory.
///
/// # Errors
///
/// Fails if the file cannot be opened or read.
pub fn compute_file_sha256(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    read_chunks(path, |chunk| hasher.update(chunk))?;
    Ok(hex::encode(hasher.finalize()))
}

/// Returns the [`compute_checksum`] value of the file at `path`, using constant memory.
///
/// # Errors
///
/// Fails if the file cannot be opened or read.
pub fn compute_file_checksum(path: &Path) -> io::Result<String> {
    let mut hasher = XxHash3_64::new();
    read_chunks(path, |chunk| hasher.write(chunk))?;
    Ok(format!("{:016x}", hasher.finish()))
}

/// Calls `parse` on `reader`, and returns its output with the SHA-256 digest of the entire stream,
/// including any bytes that `parse` left unread.
///
/// # Errors
///
/// Fails if `parse` fails, or if the rest of the stream cannot be read.
pub fn read_with_sha256<T>(
    reader: impl Read,
    parse: impl FnOnce(&mut dyn Read) -> Result<T, ParseError>,
) -> Result<(T, String), ParseError> {
    let mut hasher = Sha256::new();
    let mut hashing_reader = InspectingReader::new(reader, |chunk: &[u8]| {
        hasher.update(chunk);
        Ok(())
    });
    let output = parse(&mut hashing_reader)?;
    io::copy(&mut hashing_reader, &mut io::sink())?;
    Ok((output, hex::encode(hasher.finalize())))
}

fn read_chunks(path: &Path, mut consume_chunk: impl FnMut(&[u8])) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    while let chunk @ [_, ..] = reader.fill_buf()? {
        consume_chunk(chunk);
        let chunk_length = chunk.len();
        reader.consume(chunk_length);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digest_covers_bytes_that_the_parser_leaves_unread() {
        let ((), digest) = read_with_sha256(&b"abc"[..], |_| Ok(())).unwrap();
        assert_eq!(digest, compute_sha256(["a", "bc"]));
        assert!(digest.starts_with("ba7816bf"));
    }

    #[test]
    fn rejects_payload_modified_after_checksum() {
        let mut bytes = prepend_checksum(b"payload");
        assert_eq!(strip_verified_checksum(&bytes), Some(&b"payload"[..]));
        bytes.push(b'!');
        assert_eq!(strip_verified_checksum(&bytes), None);
    }
}
