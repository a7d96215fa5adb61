//! Where players leave a map, and with what.

use std::collections::BTreeSet;

use glam::Vec3;
use itertools::Itertools;
use waysmith_entity_io::given_by;
use waysmith_game::{EntityClass, EntityRole, Influence, PickupKind};
use waysmith_level::{
    Device, DeviceId, DeviceMemory, DeviceState, Level, Mechanism, Tag, WaypointId, WeaponKind,
};
use waysmith_map::Bounds;
use waysmith_navgen::inspect::{EndingKind, landmark_of};
use waysmith_puzzle::Optimism;

use super::belongings::Belongings;
use crate::context::CheckContext;
use crate::planning::PlannerQuery;

/// A player who passes this near to a pickup touches it.
const PICKUP_REACH: f32 = 40.0;

/// The map as the simulated players of a plan left it.
#[derive(Clone)]
pub(crate) struct EndOfPlay {
    /// The level that the plan was for.
    pub level: Level,
    /// Where the player was when the exit fired.
    pub feet: Option<Vec3>,
    /// By device.
    pub memories: Vec<DeviceMemory>,
    /// The devices that got an input.
    pub used: BTreeSet<DeviceId>,
}

/// How players leave by the goal, if that is a level transition.
#[derive(Clone, Debug)]
pub struct Departure {
    /// The name of the map that they leave.
    pub(crate) from: String,
    /// The name of the next map, as the exit has it.
    pub to: String,
    /// The name of the exit's landmark.
    pub landmark: String,
    pub(crate) offset: Option<Vec3>,
    pub(crate) belongings: Belongings,
}

impl Departure {
    /// Without an `end`, nobody is known to get to the exit, and so little is known of what they bring.
    pub(crate) fn of(context: &CheckContext, end: Option<&EndOfPlay>) -> Option<Self> {
        let exit = context.survey.ends.ending(context.level.goal.as_ref()?.device?)?;
        let entity = context.map_world.entity(&exit.label);
        let landmark = landmark_of(context.map_world, entity).filter(|_| exit.kind == EndingKind::Exit)?;
        let feet = end.and_then(|end| end.feet);
        let mut belongings = context.belongings.clone();
        belongings.is_complete &=
            end.is_some() && context.blind_spots().acting_in(Influence::Arm, Bounds::WORLD).is_none();
        add_equipment(context, end, &mut belongings);
        add_pickups(context, end, &mut belongings);
        add_globals(context, end, &mut belongings);
        Some(Self {
            from: context.input.name.into(),
            to: exit.map.clone()?,
            landmark: entity.text("landmark").into(),
            offset: feet.map(|feet| feet - context.map.entities[landmark].origin()),
            belongings,
        })
    }
}

fn is_weapon(context: &CheckContext, class: &str) -> bool {
    context.input.profile.role(class).pickup() == Some(PickupKind::Weapon)
}

/// What outputs take from players, and give to them.
fn add_equipment(context: &CheckContext, end: Option<&EndOfPlay>, belongings: &mut Belongings) {
    let devices = || (0..).map(DeviceId).zip(&context.level.devices);
    let of_role = |role| {
        devices().filter(move |(_, it)| {
            EntityClass::named(&it.label.class).role == role
                && matches!(it.mechanism, Mechanism::Relay { .. })
        })
    };
    let was_used = |device: &DeviceId| end.is_some_and(|end| end.used.contains(device));
    if of_role(EntityRole::WeaponStrip).any(|(id, _)| end.is_none() || was_used(&id)) {
        belongings.sure.retain(|class| !is_weapon(context, class));
        belongings.missable.retain(|class, _| !is_weapon(context, class));
    }
    let is_armed = |end: &EndOfPlay| {
        devices().any(|(id, it)| {
            matches!(it.mechanism, Mechanism::Armed { .. })
                && end.memories[id.index()].state == DeviceState::On
        })
    };
    for (id, equip) in of_role(EntityRole::Equip) {
        for class in given_by(context.map_world.entity(&equip.label), context.input.profile) {
            if was_used(&id) && end.is_some_and(is_armed) {
                belongings.sure.insert(class.into());
            } else {
                belongings.missable.insert(class.into(), context.input.name.into());
            }
        }
    }
}

fn add_pickups(context: &CheckContext, end: Option<&EndOfPlay>, belongings: &mut Belongings) {
    let profile = context.input.profile;
    let is_kept = |class: &&str| {
        is_weapon(context, class)
            || profile.survival.suit.as_deref() == Some(class)
            || profile.entities.brought_along.iter().any(|own| own == class)
    };
    let tags = context.level.waypoints.iter().flat_map(|waypoint| &waypoint.tags);
    let reached = BTreeSet::from_iter(tags.filter_map(Tag::pickup_class));
    let io = context.map_world.entity_io();
    let pickups = context.map.entities.iter().enumerate().filter(|(_, entity)| is_kept(&entity.class()));
    for (class, devices) in pickups.map(|(index, it)| (it.class(), io.device_of(index))).into_group_map() {
        let may_exist =
            |id: DeviceId| io.devices[id.index()].states.iter().any(|it| *it != DeviceState::Gone);
        let is_at_hand = reached.contains(class) && devices.iter().any(|id| id.is_none_or(may_exist));
        let is_sure = |end: &EndOfPlay| {
            let exists =
                |id: DeviceId| io.devices[id.index()].start != DeviceState::Gone || end.used.contains(&id);
            devices.iter().any(|id| id.is_none_or(exists))
                && !is_taken_away(context, end, class)
                && !can_be_missed(context, &end.level, class)
        };
        if belongings.sure.contains(class) || (is_at_hand && end.is_some_and(is_sure)) {
            belongings.sure.insert(class.into());
        } else if is_at_hand || end.is_none() || !is_weapon(context, class) {
            belongings.missable.insert(class.into(), context.input.name.into());
        }
    }
    let Belongings { sure, missable, .. } = belongings;
    missable.retain(|class, _| !sure.contains(class));
}

/// Whether the plan strips the players, and leaves them with no weapon of that kind.
fn is_taken_away(context: &CheckContext, end: &EndOfPlay, class: &str) -> bool {
    let (devices, kinds) = (&context.level.devices, WeaponKind::of(context.input.profile, class));
    let strips = |id: &DeviceId| {
        devices
            .get(id.index())
            .is_some_and(|it| EntityClass::named(&it.label.class).role == EntityRole::WeaponStrip)
    };
    let is_lacking = |(device, memory): (&Device, &DeviceMemory)| {
        matches!(device.mechanism, Mechanism::Armed { with } if kinds.contains(&with))
            && memory.state != DeviceState::On
    };
    end.used.iter().any(strips) && devices.iter().zip(&end.memories).any(is_lacking)
}

/// Whether the level has a plan in which players touch no pickup of a class.
fn can_be_missed(context: &CheckContext, level: &Level, class: &str) -> bool {
    let has_one =
        |id: WaypointId| level.waypoint(id).tags.iter().any(|tag| tag.pickup_class() == Some(class));
    if level.players.starts.iter().copied().any(has_one) {
        return false;
    }
    let mut without = level.clone();
    let pickups = (0..level.waypoints.len() as u32).map(WaypointId).filter(|id| has_one(*id)).collect_vec();
    without.links.retain(|link| {
        let (from, to) = level.ends(link);
        pickups.iter().all(|id| {
            let pickup = level.waypoint(*id).position;
            let share = ((pickup - from).dot(to - from) / from.distance_squared(to).max(1.0)).clamp(0.0, 1.0);
            let passes_by = link.kind.is_on_foot() && from.lerp(to, share).distance(pickup) <= PICKUP_REACH;
            !(passes_by || link.to == *id) || context.has_room_to_pass(pickup, to - from)
        })
    });
    without.wires.retain(|wire| level.devices[wire.from.index()].label.class != class);
    for waypoint in &mut without.waypoints {
        waypoint.tags.retain(|tag| tag.pickup_class() != Some(class));
    }
    PlannerQuery::new(&without, Optimism::Pessimistic).is_solved(&context.budget.share(8))
}

/// A state that the plan changed counts as changed. One that only other steps would change is left to the players.
fn add_globals(context: &CheckContext, end: Option<&EndOfPlay>, belongings: &mut Belongings) {
    let io = context.map_world.entity_io();
    let is_global = |id: &DeviceId| {
        let device = &io.devices[id.index()];
        device.mechanism == Mechanism::Branch
            && EntityClass::named(&device.label.class).role == EntityRole::Global
    };
    let name_of = |id: &DeviceId| {
        context.map_world.entity(&io.devices[id.index()].label).text("globalstate").to_ascii_lowercase()
    };
    // The first entity of each name stands for all.
    for id in (0..io.devices.len() as u32).map(DeviceId).filter(is_global).unique_by(name_of) {
        let is_on_at_first = io.devices[id.index()].loaded.value != 0.0;
        let state = match end.filter(|end| end.used.contains(&id)) {
            Some(end) => Some(end.memories[id.index()].value != 0.0),
            None if (io.facts[id.index()].at_start.value != 0.0) != is_on_at_first => Some(!is_on_at_first),
            None if io.wires.iter().any(|wire| wire.to == id) => None,
            None if is_on_at_first => Some(true),
            None => continue,
        };
        belongings.globals.insert(name_of(&id), state);
    }
}
