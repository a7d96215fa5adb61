//! A map as one game's player meets it: what is solid, what is climbed and what acts on touch.

use std::ops::Deref;
use std::sync::Arc;

use glam::Vec3;
use waysmith_game::{EntityRole, Hull, Ladders, Profile};
use waysmith_map::{Bounds, Contents, Plane, Solid, Terrain};

use crate::dynamics::{DynamicIndex, When};
use crate::ladders::{self, LadderFace, LadderLine};
use crate::triggers::Triggers;
use crate::{
    BaseStates, Collider, Dynamic, DynamicId, DynamicLayout, Shapes, SightCache, StateAssignment, StateSet,
    Trace, TriggerEffects,
};

/// A surface is ground if the upward part of its normal is at least this.
pub const WALKABLE_NORMAL_Z: f32 = 0.7;

/// Marks terrain that faces upwards. The engine gives this bit no meaning that matters here.
const GROUND_SHEET: Contents = Contents(0x200);

/// A map's collision in one setting of its gates. Other settings are cheap to make.
#[derive(Clone)]
pub struct World {
    scenery: Arc<SharedCollision>,
    base: BaseStates,
    setting: StateAssignment,
    /// A box that has been put down.
    extra: Option<Arc<Collider>>,
}

/// What all settings of a [`World`] share.
pub struct SharedCollision {
    /// The game and its player.
    pub profile: Profile,
    /// The entity ladders, in a game that has them.
    pub ladder_lines: Vec<LadderLine>,
    /// The upright sides of ladder brushes, in a game that has them.
    pub ladder_faces: Vec<LadderFace>,
    pub(crate) has_liquid: bool,
    /// Walls, terrain, props and water, and then the pieces of gates.
    collider: Collider,
    first_gated: usize,
    /// For each piece from there on.
    gated: Vec<When>,
    dynamics: Vec<Dynamic>,
    dynamic_index: DynamicIndex,
    ladder_surroundings: Collider,
    triggers: Triggers,
}

impl Deref for World {
    type Target = SharedCollision;

    fn deref(&self) -> &SharedCollision {
        &self.scenery
    }
}

impl World {
    /// The world with every gate in its usual states.
    pub fn new(shapes: Shapes, arrangement: &DynamicLayout) -> Self {
        let Shapes { map, models, profile } = shapes;
        let mut fixed: Vec<Solid> = map.models.first().cloned().unwrap_or_default();
        let (mut moving, mut gated, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        let matters = |solid: &Solid| {
            solid.contents.intersects(Contents::BLOCKS_PLAYER | Contents::BLOCKS_SIGHT | Contents::LIQUID)
        };
        for (index, entity) in
            map.entities.iter().enumerate().filter(|(_, entity)| shapes.is_obstacle(entity))
        {
            for appearance in arrangement.appearances_of(index, entity) {
                let mut solids = shapes.solids(entity, appearance.placement);
                if EntityRole::of(entity) == EntityRole::TeamBarrier {
                    solids.iter_mut().for_each(|solid| solid.contents = Contents::PLAYER_CLIP);
                }
                solids.retain(matters);
                parts.push((Bounds::of_solids(&solids), appearance.when));
                if appearance.when == [None; 2] { &mut fixed } else { &mut moving }.extend(solids);
                gated.resize(moving.len(), appearance.when);
            }
        }
        fixed.extend(map.props.iter().flat_map(|prop| models.solids(prop)));
        fixed.iter_mut().chain(&mut moving).for_each(|solid| solid.contents.0 &= !GROUND_SHEET.0);
        fixed.extend(map.terrain.iter().flat_map(terrain_solids));
        fixed.retain(matters);
        let (first_gated, mut solids) = (fixed.len(), fixed);
        solids.append(&mut moving);

        let ladders = profile.movement.ladders;
        let ladder_lines =
            if ladders == Ladders::Entities { ladders::lines(map, arrangement) } else { Vec::new() };
        let triggers = Triggers::new(shapes, arrangement);
        parts.extend(triggers.parts());
        parts.extend(ladder_lines.iter().map(|line| (line.surroundings().bounds, line.when)));
        let scenery = SharedCollision {
            profile: profile.clone(),
            ladder_surroundings: Collider::new(ladder_lines.iter().map(LadderLine::surroundings)),
            ladder_lines,
            ladder_faces: if ladders == Ladders::Brushes { ladders::faces(&solids) } else { Vec::new() },
            has_liquid: solids.iter().any(|solid| solid.contents.intersects(Contents::LIQUID)),
            triggers,
            collider: Collider::new(solids),
            first_gated,
            gated,
            dynamics: arrangement.dynamics.clone(),
            dynamic_index: DynamicIndex::new(parts),
        };
        Self {
            scenery: Arc::new(scenery),
            base: BaseStates::Usual,
            setting: StateAssignment::EMPTY,
            extra: None,
        }
    }

    /// The same world on another base, with no gate set apart.
    pub fn based_on(&self, base: BaseStates) -> Self {
        Self { base, setting: StateAssignment::EMPTY, ..self.clone() }
    }

    /// The same world with one gate in other states, unless too many are set apart already.
    pub fn with(&self, dynamic: DynamicId, states: StateSet) -> Option<Self> {
        let setting =
            if self.states(dynamic) == states { self.setting } else { self.setting.with(dynamic, states)? };
        Some(Self { setting, ..self.clone() })
    }

    /// The same world with a solid box in it.
    pub fn with_box(&self, bounds: Bounds) -> Self {
        Self {
            extra: Some(Arc::new(Collider::new([Solid::cuboid(bounds, Contents::SOLID)]))),
            ..self.clone()
        }
    }

    /// Whether any gate has anything in the world.
    #[inline]
    pub fn has_dynamics(&self) -> bool {
        !self.dynamic_index.is_empty()
    }

    /// One of the gates.
    pub fn dynamic(&self, dynamic: DynamicId) -> &Dynamic {
        &self.dynamics[usize::from(dynamic)]
    }

    /// The states that a gate has here.
    #[inline]
    pub fn states(&self, dynamic: DynamicId) -> StateSet {
        self.setting.get(dynamic).unwrap_or(self.dynamic(dynamic).on(self.base))
    }

    /// The gates that have anything within a space, in any state, in order.
    #[inline]
    pub fn dynamics_near(&self, space: Bounds) -> Vec<DynamicId> {
        self.dynamic_index.near(space)
    }

    #[inline]
    fn holds(&self, when: &When) -> bool {
        when.iter().flatten().all(|(dynamic, states)| self.states(*dynamic) & states != 0)
    }

    #[inline]
    fn has_piece(&self, piece: usize) -> bool {
        piece < self.first_gated || self.holds(&self.gated[piece - self.first_gated])
    }

    /// Moves a box until it meets something in `mask`.
    #[inline]
    pub fn trace(&self, hull: Hull, start: Vec3, delta: Vec3, mask: Contents) -> Trace {
        let trace = self.collider.sweep_among(hull, start, delta, mask, &|piece| self.has_piece(piece));
        let Some(extra) = &self.extra else { return trace };
        Some(extra.sweep(hull, start, delta, mask))
            .filter(|extra| extra.fraction < trace.fraction)
            .unwrap_or(trace)
    }

    /// Moves a box until it meets something that stops players.
    #[inline]
    pub fn sweep(&self, hull: Hull, start: Vec3, delta: Vec3) -> Trace {
        self.trace(hull, start, delta, Contents::BLOCKS_PLAYER)
    }

    /// Whether a moving box would touch one gate, or what that carries, in any of some states.
    pub fn meets_dynamic(
        &self,
        dynamic: DynamicId,
        states: StateSet,
        hull: Hull,
        start: Vec3,
        delta: Vec3,
    ) -> bool {
        let mut meets = false;
        self.collider.for_each_touched(hull, start, delta, Contents::BLOCKS_PLAYER, |piece| {
            let when = piece.checked_sub(self.first_gated).map_or([None; 2], |piece| self.gated[piece]);
            let is_its_own = when.iter().flatten().any(|(owner, _)| *owner == dynamic);
            let has = |owner: DynamicId| if owner == dynamic { states } else { self.states(owner) };
            meets |= is_its_own && when.iter().flatten().all(|(owner, needed)| has(*owner) & needed != 0);
        });
        meets
    }

    /// Everything in `mask` that the box overlaps.
    pub(crate) fn contents(&self, hull: Hull, position: Vec3, mask: Contents) -> Contents {
        let found = self.collider.contents_among(hull, position, mask, |piece| self.has_piece(piece));
        self.extra
            .as_ref()
            .map_or(found, |extra| found | extra.contents_among(hull, position, mask, |_| true))
    }

    /// Whether the box is clear of everything that stops players.
    pub fn fits(&self, hull: Hull, feet: Vec3) -> bool {
        self.contents(hull, feet, Contents::BLOCKS_PLAYER) == Contents::EMPTY
    }

    /// Whether nothing in `mask` lies between two points.
    pub fn is_line_clear(&self, from: Vec3, to: Vec3, mask: Contents, cache: &mut SightCache) -> bool {
        self.collider.is_line_clear(from, to, mask, &|piece| self.has_piece(piece), cache)
    }

    /// Whether the first thing above a point is the back of terrain, which players are not meant to see.
    pub fn is_under_terrain(&self, point: Vec3) -> bool {
        let up = Vec3::Z * (self.collider.bounds().max.z + 1.0 - point.z);
        let terrain = self.collider.sweep(Hull::POINT, point, up, GROUND_SHEET);
        terrain.hit() && terrain.fraction <= self.sweep(Hull::POINT, point, up).fraction
    }

    /// Whether a point has the void above it and to some side, as on the outside of a map's walls.
    /// A room with a hole in its roof or in a wall has only one of the two.
    pub fn is_outside(&self, point: Vec3) -> bool {
        let far = self.collider.bounds().size().length();
        let is_open = |direction: Vec3| !self.sweep(Hull::POINT, point, direction * far).hit();
        is_open(Vec3::Z) && [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].into_iter().any(is_open)
    }

    /// Whether a point is under water or slime.
    pub fn is_in_liquid(&self, point: Vec3) -> bool {
        self.has_liquid && self.contents(Hull::POINT, point, Contents::LIQUID) != Contents::EMPTY
    }

    /// How far below a dry point the water begins, if that is within `depth`.
    pub fn depth_to_liquid(&self, point: Vec3, depth: f32) -> Option<f32> {
        let trace =
            self.has_liquid.then(|| self.trace(Hull::POINT, point, Vec3::NEG_Z * depth, Contents::LIQUID))?;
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
            if distance <= nearest.0 && self.holds(&self.ladder_lines[index].when) {
                nearest = (distance, Some(index));
            }
        });
        nearest.1
    }

    /// What the triggers along a move would do to the player.
    #[inline]
    pub fn effects(&self, hull: Hull, start: Vec3, delta: Vec3) -> TriggerEffects {
        self.triggers.effects(hull, start, delta, |when| self.holds(when))
    }
}

/// Each triangle as a solid with no thickness. The engine's triangles can be passed from behind,
/// but a route that relies on that leads out of the map.
fn terrain_solids(terrain: &Terrain) -> impl Iterator<Item = Solid> {
    let is_solid = terrain.contents.intersects(Contents::BLOCKS_PLAYER);
    let contents = match (terrain.blocks_boxes, terrain.blocks_rays) {
        (true, true) => terrain.contents,
        (true, false) if is_solid => Contents::PLAYER_CLIP,
        (false, true) if terrain.contents.intersects(Contents::BLOCKS_SIGHT) => Contents::OPAQUE,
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
