//! Little-endian binary data: bounds-checked reads at offsets that a file supplies, and writes to memory.

use std::io::Cursor;

use binrw::{BinRead, BinWrite};

use crate::text::text_of;

pub fn read_at<T: for<'a> BinRead<Args<'a> = ()>>(bytes: &[u8], offset: usize) -> Option<T> {
    T::read_le(&mut Cursor::new(bytes.get(offset..)?)).ok()
}

/// Reads a 32-bit count or offset. `None` if it is negative or lies past the end.
pub fn count_at(bytes: &[u8], offset: usize) -> Option<usize> {
    usize::try_from(read_at::<i32>(bytes, offset)?).ok()
}

/// Appends a number, an array or a tuple of them, with no padding.
pub fn append<T: for<'a> BinWrite<Args<'a> = ()>>(bytes: &mut Vec<u8>, value: &T) {
    let end = bytes.len() as u64;
    let mut cursor = Cursor::new(bytes);
    cursor.set_position(end);
    value.write_le(&mut cursor).expect("writing to memory cannot fail");
}

pub fn c_string(bytes: &[u8]) -> String {
    text_of(before_nul(bytes)).into_owned()
}

pub fn before_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|byte| *byte == 0).next().unwrap_or_default()
}
