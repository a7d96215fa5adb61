//! The masses of brush models, from the physics collision lump, which vbsp does not read.

use std::collections::BTreeMap;

use super::lumps::Lumps;
use super::records::Lump;
use crate::bytes::count_at;
use crate::props::phy::mass_in;

const HEADER_BYTES: usize = 16;

/// Kilograms by model index. The list ends with model −1, or where the lump is damaged.
pub fn read(lumps: &Lumps) -> BTreeMap<usize, f32> {
    let bytes = lumps.bytes(Lump::Physics).unwrap_or_default();
    let mut rest: &[u8] = &bytes;
    let mut masses = BTreeMap::new();
    while let Some((model, text)) = take_model(&mut rest) {
        if let Some(mass) = mass_in(text) {
            masses.insert(model, mass);
        }
    }
    masses
}

/// Returns the next model's index and the KeyValues text that follows its solids.
fn take_model<'a>(rest: &mut &'a [u8]) -> Option<(usize, &'a [u8])> {
    let (model, solid_bytes, text_bytes) = (count_at(rest, 0)?, count_at(rest, 4)?, count_at(rest, 8)?);
    let (text, after) = rest.get(HEADER_BYTES + solid_bytes..)?.split_at_checked(text_bytes)?;
    *rest = after;
    Some((model, text))
}
