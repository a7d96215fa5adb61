//! A map as one game's player meets it: what is solid, what is climbed and what acts on touch.

use glam::Vec3;
use waysmith_map::{Bounds, Contents, Entity, Map, Names, Plane, Prop, PropModels, Solid, Terrain};

use crate::ladders::{self, LadderFace, LadderLine};
use crate::triggers::Triggers;
use crate::{Collider, Effects, Hull, Ladders, Profile, SightCache, Trace};

/// A surface is ground if the upward part of its normal is at least this.
pub const WALKABLE_NORMAL_Z: f32 = 0.7;

/// Marks terrain that faces upwards. The engine gives this bit no meaning that matters here.
const GROUND_SHEET: Contents = Contents(0x200);

/// The collision of a map, with the profile of the player who moves through it.
pub struct World {
    /// The game and its player.
    pub profile: Profile,
    /// Walls, terrain, props and water.
    pub collider: Collider,
    /// The entity ladders, in a game that has them.
    pub ladder_lines: Vec<LadderLine>,
    /// The upright sides of ladder brushes, in a game that has them.
    pub ladder_faces: Vec<LadderFace>,
    pub(crate) has_liquid: bool,
    ladder_surroundings: Collider,
    triggers: Triggers,
}

impl World {
    /// Doors, breakables, trains and loose objects are left out: players can get past them.
    pub fn new(map: &Map, models: &PropModels, profile: &Profile) -> Self {
        let names = Names::new(&map.entities);
        let mut solids: Vec<Solid> = map.models.first().cloned().unwrap_or_default();
        solids.extend(map.entities.iter().flat_map(|entity| entity_solids(map, &names, entity)));
        solids.extend(solid_props(map).iter().flat_map(|prop| models.solids(prop)));
        solids.iter_mut().for_each(|solid| solid.contents.0 &= !GROUND_SHEET.0);
        solids.extend(map.terrain.iter().flat_map(terrain_solids));
        let matters = Contents::BLOCKS_PLAYER | Contents::BLOCKS_SIGHT | Contents::LIQUID;
        solids.retain(|solid| solid.contents.intersects(matters));
        let ladders = profile.movement.ladders;
        let ladder_lines = if ladders == Ladders::Entities { ladders::lines(map) } else { Vec::new() };
        Self {
            profile: profile.clone(),
            ladder_surroundings: Collider::new(ladder_lines.iter().map(LadderLine::surroundings)),
            ladder_lines,
            ladder_faces: if ladders == Ladders::Brushes { ladders::faces(&solids) } else { Vec::new() },
            has_liquid: solids.iter().any(|solid| solid.contents.intersects(Contents::LIQUID)),
            triggers: Triggers::new(map, &names),
            collider: Collider::new(solids),
        }
    }

    /// Moves a box until it meets something that stops players.
    #[inline]
    pub fn sweep(&self, hull: Hull, start: Vec3, delta: Vec3) -> Trace {
        self.collider.sweep(hull, start, delta, Contents::BLOCKS_PLAYER)
    }

    /// Whether the box is clear of everything that stops players.
    pub fn fits(&self, hull: Hull, feet: Vec3) -> bool {
        self.collider.contents(hull, feet, Contents::BLOCKS_PLAYER) == Contents::EMPTY
    }

    /// Whether one point can be seen from the other.
    pub fn sees(&self, from: Vec3, to: Vec3, cache: &mut SightCache) -> bool {
        self.collider.is_line_clear(from, to, Contents::BLOCKS_SIGHT, cache)
    }

    /// Whether the first thing above a point is the back of terrain, which players are not meant to see.
    pub fn is_under_terrain(&self, point: Vec3) -> bool {
        let up = Vec3::Z * (self.collider.bounds().max.z + 1.0 - point.z);
        let terrain = self.collider.sweep(Hull::POINT, point, up, GROUND_SHEET);
        terrain.hit() && terrain.fraction <= self.sweep(Hull::POINT, point, up).fraction
    }

    /// Whether a point is under water or slime.
    pub fn is_in_liquid(&self, point: Vec3) -> bool {
        self.has_liquid && self.collider.contents(Hull::POINT, point, Contents::LIQUID) != Contents::EMPTY
    }

    /// How far below a dry point the water begins, if that is within `depth`.
    pub fn depth_to_liquid(&self, point: Vec3, depth: f32) -> Option<f32> {
        let trace = self
            .has_liquid
            .then(|| self.collider.sweep(Hull::POINT, point, Vec3::NEG_Z * depth, Contents::LIQUID))?;
        (trace.hit() && !trace.started_solid).then_some(trace.fraction * depth)
    }

    /// The index of the nearest entity ladder, if a player at this position could be drawn onto it.
    pub fn ladder_line_near(&self, feet: Vec3) -> Option<usize> {
        if self.ladder_lines.is_empty() {
            return None;
        }
        let mut nearest = (LadderLine::MOUNT_REACH, None);
        self.ladder_surroundings.for_each_touched(Hull::POINT, feet, Vec3::ZERO, Contents::SOLID, |index| {
            let distance = self.ladder_lines[index].nearest(feet).distance(feet);
            if distance <= nearest.0 {
                nearest = (distance, Some(index));
            }
        });
        nearest.1
    }

    /// What the triggers along a move would do to the player.
    #[inline]
    pub fn effects(&self, hull: Hull, start: Vec3, delta: Vec3) -> Effects {
        self.triggers.effects(hull, start, delta)
    }
}

/// The props that stand fast and collide: static ones, and dynamic ones that nothing carries.
pub fn solid_props(map: &Map) -> Vec<Prop> {
    const STARTS_WITHOUT_COLLISION: u32 = 256;
    let stands_fast = |entity: &&Entity| {
        matches!(entity.class(), "prop_dynamic" | "prop_dynamic_override")
            && !entity.has_flag(STARTS_WITHOUT_COLLISION)
            && entity.text("parentname").is_empty()
    };
    map.props
        .iter()
        .cloned()
        .chain(map.entities.iter().filter(stands_fast).filter_map(Prop::of_entity))
        .collect()
}

fn entity_solids(map: &Map, names: &Names, entity: &Entity) -> Vec<Solid> {
    let is_in_the_way = match entity.class() {
        "func_wall" | "func_button" | "func_healthcharger" | "func_recharge" | "func_monitor" => true,
        "func_reflective_glass" | "func_water" | "func_water_analog" => true,
        "func_brush" => match entity.number("solidity") as i32 {
            1 => false,
            2 => true,
            _ => !entity.starts_disabled(),
        },
        "func_lod" => entity.number("solid") == 0.0,
        "func_wall_toggle" | "func_rot_button" | "momentary_rot_button" => !entity.has_flag(1),
        "func_conveyor" => !entity.has_flag(2),
        "func_rotating" => !entity.has_flag(64),
        // Team 2 has ladders of its own, which survivors neither climb nor touch.
        "func_simpleladder" => entity.number("team") != 2.0,
        _ => false,
    };
    // A part of a door or train goes where its parent goes.
    let parent = entity.text("parentname").split(',').next().unwrap_or_default();
    if is_in_the_way && names.find(parent).is_none() { map.placed_solids(entity) } else { Vec::new() }
}

/// Each triangle as a solid with no thickness. The engine's triangles can be passed from behind,
/// but a route that relies on that leads out of the map.
fn terrain_solids(terrain: &Terrain) -> impl Iterator<Item = Solid> {
    const OPAQUE: Contents = Contents(0x80);
    let is_solid = terrain.contents.intersects(Contents::BLOCKS_PLAYER);
    let contents = match (terrain.blocks_boxes, terrain.blocks_rays) {
        (true, true) => terrain.contents,
        (true, false) if is_solid => Contents::PLAYER_CLIP,
        (false, true) if terrain.contents.intersects(Contents::BLOCKS_SIGHT) => OPAQUE,
        _ => Contents::EMPTY,
    };
    terrain.triangles().filter_map(move |corners| triangle_solid(corners, contents))
}

fn triangle_solid(corners: [Vec3; 3], contents: Contents) -> Option<Solid> {
    let [a, b, c] = corners;
    let normal = (c - a).cross(b - a).try_normalize()?;
    let mut planes = Vec::with_capacity(11);
    let through = |normal: Vec3, point: Vec3| Plane { normal, distance: normal.dot(point) };
    planes.extend([through(normal, a), through(-normal, a)]);
    for (start, end, opposite) in [(a, b, c), (b, c, a), (c, a, b)] {
        let bevels = Vec3::AXES.into_iter().filter_map(|axis| (end - start).cross(axis).try_normalize());
        planes.extend(bevels.map(|bevel| through(bevel * -bevel.dot(opposite - start).signum(), start)));
    }
    planes.retain(|plane| plane.axis().is_none());
    let contents = if normal.z > 0.0 { contents | GROUND_SHEET } else { contents };
    Some(Solid { bounds: Bounds::around(corners), planes, contents })
}
