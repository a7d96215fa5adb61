//! Reading a whole file within a size limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{MapError, MapProblem};

/// The limit for maps and models, packed or unpacked.
pub const MAX_FILE_BYTES: usize = 1 << 30;
/// The limit for a `.vmf`, well above what the compiler's limits on brushes and displacements allow.
pub const MAX_VMF_BYTES: usize = 160 << 20;
/// How a Git LFS pointer begins.
pub const LFS_MAGIC: &[u8] = b"version https://git-lfs";

pub fn read_vmf(path: &Path) -> Result<Vec<u8>, MapError> {
    read_up_to(path, MAX_VMF_BYTES)
}

pub fn read_file(path: &Path) -> Result<Vec<u8>, MapError> {
    read_up_to(path, MAX_FILE_BYTES)
}

pub fn read_up_to(path: &Path, max_bytes: usize) -> Result<Vec<u8>, MapError> {
    let read = || {
        let file = File::open(path).map_err(MapProblem::Unreadable)?;
        let length = file.metadata().map_err(MapProblem::Unreadable)?.len() as usize;
        MapProblem::check_limit("bytes", length, max_bytes)?;
        let mut bytes = Vec::with_capacity(length);
        file.take(max_bytes as u64).read_to_end(&mut bytes).map_err(MapProblem::Unreadable)?;
        Ok(bytes)
    };
    read().map_err(|problem: MapProblem| problem.in_file(path))
}
