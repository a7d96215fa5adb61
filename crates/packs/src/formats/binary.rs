//! Little-endian reading and writing: counted lists, fixed-size text fields, flags, and errors with a byte offset.

use std::io::{Cursor, Read, Seek, Write};

use binrw::{BinRead, BinResult, BinWrite, Endian};

use crate::error::ReadError;

/// A list that is stored after its length, which takes `COUNT_BYTES` bytes.
/// Reading allocates only for the items that are really there, whatever the length claims.
#[derive(Clone, Debug, PartialEq)]
pub struct CountedList<const COUNT_BYTES: usize, T>(pub Vec<T>);

impl<const COUNT_BYTES: usize, T> Default for CountedList<COUNT_BYTES, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<const COUNT_BYTES: usize, T> FromIterator<T> for CountedList<COUNT_BYTES, T> {
    /// Takes no more items than the stored length can count.
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self(items.into_iter().take((u64::MAX >> (64 - 8 * COUNT_BYTES)) as usize).collect())
    }
}

impl<const COUNT_BYTES: usize, T: for<'a> BinRead<Args<'a> = ()>> BinRead for CountedList<COUNT_BYTES, T> {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, endian: Endian, (): ()) -> BinResult<Self> {
        let mut count = [0; 8];
        reader.read_exact(&mut count[..COUNT_BYTES])?;
        (0..u64::from_le_bytes(count)).map(|_| T::read_options(reader, endian, ())).collect()
    }
}

impl<const COUNT_BYTES: usize, T: for<'a> BinWrite<Args<'a> = ()>> BinWrite for CountedList<COUNT_BYTES, T> {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, endian: Endian, (): ()) -> BinResult<()> {
        writer.write_all(&(self.0.len() as u64).to_le_bytes()[..COUNT_BYTES])?;
        self.0.iter().try_for_each(|item| item.write_options(writer, endian, ()))
    }
}

/// A cursor over a file. Each method's `what` names the thing that is read, for the error message.
/// Clone it to look ahead.
#[derive(Clone)]
pub struct ByteReader<'a>(Cursor<&'a [u8]>);

impl<'a> ByteReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Cursor::new(bytes))
    }

    pub fn remaining(&self) -> &'a [u8] {
        &self.0.get_ref()[self.0.position() as usize..]
    }

    /// An error at the current offset.
    pub fn error(&self, what: impl ToString, fault: impl ToString) -> ReadError {
        ReadError::Damaged { what: what.to_string(), offset: self.0.position(), fault: fault.to_string() }
    }

    pub fn read_bytes(&mut self, what: &str, count: usize) -> Result<&'a [u8], ReadError> {
        let bytes = self.remaining().get(..count).ok_or_else(|| self.error(what, "runs past the end"))?;
        self.0.set_position(self.0.position() + count as u64);
        Ok(bytes)
    }

    pub fn read<T: for<'b> BinRead<Args<'b> = ()>>(&mut self, what: &str) -> Result<T, ReadError> {
        let start = self.clone();
        T::read_le(&mut self.0).map_err(|_| start.error(what, "runs past the end"))
    }

    /// Reads `count` records. A count above `limit` is an error.
    pub fn read_many<T: BinRead>(
        &mut self,
        what: &str,
        count: u32,
        limit: usize,
        arguments: T::Args<'a>,
    ) -> Result<Vec<T>, ReadError>
    where
        T::Args<'a>: Clone,
    {
        if count as usize > limit {
            return Err(self.error(
                format!("the count of {count} for each {what}"),
                format!("is past the limit of {limit}"),
            ));
        }
        let mut records = Vec::new();
        for index in 0..count {
            let start = self.clone();
            let record = T::read_le_args(&mut self.0, arguments.clone());
            records.push(record.map_err(|_| start.error(format!("{what} {index}"), "runs past the end"))?);
        }
        Ok(records)
    }

    pub fn expect_end(&self) -> Result<(), ReadError> {
        match self.remaining().len() {
            0 => Ok(()),
            extra => Err(self.error("the last record", format!("is followed by {extra} more bytes"))),
        }
    }
}

#[derive(Default)]
pub struct ByteWriter(Cursor<Vec<u8>>);

impl ByteWriter {
    pub fn put<T: for<'a> BinWrite<Args<'a> = ()>>(&mut self, value: &T) -> &mut Self {
        self.put_with(value, ())
    }

    pub fn put_with<T: BinWrite>(&mut self, value: &T, arguments: T::Args<'_>) -> &mut Self {
        value.write_le_args(&mut self.0, arguments).expect("writing to memory cannot fail");
        self
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner()
    }
}

/// The text of a field, up to its first NUL. What follows that may be anything.
pub fn field_text(field: &[u8]) -> String {
    String::from_utf8_lossy(field.split(|byte| *byte == 0).next().unwrap_or_default()).into_owned()
}

/// A field with as much of `text` as leaves room for a NUL.
pub fn text_field<const SIZE: usize>(text: &str) -> [u8; SIZE] {
    let mut field = [0; SIZE];
    let length = text.len().min(SIZE - 1);
    field[..length].copy_from_slice(&text.as_bytes()[..length]);
    field
}

/// Combines the flags whose condition holds. No two of them may share a bit.
pub fn flags_where<Bits: std::iter::Sum>(flags: impl IntoIterator<Item = (bool, Bits)>) -> Bits {
    flags.into_iter().filter(|(condition, _)| *condition).map(|(_, flag)| flag).sum()
}
