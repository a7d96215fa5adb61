//! A map's collision as the page draws it.

mod exposure;
mod mesh;

use std::collections::{BTreeMap, BTreeSet};

use exposure::Exposure;
use glam::Vec3;
use mesh::{OutlinedPolygon, PackedMesh};
use rayon::prelude::*;
use serde::Serialize;
use waysmith_level::{DeviceId, DeviceState, EntityRef, Level};
use waysmith_map::{Contents, Solid};
use waysmith_navgen::GenerateInput;
use waysmith_physics::props_without_model;
use waysmith_sim::{JumpReach, MapWorld, Solidity};

/// The shapes of a map, ready for the page.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Geometry {
    fixed: BTreeMap<Material, PackedMesh>,
    bodies: Vec<DrawnEntity>,
    /// The other entities that a name, a plan or a finding can lead to.
    point_entities: Vec<EntityRef>,
    /// The solid props that have no shape here, each by its model and its place.
    missing_props: Vec<(String, Vec3)>,
    /// How high a crouch-jump gets, and how far the longest jump goes.
    jump: [f32; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Material {
    Wall,
    Terrain,
    Prop,
    Glass,
    Water,
    Ladder,
    Clip,
}

#[derive(Serialize)]
struct DrawnEntity {
    #[serde(flatten)]
    label: EntityRef,
    substance: &'static str,
    /// In the entity's local space.
    mesh: PackedMesh,
    poses: Vec<DrawnPose>,
}

#[derive(Serialize)]
struct DrawnPose {
    origin: Vec3,
    angles: Vec3,
    when: Vec<(DeviceId, Vec<DeviceState>)>,
}

impl Material {
    /// `None` for a brush that does not affect players.
    fn of(brush: &Solid) -> Option<Self> {
        let kinds = [
            (Contents::LADDER, Self::Ladder),
            (Contents::SOLID, Self::Wall),
            (Contents::LIQUID, Self::Water),
            (Contents::WINDOW | Contents::GRATE, Self::Glass),
            (Contents::BLOCKS_PLAYER, Self::Clip),
        ];
        kinds.into_iter().find(|(mask, _)| brush.contents.intersects(*mask)).map(|(_, material)| material)
    }
}

impl Geometry {
    /// `map_world` and `level` must have been made from `input`.
    pub fn of(input: GenerateInput, map_world: &MapWorld, level: &Level) -> Self {
        let GenerateInput { map, models, .. } = input;
        let mut polygons = brushes(map.models.first().map_or(&[], Vec::as_slice), level);
        let terrain = map.terrain.iter().filter(|terrain| terrain.blocks_boxes);
        polygons.insert(Material::Terrain, terrain.flat_map(mesh::of_terrain).collect());
        let hulls = map.props.par_iter().flat_map_iter(|prop| models.solids(prop));
        polygons.insert(Material::Prop, hulls.flat_map_iter(|hull| mesh::of_solid(&hull)).collect());
        let missing = props_without_model(map, models).into_iter();
        let jump = JumpReach::of(input.profile);
        let bodies: Vec<_> =
            map_world.bodies().into_par_iter().map(|body| DrawnEntity::new(map_world, body)).collect();
        Self {
            fixed: polygons
                .into_iter()
                .map(|(material, all)| (material, PackedMesh::from_iter(all)))
                .collect(),
            point_entities: point_entities(input, map_world, level, &bodies),
            bodies,
            missing_props: missing.map(|prop| (prop.model, prop.placement.origin)).collect(),
            jump: [jump.height, jump.width],
        }
    }
}

fn point_entities(
    input: GenerateInput,
    map_world: &MapWorld,
    level: &Level,
    bodies: &[DrawnEntity],
) -> Vec<EntityRef> {
    let shaped = BTreeSet::from_iter(bodies.iter().map(|body| body.label.entity));
    let devices = BTreeSet::from_iter(level.devices.iter().map(|device| device.label.entity));
    (0..input.map.entities.len())
        .map(|entity| map_world.label(entity))
        .filter(|label| !shaped.contains(&label.entity))
        .filter(|label| !label.name.is_empty() || devices.contains(&label.entity))
        .collect()
}

fn brushes(brushes: &[Solid], level: &Level) -> BTreeMap<Material, Vec<OutlinedPolygon>> {
    let chest = Vec3::Z * level.player.crouched_height / 2.0;
    let exposure = Exposure::new(brushes, level.waypoints.iter().map(|it| it.position + chest));
    let exposed = |brush: &Solid| {
        let material = Material::of(brush)?;
        let covers =
            |other: &Solid| Material::of(other).is_some_and(|it| it == Material::Wall || it == material);
        let pieces = brush.faces().into_iter().flat_map(|face| exposure.pieces(face, covers));
        Some((material, Vec::from_iter(pieces.map(|piece| mesh::of_piece(brush, &piece)))))
    };
    let mut polygons: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (material, own) in brushes.par_iter().filter_map(exposed).collect::<Vec<_>>() {
        polygons.entry(material).or_default().extend(own);
    }
    polygons
}

impl DrawnEntity {
    fn new(map_world: &MapWorld, body: waysmith_sim::EntityBody) -> Self {
        let is_all = |material| body.solids.iter().all(|solid| Material::of(solid) == Some(material));
        let substance = match body.solidity {
            Solidity::Obstacle if is_all(Material::Clip) => "clip",
            Solidity::Obstacle if is_all(Material::Water) => "water",
            Solidity::Obstacle if is_all(Material::Glass) => "glass",
            Solidity::Obstacle => "solid",
            Solidity::Loose => "loose",
            Solidity::Trigger => "trigger",
            Solidity::Hazard => "hazard",
        };
        let poses = body.poses.into_iter().map(|pose| DrawnPose {
            origin: pose.placement.origin,
            angles: pose.placement.angles,
            when: pose.when,
        });
        let mesh = body.solids.iter().flat_map(mesh::of_solid).collect();
        Self { label: map_world.label(body.entity), substance, mesh, poses: poses.collect() }
    }
}
