//! The lightmaps of floors, which vbsp does not read. A face's samples lie in the lighting lump row by row, and the
//! median for each of its light styles lies before them, last style first.

use glam::{Vec3, Vec4};
use vbsp::data::{Face, Model, Plane, TextureInfo};

use super::faces::FaceLumps;
use super::lumps::{Lumps, RecordTable};
use super::records::{Lump, NO_LIGHT_STYLE};
use crate::geometry::is_in_world;
use crate::lighting::brightness;
use crate::{Bounds, LitFloor, Terrain};

/// The compiler allows 64.
const MAX_CORNERS: i16 = 256;
const MIN_FLOOR_NORMAL_Z: f32 = 0.7;

/// `None` if a lump is damaged. That is not an error, because light only serves for hints.
pub fn read(lumps: &Lumps, faces: &FaceLumps, terrain: &[Terrain]) -> Option<Vec<LitFloor>> {
    let lighting = lumps.bytes(if faces.is_hdr { Lump::HdrLighting } else { Lump::Lighting }).ok()?;
    let (samples, _) = lighting.as_chunks();
    let mut reader = LightmapReader {
        faces,
        terrain,
        planes: lumps.table(Lump::Planes).ok()?,
        texture_infos: lumps.table(Lump::TextureInfo).ok()?,
        samples,
        samples_left: samples.len(),
    };
    let world = lumps.table::<Model>(Lump::Models).ok()?.get(0).ok()?;
    let world_faces = faces.table.range(world.first_face as usize, world.face_count as usize).ok()?;
    Some(world_faces.filter_map(|face| reader.floor(&face)).collect())
}

struct LightmapReader<'a> {
    faces: &'a FaceLumps<'a>,
    terrain: &'a [Terrain],
    planes: RecordTable<'a, Plane>,
    texture_infos: RecordTable<'a, TextureInfo>,
    samples: &'a [[u8; 4]],
    /// Real faces share no samples, so this keeps a crafted file from taking more memory than its size.
    samples_left: usize,
}

impl LightmapReader<'_> {
    /// `None` if the face is unlit, damaged, or neither a floor nor a displacement.
    fn floor(&mut self, face: &Face) -> Option<LitFloor> {
        let first = usize::try_from(face.light_offset).ok()? / 4;
        let terrain = usize::try_from(face.displacement_info).ok().and_then(|index| self.terrain.get(index));
        let is_floor = self.planes.get(face.plane_num.into()).ok()?.normal.z >= MIN_FLOOR_NORMAL_Z;
        if (!is_floor && terrain.is_none()) || !(3..MAX_CORNERS).contains(&face.num_edges) {
            return None;
        }
        let outline = self.faces.corners(face).ok()?;
        if !outline.iter().copied().all(is_in_world) {
            return None;
        }
        let median = |style: usize| self.samples.get(first.checked_sub(style + 1)?).copied();
        let steady_median = median(0)?;
        let styles = face.styles.iter().take_while(|style| **style != NO_LIGHT_STYLE).count();
        let switched = (1..styles).filter_map(median).map(brightness).sum();

        if let Some(terrain) = terrain {
            // Its samples follow the displaced surface, so the median stands for them all.
            let points = terrain.offsets.iter().enumerate().map(|(index, by)| terrain.base_point(index) + by);
            return Some(LitFloor {
                outline,
                bounds: Bounds::around(points),
                to_lightmap: [Vec4::ZERO; 2],
                columns: 1,
                samples: vec![steady_median],
                switchable_light: switched,
            });
        }
        let [columns, rows] = face.light_map_texture_size.map(|size| usize::from(size as u16) + 1);
        self.samples_left = self.samples_left.checked_sub(columns * rows)?;
        let texture = self.texture_infos.get(face.texture_info as usize).ok()?;
        // Despite their names, these are the lightmap's U and V axes.
        let axes = [texture.light_map_scale, texture.light_map_transform];
        Some(LitFloor {
            bounds: Bounds::around(outline.iter().copied()),
            outline,
            to_lightmap: [0, 1].map(|axis| {
                Vec4::from(axes[axis]) - Vec3::ZERO.extend(face.light_map_texture_min[axis] as f32)
            }),
            columns,
            samples: self.samples.get(first..first + columns * rows)?.to_vec(),
            switchable_light: switched,
        })
    }
}
