//! A map as one game's player meets it: what is solid, what is climbed and what acts on touch.

use std::ops::Deref;
use std::sync::Arc;

use glam::Vec3;
use waysmith_game::{EntityRole, Hull, Ladders, Modifiers, Profile};
use waysmith_map::{Bounds, Contents, Plane, Solid, Terrain};

use crate::collision::{Collider, SightCache, Trace};
use crate::dynamic_index::DynamicIndex;
use crate::dynamics::{BaseStates, Dynamic, DynamicId, DynamicLayout, StateAssignment, StateSet, When};
use crate::ladders::{self, LadderFace, LadderLine};
use crate::moment::{Moment, Sliding};
use crate::shapes::Shapes;
use crate::triggers::{TriggerEffects, Triggers};

/// Marks terrain that faces upwards. The engine gives this bit no meaning that matters here.
const TERRAIN_TOP: Contents = Contents(0x200);

/// A map's collision, with each dynamic entity in some states. The geometry is shared, so a clone or a
/// variant in other states is cheap.
#[derive(Clone)]
pub struct World {
    shared: Arc<SharedCollision>,
    base: BaseStates,
    overrides: StateAssignment,
    /// In a running simulation, it takes the place of `base`.
    moment: Option<Arc<Moment>>,
    /// A box that has been put down.
    added_box: Option<Arc<Collider>>,
    modifiers: Modifiers,
}

/// What all variants of a [`World`] share.
pub struct SharedCollision {
    /// The game and its player.
    pub profile: Profile,
    /// The entity ladders, in a game that has them.
    pub ladder_lines: Vec<LadderLine>,
    /// The upright sides of ladder brushes, in a game that has them.
    pub ladder_faces: Vec<LadderFace>,
    /// The liquids once more, since each tick asks for them. `liquid_pieces` has their indices in `collider`.
    liquids: Collider,
    liquid_pieces: Vec<usize>,
    /// The static pieces, such as walls, terrain, props and water, followed by those of dynamic entities.
    collider: Collider,
    first_dynamic_piece: usize,
    /// For each piece from `first_dynamic_piece` on, the states in which it is present.
    piece_conditions: Vec<When>,
    dynamics: Vec<Dynamic>,
    dynamic_index: DynamicIndex,
    /// A box round each entity ladder, for finding those near a point.
    ladder_surroundings: Collider,
    triggers: Triggers,
    fall_filter: Option<(DynamicId, StateSet)>,
}

impl Deref for World {
    type Target = SharedCollision;

    fn deref(&self) -> &SharedCollision {
        &self.shared
    }
}

impl World {
    /// Builds the collision. The dynamic entities start in [`BaseStates::Usual`].
    pub fn new(shapes: Shapes, layout: &DynamicLayout) -> Self {
        let Shapes { map, models, profile } = shapes;
        let mut fixed: Vec<Solid> = map.models.first().cloned().unwrap_or_default();
        let (mut moving, mut piece_conditions, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        let matters = |solid: &Solid| {
            solid.contents.intersects(Contents::BLOCKS_PLAYER | Contents::BLOCKS_SIGHT | Contents::LIQUID)
        };
        for (index, entity) in
            map.entities.iter().enumerate().filter(|(_, entity)| shapes.is_obstacle(entity))
        {
            for appearance in layout.appearances_of(index, entity) {
                let mut solids = shapes.solids(entity, appearance.placement);
                if EntityRole::of(entity) == EntityRole::TeamBarrier {
                    for solid in &mut solids {
                        solid.contents = Contents::PLAYER_CLIP;
                    }
                }
                solids.retain(matters);
                parts.push((Bounds::of_solids(&solids), appearance.when));
                if appearance.when == [None; 2] {
                    fixed.extend(solids);
                } else {
                    moving.extend(solids);
                }
                piece_conditions.resize(moving.len(), appearance.when);
            }
        }
        fixed.extend(map.props.iter().flat_map(|prop| models.solids(prop)));
        for solid in fixed.iter_mut().chain(&mut moving) {
            solid.contents.0 &= !TERRAIN_TOP.0;
        }
        fixed.extend(map.terrain.iter().flat_map(terrain_solids));
        fixed.retain(matters);
        let first_dynamic_piece = fixed.len();
        let mut solids = fixed;
        solids.append(&mut moving);

        let ladders = profile.movement.ladders;
        let ladder_lines = if matches!(ladders, Ladders::Entities | Ladders::Both) {
            ladders::entity_ladders(map, layout)
        } else {
            Vec::new()
        };
        let triggers = Triggers::new(shapes, layout);
        parts.extend(triggers.parts());
        parts.extend(layout.fall_filter.map(|states| (Bounds::of_solids(&solids), [Some(states), None])));
        parts.extend(ladder_lines.iter().map(|line| (line.surroundings().bounds, line.when)));
        let is_liquid = |piece: &usize| solids[*piece].contents.intersects(Contents::LIQUID);
        let liquid_pieces = Vec::from_iter((0..solids.len()).filter(is_liquid));
        let shared = SharedCollision {
            profile: profile.clone(),
            ladder_surroundings: Collider::new(ladder_lines.iter().map(LadderLine::surroundings)),
            ladder_lines,
            ladder_faces: if matches!(ladders, Ladders::Brushes | Ladders::Both) {
                ladders::brush_ladders(&solids)
            } else {
                Vec::new()
            },
            liquids: Collider::new(liquid_pieces.iter().map(|piece| solids[*piece].clone())),
            liquid_pieces,
            triggers,
            fall_filter: layout.fall_filter,
            collider: Collider::new(solids),
            first_dynamic_piece,
            piece_conditions,
            dynamics: layout.dynamics.clone(),
            dynamic_index: DynamicIndex::new(parts),
        };
        Self {
            shared: Arc::new(shared),
            base: BaseStates::Usual,
            overrides: StateAssignment::EMPTY,
            moment: None,
            added_box: None,
            modifiers: Modifiers::NONE,
        }
    }

    /// This world with every dynamic entity in its `base` states.
    pub fn based_on(&self, base: BaseStates) -> Self {
        Self { base, overrides: StateAssignment::EMPTY, moment: None, ..self.clone() }
    }

    /// This world with the dynamic entities where they are at one moment of play.
    pub fn at(&self, moment: Moment) -> Self {
        Self { overrides: StateAssignment::EMPTY, moment: Some(Arc::new(moment)), ..self.clone() }
    }

    /// With none of the dynamic entities.
    pub fn bare(&self) -> Self {
        self.at(Moment { states: vec![0; self.all_states().len()], sliding: Vec::new() })
    }

    /// This world with one dynamic entity in other states. `None` if it overrides too many entities already.
    pub fn with(&self, dynamic: DynamicId, states: StateSet) -> Option<Self> {
        let overrides = if self.states(dynamic) == states {
            self.overrides
        } else {
            self.overrides.with(dynamic, states)?
        };
        Some(Self { overrides, ..self.clone() })
    }

    /// This world with a solid box added, in place of any that was added before.
    pub fn with_box(&self, bounds: Bounds) -> Self {
        self.with_solids([Solid::cuboid(bounds, Contents::SOLID)])
    }

    /// This world with some loose objects held fast, in place of any box.
    pub fn with_solids(&self, solids: impl IntoIterator<Item = Solid>) -> Self {
        Self { added_box: Some(Arc::new(Collider::new(solids))), ..self.clone() }
    }

    /// The damage of landing at this speed, which is none while the player's damage filter refuses falls.
    pub fn fall_damage(&self, speed: f32) -> f32 {
        let is_filtered =
            self.fall_filter.is_some_and(|(dynamic, states)| self.states(dynamic) & !states == 0);
        if is_filtered { 0.0 } else { self.profile.fall_damage(speed) }
    }

    /// This world for a player who comes with other gravity, speed or keys.
    pub fn with_modifiers(&self, modifiers: Modifiers) -> Self {
        Self { modifiers, ..self.clone() }
    }

    /// What a player has who is put into this world.
    pub fn modifiers(&self) -> Modifiers {
        self.modifiers
    }

    /// Whether any dynamic entity has a solid, a trigger or a ladder.
    #[inline]
    pub fn has_dynamics(&self) -> bool {
        !self.dynamic_index.is_empty()
    }

    pub fn dynamic(&self, dynamic: DynamicId) -> &Dynamic {
        &self.dynamics[usize::from(dynamic)]
    }

    /// The states that a dynamic entity is in.
    #[inline]
    pub fn states(&self, dynamic: DynamicId) -> StateSet {
        self.overrides.get(dynamic).unwrap_or_else(|| match &self.moment {
            Some(moment) => moment.states[usize::from(dynamic)],
            None => self.dynamic(dynamic).on(self.base),
        })
    }

    /// The state of each dynamic entity, in the order of their ids.
    pub fn all_states(&self) -> Vec<StateSet> {
        (0..self.dynamics.len() as DynamicId).map(|dynamic| self.states(dynamic)).collect()
    }

    /// The dynamic entities that are between two states.
    #[inline]
    pub fn sliding(&self) -> &[Sliding] {
        self.moment.as_ref().map_or(&[], |moment| &moment.sliding)
    }

    fn slides_with(&self, sliding: &Sliding, piece: usize) -> bool {
        piece
            .checked_sub(self.first_dynamic_piece)
            .is_some_and(|piece| sliding.carries(&self.piece_conditions[piece], |other| self.states(other)))
    }

    /// Moves a box until it meets one sliding entity, and ignores all else.
    pub fn trace_sliding(
        &self,
        sliding: &Sliding,
        hull: Hull,
        start: Vec3,
        delta: Vec3,
        mask: Contents,
    ) -> Trace {
        let is_present = |piece| self.slides_with(sliding, piece);
        let trace = self.collider.sweep_among(hull, start - sliding.offset, delta, mask, &is_present);
        Trace {
            end: start + delta * trace.fraction,
            obstacle_top: trace.obstacle_top + sliding.offset.z,
            ..trace
        }
    }

    /// The dynamic entities that have a part within a space in any of their states, in the order of their
    /// ids.
    #[inline]
    pub fn dynamics_near(&self, space: Bounds) -> Vec<DynamicId> {
        self.dynamic_index.near(space)
    }

    #[inline]
    fn is_met(&self, when: &When) -> bool {
        when.iter().flatten().all(|(dynamic, states)| self.states(*dynamic) & states != 0)
    }

    #[inline]
    fn has_piece(&self, piece: usize) -> bool {
        piece < self.first_dynamic_piece
            || self.is_met(&self.piece_conditions[piece - self.first_dynamic_piece])
    }

    /// Moves a box until it meets something in `mask`.
    #[inline]
    pub fn trace(&self, hull: Hull, start: Vec3, delta: Vec3, mask: Contents) -> Trace {
        let mut trace = self.collider.sweep_among(hull, start, delta, mask, &|piece| self.has_piece(piece));
        for sliding in self.sliding() {
            let on_mover = self.trace_sliding(sliding, hull, start, delta, mask);
            if on_mover.fraction < trace.fraction {
                trace = on_mover;
            }
        }
        let Some(added_box) = &self.added_box else { return trace };
        let on_box = added_box.sweep(hull, start, delta, mask);
        if on_box.fraction < trace.fraction { on_box } else { trace }
    }

    /// Moves a box until it meets something that stops players.
    #[inline]
    pub fn sweep(&self, hull: Hull, start: Vec3, delta: Vec3) -> Trace {
        self.trace(hull, start, delta, Contents::BLOCKS_PLAYER)
    }

    /// Whether a moving box would touch a dynamic entity, or what that carries, if the entity were in
    /// `states`.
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
            meets |= self.slides_with(&Sliding { dynamic, states, offset: Vec3::ZERO }, piece);
        });
        meets
    }

    /// Everything in `mask` that the box overlaps.
    pub(crate) fn contents(&self, hull: Hull, position: Vec3, mask: Contents) -> Contents {
        let mut found = self.collider.contents_among(hull, position, mask, |piece| self.has_piece(piece));
        for sliding in self.sliding() {
            let is_present = |piece| self.slides_with(sliding, piece);
            found |= self.collider.contents_among(hull, position - sliding.offset, mask, is_present);
        }
        self.added_box
            .as_ref()
            .map_or(found, |added_box| found | added_box.contents_among(hull, position, mask, |_| true))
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
        let terrain = self.collider.sweep(Hull::POINT, point, up, TERRAIN_TOP);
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
        let is_in = |point: Vec3, is_present: &dyn Fn(usize) -> bool| {
            let near = self.liquids.bounds().grown(Vec3::ONE);
            let is_present = |liquid: usize| is_present(self.liquid_pieces[liquid]);
            near.touches(&Bounds { min: point, max: point })
                && self.liquids.contents_among(Hull::POINT, point, Contents::LIQUID, is_present)
                    != Contents::EMPTY
        };
        !self.liquid_pieces.is_empty()
            && (is_in(point, &|piece| self.has_piece(piece))
                || self
                    .sliding()
                    .iter()
                    .any(|it| is_in(point - it.offset, &|piece| self.slides_with(it, piece))))
    }

    /// How far below a dry point the water begins, if that is within `depth`.
    pub fn depth_to_liquid(&self, point: Vec3, depth: f32) -> Option<f32> {
        if self.liquid_pieces.is_empty() {
            return None;
        }
        let trace = self.trace(Hull::POINT, point, Vec3::NEG_Z * depth, Contents::LIQUID);
        (trace.hit() && !trace.started_solid).then_some(trace.fraction * depth)
    }

    /// The index of the nearest entity ladder, if it is within `reach`, which is at most that of the use key.
    pub fn ladder_line_near(&self, feet: Vec3, reach: f32) -> Option<usize> {
        if self.ladder_lines.is_empty() {
            return None;
        }
        let mut nearest = (reach, None);
        self.ladder_surroundings.for_each_touched(Hull::POINT, feet, Vec3::ZERO, Contents::SOLID, |index| {
            let distance = self.ladder_lines[index].nearest(feet).distance(feet);
            if distance <= nearest.0 && self.is_met(&self.ladder_lines[index].when) {
                nearest = (distance, Some(index));
            }
        });
        nearest.1
    }

    /// What the triggers along a move would do to the player.
    #[inline]
    pub fn effects(&self, hull: Hull, start: Vec3, delta: Vec3) -> TriggerEffects {
        let mut effects = self.triggers.effects(hull, start, delta, |when| self.is_met(when));
        for sliding in self.sliding() {
            let is_present = |when: &When| sliding.carries(when, |other| self.states(other));
            effects.add(&self.triggers.effects(hull, start - sliding.offset, delta, is_present));
        }
        effects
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
    let contents = if normal.z > 0.0 { contents | TERRAIN_TOP } else { contents };
    Some(Solid { bounds: Bounds::around(corners), planes, contents })
}
