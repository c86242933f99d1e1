//! Builds tarballs in the format of the season archive.

use std::io;

/// Builds a `.tar.xz` archive from `(name, content)` pairs. Names are not validated, so that tests
/// can create a member with an unsafe path.
///
/// # Errors
///
/// Returns an error if archiving or compression fails.
pub fn build_tarball(members: &[(&str, &[u8])]) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(name, content) in members {
        let mut header = tar::Header::new_ustar();
        for (destination, byte) in header.as_old_mut().name.iter_mut().zip(name.bytes()) {
            *destination = byte;
        }
        header.set_size(content.len() as u64);
        header.set_cksum();
        archive.append(&header, content)?;
    }
    liblzma::encode_all(&archive.into_inner()?[..], 0)
}
