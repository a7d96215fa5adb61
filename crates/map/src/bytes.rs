//! Bounds-checked reads at offsets that a file supplies.

use glam::Vec3;
use zerocopy::FromBytes;
use zerocopy::little_endian::{F32, I32};

use crate::tokens::text_of;

pub(crate) type RawVec = [F32; 3];

pub(crate) fn vector(raw: RawVec) -> Vec3 {
    Vec3::from_array(raw.map(F32::get))
}

pub(crate) fn raw_vector(vector: Vec3) -> RawVec {
    vector.to_array().map(F32::new)
}

pub(crate) fn read_at<T: FromBytes>(bytes: &[u8], offset: usize) -> Option<T> {
    T::read_from_prefix(bytes.get(offset..)?).ok().map(|(value, _)| value)
}

/// A 32-bit count or offset, if it is there and not negative.
pub(crate) fn count_at(bytes: &[u8], offset: usize) -> Option<usize> {
    usize::try_from(read_at::<I32>(bytes, offset)?.get()).ok()
}

/// The text before the first NUL.
pub(crate) fn c_string(bytes: &[u8]) -> String {
    text_of(before_nul(bytes)).into_owned()
}

pub(crate) fn before_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|byte| *byte == 0).next().unwrap_or_default()
}
