//! The targets that a map has.

use glam::Vec3;
use waysmith_game::{ChargerKind, ClassTrait, EntityClass, EntityRole, Hull};
use waysmith_level::{Activation, DeviceId, DeviceState, Goal, Lifter, Mechanism, Tag, UnplacedEntity};
use waysmith_map::{Bounds, Contents, Entity, Placement, Solid};
use waysmith_physics::{Appearance, BaseStates, Collider};

use crate::entity_tags::{tag_of, unplaced};
use crate::map_world::MapWorld;

use super::{GRAVITY_GUN_REACH, ITEM_RADIUS, LONGEST_BUMP, LONGEST_SHOT, Subject, Target, USE_REACH};

/// A box that stands in for an entity without a model.
fn stand_in(subject: &Subject, means: Activation, placement: &Placement) -> Option<Solid> {
    const CHARACTER: Bounds = Bounds { min: Vec3::new(-12.0, -12.0, 0.0), max: Vec3::new(12.0, 12.0, 48.0) };
    let (bounds, placement) = match subject {
        Subject::Trigger(_) if means == Activation::Shoot => {
            (CHARACTER, Placement { angles: Vec3::ZERO, ..*placement })
        }
        Subject::HealthCharger | Subject::ArmorCharger => {
            (Bounds { min: Vec3::new(0.0, -12.0, -16.0), max: Vec3::new(8.0, 12.0, 16.0) }, *placement)
        }
        Subject::Box(_) => (Bounds::around([Vec3::ZERO]).grown(Vec3::splat(4.0)), *placement),
        Subject::Button(_) | Subject::Trigger(_) | Subject::Place(_) => (
            Bounds::around([Vec3::ZERO]).grown(Vec3::splat(ITEM_RADIUS)),
            Placement { angles: Vec3::ZERO, ..*placement },
        ),
    };
    Solid::cuboid(bounds, Contents::SOLID).placed(&placement)
}

/// A moving target is shot at any of the first nodes of its track.
fn along_track(map_world: &MapWorld, entity: &Entity, appearances: &[Appearance]) -> Vec<Appearance> {
    const MAX_NODES: usize = 4;
    let next = |from: &Entity| map_world.names().find(from.text("target"));
    let mut stops = Vec::from_iter(
        std::iter::successors(next(entity), |node| next(node)).take(MAX_NODES).map(Entity::origin),
    );
    stops.extend(stops.is_empty().then(|| entity.origin()));
    let at = |it: Appearance| {
        stops.iter().map(move |&origin| Appearance { placement: Placement { origin, ..it.placement }, ..it })
    };
    appearances.iter().copied().flat_map(at).collect()
}

/// For a trigger that has no room for a player, and that an object need only touch: the hull of what is held into it.
fn handed_in(map_world: &MapWorld, subject: &Subject, bounds: Bounds) -> Option<Hull> {
    let (world, io) = (map_world.world().based_on(BaseStates::Start), map_world.entity_io());
    let plate = map_world.object_triggers().iter().find(|it| *subject == Subject::Trigger(it.trigger))?;
    let device = io.triggers[plate.trigger as usize].device;
    let has_room = |z: f32| world.fits(world.profile.body.hull(true), bounds.centre().with_z(z));
    if has_room(bounds.min.z)
        || has_room(bounds.max.z + 1.0)
        || io.wires.iter().any(|it| it.from == device && it.output == "onendtouch")
    {
        return None;
    }
    let spaces = plate.admitted.iter().filter_map(|it| map_world.object(*it)?.space);
    spaces.map(|space| space.size().min_element()).reduce(f32::max).map(|side| Hull::new(side, side))
}

impl Target {
    /// Everything in the map that a waypoint may be tagged for.
    pub fn all(map_world: &MapWorld, goal: Option<&Goal>) -> Vec<Target> {
        let mut targets = Vec::new();
        let mut add = |entity: u32, subject: Subject, means: Activation| {
            targets.extend(Target::of_entity(map_world, entity as usize, subject, means))
        };
        let io = map_world.entity_io();
        let buttons = io.buttons.iter().zip((0..).map(Subject::Button));
        let triggers = io.triggers.iter().zip((0..).map(Subject::Trigger));
        for (control, subject) in buttons.chain(triggers) {
            for &means in &control.by {
                // Whatever can be used need not be bumped into as well.
                if means != Activation::Touch || !control.by.contains(&Activation::Use) {
                    add(control.label.entity, subject.clone(), means);
                }
            }
        }
        for (loose, index) in map_world.boxes().iter().zip(0..).filter(|(loose, _)| loose.lifted_by.is_some())
        {
            add(loose.label.entity, Subject::Box(index), Activation::Use);
        }
        for (entity, index) in map_world.shapes().map.entities.iter().zip(0..) {
            let role = map_world.world().profile.role(entity.class());
            if let Some(charger) = role.charger() {
                let subject = match charger {
                    ChargerKind::Health => Subject::HealthCharger,
                    ChargerKind::Armor => Subject::ArmorCharger,
                };
                add(index, subject, Activation::Use);
            } else if (role.is_objective() || role.is_pickup()) && entity.brush_model().is_some() {
                add(index, Subject::Place(tag_of(&map_world.world().profile, entity)), Activation::Touch);
            } else if EntityRole::of(entity) == EntityRole::ChangeLevel {
                add(index, Subject::Place(Tag::Exit { map: entity.text("map").into() }), Activation::Touch);
            }
        }
        if let Some(Goal { entity: Some(goal), .. }) = goal
            && map_world.shapes().model_bounds(map_world.entity(goal)) != Bounds::EMPTY
        {
            let is_solid = map_world.shapes().is_obstacle(map_world.entity(goal));
            let means = if is_solid { Activation::Use } else { Activation::Touch };
            add(goal.entity, Subject::Place(Tag::Goal), means);
        }
        targets
    }

    /// The buttons with an effect on a device, as far as they are used or bumped into.
    pub fn buttons_for(map_world: &MapWorld, device: DeviceId) -> Vec<Target> {
        let mut targets = Vec::new();
        for (button, index) in map_world.entity_io().buttons.iter().zip(0..) {
            if let Some(means) =
                [Activation::Use, Activation::Touch].into_iter().find(|it| button.by.contains(it))
                && button.effects.iter().any(|effect| effect.device == device)
            {
                targets.extend(Self::of_entity(
                    map_world,
                    button.label.entity as usize,
                    Subject::Button(index),
                    means,
                ));
            }
        }
        targets
    }

    /// A target for each place in which the entity can be reached.
    fn of_entity(map_world: &MapWorld, index: usize, subject: Subject, means: Activation) -> Vec<Self> {
        let entity: &Entity = &map_world.shapes().map.entities[index];
        let device = map_world.entity_io().device_of(index);
        let door = device
            .map(|id| &map_world.entity_io().devices[id.index()])
            .filter(|device| matches!(device.mechanism, Mechanism::Door { .. }));
        let is_exit = matches!(subject, Subject::Trigger(_))
            && device
                .is_some_and(|id| map_world.entity_io().devices[id.index()].mechanism == Mechanism::Exit);
        let own_dynamic = device.and_then(|device| map_world.dynamic_of(device));
        let foothold = device.and_then(|id| map_world.entity_io().facts[id.index()].foothold);
        let foothold =
            foothold.filter(|_| matches!(subject, Subject::Trigger(_)) && means != Activation::Shoot);
        // A door is worked where it is closed. A lift that starts on touch is also worked where it starts.
        let is_lift = map_world
            .lifts()
            .iter()
            .any(|lift| Some(lift.dynamic) == own_dynamic && means == Activation::Touch);
        let can_close = door.is_some_and(|door| door.states.contains(&DeviceState::Closed));
        let is_wanted = |appearance: &Appearance| match appearance.when[0] {
            Some((dynamic, states)) if can_close && Some(dynamic) == own_dynamic => {
                map_world.device_states(dynamic, states).contains(&DeviceState::Closed)
                    || (is_lift && states == 1)
            }
            _ => true,
        };
        let reach = match (&subject, means) {
            (Subject::Box(index), _)
                if map_world.boxes()[*index as usize].lifted_by == Some(Lifter::GravityGun) =>
            {
                GRAVITY_GUN_REACH
            }
            (_, Activation::Use) => USE_REACH,
            (_, Activation::Shoot) => LONGEST_SHOT,
            (_, Activation::Touch | Activation::Box | Activation::Stay) => LONGEST_BUMP,
        };
        let mut appearances = map_world.appearances(index);
        // A teleport or a push that acts on no player is nowhere for them, but still notices objects.
        if means == Activation::Box
            && appearances.is_empty()
            && entity.get("onendtouch").is_none()
            && entity.text("parentname").is_empty()
        {
            appearances.push(Appearance { placement: entity.placement(), when: [None; 2] });
        }
        if EntityClass::of(entity).has_trait(ClassTrait::PopsUp) {
            appearances = along_track(map_world, entity, &appearances);
        }
        let mut targets = Vec::new();
        for mut appearance in appearances.into_iter().filter(is_wanted) {
            if let Some(object) = map_world.object(index).filter(|_| matches!(subject, Subject::Box(_))) {
                appearance.placement = object.placement;
            }
            let mut solids = map_world.shapes().solids(entity, appearance.placement);
            if solids.is_empty() && entity.brush_model().is_none() {
                solids.extend(stand_in(&subject, means, &appearance.placement));
            }
            if solids.is_empty() {
                continue;
            }
            let bounds = Bounds::of_solids(&solids);
            targets.push(Self {
                handed_in: handed_in(map_world, &subject, bounds).filter(|_| means == Activation::Box),
                subject: subject.clone(),
                means,
                entity: UnplacedEntity { position: map_world.label(index).position, ..unplaced(entity) },
                bounds,
                when: appearance.when.into_iter().flatten().collect(),
                is_door: door.is_some(),
                is_exit,
                wants_waypoint: reach != GRAVITY_GUN_REACH,
                own_dynamic: own_dynamic.filter(|_| foothold.is_none()),
                foothold: foothold.map(|space| (appearance.placement, space)),
                shape: Collider::new(
                    solids.into_iter().map(|solid| Solid { contents: Contents::SOLID, ..solid }),
                ),
                is_solid: map_world.shapes().is_obstacle(entity),
                can_be_struck: matches!(subject, Subject::Button(_))
                    && !map_world.shapes().profile.body.needs_scope,
                reach,
            });
        }
        targets
    }
}
