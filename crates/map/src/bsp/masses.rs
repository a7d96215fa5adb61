//! What the compiler worked out that each brush model weighs.

use std::collections::BTreeMap;

use super::lumps::Lumps;
use super::records::Lump;
use crate::bytes::count_at;
use crate::props::mass_in;

const HEADER_BYTES: usize = 16;

/// By model number. The list ends with model −1, or where the lump is damaged.
pub fn read(lumps: &Lumps) -> BTreeMap<usize, f32> {
    let bytes = lumps.bytes(Lump::Physics).unwrap_or_default();
    let mut rest: &[u8] = &bytes;
    let models = std::iter::from_fn(|| {
        let (model, solids, text) = (count_at(rest, 0)?, count_at(rest, 4)?, count_at(rest, 8)?);
        let (text, after) = rest.get(HEADER_BYTES + solids..)?.split_at_checked(text)?;
        rest = after;
        Some((model, mass_in(text)))
    });
    models.filter_map(|(model, mass)| Some((model, mass?))).collect()
}
