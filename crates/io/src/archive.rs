//! Decompression and archive traversal under size limits. Nothing is extracted to disk.

use std::{
    cell::Cell,
    io::{self, Cursor, Read},
    path::{Component, Path},
};

use bytes::Bytes;
use flate2::read::MultiGzDecoder;
use liblzma::{read::XzDecoder, stream::Stream};

use crate::{
    budget::InputBudget,
    error::{ParseCause, ParseError},
    formats::xlsx,
    path::is_ignored_file,
    stream::{InspectingReader, read_prefix},
};

/// The maximum number of nested containers. A compressed tarball of compressed files has three.
const MAX_DEPTH: u8 = 4;
/// The xz decoder's memory limit, several times what `xz -9` requires.
const XZ_MEMORY_LIMIT_BYTES: u64 = 256 << 20;

/// The maximum length of a member's name, which every message about the member repeats.
const MAX_MEMBER_NAME_BYTES: usize = 512;
/// The cost of one member, for its entry in the archive's index and for its error.
const MEMBER_COST_BYTES: u64 = 4096;

/// A file or archive member after decompression.
pub enum Document<'a> {
    /// Undecoded text.
    Text(&'a mut dyn Read),
    /// A worksheet, converted to CSV.
    Worksheet(&'a [u8]),
    /// A complete Parquet file.
    Parquet(Bytes),
}

type DocumentVisitor<'a> = &'a dyn Fn(&str, Document<'_>) -> Result<(), ParseError>;

/// `Ok` holds the errors of individual archive members; `Err` invalidates the entire container.
type VisitResult = Result<Vec<ParseError>, ParseError>;

/// Calls `visitor` with the name and content of each document in `reader`, and returns the errors
/// of individual archive members.
///
/// # Errors
///
/// Fails if the stream is corrupt, unsupported or larger than `budget` allows, or if `visitor`
/// fails on a document outside any archive. The caller must then discard everything that it
/// visited.
pub fn visit_documents(
    name: &str,
    reader: &mut dyn Read,
    budget: &InputBudget,
    visitor: DocumentVisitor<'_>,
) -> Result<Vec<ParseError>, ParseError> {
    let traversal = ArchiveTraversal {
        budget,
        visitor,
        document_count: Cell::new(0),
    };
    let mut reader = InspectingReader::new(reader, |chunk: &[u8]| {
        budget.add_file_bytes(chunk.len() as u64);
        Ok(())
    });
    let member_errors = traversal.visit_stream(name, &mut reader, 0)?;
    budget.ensure_not_exceeded()?;
    Ok(member_errors)
}

struct ArchiveTraversal<'a> {
    budget: &'a InputBudget,
    visitor: DocumentVisitor<'a>,
    /// The number of documents that `visitor` has accepted.
    document_count: Cell<usize>,
}

impl ArchiveTraversal<'_> {
    /// Dispatches on the magic number of `reader`.
    fn visit_stream(&self, name: &str, reader: &mut dyn Read, depth: u8) -> VisitResult {
        if depth > MAX_DEPTH {
            let max_depth = MAX_DEPTH;
            return Err(ParseCause::ArchiveTooDeep { max_depth }.into());
        }
        let prefix = read_prefix(reader, 512)?;
        let mut reader = prefix.as_slice().chain(reader);
        let reject_compression =
            |algorithm| Err(ParseCause::UnsupportedCompression { algorithm }.into());
        match prefix.as_slice() {
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => {
                let flags = liblzma::stream::CONCATENATED;
                let stream = Stream::new_stream_decoder(XZ_MEMORY_LIMIT_BYTES, flags)
                    .map_err(io::Error::from)?;
                self.visit_compressed(name, XzDecoder::new_stream(reader, stream), depth)
            }
            [0x1f, 0x8b, ..] => self.visit_compressed(name, MultiGzDecoder::new(reader), depth),
            [b'P', b'K', 3, 4, ..] => self.visit_zip(name, &self.read_to_memory(reader)?, depth),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Err(ParseCause::UnsupportedWorkbook.into()),
            [b'B', b'Z', b'h', ..] => reject_compression("bzip2"),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => reject_compression("zstd"),
            [b'P', b'A', b'R', b'1', ..] => {
                self.visit_document(name, Document::Parquet(self.read_to_memory(reader)?.into()))
            }
            _ if prefix.get(257..262) == Some(b"ustar") => self.visit_tar(name, &mut reader, depth),
            _ => self.visit_document(name, Document::Text(&mut reader)),
        }
    }

    fn visit_document(&self, name: &str, document: Document<'_>) -> VisitResult {
        (self.visitor)(name, document)?;
        self.document_count.set(self.document_count.get() + 1);
        Ok(Vec::new())
    }

    /// Buffers a zip or Parquet file, which cannot be streamed because its index is at the end.
    fn read_to_memory(&self, reader: impl Read) -> Result<Vec<u8>, ParseError> {
        let limits = self.budget.limits();
        let mut bytes = Vec::new();
        reader
            .take(limits.max_unpacked_bytes().saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(ParseError::from_stream_error)?;
        limits.check_unpacked_size(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// Wraps `decoder` so that its output is charged, plus `compute_overhead` of each chunk.
    fn limit_output(
        &self,
        decoder: impl Read,
        compute_overhead: impl Fn(&[u8]) -> u64,
    ) -> impl Read {
        InspectingReader::new(decoder, move |chunk: &[u8]| {
            self.budget
                .charge_cost(chunk.len() as u64, compute_overhead(chunk))
                .map_err(|cause| io::Error::new(io::ErrorKind::FileTooLarge, cause))
        })
    }

    fn visit_compressed(&self, name: &str, decoder: impl Read, depth: u8) -> VisitResult {
        let mut reader = self.limit_output(decoder, |_| 0);
        let initial_count = self.document_count.get();
        let errors = self.visit_stream(name, &mut reader, depth + 1)?;
        // The decoder verifies the checksum only at the end of the stream.
        if self.document_count.get() > initial_count {
            drain_reader(&mut reader)?;
        }
        Ok(errors)
    }

    fn visit_tar(&self, name: &str, reader: &mut dyn Read, depth: u8) -> VisitResult {
        let mut results = MemberErrorCollector::new(name, self.budget);
        let mut archive = tar::Archive::new(reader);
        for member in archive.entries().map_err(ParseError::from_stream_error)? {
            let mut member = member.map_err(ParseError::from_stream_error)?;
            let path = member.path().map_err(ParseError::from_stream_error)?;
            let path = path.into_owned();
            if is_data_member(&path)? && member.header().entry_type().is_file() {
                self.budget.limits().check_unpacked_size(member.size())?;
                results.visit_member(&path.to_string_lossy(), |member_name| {
                    self.visit_stream(member_name, &mut member, depth + 1)
                })?;
            }
        }
        results.into_errors()
    }

    fn visit_zip(&self, name: &str, bytes: &[u8], depth: u8) -> VisitResult {
        let convert_error = |error| ParseError::from_stream_error(io::Error::other(error));
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(convert_error)?;
        if let Some(declared_size) = archive.decompressed_size() {
            let declared_size = u64::try_from(declared_size).unwrap_or(u64::MAX);
            self.budget.check_cost(declared_size, 0)?;
        }
        let is_workbook = archive.index_for_name("xl/workbook.xml").is_some();
        let mut results = MemberErrorCollector::new(name, self.budget);
        for index in 0..archive.len() {
            let mut member = archive.by_index(index).map_err(convert_error)?;
            let path = member.name().map_err(convert_error)?.into_owned();
            if is_workbook {
                // Declared sizes can be false, and the xlsx reader enforces no limit of its own.
                let compute_overhead = |chunk: &[u8]| xlsx::compute_part_overhead(&path, chunk);
                drain_reader(&mut self.limit_output(&mut member, compute_overhead))?;
            } else if is_data_member(Path::new(&path))? && member.is_file() {
                let initial_count = self.document_count.get();
                let member_error = results.visit_member(&path, |member_name| {
                    self.visit_compressed(member_name, &mut member, depth)
                })?;
                // The member failed its checksum after the visitor had accepted its rows.
                if let Some(error) = member_error
                    && self.document_count.get() > initial_count
                {
                    return Err(error.clone());
                }
            }
        }
        if is_workbook {
            for (sheet_name, csv) in xlsx::convert_worksheets(bytes, self.budget)? {
                results.visit_member(&sheet_name, |member_name| {
                    self.visit_document(member_name, Document::Worksheet(&csv))
                })?;
            }
        }
        results.into_errors()
    }
}

/// Collects the errors of one archive's members, so that an invalid member affects no other.
struct MemberErrorCollector<'a> {
    archive_name: &'a str,
    budget: &'a InputBudget,
    member_count: usize,
    errors: Vec<ParseError>,
}

impl<'a> MemberErrorCollector<'a> {
    fn new(archive_name: &'a str, budget: &'a InputBudget) -> Self {
        MemberErrorCollector {
            archive_name,
            budget,
            member_count: 0,
            errors: Vec::new(),
        }
    }

    /// Calls `visit` with the member's qualified name, and returns its error if it failed entirely.
    /// The outer error is an exceeded limit, which invalidates the archive.
    fn visit_member(
        &mut self,
        member_path: &str,
        visit: impl FnOnce(&str) -> VisitResult,
    ) -> Result<Option<&ParseError>, ParseError> {
        if member_path.len() > MAX_MEMBER_NAME_BYTES {
            let max_bytes = MAX_MEMBER_NAME_BYTES;
            return Err(ParseCause::MemberNameTooLong { max_bytes }.into());
        }
        self.budget.charge_cost(0, MEMBER_COST_BYTES)?;
        let member_name = format!("{}:{member_path}", self.archive_name);
        self.member_count += 1;
        match visit(&member_name) {
            Ok(nested_errors) => {
                self.errors.extend(nested_errors);
                Ok(None)
            }
            Err(error) if self.budget.ensure_not_exceeded().is_err() => {
                Err(error.with_file(&member_name))
            }
            Err(error) => {
                self.errors.push(error.with_file(&member_name));
                Ok(self.errors.last())
            }
        }
    }

    fn into_errors(self) -> VisitResult {
        if self.member_count == 0 {
            return Err(ParseCause::EmptyArchive.into());
        }
        Ok(self.errors)
    }
}

/// Returns whether the member at `path` should be read, or an error if `path` escapes the archive.
fn is_data_member(path: &Path) -> Result<bool, ParseError> {
    let is_contained = path
        .components()
        .all(|component| matches!(component, Component::Normal(_) | Component::CurDir));
    if !is_contained {
        return Err(ParseCause::UnsafeMemberPath { path: path.into() }.into());
    }
    Ok(!is_ignored_file(path))
}

fn drain_reader(reader: &mut impl Read) -> Result<(), ParseError> {
    io::copy(reader, &mut io::sink()).map_err(ParseError::from_stream_error)?;
    Ok(())
}
