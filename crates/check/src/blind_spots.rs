//! What is in the map and not in the model, and whether it lies near enough to a finding to put that in doubt.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3Swizzles};
use waysmith_entity_io::{PlayerFilter, SideEffect, admission};
use waysmith_game::{
    ClassFamily, EntityClass, EntityRole, MovesPlayers, OtherInputs, Spawnflag, TouchEffect,
};
use waysmith_level::{EntityRef, UnmodelledEntity, UnmodelledReason, WaypointId};
use waysmith_map::{Bounds, Entity};
use waysmith_navgen::GenerateInput;
use waysmith_navgen::inspect::{Gap, Obstruction};
use waysmith_physics::solid_props;

use crate::case::Case;
use crate::words::{entity, place, quoted};

/// How far from its origin a prop of unknown shape is taken to reach.
pub const PROP_REACH: Vec3 = Vec3::new(160.0, 160.0, 256.0);
/// The same for something that moves players, and for a mod's own entity.
const MOVER_REACH: Vec3 = Vec3::splat(384.0);
/// The most that a pile of loose objects adds to a jump.
const TALLEST_PILE: f32 = 96.0;

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    /// It is solid, and its shape is not known.
    Prop,
    /// It might be moved and stood on.
    Loose,
    /// It might do anything near where it is.
    Local,
    /// It throws players, who might steer better than the model does.
    Push,
    /// It might let players jump higher or further, anywhere.
    Boost,
    /// It might take players anywhere.
    Roving,
}

struct BlindSpot {
    sort: Sort,
    bounds: Bounds,
    /// A clause that names it, and says what is not known.
    words: String,
}

pub struct Limits {
    spots: Vec<BlindSpot>,
    animated: BTreeSet<usize>,
}

/// A clause for something in the wiring that is not modelled.
pub fn unknown_words(case: &Case, unknown: &UnmodelledEntity) -> String {
    let detail =
        if unknown.detail.is_empty() { String::new() } else { format!(" ({})", quoted(&unknown.detail)) };
    let label = &case.level.devices[unknown.device.index()].label;
    format!("{} is not modelled: {}{detail}", entity(label), unknown.cause.in_words())
}

/// Where each solid prop stands whose shape is not known, with a clause that says so.
pub fn unknown_props(source: GenerateInput) -> impl Iterator<Item = (Vec3, String)> {
    solid_props(source.map).into_iter().filter(move |prop| !source.models.has(prop)).map(|prop| {
        let origin = prop.placement.origin;
        (origin, format!("the shape of {} at {} is not known", quoted(&prop.model), place(origin)))
    })
}

impl Limits {
    pub fn of(case: &Case) -> Self {
        let (map, source, level) = (case.map, case.source, case.level);
        let spot =
            |sort, position: Vec3, words| BlindSpot { sort, bounds: Bounds::around([position]), words };
        let mut spots =
            Vec::from_iter(unknown_props(source).map(|(origin, words)| spot(Sort::Prop, origin, words)));
        let boxes = BTreeSet::from_iter(level.boxes.iter().map(|loose| loose.label.entity as usize));
        for (index, own) in map.entities.iter().enumerate().filter(|(index, _)| !boxes.contains(index)) {
            spots.extend(sort_of(case, index, own).map(|(sort, words)| BlindSpot {
                sort,
                bounds: case.field.bounds(index),
                words: format!("{} {words}", entity(&case.field.label(index))),
            }));
        }
        for unknown in &level.unknowns {
            if let Some(sort) = sort_of_unmodelled(case, unknown) {
                let position = level.devices[unknown.device.index()].label.position;
                spots.push(spot(sort, position, unknown_words(case, unknown)));
            }
        }
        for instance in &level.omissions.missing_instances {
            let words = format!("the instance {} was not found", quoted(&instance.file));
            spots.push(spot(Sort::Local, instance.entity.position, words));
        }
        Self { spots, animated: waysmith_entity_io::receivers_of(map, "setanimation") }
    }

    fn find(&self, sort: Sort, matters: impl Fn(Bounds) -> bool) -> Option<String> {
        self.spots
            .iter()
            .find(|spot| spot.sort == sort && matters(spot.bounds))
            .map(|spot| spot.words.clone())
    }

    /// What might take players past any obstacle.
    pub fn anywhere(&self) -> Option<String> {
        self.find(Sort::Roving, |_| true)
    }

    fn local(&self, position: Vec3) -> Option<String> {
        self.find(Sort::Local, |bounds| is_within(bounds, MOVER_REACH, position))
    }

    /// A prop that might stand at a place.
    pub fn prop_near(&self, position: Vec3) -> Option<String> {
        self.find(Sort::Prop, |bounds| is_within(bounds, PROP_REACH, position))
    }

    /// Each prop of unknown shape.
    pub fn props(&self) -> impl Iterator<Item = (Vec3, &str)> {
        self.spots
            .iter()
            .filter(|spot| spot.sort == Sort::Prop)
            .map(|spot| (spot.bounds.min, spot.words.as_str()))
    }

    /// What might move an entity that is in the way, or get players past it.
    pub fn at_entity(&self, case: &Case, label: &EntityRef) -> Option<String> {
        let (level, own) = (case.level, &case.map.entities[label.entity as usize]);
        let affects = |it: &&UnmodelledEntity| {
            it.affects.iter().any(|device| level.devices[device.index()].label == *label)
        };
        let is_animated = self.animated.contains(&(label.entity as usize));
        let names_it = |other: &Entity| {
            other.pairs().any(|(key, value)| {
                !["targetname", "parentname"].contains(&key) && !value.contains('*') && own.is_named(value)
            })
        };
        let is_foreign = |other: &Entity| !EntityClass::of(other).is_known();
        (level.unknowns.iter().find(affects).map(|unknown| unknown_words(case, unknown)))
            .or_else(|| is_animated.then(|| format!("{} is animated, which is not modelled", entity(label))))
            .or_else(|| {
                let other =
                    case.map.entities.iter().position(|other| is_foreign(other) && names_it(other))?;
                Some(format!("{} names it, and is not modelled", entity(&case.field.label(other))))
            })
            .or_else(|| {
                let is_physical = EntityClass::of(own).family == ClassFamily::PhysicsBrush;
                is_physical.then(|| format!("physics may free {}", entity(label)))
            })
            .or_else(|| self.local(label.position))
            .or_else(|| {
                let instance =
                    level.omissions.missing_instances.first().filter(|_| !label.name.is_empty())?;
                Some(format!("the instance {} was not found, and may be wired to it", quoted(&instance.file)))
            })
    }

    /// What might help players up a wall or over a gap.
    pub fn at_move(&self, case: &Case, position: Vec3, height: f32) -> Option<String> {
        let is_low = height <= case.jump.height + TALLEST_PILE;
        self.local(position)
            .or_else(|| self.find(Sort::Loose, |bounds| is_low && is_within(bounds, MOVER_REACH, position)))
    }

    /// What might join the two sides of a gap.
    pub fn at_gap(&self, case: &Case, gap: &Gap) -> Option<String> {
        let (height, is_open) = match gap.obstruction {
            Obstruction::Unproved => {
                return Some("a better player than the model's may make that move".into());
            }
            Obstruction::Ladder
                if case
                    .faulty_ladders
                    .iter()
                    .all(|it| it.position.xy().distance(gap.nearest.xy()) > PROP_REACH.x) =>
            {
                return Some("a better player than the model's may get on and off it".into());
            }
            Obstruction::Ledge(height) | Obstruction::Slope(height) | Obstruction::Distance(height) => {
                (height, true)
            }
            Obstruction::Gap(..) | Obstruction::Hazard(_) | Obstruction::Fall(_) => (0.0, true),
            _ => (f32::INFINITY, false),
        };
        let far_side = Bounds::around(gap.beyond.iter().copied());
        let joins = |bounds: Bounds, reach: Vec3| {
            let sees = |feet: Vec3| {
                let (head, mut lifts) = (feet + Vec3::Z * 64.0, [16.0, reach.z / 2.0].into_iter());
                is_within(bounds, reach, feet)
                    && lifts.any(|lift| case.survey.is_line_free(head, bounds.centre() + Vec3::Z * lift))
            };
            bounds.grown(reach).touches(&far_side)
                && gap.beyond.iter().copied().any(sees)
                && case.survey.floor_within(bounds.grown(reach)).any(|(feet, _)| sees(feet))
        };
        let is_unread = is_open && case.level.omissions.unread_prop_version.is_some();
        let is_at_hand = |bounds: Bounds| is_open && is_within(bounds, PROP_REACH, gap.nearest);
        (self.at_move(case, gap.nearest, height))
            .or_else(|| self.find(Sort::Prop, |bounds| is_at_hand(bounds) || joins(bounds, PROP_REACH)))
            .or_else(|| self.find(Sort::Local, |bounds| joins(bounds, MOVER_REACH)))
            .or_else(|| self.find(Sort::Push, |bounds| is_at_hand(bounds) || joins(bounds, PROP_REACH)))
            .or_else(|| self.find(Sort::Boost, |_| is_open))
            .or_else(|| is_unread.then(|| "the map's static props were not read".into()))
    }

    /// What might get players off some floor, or cover it. `is_its` tells its waypoints.
    pub fn on_floor(
        &self,
        case: &Case,
        floor: &[Vec3],
        is_its: impl Fn(WaypointId) -> bool,
    ) -> Option<String> {
        let (level, all) = (case.level, Bounds::around(floor.iter().copied()));
        let near = |reach: Vec3| {
            move |bounds: Bounds| {
                bounds.grown(reach).touches(&all) && floor.iter().any(|at| is_within(bounds, reach, *at))
            }
        };
        let mut controls = level.buttons.iter().chain(&level.triggers).filter(|control| {
            control.waypoints.iter().copied().any(&is_its)
                || near(Vec3::splat(32.0))(case.field.bounds(control.label.entity as usize))
        });
        (controls.find_map(|control| control.unknowns.first()))
            .map(|unknown| unknown_words(case, &level.unknowns[*unknown as usize]))
            .or_else(|| self.find(Sort::Prop, near(PROP_REACH)))
            .or_else(|| self.find(Sort::Loose, near(Vec3::new(32.0, 32.0, 96.0))))
            .or_else(|| self.find(Sort::Local, near(PROP_REACH)))
            .or_else(|| {
                level.omissions.unread_prop_version.map(|_| "the map's static props were not read".into())
            })
    }
}

/// What an unmodelled input, output or script may do besides changing the devices that it is wired to.
fn sort_of_unmodelled(case: &Case, unknown: &UnmodelledEntity) -> Option<Sort> {
    let device = unknown.device.index();
    let class = EntityClass::named(&case.level.devices[device].label.class);
    let is_covered_elsewhere =
        !unknown.affects.is_empty() || class.other_inputs() == OtherInputs::MovePlayers;
    match case.field.entity_io().facts[device].side_effect {
        Some(SideEffect::RedirectsTeleport) => Some(Sort::Roving),
        _ if is_covered_elsewhere => None,
        Some(SideEffect::RelocatesPlayers) => Some(Sort::Roving),
        Some(SideEffect::BoostsPlayers) => Some(Sort::Boost),
        None => (unknown.cause == UnmodelledReason::Class).then_some(Sort::Local),
    }
}

fn sort_of(case: &Case, index: usize, own: &Entity) -> Option<(Sort, &'static str)> {
    let class = EntityClass::of(own);
    let is_solid = class.is_solid(own, case.source.profile);
    let pushes = class.touch == TouchEffect::Push;
    let teleports_players_somewhere_new = || {
        let target = own.text("target");
        let destination = || case.survey.waypoint_below(case.field.label(index).position);
        class.role == EntityRole::PointTeleport
            && (target.starts_with('!') || target.eq_ignore_ascii_case(waysmith_game::PLAYER_CLASS))
            && !destination().is_some_and(|id| case.is_attained(id))
    };
    if case.source.profile.role(own.class()).is_box() && !is_solid {
        Some((Sort::Loose, "is loose, and may serve as a step"))
    } else if class.moves_players == Some(MovesPlayers::Nearby)
        || (class.role == EntityRole::Rotator && is_solid)
        || (pushes && class.has_flag(own, Spawnflag::OnceOnly))
    {
        Some((Sort::Local, "moves players, which is not modelled"))
    } else if pushes && admission(case.field.names(), own) != PlayerFilter::Nobody {
        Some((Sort::Push, "throws players, who may steer better than the model's"))
    } else if class.moves_players == Some(MovesPlayers::Faster) {
        Some((Sort::Boost, "makes players faster, which is not modelled"))
    } else if class.moves_players == Some(MovesPlayers::Anywhere) || teleports_players_somewhere_new() {
        Some((Sort::Roving, "takes players elsewhere, which is not modelled"))
    } else {
        None
    }
}

fn is_within(bounds: Bounds, reach: Vec3, point: Vec3) -> bool {
    let offset = point - point.max(bounds.min).min(bounds.max);
    offset.xy().length() <= reach.x && offset.z.abs() <= reach.z
}
