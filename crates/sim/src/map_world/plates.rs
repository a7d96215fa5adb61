//! Which physics objects set off which of the triggers that notice any.

use std::collections::BTreeSet;

use glam::Vec3;
use waysmith_entity_io::{admits_object, passes_filter, receivers_of};
use waysmith_game::{ClassTrait, EntityClass, EntityRole, Hull, TouchEffect};
use waysmith_level::{Activation, DeviceInput, DeviceState, Lifter, Wire};
use waysmith_map::{Bounds, Contents, Entity, Solid};
use waysmith_physics::Collider;

use super::MapWorld;
use super::objects::LooseObject;

/// Besides the boxes, this many objects are planned with for one plate, the nearest ones.
const MAX_SMALL_OBJECTS: usize = 3;
/// With more pairs of a trigger and an entity, no filter is looked at.
const MAX_PAIRS: usize = 4_000_000;

/// A trigger that notices physics objects. The sets have the indices of entities.
pub struct ObjectTrigger {
    /// Its index among the triggers.
    pub trigger: u32,
    /// The objects that are sure to set it off.
    pub admitted: BTreeSet<usize>,
    /// Those of them that come to rest in it.
    pub occupants: BTreeSet<usize>,
    /// Those of them that are worth carrying there, whatever their shape.
    pub weights: BTreeSet<usize>,
    /// Players can do all that an object can: they touch it too, and it does not matter whether they stay.
    pub is_for_players: bool,
    /// Something else may set it off, or may do so in a way that is not followed.
    pub has_strays: bool,
}

impl MapWorld<'_> {
    pub(super) fn find_object_triggers(&self) -> Vec<ObjectTrigger> {
        let io = &self.entity_io;
        let indices = (0..io.triggers.len() as u32)
            .filter(|it| io.triggers[*it as usize].by.contains(&Activation::Box));
        let indices = Vec::from_iter(indices);
        if indices.is_empty() {
            return Vec::new();
        }
        let entities = &self.shapes.map.entities;
        let are_too_many = indices.len() * entities.len() > MAX_PAIRS;
        let others = Vec::from_iter((0..entities.len()).filter(|index| self.may_be_other_body(*index)));
        let held = io.wires.iter().filter(|wire| wire.output == "onendtouch");
        let held = BTreeSet::from_iter(held.map(|wire| wire.from));
        let removed = io.wires.iter().filter(|wire| wire.input == DeviceInput::Kill);
        let unsure = BTreeSet::from_iter(
            removed.map(|wire| wire.to).chain(io.unknowns.iter().flat_map(|it| it.affects.clone())),
        );
        let (moved, renamed) = (self.objects_moved_by_map(), receivers_of(self.shapes.map, "addoutput"));
        let describe = |trigger: u32| {
            let control = &io.triggers[trigger as usize];
            let mut found = ObjectTrigger {
                trigger,
                admitted: BTreeSet::new(),
                occupants: BTreeSet::new(),
                weights: BTreeSet::new(),
                is_for_players: control.by.contains(&Activation::Touch) && !held.contains(&control.device),
                has_strays: are_too_many,
            };
            if are_too_many {
                return found;
            }
            let entity = self.entity(&control.label);
            let may_pass =
                |other: &usize| passes_filter(&self.names, entity, &entities[*other], None) != Some(false);
            // Players in teams drop their weapons and throw grenades.
            let profile = self.shapes.profile;
            let drops_weapons = !profile.teams.is_empty() && !profile.body.weapons.is_empty();
            found.has_strays =
                others.iter().any(may_pass) || (drops_weapons && entity.text("filtername").is_empty());
            let admitted = self.admit_objects(&mut found, entity);
            found.has_strays |=
                admitted.iter().any(|object| object.device.is_some_and(|id| unsure.contains(&id)))
                    || self.objects.iter().any(|object| {
                        let may_get_there =
                            moved.contains(&object.entity) && found.admitted.contains(&object.entity);
                        may_get_there
                            || (renamed.contains(&object.entity) && !entity.text("filtername").is_empty())
                    });
            // A plan puts one box on a plate.
            let counts = |wire: &Wire| {
                wire.from == control.device
                    && wire.for_each
                    && matches!(wire.input, DeviceInput::Add | DeviceInput::Subtract)
            };
            found.has_strays |= admitted.len() > 1 && io.wires.iter().any(counts);
            if !found.is_for_players {
                let distance =
                    |object: &&LooseObject| object.placement.origin.distance(control.label.position);
                let mut lifted =
                    Vec::from_iter(admitted.into_iter().filter(|object| object.lifted_by.is_some()));
                lifted.sort_by_key(|object| {
                    (object.lifted_by != Some(Lifter::Hands), distance(object).to_bits())
                });
                found.weights = lifted.iter().take(MAX_SMALL_OBJECTS).map(|object| object.entity).collect();
            }
            found
        };
        indices.into_iter().map(describe).collect()
    }

    /// Fills in the objects that a trigger admits and those that are in it. Returns the former.
    fn admit_objects(&self, found: &mut ObjectTrigger, trigger: &Entity) -> Vec<&LooseObject> {
        let solids = self.shapes.solids(trigger, trigger.placement());
        let volume =
            Collider::new(solids.into_iter().map(|solid| Solid { contents: Contents::SOLID, ..solid }));
        let touches = |space: Bounds, rise: f32| {
            let hull = Hull { half: space.size() / 2.0 };
            let trace =
                volume.sweep(hull, space.centre().with_z(space.min.z), Vec3::Z * rise, Contents::SOLID);
            trace.hit() || trace.started_solid
        };
        let mut admitted = Vec::new();
        for object in &self.objects {
            let entity = &self.shapes.map.entities[object.entity];
            let verdict = admits_object(&self.names, trigger, entity, object.mass);
            let Some(space) = object.space.filter(|_| verdict == Some(true)) else {
                found.has_strays |= verdict != Some(false);
                continue;
            };
            found.admitted.insert(object.entity);
            admitted.push(object);
            // An object touches triggers only once it has moved.
            let is_inside = touches(space, 0.0) && !object.is_asleep && !object.is_held_fast;
            if is_inside {
                found.occupants.insert(object.entity);
            }
            let is_there = object.device.is_none_or(|id| {
                (self.entity_io.devices[id.index()].start == DeviceState::Gone) == object.thaws
            });
            found.has_strays |= touches(space, object.fall) && !(is_inside && is_there);
        }
        admitted
    }

    /// The loose objects that a teleport names, or that lie in a push or a teleport which acts on them.
    fn objects_moved_by_map(&self) -> BTreeSet<usize> {
        let teleports = EntityRole::PointTeleport.entities_in(self.shapes.map);
        let mut moved = BTreeSet::from_iter(teleports.flat_map(|it| self.names.all(it.text("target"))));
        let entities = &self.shapes.map.entities;
        for (index, trigger) in entities.iter().enumerate() {
            use TouchEffect::{Catapult, Convey, Push, Teleport};
            let touch = EntityClass::of(trigger).touch;
            if !matches!(touch, Push | Teleport | Catapult | Convey) {
                continue;
            }
            let volume = self.bounds(index).grown(Vec3::ONE);
            let is_moved = |it: &&LooseObject| {
                it.space.is_some_and(|space| space.touches(&volume))
                    && (touch == Convey
                        || admits_object(&self.names, trigger, &entities[it.entity], it.mass) != Some(false))
            };
            moved.extend(self.objects.iter().filter(is_moved).map(|it| it.entity));
        }
        moved
    }

    /// Whether physics may come to move an entity that is no loose object.
    fn may_be_other_body(&self, index: usize) -> bool {
        let entity = &self.shapes.map.entities[index];
        let class = EntityClass::of(entity);
        if class.is_physical() {
            // Only damage or the gravity gun frees an obstacle that has no device.
            return self.shapes.is_obstacle(entity) && self.entity_io.device_of(index).is_none();
        }
        // The suit goes to the first player who comes near it.
        if self.shapes.profile.survival.suit.as_deref() == Some(entity.class()) {
            return false;
        }
        (class.role == EntityRole::Passive && class.may_do_anything())
            || class.has_trait(ClassTrait::Character)
            || (self.shapes.profile.role(entity.class()).is_pickup() && entity.brush_model().is_none())
    }
}
