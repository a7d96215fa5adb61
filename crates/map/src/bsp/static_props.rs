//! The static props in the game lump. vbsp's lists of them trust the file's counts and refuse model paths that are
//! not UTF-8, so the lists are split here.

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::{Vec3, vec3};
use vbsp::data::{GameLump, GameLumpFlags, GameLumpType, PropStaticGameLump};

use super::lumps::{Lumps, slice_of, unpack_lzma};
use super::records::{Lump, MODEL_PATH_BYTES, Record, StaticPropHead, to_vec3};
use crate::bytes::{c_string, count_at, read_at};
use crate::{MapProblem, Placement, Prop, PropShape};

const KNOWN_VERSIONS: std::ops::RangeInclusive<u16> = 4..=11;
/// Where version 11 keeps a uniform scale.
const SCALE_OFFSET: usize = 76;

#[derive(Default)]
pub struct StaticProps {
    pub solid: Vec<Prop>,
    /// Every model, solid or not, with the origin of one prop that uses it.
    pub models: BTreeMap<String, Vec3>,
    /// The lump's version if it is unknown, in which case there are no props.
    pub unknown_version: Option<u16>,
}

pub fn read(lumps: &Lumps) -> Result<StaticProps, MapProblem> {
    let directory = lumps.bytes(Lump::Game)?;
    let entry = (0..count_at(&directory, 0).unwrap_or(0))
        .map_while(|index| GameLump::decode(directory.get(4 + index * GameLump::BYTES..)?))
        .find(|entry| entry.id == PropStaticGameLump::ID && entry.length != 0);
    let Some(entry) = entry else { return Ok(StaticProps::default()) };
    if !KNOWN_VERSIONS.contains(&entry.version) {
        return Ok(StaticProps { unknown_version: Some(entry.version), ..StaticProps::default() });
    }
    let (offset, length) = (entry.offset.cast_unsigned(), entry.length.cast_unsigned());
    let bytes = if entry.flags.contains(GameLumpFlags::COMPRESSED) {
        Cow::Owned(unpack_lzma(lumps.file.get(offset as usize..).unwrap_or_default(), Lump::Game)?)
    } else {
        Cow::Borrowed(slice_of(lumps.file, offset, length, "the list of static props")?)
    };
    parse(&bytes, entry.version)
        .ok_or_else(|| MapProblem::damaged(Lump::Game, "its static props do not fit it"))
}

fn parse(bytes: &[u8], version: u16) -> Option<StaticProps> {
    let (paths, rest) = split_counted(bytes, MODEL_PATH_BYTES)?;
    let (_leaves, rest) = split_counted(rest, 2)?;
    let count = count_at(rest, 0)?;
    let records = &rest[4..];
    let mut props = StaticProps::default();
    if count == 0 {
        return Some(props);
    }
    let stride = records.len() / count;
    if stride < StaticPropHead::BYTES {
        return None;
    }
    for record in records.chunks_exact(stride).take(count) {
        let StaticPropHead { origin, angles, model, solid_type } = StaticPropHead::decode(record)?;
        let origin = to_vec3(origin);
        let path = paths.chunks_exact(MODEL_PATH_BYTES).nth(model.into()).map(c_string);
        if let Some(path) = &path {
            props.models.insert(path.clone(), origin);
        }
        let Some(shape) = PropShape::from_solid_type(solid_type) else { continue };
        let scale = match read_at::<f32>(record, SCALE_OFFSET) {
            Some(scale) if version == 11 && scale > 0.0 => scale,
            _ => 1.0,
        };
        let angles = vec3(angles.pitch, angles.yaw, angles.roll);
        props.solid.push(Prop::new(&path?, Placement { origin, angles, scale }, shape));
    }
    Some(props)
}

/// Splits off an array that follows its own count.
fn split_counted(bytes: &[u8], item_bytes: usize) -> Option<(&[u8], &[u8])> {
    let length = count_at(bytes, 0)?.checked_mul(item_bytes)?;
    bytes[4..].split_at_checked(length)
}
