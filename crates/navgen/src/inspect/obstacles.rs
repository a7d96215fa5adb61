//! From the border of some floor to the next floor, over or through whatever is between. It looks backwards:
//! the player would come from the place that is found.

use glam::{IVec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_map::{Contents, Solid};
use waysmith_physics::Collider;
use waysmith_sim::{DEEPEST_FALL, GroundProbe, JumpEnvelope, MapWorld, Spot};

use super::JumpReach;
use crate::survey::{Place, SPACING, carry, is_survivable, point_of};

/// In cells, over open air or along a duct.
const FURTHEST: i32 = 48;
/// In cells, through what is solid.
const THICKEST: i32 = 8;
const HIGHEST: f32 = 1024.0;
/// Above the feet, where an opening is looked for.
const SIGHT_LINES: [f32; 5] = [20.0, 28.0, 34.0, 48.0, 64.0];

/// What keeps a player from getting on. Sizes are map units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstruction {
    /// The entity with this index stands in the way.
    Entity(usize),
    /// This much higher.
    Ledge(f32),
    /// Too steep to walk up, and this high.
    Slope(f32),
    /// This wide, with its far side this much higher.
    Gap(f32, f32),
    /// A deadly floor, this wide.
    Hazard(f32),
    /// A deadly drop, this deep.
    Fall(f32),
    /// This wide and this high.
    Opening(f32, f32),
    /// An invisible wall.
    Clip,
    /// Glass or a grate.
    Pane,
    /// The world's brushes, terrain or a static prop.
    Wall,
    /// A ladder that no move gets onto or off.
    Ladder,
    /// The teleport with this index leads there, but does not take the player.
    Teleport(usize),
    /// The place is this far above the floor, or from any.
    Distance(f32),
    /// There is no room for a player near the place.
    Buried,
    /// A trigger kills at the place.
    Deadly,
    /// A move that may be possible, but that was not proved.
    Unproved,
}

impl Obstruction {
    /// In cells of walking. The plainer it is that a way was meant, the less.
    pub(super) fn cost(self) -> u32 {
        match self {
            Self::Unproved => 8,
            Self::Ladder => 100,
            Self::Entity(_) | Self::Teleport(_) => 1000,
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

pub struct Crossings<'a> {
    ground_probe: GroundProbe<'a>,
    /// The entities that stop players, in all their places.
    fixtures: Collider,
    /// For each of those pieces, its entity.
    owners: Vec<usize>,
}

impl<'a> Crossings<'a> {
    pub fn new(field: &'a MapWorld) -> Self {
        let (shapes, mut solids, mut owners) = (field.shapes(), Vec::new(), Vec::new());
        for (index, entity) in shapes.map.entities.iter().enumerate().filter(|(_, it)| shapes.is_obstacle(it))
        {
            let places = field.appearances(index).into_iter();
            solids.extend(places.flat_map(|place| shapes.solids(entity, place.placement)));
            owners.resize(solids.len(), index);
        }
        let fixtures =
            Collider::new(solids.into_iter().map(|solid| Solid { contents: Contents::SOLID, ..solid }));
        Self { ground_probe: GroundProbe::new(field.world()), fixtures, owners }
    }

    /// The floors that pass beneath a crouched box that is carried out from the border and over all that it meets.
    pub fn over(&self, from: &Place, direction: IVec2) -> Vec<(Place, Obstruction)> {
        let (ground_probe, origin, hull) =
            (&self.ground_probe, from.spot.position, self.ground_probe.crouched);
        let (mut at, mut last_floor, mut found) = (origin, None, Vec::new());
        let (mut is_deadly, mut is_steep) = (false, false);
        for cell in (1..=FURTHEST).map(|cells| from.cell + direction * cells) {
            let Some(next) = carry(ground_probe, hull, at, point_of(cell), origin.z + DEEPEST_FALL) else {
                break;
            };
            at = next;
            let landing = ground_probe.sweep_down(hull, at, DEEPEST_FALL);
            let kills =
                ground_probe.world.effects(ground_probe.standing, at, landing.position - at).is_lethal();
            let spot = ground_probe.spot(landing).filter(|_| !kills);
            let height = landing.position.z - origin.z;
            if let Some(spot) =
                spot.filter(|_| last_floor.is_none_or(|last: f32| (height - last).abs() > ground_probe.step))
            {
                let hindrance = match self.jump(&spot, &from.spot, at.z) {
                    Obstruction::Ledge(height) if is_steep => Obstruction::Slope(height),
                    Obstruction::Gap(width, _) if is_deadly => Obstruction::Hazard(width - 4.0 * SPACING),
                    hindrance => hindrance,
                };
                found.push((Place { spot, cell }, hindrance));
                if height > -ground_probe.step {
                    break;
                }
            }
            last_floor = spot.map(|_| height);
            is_deadly |= kills && height.abs() <= ground_probe.step;
            is_steep |= !landing.is_supported && height > 1.0 - DEEPEST_FALL;
        }
        found
    }

    /// Of a jump that must also get the feet to the height `over`.
    fn jump(&self, from: &Spot, to: &Spot, over: f32) -> Obstruction {
        let (ground_probe, profile) = (&self.ground_probe, &self.ground_probe.world.profile);
        let (rise, climb) = (to.position.z - from.position.z, over - from.position.z);
        let is_wet = from.medium.is_water();
        if climb
            > JumpReach::of(profile).height + 0.5 + if is_wet { ground_probe.floating_depth() } else { 0.0 }
        {
            Obstruction::Ledge(climb)
        } else if from.flat_distance(to) - SPACING > JumpEnvelope::new(profile, true).reach(rise) {
            Obstruction::Gap(self.width_between(from.position, to.position), rise)
        } else if !is_survivable(ground_probe, to, -rise) {
            Obstruction::Fall(-rise)
        } else {
            Obstruction::Unproved
        }
    }

    /// From rim to rim, or if those are not found, as the spots suggest.
    fn width_between(&self, from: Vec3, to: Vec3) -> f32 {
        let (middle, way) = (from.midpoint(to).with_z(from.z.min(to.z) - 1.0), (to - from).with_z(0.0));
        let [ahead, behind] = [way, -way].map(|way| self.ground_probe.world.sweep(Hull::POINT, middle, way));
        let has_rims = [ahead, behind].iter().all(|rim| rim.hit() && !rim.started_solid);
        if has_rims { ahead.end.distance(behind.end) } else { way.length() + SPACING }
    }

    /// The first floor behind what stands at the border.
    pub fn through(&self, from: &Place, direction: IVec2) -> Option<(Place, Obstruction)> {
        let (ground_probe, world, origin) = (&self.ground_probe, self.ground_probe.world, from.spot.position);
        let is_clear = |height: f32, way: Vec3, mask| {
            !world.trace(Hull::POINT, origin + Vec3::Z * height, way, mask).hit()
        };
        let ahead = direction.as_vec2().extend(0.0) * SPACING;
        world.sweep(ground_probe.crouched, origin + Vec3::Z * ground_probe.step, ahead).hit().then_some(())?;
        let is_duct =
            SIGHT_LINES.iter().any(|height| is_clear(*height, ahead * THICKEST as f32, Contents::SOLID));
        let behind =
            (2..=if is_duct { FURTHEST } else { THICKEST }).map(|cells| from.cell + direction * cells);
        let mut tries = behind.flat_map(|cell| {
            [ground_probe.step, 3.0 * ground_probe.step]
                .map(|lift| (cell, point_of(cell).extend(origin.z + lift)))
        });
        let (cell, free) = tries.find(|(_, at)| world.fits(ground_probe.crouched, *at))?;
        let (spot, way) = (ground_probe.spot_below(free, HIGHEST)?, (free - origin).with_z(0.0));
        let lift = Vec3::Z * ground_probe.step;
        let unclipped = Contents(Contents::BLOCKS_PLAYER.0 & !Contents::PLAYER_CLIP.0);
        let hindrance = if let Some(entity) = self.entity_between(origin + 2.0 * lift, way) {
            Obstruction::Entity(entity)
        } else if !world.trace(ground_probe.crouched, origin + lift, way, unclipped).hit() {
            Obstruction::Clip
        } else if let Some(height) =
            SIGHT_LINES.iter().find(|height| is_clear(**height, way, Contents::BLOCKS_PLAYER))
        {
            self.opening(origin + Vec3::Z * *height, way)
        } else if is_clear(2.0 * ground_probe.step, way, Contents::SOLID) {
            Obstruction::Pane
        } else {
            Obstruction::Wall
        };
        // Below a window, the way up is the lesser thing that is missing only if it can be jumped.
        (origin.z - spot.position.z <= JumpReach::of(&world.profile).height || hindrance == Obstruction::Wall)
            .then_some((Place { spot, cell }, hindrance))
    }

    /// The entity that a line meets first from its far end, if it meets one first from the near end too.
    fn entity_between(&self, start: Vec3, way: Vec3) -> Option<usize> {
        let first = |start: Vec3, way: Vec3| {
            let (face, mut owner) = (self.ground_probe.world.sweep(Hull::POINT, start, way), None);
            let inwards = way.normalize_or_zero() * 0.25;
            self.fixtures.for_each_touched(Hull::POINT, face.end, inwards, Contents::SOLID, |piece| {
                owner = owner.max(Some(self.owners[piece]));
            });
            owner.filter(|_| face.hit())
        };
        first(start, way).and(first(start + way, -way))
    }

    /// The least room round a line.
    fn opening(&self, start: Vec3, way: Vec3) -> Obstruction {
        const MOST: f32 = 128.0;
        let world = self.ground_probe.world;
        let count = (way.length() / 2.0).ceil().min(64.0);
        let least = |axis: Vec3| {
            let room = |at: Vec3, way: Vec3| world.sweep(Hull::POINT, at, way * MOST).fraction * MOST;
            let places = (0..=count as u32).map(|place| start + way * (place as f32 / count));
            places.map(|at| room(at, axis) + room(at, -axis)).fold(MOST, f32::min).round()
        };
        let (width, height) = (least(way.xy().perp().normalize_or_zero().extend(0.0)), least(Vec3::Z));
        let body = &world.profile.body;
        // A roomy line runs along a wall, and not through it.
        if width <= body.width || height <= body.crouched_height {
            Obstruction::Opening(width, height)
        } else {
            Obstruction::Wall
        }
    }
}
