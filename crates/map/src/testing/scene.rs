//! A builder of small maps.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec3};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::phy::write_phy;
use crate::compiler::{DIRECTION_KEYS, POSITION_KEYS, WORLDSPAWN};
use crate::{
    Bounds, BspLayout, Contents, Entity, LitFloor, Map, Placement, Plane, Polyhedron, Prop, PropShape, Solid,
    Terrain, write_bsp,
};

const WALL_THICKNESS: f32 = 16.0;

/// The box between its lowest and its highest corner.
pub const fn cuboid(min: [i32; 3], max: [i32; 3]) -> Bounds {
    const fn point([x, y, z]: [i32; 3]) -> Vec3 {
        vec3(x as f32, y as f32, z as f32)
    }
    Bounds { min: point(min), max: point(max) }
}

/// Builds a small map from boxes and entities. Each method adds what it is named for.
#[derive(Clone)]
pub struct Scene {
    map: Map,
    files: BTreeMap<String, Vec<u8>>,
}

impl Default for Scene {
    fn default() -> Self {
        Map { models: vec![Vec::new()], entities: vec![Entity::new(WORLDSPAWN)], ..Map::default() }.into()
    }
}

impl From<Map> for Scene {
    fn from(map: Map) -> Self {
        Self { map, files: BTreeMap::new() }
    }
}

impl Scene {
    /// Six walls round an empty space.
    pub fn room(mut self, inside: Bounds) -> Self {
        for axis in 0..3 {
            let outside = inside.grown(Vec3::splat(WALL_THICKNESS));
            let (mut low, mut high) = (outside, outside);
            low.max[axis] = inside.min[axis];
            high.min[axis] = inside.max[axis];
            self = self.block(low).block(high);
        }
        self
    }

    /// A solid box.
    pub fn block(self, bounds: Bounds) -> Self {
        self.brush(bounds, Contents::SOLID)
    }

    /// A box of anything, such as water or clip.
    pub fn brush(mut self, bounds: Bounds, contents: Contents) -> Self {
        self.map.models[0].push(Solid::cuboid(bounds, contents));
        self
    }

    /// The lower half of a box that is cut so as to rise along a horizontal axis, such as `-Vec3::Y`.
    pub fn ramp(mut self, bounds: Bounds, uphill: Vec3, contents: Contents) -> Self {
        let size = bounds.max - bounds.min;
        let normal = (Vec3::Z * size.dot(uphill.abs()) - uphill * size.z).normalize();
        self.map.models[0].push(Solid {
            bounds,
            planes: vec![Plane { normal, distance: normal.dot(bounds.centre()) }],
            contents,
        });
        self
    }

    /// Cuts a box out of all the plain world boxes so far, as for a doorway or a pit.
    pub fn carve(mut self, hole: Bounds) -> Self {
        let mut kept = Vec::new();
        for solid in std::mem::take(&mut self.map.models[0]) {
            let mut rest = solid.bounds;
            if !solid.planes.is_empty() || !rest.touches(&hole.grown(Vec3::splat(-0.01))) {
                kept.push(solid);
                continue;
            }
            for axis in 0..3 {
                let (mut below, mut above) = (rest, rest);
                rest.min[axis] = rest.min[axis].max(hole.min[axis]);
                rest.max[axis] = rest.max[axis].min(hole.max[axis]);
                below.max[axis] = rest.min[axis];
                above.min[axis] = rest.max[axis];
                let parts = [below, above].into_iter().filter(|part| part.min[axis] < part.max[axis]);
                kept.extend(parts.map(|part| Solid::cuboid(part, solid.contents)));
            }
        }
        self.map.models[0] = kept;
        self
    }

    /// A displacement over the bottom of a box, raised at each point by `height`.
    pub fn terrain(mut self, base: Bounds, power: u32, height: impl Fn(Vec2) -> f32) -> Self {
        let Bounds { min, max } = base;
        let mut terrain = Terrain {
            corners: [min, min.with_y(max.y), max.with_z(min.z), min.with_x(max.x)],
            power,
            offsets: Vec::new(),
            contents: Contents::SOLID,
            blocks_boxes: true,
            blocks_rays: true,
        };
        let vertices = 0..Terrain::vertices_per_side(power).pow(2);
        terrain.offsets = vertices.map(|vertex| Vec3::Z * height(terrain.base_point(vertex).xy())).collect();
        self.map.terrain.push(terrain);
        self
    }

    /// An entity with no keys but its origin.
    pub fn point(self, class: &str, origin: [i32; 3]) -> Self {
        self.entity(Entity::new(class), origin)
    }

    /// A point entity.
    pub fn entity(mut self, entity: Entity, origin: [i32; 3]) -> Self {
        self.map.entities.push(entity.with_vector("origin", glam::IVec3::from(origin).as_vec3()));
        self
    }

    /// An entity made of one box, such as a door. Its origin is its middle, unless it has one.
    pub fn brush_entity(self, entity: Entity, bounds: Bounds) -> Self {
        self.brush_entity_of(entity, bounds, Contents::SOLID)
    }

    /// Like [`Self::brush_entity`], for one that is made of something else, such as water.
    pub fn brush_entity_of(mut self, entity: Entity, bounds: Bounds, contents: Contents) -> Self {
        let origin = if entity.get("origin").is_some() { entity.origin() } else { bounds.centre() };
        let model = format!("*{}", self.map.models.len());
        self.map.entities.push(entity.with_vector("origin", origin).with("model", model));
        let local = Bounds { min: bounds.min - origin, max: bounds.max - origin };
        self.map.models.push(vec![Solid::cuboid(local, contents)]);
        self
    }

    /// An even light on the top of a box: 0 for none, and 255 for full.
    pub fn light(mut self, floor: Bounds, brightness: u8) -> Self {
        let Bounds { min, max } = Bounds { min: floor.min.with_z(floor.max.z), ..floor };
        self.map.lit_floors.push(LitFloor {
            outline: vec![min, min.with_y(max.y), max, min.with_x(max.x)],
            bounds: Bounds { min, max },
            to_lightmap: [Vec4::ZERO; 2],
            columns: 1,
            samples: vec![[brightness, brightness, brightness, 0]],
            switchable_light: 0.0,
        });
        self
    }

    /// A trigger that players set off.
    pub fn trigger(self, entity: Entity, bounds: Bounds) -> Self {
        self.brush_entity(entity.with("spawnflags", 1), bounds)
    }

    /// A `func_useableladder`, and the points at which players get off it.
    pub fn entity_ladder(self, bottom: [i32; 3], top: [i32; 3], dismounts: &[[i32; 3]]) -> Self {
        let [low, high] = [bottom, top].map(|end| glam::IVec3::from(end).as_vec3());
        let ladder = Entity::new("func_useableladder").with_vector("point0", low).with_vector("point1", high);
        dismounts
            .iter()
            .fold(self.entity(ladder, bottom), |scene, at| scene.point("info_ladder_dismount", *at))
    }

    /// A solid static prop. Its model is not included; see [`Scene::packed_model`].
    pub fn prop(mut self, model: &str, origin: [i32; 3], yaw: f32) -> Self {
        let placement =
            Placement { origin: glam::IVec3::from(origin).as_vec3(), angles: Vec3::Y * yaw, scale: 1.0 };
        self.map.props.push(Prop::new(model, placement, PropShape::Hulls));
        self
    }

    /// Puts the hulls of a model, given by the path of its `.mdl` file, into the map's pakfile.
    pub fn packed_model(mut self, model: &str, pieces: &[Bounds]) -> Self {
        let pieces: Vec<Polyhedron> =
            pieces.iter().map(|piece| Solid::cuboid(*piece, Contents::SOLID).polyhedron()).collect();
        self.files.insert(model.replace(".mdl", ".phy"), write_phy(&pieces));
        self
    }

    /// Chooses the variant of the file format.
    pub fn layout(mut self, layout: BspLayout) -> Self {
        self.map.layout = layout;
        self
    }

    /// The whole scene turned about the vertical axis by `yaw` degrees, and then shifted.
    pub fn moved(mut self, yaw: f32, shift: Vec3) -> Self {
        let turn = vec3(0.0, yaw, 0.0);
        let placement = Placement { origin: shift, angles: turn, scale: 1.0 };
        let to_world = placement.to_world();
        for (index, solids) in self.map.models.iter_mut().enumerate() {
            // An entity's origin does the shifting for its model.
            let placement = Placement { origin: if index == 0 { shift } else { Vec3::ZERO }, ..placement };
            *solids = solids.iter().filter_map(|solid| solid.placed(&placement)).collect();
        }
        for terrain in &mut self.map.terrain {
            terrain.place(&placement);
        }
        for Prop { placement, .. } in &mut self.map.props {
            placement.origin = to_world(placement.origin);
            placement.angles += turn;
        }
        for floor in &mut self.map.lit_floors {
            for corner in &mut floor.outline {
                *corner = to_world(*corner);
            }
            floor.bounds = Bounds::around(floor.outline.iter().copied());
        }
        for entity in &mut self.map.entities {
            let has = |key: &&str| entity.get(key).is_some();
            let mut changes = Vec::new();
            for key in ["origin"].into_iter().chain(POSITION_KEYS).filter(has) {
                changes.push((key, to_world(entity.vector(key))));
            }
            for key in DIRECTION_KEYS.into_iter().filter(has) {
                changes.push((key, entity.vector(key) + turn));
            }
            // A brush entity's brushes have been turned already.
            if has(&"model") && entity.brush_model().is_none() {
                changes.push(("angles", entity.vector("angles") + turn));
            }
            for (key, value) in changes {
                *entity = std::mem::take(entity).with_vector(key, value);
            }
        }
        self
    }

    /// The scene as data, with its pakfile.
    pub fn to_map(&self) -> io::Result<Map> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in &self.files {
            let options = SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
            archive.start_file(path, options.system(zip::System::Unix))?;
            archive.write_all(bytes)?;
        }
        Ok(Map { pakfile: archive.finish()?.into_inner(), ..self.map.clone() })
    }

    /// The bytes of the `.bsp` file.
    pub fn to_bsp(&self) -> io::Result<Vec<u8>> {
        write_bsp(&self.to_map()?)
    }
}
