use std::borrow::Cow;

use zerocopy::little_endian::F32;

use super::lumps::{Lumps, part_of, unpack_lzma};
use super::records::{Lump, MODEL_PATH_BYTES, RawGameLump, RawStaticProp, STATIC_PROP_ID};
use crate::bytes::{c_string, count_at, read_at, vector};
use crate::{Map, Placement, Problem, Prop, PropShape};

const KNOWN_VERSIONS: std::ops::RangeInclusive<u16> = 4..=11;
/// Where version 11 keeps a uniform scale.
const SCALE_OFFSET: usize = 76;

/// A map with nothing but its static props, or the lump's version if that is unknown.
pub fn read(lumps: &Lumps) -> Result<Map, Problem> {
    let directory = lumps.bytes(Lump::Game)?;
    let entry = (0..count_at(&directory, 0).unwrap_or(0))
        .map_while(|index| read_at::<RawGameLump>(&directory, 4 + index * size_of::<RawGameLump>()))
        .find(|entry| entry.id == STATIC_PROP_ID && entry.length > 0);
    let Some(entry) = entry else { return Ok(Map::default()) };
    let (version, offset) = (entry.version.get(), entry.offset.get() as usize);
    if !KNOWN_VERSIONS.contains(&version) {
        return Ok(Map { unread_prop_version: Some(version), ..Map::default() });
    }
    let bytes = if entry.flags.get() & 1 != 0 {
        Cow::Owned(unpack_lzma(lumps.file.get(offset..).unwrap_or_default(), Lump::Game)?)
    } else {
        Cow::Borrowed(part_of(lumps.file, offset, entry.length.get() as usize, "the list of static props")?)
    };
    parse(&bytes, version).ok_or_else(|| Problem::damaged(Lump::Game, "its static props do not fit it"))
}

fn parse(bytes: &[u8], version: u16) -> Option<Map> {
    let (paths, rest) = counted(bytes, MODEL_PATH_BYTES)?;
    let (_leaves, rest) = counted(rest, 2)?;
    let (count, records) = (count_at(rest, 0)?, &rest[4..]);
    if count == 0 {
        return Some(Map::default());
    }
    // Games disagree about the record size of one version, but all records begin alike.
    let stride = Some(records.len() / count).filter(|stride| *stride >= size_of::<RawStaticProp>())?;
    let mut map = Map::default();
    for record in records.chunks_exact(stride).take(count) {
        let raw: RawStaticProp = read_at(record, 0)?;
        let path = paths.chunks_exact(MODEL_PATH_BYTES).nth(raw.model.get().into()).map(c_string);
        map.static_models.extend(path.clone().zip(Some(vector(raw.origin))));
        let Some(shape) = PropShape::from_solid_type(raw.solid) else { continue };
        let scale =
            read_at::<F32>(record, SCALE_OFFSET).map(F32::get).filter(|scale| version == 11 && *scale > 0.0);
        let placement =
            Placement { origin: vector(raw.origin), angles: vector(raw.angles), scale: scale.unwrap_or(1.0) };
        map.props.push(Prop::new(&path?, placement, shape));
    }
    Some(map)
}

/// Splits off an array that follows its own count.
fn counted(bytes: &[u8], item_bytes: usize) -> Option<(&[u8], &[u8])> {
    let length = count_at(bytes, 0)?.checked_mul(item_bytes)?;
    bytes[4..].split_at_checked(length)
}
