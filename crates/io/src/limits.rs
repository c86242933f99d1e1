//! Limits on input size.

use crate::error::ParseCause;

/// The upper bound on `document_mb`, which keeps offsets into a document within `u32`.
const MAX_DOCUMENT_MB: u64 = 1024;

/// Size limits, in units of 2²⁰ bytes. Larger input is rejected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SizeLimits {
    /// The maximum size of a file, both before and after decompression.
    pub unpacked_mb: u64,
    /// The maximum size of one JSON, HTML or other text document that is loaded into memory.
    pub document_mb: u64,
}

impl Default for SizeLimits {
    fn default() -> Self {
        SizeLimits {
            unpacked_mb: 4096,
            document_mb: 32,
        }
    }
}

impl SizeLimits {
    #[inline]
    pub(crate) fn max_unpacked_bytes(self) -> u64 {
        self.unpacked_mb.saturating_mul(1 << 20)
    }

    pub(crate) fn max_document_bytes(self) -> u64 {
        self.document_mb.min(MAX_DOCUMENT_MB) << 20
    }

    #[inline]
    pub(crate) fn check_unpacked_size(self, byte_count: u64) -> Result<(), ParseCause> {
        if byte_count > self.max_unpacked_bytes() {
            return Err(ParseCause::FileTooLarge {
                limit_mb: self.unpacked_mb,
            });
        }
        Ok(())
    }
}
