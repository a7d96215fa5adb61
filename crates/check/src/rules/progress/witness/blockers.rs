//! Unmodelled things in space that could have stopped a plan, because its route leads through their reach while they
//! are active.

use glam::Vec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use waysmith_bots::PlanExecutor;
use waysmith_entity_io::{Blast, receivers_of};
use waysmith_game::{ClassTrait, EntityClass, Hull, Influence, Spawnflag};
use waysmith_level::{DeviceState, Level, Link, LinkKind, Mechanism};
use waysmith_map::{Bounds, Contents, Solid};
use waysmith_physics::Collider;

use super::restriction::Restriction;
use super::{Setback, danger_on_the_way};
use crate::blind_spots::{BlindSpot, BlindSpotKind, Cue};
use crate::context::CheckContext;
use crate::wording::TRY_IT;

/// A route is tested at points that are this far apart.
const SAMPLE_SPACING: f32 = 16.0;

pub struct Blockers {
    all: Vec<BlindSpot>,
    index: RTree<GeomWithData<Rectangle<[f32; 3]>, usize>>,
}

fn envelope(space: Bounds) -> AABB<[f32; 3]> {
    AABB::from_corners(space.min.to_array(), space.max.to_array())
}

impl Blockers {
    pub fn of(context: &CheckContext) -> Self {
        let is_ignored = |spot: &BlindSpot| {
            (context.ignores_missing_models && spot.kind == BlindSpotKind::MissingModel)
                || spot.entity.as_ref().is_some_and(|it| context.harmless.has(it.entity))
                || (spot.entity.is_none() && context.harmless.has_position(spot.position))
        };
        let all = Vec::from_iter(context.blind_spots().blockers().filter(|spot| !is_ignored(spot)).cloned());
        let entry = |(index, spot): (usize, &BlindSpot)| {
            GeomWithData::new(Rectangle::from_aabb(envelope(spot.reach)), index)
        };
        Self { index: RTree::bulk_load(all.iter().enumerate().map(entry).collect()), all }
    }

    pub fn on_route(
        &self,
        context: &CheckContext,
        level: &Level,
        executor: &PlanExecutor,
    ) -> Option<Setback> {
        let since = Vec::from_iter(self.all.iter().map(|spot| {
            active_since(context, level, executor, spot.cue)
                .filter(|_| !has_let_go(context, level, executor, spot))
        }));
        let blocker = executor.taken_links().iter().find_map(|taken| {
            self.on_link(context, level, taken.link, |index| {
                let only_disarms = self.all[index].influences == [Influence::Disarm];
                let needs_weapon = executor.simulation().weapon_used_at() >= Some(taken.seconds);
                since[index].is_some_and(|time| time <= taken.seconds) && (needs_weapon || !only_disarms)
            })
        })?;
        let is_blocked =
            |link: &&Link| self.on_link(context, level, link, |index| since[index].is_some()).is_some();
        let mut remedies = vec![Restriction::without_links(level.links.iter().filter(is_blocked))];
        remedies.extend(without_cue(level, blocker.cue));

        let remedy = match blocker.kind {
            BlindSpotKind::MissingModel => {
                "give --game-dir, save the models' shapes with prop-hulls, or pass --ignore-missing-models"
            }
            BlindSpotKind::MissingInstance => "put the instance's file where the map expects it",
            BlindSpotKind::Entity => TRY_IT,
        };
        let finding = danger_on_the_way(blocker.position, &blocker.description, remedy)
            .settled_if_harmless(context, blocker.entity.as_ref());
        Some(Setback::risk(finding.with_entities(blocker.entity.clone()), remedies))
    }

    /// The first blocker that is active, and whose reach a link leads through.
    fn on_link(
        &self,
        context: &CheckContext,
        level: &Level,
        link: &Link,
        is_active: impl Fn(usize) -> bool,
    ) -> Option<&BlindSpot> {
        let space = body(level, Bounds::around(<[Vec3; 2]>::from(level.ends(link))));
        let near = self.index.locate_in_envelope_intersecting(envelope(space)).map(|entry| entry.data);
        let mut near = Vec::from_iter(near.filter(|index| is_active(*index)));
        near.sort_unstable();
        let is_met = |spot: &&BlindSpot| {
            bears_on(context, spot, link)
                && feet_within(level, link, spot.reach).any(|feet| !is_behind_a_wall(context, spot, feet))
        };
        near.into_iter().map(|index| &self.all[index]).find(is_met)
    }
}

/// The simulated players feel an explosion, so all that is left of one is that it may break their floor. A volume that only
/// changes how players move must be touched, and is nothing to one who rides through it.
fn bears_on(context: &CheckContext, spot: &BlindSpot, link: &Link) -> bool {
    let level = context.level;
    if spot.influences == [Influence::Hurt]
        && spot.entity.as_ref().and_then(|it| Blast::of(context.map_world.entity(it))).is_some()
    {
        let mut needs = link.needs.iter().filter_map(|need| level.states_needed(need));
        return needs.any(|(id, states)| {
            level.devices[id.index()].mechanism == Mechanism::Breakable && states == [DeviceState::On]
        });
    }
    let only_changes_movement =
        spot.influences == [Influence::Carry, Influence::Hinder] && spot.reach != Bounds::WORLD;
    let Some(own) =
        spot.entity.as_ref().map(|it| context.map_world.entity(it)).filter(|_| only_changes_movement)
    else {
        return true;
    };
    if own.brush_model().is_none() || !own.text("parentname").is_empty() {
        return true;
    }
    let solids = context.map_world.shapes().solids(own, own.placement()).into_iter();
    let volume = Collider::new(solids.map(|solid| Solid { contents: Contents::SOLID, ..solid }));
    let (from, to) = level.ends(link);
    let rise = if link.kind.is_on_foot() { 0.0 } else { context.jump.height };
    let hull = Hull::new(level.player.width + 4.0, level.player.standing_height + rise + 4.0);
    let trace = volume.sweep(hull, from - Vec3::Z * 2.0, to - from, Contents::SOLID);
    link.kind != LinkKind::Lift && (trace.hit() || trace.started_solid)
}

/// The space that a standing player takes up whose feet are anywhere in a box.
fn body(level: &Level, feet: Bounds) -> Bounds {
    let Bounds { min, max } = feet.grown(Vec3::new(1.0, 1.0, 0.0) * level.player.width / 2.0);
    Bounds { min, max: max + Vec3::Z * level.player.standing_height }
}

/// The points of a link at which a player touches a volume.
fn feet_within(level: &Level, link: &Link, volume: Bounds) -> impl Iterator<Item = Vec3> {
    let (from, to) = level.ends(link);
    let samples = (from.distance(to) / SAMPLE_SPACING).ceil().max(1.0);
    let points = (0..=samples as u32).map(move |sample| from.lerp(to, sample as f32 / samples));
    points.filter(move |feet| body(level, Bounds::around([*feet])).touches(&volume))
}

/// A prop is taken to keep to the room that its origin is in. One that is sunk into a wall may be on either side.
fn is_behind_a_wall(context: &CheckContext, spot: &BlindSpot, feet: Vec3) -> bool {
    let middle = spot.position + Vec3::Z * 16.0;
    spot.kind == BlindSpotKind::MissingModel
        && context.survey.is_line_free(middle, middle + Vec3::Z)
        && !context.survey.is_line_free(feet + Vec3::Z * 32.0, middle)
}

/// Whether it is a camera that lets players go by itself, or that has been switched off again.
fn has_let_go(context: &CheckContext, level: &Level, executor: &PlanExecutor, spot: &BlindSpot) -> bool {
    let (Some(label), Cue::Input(unknown)) = (&spot.entity, spot.cue) else { return false };
    let camera = context.map_world.entity(label);
    let is_switched_off = || {
        let times = executor.simulation().input_times(level.unknowns[unknown].device);
        times.is_some_and(|it| it.last > it.first)
            && receivers_of(context.map, "disable").contains(&(label.entity as usize))
    };
    EntityClass::of(camera).has_trait(ClassTrait::Cutscene)
        && (!Spawnflag::InfiniteHold.is_set(camera) || is_switched_off())
}

/// When the simulated players, or the map, may first have given a cue.
fn active_since(context: &CheckContext, level: &Level, executor: &PlanExecutor, cue: Cue) -> Option<f32> {
    let prompted_at = |unknown: usize| {
        let device = level.unknowns[unknown].device;
        if level.devices[device.index()].mechanism == (Mechanism::Unknown { unprompted: true }) {
            return Some(0.0);
        }
        Some(executor.simulation().input_times(device)?.first)
    };
    match cue {
        Cue::Start => Some(0.0),
        Cue::Touch(volume) => {
            let mut taken = executor.taken_links().iter();
            Some(taken.find(|taken| feet_within(level, taken.link, volume).next().is_some())?.seconds)
        }
        Cue::Input(unknown) => {
            let others = &context.map_world.entity_io().prompts[unknown].by_unknowns;
            others
                .iter()
                .map(|other| *other as usize)
                .chain([unknown])
                .filter_map(prompted_at)
                .reduce(f32::min)
        }
    }
}

/// What keeps players from giving a cue.
fn without_cue(level: &Level, cue: Cue) -> Option<Restriction> {
    match cue {
        Cue::Start => None,
        Cue::Touch(volume) => {
            let touches = |link: &&Link| feet_within(level, link, volume).next().is_some();
            Some(Restriction::without_links(level.links.iter().filter(touches)))
        }
        Cue::Input(unknown) => {
            let controls = level.buttons.iter().chain(&level.triggers);
            let activators = controls.filter(|control| control.unknowns.contains(&(unknown as u32)));
            Some(Restriction { controls: activators.map(|it| it.device).collect(), ..Restriction::default() })
        }
    }
}
