//! What the three layouts share: lists with a count before them, fields of text, and errors that name their place.

use std::io::{Cursor, Read, Seek, Write};

use binrw::{BinRead, BinResult, BinWrite, Endian};
use glam::Vec3;
use miette::Diagnostic;
use thiserror::Error;

/// Of a file. The largest real ones have a few megabytes.
pub const MOST_BYTES: u64 = 160 << 20;
/// Twice as far as the largest map's own coordinates go.
const COORDINATE_LIMIT: f32 = 65_536.0;

/// Why a file is no pack.
#[derive(Debug, Error, Diagnostic)]
#[expect(missing_docs, reason = "the messages say what each case means")]
pub enum ReadError {
    #[error("this is not a .way, .rcw or .nav file")]
    #[diagnostic(help("give a file that Botrix, RCBot2 or the game has saved; unpack a .bz2 first"))]
    Foreign,

    #[error("this {0} file has version {1}, which is not known")]
    #[diagnostic(help("versions 1 of .way, 1 to 5 of .rcw, and 4 to 16 of .nav are read"))]
    Version(&'static str, String),

    #[error("the file is cut short or damaged: {what}, at byte {offset}, {fault}")]
    #[diagnostic(help("get another copy of it, or make a new one with pack-export"))]
    Damaged { what: String, offset: u64, fault: String },
}

/// Items after a count of so many bytes. Memory is taken only for items that are really there.
#[derive(Clone, Debug, PartialEq)]
pub struct List<const COUNT_BYTES: usize, T>(pub Vec<T>);

impl<const COUNT_BYTES: usize, T> Default for List<COUNT_BYTES, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<const COUNT_BYTES: usize, T> FromIterator<T> for List<COUNT_BYTES, T> {
    /// Takes no more than the count can say.
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self(items.into_iter().take((u32::MAX >> (32 - 8 * COUNT_BYTES)) as usize).collect())
    }
}

impl<const COUNT_BYTES: usize, T: for<'a> BinRead<Args<'a> = ()>> BinRead for List<COUNT_BYTES, T> {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, endian: Endian, (): ()) -> BinResult<Self> {
        let mut count = [0; 4];
        reader.read_exact(&mut count[..COUNT_BYTES])?;
        (0..u32::from_le_bytes(count)).map(|_| T::read_options(reader, endian, ())).collect()
    }
}

impl<const COUNT_BYTES: usize, T: for<'a> BinWrite<Args<'a> = ()>> BinWrite for List<COUNT_BYTES, T> {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, endian: Endian, (): ()) -> BinResult<()> {
        writer.write_all(&(self.0.len() as u32).to_le_bytes()[..COUNT_BYTES])?;
        self.0.iter().try_for_each(|item| item.write_options(writer, endian, ()))
    }
}

#[derive(Clone)]
pub struct Reader<'a>(Cursor<&'a [u8]>);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Cursor::new(bytes))
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.0.get_ref()[self.0.position() as usize..]
    }

    pub fn damaged(&self, what: impl ToString, fault: impl ToString) -> ReadError {
        ReadError::Damaged { what: what.to_string(), offset: self.0.position(), fault: fault.to_string() }
    }

    pub fn bytes(&mut self, what: &str, count: usize) -> Result<&'a [u8], ReadError> {
        let bytes = self.rest().get(..count).ok_or_else(|| self.damaged(what, "runs past the end"))?;
        self.0.set_position(self.0.position() + count as u64);
        Ok(bytes)
    }

    pub fn one<T: for<'b> BinRead<Args<'b> = ()>>(&mut self, what: &str) -> Result<T, ReadError> {
        let start = self.clone();
        T::read_le(&mut self.0).map_err(|_| start.damaged(what, "runs past the end"))
    }

    pub fn many<T: BinRead>(
        &mut self,
        what: &str,
        count: u32,
        most: usize,
        arguments: T::Args<'a>,
    ) -> Result<Vec<T>, ReadError>
    where
        T::Args<'a>: Clone,
    {
        if count as usize > most {
            return Err(self.damaged(
                format!("the count of {count} for each {what}"),
                format!("is past the limit of {most}"),
            ));
        }
        let item = |index: u32| {
            let start = self.clone();
            T::read_le_args(&mut self.0, arguments.clone())
                .map_err(|_| start.damaged(format!("{what} {index}"), "runs past the end"))
        };
        (0..count).map(item).collect()
    }

    pub fn end(&self) -> Result<(), ReadError> {
        match self.rest().len() {
            0 => Ok(()),
            spare => Err(self.damaged("the last record", format!("is followed by {spare} more bytes"))),
        }
    }
}

#[derive(Default)]
pub struct Writer(Cursor<Vec<u8>>);

impl Writer {
    pub fn put<T: for<'a> BinWrite<Args<'a> = ()>>(&mut self, value: &T) -> &mut Self {
        self.put_with(value, ())
    }

    pub fn put_with<T: BinWrite>(&mut self, value: &T, arguments: T::Args<'_>) -> &mut Self {
        value.write_le_args(&mut self.0, arguments).expect("memory takes every write");
        self
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.into_inner()
    }
}

/// Up to the first NUL, after which a field may have anything.
pub fn text(field: &[u8]) -> String {
    String::from_utf8_lossy(field.split(|byte| *byte == 0).next().unwrap_or_default()).into_owned()
}

/// As much of a text as leaves room for its NUL.
pub fn field<const SIZE: usize>(text: &str) -> [u8; SIZE] {
    std::array::from_fn(|index| text.as_bytes().get(index).copied().filter(|_| index + 1 < SIZE).unwrap_or(0))
}

pub fn is_in_world(point: [f32; 3]) -> bool {
    Vec3::from(point).abs().cmple(Vec3::splat(COORDINATE_LIMIT)).all()
}
