//! Loose objects that players cannot lift out of their way, and whether they get past them all the same.

use std::collections::BTreeSet;

use glam::{IVec2, Vec3, Vec3Swizzles};
use waysmith_game::{ClassTrait, EntityClass, Hull};
use waysmith_level::Lifter;
use waysmith_map::{Bounds, Contents, Placement, Solid};
use waysmith_physics::{Collider, WALKABLE_NORMAL_Z, World};

use crate::jump_envelope::JumpEnvelope;
use crate::map_world::MapWorld;

/// The spacing of the grid on which a way round is looked for.
const GRID: f32 = 8.0;
/// How far that way may stray from the straight one.
const DETOUR: f32 = 96.0;
const MAX_PLACES: usize = 20_000;
/// In kilograms. The game lets players shove several times as much, but ever more slowly.
const HEAVIEST_PUSHED: f32 = 100.0;
const PUSH_DISTANCES: [f32; 4] = [48.0, 96.0, 160.0, 256.0];

/// An object of known shape that stays where it is unless it is pushed.
pub struct Hindrance {
    /// Its index in the map.
    pub entity: usize,
    pub space: Bounds,
    placement: Placement,
    can_be_pushed: bool,
}

/// All such objects of a map.
pub struct ObjectsInTheWay<'a> {
    map_world: &'a MapWorld<'a>,
    pub all: Vec<Hindrance>,
}

impl<'a> ObjectsInTheWay<'a> {
    pub fn of(map_world: &'a MapWorld<'a>) -> Self {
        let mut all = Vec::new();
        for object in map_world.objects() {
            let is_pushed = EntityClass::of(&map_world.shapes().map.entities[object.entity])
                .has_trait(ClassTrait::Pushed);
            if let Some((space, mass)) = object.space.zip(object.mass)
                && (is_pushed || object.lifted_by != Some(Lifter::Hands))
                && !object.is_passable
            {
                let can_be_pushed =
                    (is_pushed || mass <= HEAVIEST_PUSHED) && !object.is_held_fast && !object.is_stacked;
                all.push(Hindrance {
                    entity: object.entity,
                    space,
                    placement: object.placement,
                    can_be_pushed,
                });
            }
        }
        Self { map_world, all }
    }

    /// Whether a crouched player who goes straight from one place to another runs into the object with this index.
    pub fn is_met(&self, object: usize, [from, to]: [Vec3; 2]) -> bool {
        let hull = self.map_world.world().profile.body.hull(true);
        let volume = Collider::new([Solid::cuboid(self.all[object].space, Contents::SOLID)]);
        let trace = volume.sweep(hull, from + Vec3::Z, to - from, Contents::SOLID);
        trace.hit() || trace.started_solid
    }

    /// The space in which a way from one place to another is looked for.
    pub fn surroundings(from: Vec3, to: Vec3) -> Bounds {
        Bounds::around([from, to]).grown(Vec3::splat(DETOUR + PUSH_DISTANCES[3]))
    }

    /// Whether a player gets from one place to another near it: round or over the objects with the indices `near`,
    /// or by pushing the one with the index `met` ahead.
    pub fn can_get_past(&self, world: &World, near: &[usize], met: usize, [from, to]: [Vec3; 2]) -> bool {
        let shapes = self.map_world.shapes();
        let with_push = |push: Vec3| {
            let solids = near.iter().flat_map(|index| {
                let Hindrance { entity, mut placement, .. } = self.all[*index];
                placement.origin += if *index == met { push } else { Vec3::ZERO };
                shapes.solids(&shapes.map.entities[entity], placement)
            });
            world.with_solids(solids.map(|solid| Solid { contents: Contents::SOLID, ..solid }))
        };
        let Hindrance { space, can_be_pushed, .. } = self.all[met];
        let area = Bounds::around([from, to]).union(space).grown(Vec3::splat(DETOUR));
        if has_way(&with_push(Vec3::ZERO), area, from, to) {
            return true;
        }
        let hull = Hull { half: (space.size() / 2.0 - 0.5).max(Vec3::ZERO) };
        let underside = space.centre().with_z(space.min.z + 0.5);
        let heading = (to - from).with_z(0.0).normalize_or_zero();
        let pushes = PUSH_DISTANCES.map(|distance| heading * distance);
        let slides = |push: &Vec3| {
            let trace = world.trace(hull, underside, *push, Contents::BLOCKS_USE);
            let meets = |other: &usize| {
                let path = space.union(Bounds { min: space.min + *push, max: space.max + *push });
                *other != met && path.touches(&self.all[*other].space)
            };
            can_be_pushed && !trace.hit() && !trace.started_solid && !near.iter().any(meets)
        };
        // The player has to get by it in the end, however far it is pushed.
        let clearance = space.size().xy().length() / 2.0 + world.profile.body.width;
        pushes.into_iter().take_while(slides).any(|push| {
            let beyond = (space.centre() + push + heading * clearance - to).dot(heading).max(0.0);
            let end = to + heading * beyond;
            has_way(&with_push(push), area.grown((heading * beyond).abs()), from, end)
        })
    }
}

/// Floods a grid with a crouched hull, which jumps onto whatever is low enough. An end that lies inside an object
/// counts from beside it.
fn has_way(world: &World, area: Bounds, from: Vec3, to: Vec3) -> bool {
    let hull = world.profile.body.hull(true);
    let rise = JumpEnvelope::new(&world.profile, false).rise - 4.0;
    let slack = |end: Vec3| if world.fits(hull, end) { GRID } else { 2.0 * world.profile.body.width };
    let sides = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
    let back = (from - to).with_z(0.0).normalize_or_zero() * GRID;
    let mut starts = (0..=(slack(from) / GRID) as u32).map(|steps| from + back * steps as f32);
    let Some(start) = starts.find(|at| world.fits(hull, *at)) else { return false };
    let tolerance = slack(to);
    let (mut open, mut seen) = (vec![(IVec2::ZERO, start)], BTreeSet::new());
    while let Some((cell, feet)) = open.pop().filter(|_| seen.len() < MAX_PLACES) {
        if feet.xy().distance(to.xy()) <= tolerance && (feet.z - to.z).abs() <= rise {
            return true;
        }
        for side in sides {
            // The lowest way across comes first, as a player may have to keep under something.
            let across = [0.0, world.profile.server.step_height, rise].into_iter().find_map(|lift| {
                let raised = world.sweep(hull, feet, Vec3::Z * lift).end;
                let across = world.sweep(hull, raised, (side.as_vec2() * GRID).extend(0.0));
                (!across.hit() && !across.started_solid).then_some(across.end)
            });
            let Some(floor) = across.map(|at| world.sweep(hull, at, Vec3::NEG_Z * 2.0 * DETOUR)) else {
                continue;
            };
            let next = cell + side;
            if floor.normal.z >= WALKABLE_NORMAL_Z
                && area.touches(&Bounds::around([floor.end]))
                && world.effects(hull, floor.end, Vec3::ZERO) == Default::default()
                && seen.insert((next.x, next.y, (floor.end.z / GRID).round() as i32))
            {
                open.push((next, floor.end));
            }
        }
    }
    false
}
