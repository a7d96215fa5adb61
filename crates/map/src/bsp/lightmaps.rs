//! The lightmaps of floors. A face's samples lie in the lighting lump row by row, and the median
//! for each of its light styles lies before them, last style first.

use glam::{Vec3, Vec4};

use super::faces::Faces;
use super::lumps::Lumps;
use super::records::{Lump, NO_LIGHT_STYLE, RawFace, RawModel, RawPlane, RawTextureInfo};
use crate::geometry::is_in_world;
use crate::lighting::brightness;
use crate::{Bounds, LitFloor, Terrain};

/// The compiler allows 64.
const MOST_CORNERS: i16 = 256;

/// Nothing depends on light but a hint, so a map with none, or with a damaged lump, has no lit floors.
pub fn read(lumps: &Lumps, faces: &Faces, terrain: &[Terrain]) -> Option<Vec<LitFloor>> {
    let light = lumps.bytes(if faces.are_hdr { Lump::HdrLighting } else { Lump::Lighting }).ok()?;
    let (light, _) = light.as_chunks::<4>();
    let (planes, textures) =
        (lumps.table::<RawPlane>(Lump::Planes).ok()?, lumps.table::<RawTextureInfo>(Lump::TextureInfo).ok()?);
    // Faces do not share samples, which keeps a crafted file from taking more memory than its size.
    let mut budget = light.len();
    let floor = |face: &RawFace| {
        let first = usize::try_from(face.light_offset.get()).ok()? / 4;
        let median = |style: usize| light.get(first.checked_sub(style + 1)?).copied();
        let styles = face.styles.iter().take_while(|style| **style != NO_LIGHT_STYLE).count();
        let terrain = usize::try_from(face.displacement.get()).ok().and_then(|index| terrain.get(index));
        let is_floor = planes.get(face.plane.get().into()).ok()?.normal[2].get() >= 0.7;
        ((is_floor || terrain.is_some()) && (3..MOST_CORNERS).contains(&face.edge_count.get()))
            .then_some(())?;

        let outline = faces.corners(face).ok().filter(|corners| corners.iter().copied().all(is_in_world))?;
        let switched = (1..styles).filter_map(median).map(brightness).sum();
        let mut floor = LitFloor {
            bounds: Bounds::around(outline.iter().copied()),
            outline,
            to_lightmap: [Vec4::ZERO; 2],
            columns: 1,
            samples: vec![median(0)?],
            switched,
        };
        if let Some(terrain) = terrain {
            // Its samples follow the displaced surface, so the median stands for them all.
            let points = terrain.offsets.iter().enumerate().map(|(index, by)| terrain.base_point(index) + by);
            return Some(LitFloor { bounds: Bounds::around(points), ..floor });
        }
        let [columns, rows] = face.lightmap_size.map(|size| usize::from(size.get() as u16) + 1);
        budget = budget.checked_sub(columns * rows)?;
        let axes = textures.get(face.texture.get() as usize).ok()?.lightmap_axes;
        floor.to_lightmap = [0, 1].map(|axis| {
            Vec4::from(axes[axis].map(|part| part.get()))
                - Vec3::ZERO.extend(face.lightmap_min[axis].get() as f32)
        });
        Some(LitFloor { columns, samples: light.get(first..first + columns * rows)?.to_vec(), ..floor })
    };
    let [first, count] = lumps.table::<RawModel>(Lump::Models).ok()?.get(0).ok()?.faces;
    Some(
        faces
            .table
            .range(first.get() as usize, count.get() as usize)
            .ok()?
            .iter()
            .filter_map(floor)
            .collect(),
    )
}
