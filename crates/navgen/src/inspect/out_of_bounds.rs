//! What lies over the borders of the floor: the void for a player, and places where a box is lost.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use waysmith_game::{EntityRole, Hull};
use waysmith_level::{EntityRef, LooseBox, WaypointId};
use waysmith_map::{Bounds, Contents, Solid};
use waysmith_physics::{BaseStates, Collider};
use waysmith_sim::{DEEPEST_FALL, GRAVITY_GUN_REACH, GroundProbe, Landing, USE_REACH};

use super::Inspection;
use crate::survey::{AXES, NodeId, SPACING, falls};

const BLOCKS_BOXES: Contents = Contents(Contents::BLOCKS_PLAYER.0 & !Contents::PLAYER_CLIP.0);

/// Where players are not meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outside {
    /// Falling, with nothing below.
    Void,
    /// Under a displacement, with no way back.
    UnderTerrain,
}

/// A move that leads there.
#[derive(Clone, Copy, Debug)]
pub struct WayOut {
    /// Where it leads.
    pub to: Outside,
    /// The last floor.
    pub from: Vec3,
    /// Something that moves or goes is in the way at the start.
    pub is_shut_at_first: bool,
}

/// A place from which a box can be let go for good.
#[derive(Clone, Debug)]
pub struct BoxSink {
    /// Where the player stands.
    pub position: Vec3,
    /// Of that floor.
    pub waypoint: WaypointId,
    /// How far the box falls.
    pub depth: f32,
    /// The trigger that destroys it instead.
    pub trigger: Option<EntityRef>,
}

impl Inspection<'_> {
    /// One for each node that has any.
    pub fn ways_out(&self) -> Vec<WayOut> {
        let (ground_probe, lattice) = (self.ground_probe(), &self.survey.lattice);
        let start = ground_probe.world.based_on(BaseStates::Start);
        let leads_out = |ground_probe: &GroundProbe, node: NodeId| {
            let is_endless = |(over, landing): (Vec3, Landing)| {
                over.z - landing.position.z > DEEPEST_FALL - 1.0 && {
                    let effects =
                        ground_probe.world.effects(ground_probe.crouched, over, landing.position - over);
                    !effects.is_lethal() && !ground_probe.is_displaced_by(&effects)
                }
            };
            lattice[node]
                .open_sides()
                .any(|side| falls(ground_probe, &lattice[node], side).into_iter().any(is_endless))
        };
        let nodes =
            self.owners.par_iter().enumerate().with_min_len(1024).filter(|(_, owner)| owner.is_some());
        let ledges = nodes.map(|(node, _)| NodeId::new(node)).filter(|node| leads_out(&ground_probe, *node));
        let into_void = ledges.map(|node| {
            let spot = &lattice[node].spot;
            let is_shut_at_first = !spot.is_stable(&start) || !leads_out(&GroundProbe::new(&start), node);
            WayOut { to: Outside::Void, from: spot.position, is_shut_at_first }
        });
        let under_terrain = self.falls_under_terrain.par_iter().map(|from| WayOut {
            to: Outside::UnderTerrain,
            from: *from,
            is_shut_at_first: false,
        });
        into_void.chain(under_terrain).collect()
    }

    /// At most one for each of the waypoints that a box can be carried to. With the gravity gun, players fetch it
    /// back from further off.
    pub fn box_sinks(&self, loose: &LooseBox, is_carried_to: &[bool], has_gun: bool) -> Vec<BoxSink> {
        let (lattice, world, shapes) = (&self.survey.lattice, self.field.world(), self.field.shapes());
        let hull = Hull::new(loose.size.x.min(loose.size.y), loose.size.z);
        let nets = EntityRole::PhysicsClip.entities_in(shapes.map).filter(|net| !net.starts_disabled());
        let nets = nets.flat_map(|net| shapes.solids(net, net.placement()));
        let nets = Collider::new(nets.map(|solid| Solid { contents: Contents::SOLID, ..solid }));
        let slide = |from: Vec3, way: Vec3| {
            let share = world.trace(hull, from, way, BLOCKS_BOXES).fraction;
            from + way * share.min(nets.sweep(hull, from, way, Contents::SOLID).fraction)
        };
        let (mut sinks, mut judged) = (self.destroyers(is_carried_to), FxHashSet::default());
        let mut is_open = is_carried_to.to_vec();
        sinks.iter().for_each(|sink| is_open[sink.waypoint.index()] = false);
        for (node, waypoint) in lattice.ids().filter_map(|node| Some((node, self.owners[node.index()]?))) {
            let position = lattice[node].spot.position;
            let has_room = || !world.trace(hull, position + Vec3::Z, Vec3::ZERO, BLOCKS_BOXES).started_solid;
            for side in lattice[node].open_sides().filter(|_| has_room()) {
                // It is held at the waist, which takes it over a low rim.
                let held = slide(position + Vec3::Z, Vec3::Z * world.profile.body.crouched_height);
                let way = AXES[side].as_vec2().extend(0.0) * (2.0 * hull.half.x + SPACING);
                let rest = slide(slide(held, way), Vec3::NEG_Z * DEEPEST_FALL);
                let depth = position.z - rest.z;
                let is_candidate =
                    is_open[waypoint.index()] && depth > hull.height() && !world.is_in_liquid(rest);
                if is_candidate
                    && judged.insert((rest / SPACING).as_ivec3())
                    && !self.is_fetched(rest + Vec3::Z * (hull.height() - 1.0), has_gun)
                {
                    is_open[waypoint.index()] = false;
                    sinks.push(BoxSink { position, waypoint, depth, trigger: None });
                }
            }
        }
        sinks
    }

    fn destroyers(&self, is_carried_to: &[bool]) -> Vec<BoxSink> {
        let (field, body) = (self.field, &self.field.world().profile.body);
        let entities = field.shapes().map.entities.iter().enumerate();
        let triggers =
            entities.filter(|(_, entity)| waysmith_entity_io::destroys_boxes(field.names(), entity));
        let sinks = triggers.filter_map(|(index, _)| {
            let (bounds, label) = (field.bounds(index), field.label(index));
            let near =
                self.floor_within(bounds.grown(Vec3::new(body.width, body.width, body.standing_height)));
            let in_reach = near.filter(|(feet, waypoint)| {
                let waist = *feet + Vec3::Z * body.crouched_eye;
                is_carried_to[waypoint.index()]
                    && self.is_line_free(waist, waist.max(bounds.min).min(bounds.max))
            });
            let (position, waypoint) =
                in_reach.min_by_key(|(feet, _)| feet.distance(label.position).to_bits())?;
            Some(BoxSink { position, waypoint, depth: 0.0, trigger: Some(label) })
        });
        sinks.collect()
    }

    fn is_fetched(&self, top: Vec3, has_gun: bool) -> bool {
        let (world, body) = (self.field.world(), &self.field.world().profile.body);
        let within = |reach: f32| {
            let space = Bounds::around([top, top - Vec3::Z * body.standing_eye]).grown(Vec3::splat(reach));
            self.floor_within(space).any(|(feet, _)| {
                [body.crouched_eye, body.standing_eye].into_iter().map(|eye| feet + Vec3::Z * eye).any(
                    |eye| {
                        eye.distance(top) <= reach
                            && !world.trace(Hull::POINT, eye, top - eye, BLOCKS_BOXES).hit()
                    },
                )
            })
        };
        within(USE_REACH) || (has_gun && within(GRAVITY_GUN_REACH))
    }
}
