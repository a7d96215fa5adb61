//! The successor function of the gap search: from the edge of some floor to the next floor, over or through
//! whatever lies between, with a measurement of what that is. It looks backwards, so the player would come
//! from the spot that is found.

use glam::{IVec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_map::{Contents, Solid};
use waysmith_physics::{Collider, GROUND_REACH};
use waysmith_sim::{DEEPEST_FALL, GroundProbe, JumpReach, MapWorld};

use super::currents::{Crossing, Currents};
use super::jumps::{Jump, JumpJudge};
use crate::survey::{CellSpot, SPACING, Survey, cell_centre, cells_towards, corners, move_over};

/// How far the next floor is looked for over open air or along a duct, in cells.
const MAX_OPEN_CELLS: i32 = 48;
/// The same along a conveyor or with little gravity.
const MAX_CELLS: i32 = 512;
/// How far the next floor is looked for through something solid, in cells.
const MAX_SOLID_CELLS: i32 = 8;
/// How far down floor is looked for behind a wall.
const MAX_DEPTH_BEHIND: f32 = 1024.0;
/// The heights above the feet at which an opening is looked for.
const RAY_HEIGHTS: [f32; 5] = [20.0, 28.0, 34.0, 48.0, 64.0];

/// What stops a player. Sizes are in map units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstruction {
    /// The entity with this index.
    Entity(usize),
    /// A ledge of this height.
    Ledge(f32),
    /// A slope of this height that is too steep to walk up.
    Slope(f32),
    /// A gap of this width, whose far side is this much higher.
    Gap(f32, f32),
    /// A deadly floor of this width.
    Hazard(f32),
    /// A deadly drop of this depth.
    Fall(f32),
    /// The push trigger or conveyor with this entity index is faster than a player.
    Current(usize),
    /// An opening of this width and height.
    Opening(f32, f32),
    /// A player clip.
    Clip,
    /// Glass or a grate.
    Pane,
    /// A world brush, terrain or a static prop.
    Wall,
    /// A ladder that no move gets onto or off.
    Ladder,
    /// The teleport with this entity index leads there, but does not take the player.
    Teleport(usize),
    /// The place is this far above the floor, or from any floor.
    Distance(f32),
    /// There is no room for a player near the place.
    Buried,
    /// A trigger kills players at the place.
    Deadly,
    /// The trigger with this entity index fills the way, and kills or teleports whoever touches it.
    Trigger(usize),
    /// A move that may be possible, but was not proved.
    Unproved,
}

impl Obstruction {
    /// Whether a player who walks on runs into it.
    pub(super) fn is_solid(self) -> bool {
        matches!(
            self,
            Self::Ledge(_) | Self::Slope(_) | Self::Opening(..) | Self::Clip | Self::Pane | Self::Wall
        )
    }

    /// The search cost of crossing it, in cells of walking. The likelier it is that the mapper meant players to
    /// pass here, the less it costs.
    pub(super) fn cost(self) -> u32 {
        match self {
            Self::Unproved => 8,
            Self::Ladder => 100,
            Self::Entity(_) | Self::Teleport(_) | Self::Trigger(_) | Self::Current(_) => 1000,
            Self::Opening(width, height) => {
                1200 + (4.0 * (64.0 - width.min(32.0) - height.min(32.0)).powi(2)) as u32
            }
            Self::Ledge(size) | Self::Slope(size) => 1200 + 4 * size as u32,
            Self::Gap(size, _) | Self::Hazard(size) | Self::Fall(size) => 1200 + size as u32,
            Self::Clip => 2500,
            Self::Pane => 5000,
            Self::Wall | Self::Distance(_) | Self::Buried | Self::Deadly => 10_000,
        }
    }
}

/// The solid that an obstruction consists of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Culprit {
    /// The world brush with this index.
    Brush(usize),
    /// The entity with this index.
    Entity(usize),
}

/// Which way a jump goes between the edge that is looked out from and the floor beyond it.
#[derive(Clone, Copy, PartialEq)]
enum Sense {
    ToEdge,
    FromEdge,
}

pub(super) struct ObstacleProbe<'a> {
    world_brushes: &'a [Solid],
    probe: GroundProbe<'a>,
    /// The collision shapes of the entities that stop players, in all their poses.
    entity_shapes: Collider,
    /// For each of those shapes, the index of its entity.
    shape_entities: Vec<usize>,
    jumps: JumpJudge<'a>,
    /// The length of the longest jump on level ground.
    jump_cells: i32,
    currents: Currents,
}

impl<'a> ObstacleProbe<'a> {
    pub fn new(map_world: &'a MapWorld, survey: &'a Survey) -> Self {
        let shapes = map_world.shapes();
        let (mut solids, mut shape_entities) = (Vec::new(), Vec::new());
        for (index, entity) in shapes.map.entities.iter().enumerate() {
            if shapes.is_obstacle(entity) {
                for pose in map_world.appearances(index) {
                    solids.extend(shapes.solids(entity, pose.placement));
                }
                shape_entities.resize(solids.len(), index);
            }
        }
        let entity_shapes =
            Collider::new(solids.into_iter().map(|solid| Solid { contents: Contents::SOLID, ..solid }));
        let probe = GroundProbe::new(map_world.world());
        let jumps = JumpJudge { probe, survey };
        let jump_cells = ((jumps.longest() / SPACING) as i32 + 2).min(MAX_CELLS);
        let world_brushes = shapes.map.models.first().map_or(&[][..], Vec::as_slice);
        Self {
            world_brushes,
            probe,
            entity_shapes,
            shape_entities,
            jumps,
            jump_cells,
            currents: Currents::new(map_world),
        }
    }

    /// What a player meets first who goes straight from one position towards another, and where the player is then.
    pub fn culprit_between(&self, from: Vec3, to: Vec3) -> Option<(Culprit, Vec3)> {
        let (hull, delta) = (self.probe.crouched, (to - from).with_z(0.0));
        let trace = self.probe.world.sweep(hull, from + Vec3::Z * self.probe.step, delta);
        let culprit = self.culprit_at(hull, trace.end - trace.normal * 0.5).filter(|_| trace.hit())?;
        Some((culprit, trace.end.with_z(from.z)))
    }

    /// What a hull overlaps. Terrain and static props are not told.
    pub fn culprit_at(&self, hull: Hull, feet: Vec3) -> Option<Culprit> {
        let centre = feet + Vec3::Z * hull.half.z;
        let overlaps = |brush: &Solid| {
            brush.contents.intersects(Contents::BLOCKS_PLAYER)
                && brush
                    .sides()
                    .all(|side| side.normal.dot(centre) - side.normal.abs().dot(hull.half) <= side.distance)
        };
        let mut entity = None;
        self.entity_shapes.for_each_touched(hull, feet, Vec3::ZERO, Contents::SOLID, |shape| {
            entity = entity.max(Some(self.shape_entities[shape]));
        });
        self.world_brushes.iter().position(overlaps).map(Culprit::Brush).or(entity.map(Culprit::Entity))
    }

    /// The floors that pass beneath a crouched hull that is moved out from the edge, over all that it meets.
    pub fn over(&self, from: &CellSpot, direction: IVec2) -> Vec<(CellSpot, Obstruction)> {
        self.over_cells(from, direction, self.jump_cells.max(MAX_OPEN_CELLS), Sense::ToEdge)
    }

    /// The same floors, each with what stops a jump from the edge to it.
    pub fn outwards(&self, from: &CellSpot, direction: IVec2) -> Vec<(CellSpot, Obstruction)> {
        self.over_cells(from, direction, self.jump_cells.max(MAX_OPEN_CELLS), Sense::FromEdge)
    }

    /// The floors from which a player might jump at a slant to a corner of the floor.
    pub fn round_corner(&self, from: &CellSpot, diagonal: IVec2) -> Vec<(CellSpot, Obstruction)> {
        let fan = corners::fan(&self.probe, from, diagonal);
        let directions = fan.first().map(|_| diagonal).into_iter().chain(fan.iter().copied());
        let floors = directions
            .flat_map(|direction| self.over_cells(from, direction, 2 * self.jump_cells, Sense::ToEdge));
        floors.filter(|(_, obstruction)| *obstruction == Obstruction::Unproved).collect()
    }

    /// Floor with a push on it does not count towards `max_cells`.
    fn over_cells(
        &self,
        from: &CellSpot,
        direction: IVec2,
        max_cells: i32,
        sense: Sense,
    ) -> Vec<(CellSpot, Obstruction)> {
        let probe = &self.probe;
        let origin = from.spot.position;
        let heading =
            if sense == Sense::FromEdge { direction } else { -direction }.as_vec2().normalize().extend(0.0);
        let mut found = Vec::new();
        let mut at = origin;
        let mut last_rise: Option<f32> = None;
        let mut crossing = Crossing::default();
        let (mut has_passed_hazard, mut has_passed_slope) = (false, false);
        let mut lowest_z = f32::MAX;
        for cells in 1..=MAX_CELLS {
            let cell = from.cell + cells_towards(direction, cells);
            let next = move_over(probe, probe.crouched, at, cell_centre(cell), origin.z + DEEPEST_FALL);
            let Some(next) = next.filter(|_| cells - crossing.cells <= max_cells) else { break };
            at = next;
            let landing = probe.sweep_down(probe.crouched, at, DEEPEST_FALL);
            let is_lethal = probe.world.effects(probe.standing, at, landing.position - at).is_lethal();
            let floor = probe.spot(landing).filter(|_| !is_lethal);
            let rise = landing.position.z - origin.z;
            if let Some(spot) = floor
                && last_rise.is_none_or(|last| (rise - last).abs() > probe.step)
            {
                let far = CellSpot { spot, cell };
                let (start, end) = if sense == Sense::FromEdge { (from, &far) } else { (&far, from) };
                let leaves_floor = lowest_z < start.spot.position.z - GROUND_REACH;
                let jump = Jump { from: start, to: &end.spot, peak_z: at.z, leaves_floor };
                let obstruction = match self.jumps.obstruction(&jump) {
                    Obstruction::Ledge(height) if has_passed_slope => Obstruction::Slope(height),
                    Obstruction::Gap(..) | Obstruction::Unproved
                        if crossing.cells > 0 && crossing.cells + 2 >= cells =>
                    {
                        self.currents.obstruction(probe, &crossing)
                    }
                    Obstruction::Gap(width, _) if has_passed_hazard => {
                        Obstruction::Hazard(width - 4.0 * SPACING)
                    }
                    other => other,
                };
                found.push((far, obstruction));
                if rise > -probe.step {
                    break;
                }
            }
            if floor.is_none() && landing.is_supported && !is_lethal {
                crossing.add(probe, landing.position, heading);
            }
            last_rise = floor.map(|_| rise);
            lowest_z = lowest_z.min(landing.position.z);
            has_passed_hazard |= is_lethal && rise.abs() <= probe.step;
            has_passed_slope |= !landing.is_supported && rise > 1.0 - DEEPEST_FALL;
        }
        found
    }

    /// The first floor behind whatever stands at the edge.
    pub fn through(&self, from: &CellSpot, direction: IVec2) -> Option<(CellSpot, Obstruction)> {
        let (probe, world) = (&self.probe, self.probe.world);
        let origin = from.spot.position;
        let ahead = direction.as_vec2().extend(0.0) * SPACING;
        if !world.sweep(probe.crouched, origin + Vec3::Z * probe.step, ahead).hit() {
            return None;
        }
        let is_duct = RAY_HEIGHTS
            .iter()
            .any(|height| self.is_clear(origin, *height, ahead * MAX_SOLID_CELLS as f32, Contents::SOLID));
        let (cell, free) = (2..=if is_duct { MAX_OPEN_CELLS } else { MAX_SOLID_CELLS })
            .map(|cells| from.cell + direction * cells)
            .flat_map(|cell| {
                [probe.step, 3.0 * probe.step].map(|rise| (cell, cell_centre(cell).extend(origin.z + rise)))
            })
            .find(|(_, at)| world.fits(probe.crouched, *at))?;
        let spot = probe.spot_below(free, MAX_DEPTH_BEHIND)?;
        let obstruction = self.classify(origin, (free - origin).with_z(0.0));
        // A window is the only obstruction if the player can jump up to it.
        let is_in_jump_reach = origin.z - spot.position.z <= JumpReach::of(&world.profile).height;
        (is_in_jump_reach || obstruction == Obstruction::Wall)
            .then_some((CellSpot { spot, cell }, obstruction))
    }

    /// What blocks a horizontal move.
    fn classify(&self, feet: Vec3, delta: Vec3) -> Obstruction {
        let probe = &self.probe;
        let step = Vec3::Z * probe.step;
        let without_clips = Contents(Contents::BLOCKS_PLAYER.0 & !Contents::PLAYER_CLIP.0);
        if let Some(entity) = self.entity_between(feet + 2.0 * step, delta) {
            Obstruction::Entity(entity)
        } else if !probe.world.trace(probe.crouched, feet + step, delta, without_clips).hit() {
            Obstruction::Clip
        } else if let Some(height) =
            RAY_HEIGHTS.iter().find(|height| self.is_clear(feet, **height, delta, Contents::BLOCKS_PLAYER))
        {
            self.opening(feet + Vec3::Z * *height, delta)
        } else if self.is_clear(feet, 2.0 * probe.step, delta, Contents::SOLID) {
            Obstruction::Pane
        } else {
            Obstruction::Wall
        }
    }

    fn is_clear(&self, feet: Vec3, height: f32, ray: Vec3, mask: Contents) -> bool {
        !self.probe.world.trace(Hull::POINT, feet + Vec3::Z * height, ray, mask).hit()
    }

    /// The entity that a ray hits first from its far end, if it also hits an entity first from its near end.
    fn entity_between(&self, start: Vec3, ray: Vec3) -> Option<usize> {
        self.entity_hit(start, ray).and(self.entity_hit(start + ray, -ray))
    }

    fn entity_hit(&self, start: Vec3, ray: Vec3) -> Option<usize> {
        let trace = self.probe.world.sweep(Hull::POINT, start, ray);
        if !trace.hit() {
            return None;
        }
        let inwards = ray.normalize_or_zero() * 0.25;
        let mut entity = None;
        self.entity_shapes.for_each_touched(Hull::POINT, trace.end, inwards, Contents::SOLID, |shape| {
            entity = entity.max(Some(self.shape_entities[shape]));
        });
        entity
    }

    /// Measures the narrowest and lowest point along a clear ray.
    fn opening(&self, start: Vec3, ray: Vec3) -> Obstruction {
        const LIMIT: f32 = 128.0;
        let world = self.probe.world;
        let count = (ray.length() / 2.0).ceil().min(64.0);
        let wall_distance =
            |at: Vec3, axis: Vec3| world.sweep(Hull::POINT, at, axis * LIMIT).fraction * LIMIT;
        let least_extent = |axis: Vec3| {
            let samples = (0..=count as u32).map(|sample| start + ray * (sample as f32 / count));
            samples.map(|at| wall_distance(at, axis) + wall_distance(at, -axis)).fold(LIMIT, f32::min).round()
        };
        let width = least_extent(ray.xy().perp().normalize_or_zero().extend(0.0));
        let height = least_extent(Vec3::Z);
        let body = &world.profile.body;
        // A ray with room around it runs along a wall, and not through it.
        if width <= body.width || height <= body.crouched_height {
            Obstruction::Opening(width, height)
        } else {
            Obstruction::Wall
        }
    }
}
