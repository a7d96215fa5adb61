//! Which of a map's surfaces have the material of a ladder.

use vbsp::data::{TextureData, TextureInfo};

use super::lumps::Lumps;
use super::records::Lump;
use crate::vmf::is_ladder_material;

/// An answer for each record of texture info. A map whose materials cannot be read still has its collision.
pub fn read(lumps: &Lumps) -> Option<Vec<bool>> {
    /// The compiler allows 128 bytes.
    const LONGEST_NAME: usize = 256;
    let names = lumps.bytes(Lump::MaterialNames).ok()?;
    let offsets = lumps.table::<u32>(Lump::MaterialNameOffsets).ok()?;
    let is_ladder = |texture: TextureData| {
        let offset = offsets.get(usize::try_from(texture.name_string_table_id).ok()?).ok()?;
        let name =
            names.get(offset as usize..)?.iter().copied().take(LONGEST_NAME).take_while(|byte| *byte != 0);
        Some(is_ladder_material(&String::from_iter(name.map(char::from))))
    };
    let textures = lumps.table::<TextureData>(Lump::TextureData).ok()?;
    let by_texture = Vec::from_iter(textures.iter().map(|texture| is_ladder(texture) == Some(true)));
    let infos = lumps.table::<TextureInfo>(Lump::TextureInfo).ok()?;
    let has_ladder = |info: TextureInfo| by_texture.get(info.texture_data_index as usize) == Some(&true);
    Some(infos.iter().map(has_ladder).collect())
}
