//! Shorthand for entities, and a fixture that runs their entity I/O.

use glam::Vec3;
use waysmith_entity_io::{
    Activator, Device, DeviceId, DeviceInput, DeviceState, EntityIo, IoContext, IoLimitExceeded, IoState,
    TracedControl,
};
use waysmith_game::Profile;
use waysmith_map::{Bounds, Entity, Map};

pub fn named(class: &str, name: &str) -> Entity {
    Entity::new(class).with("targetname", name)
}

/// It takes a second to open, and stays open.
pub fn door(name: &str) -> Entity {
    named("func_door", name).with("speed", 64).with("wait", -1)
}

/// It can be pressed again after a second.
pub fn button(name: &str, output: &str) -> Entity {
    named("func_button", name).with("spawnflags", 1025).with("OnPressed", output)
}

pub fn at_start(output: &str) -> Entity {
    Entity::new("logic_auto").with("OnMapSpawn", output)
}

pub fn relay(name: &str, output: &str) -> Entity {
    named("logic_relay", name).with("OnTrigger", output)
}

/// Every model is a cube of 64.
pub fn try_read(entities: impl IntoIterator<Item = Entity>) -> Result<EntityIo, IoLimitExceeded> {
    try_read_in("hl2", entities)
}

pub fn try_read_in(
    game: &str,
    entities: impl IntoIterator<Item = Entity>,
) -> Result<EntityIo, IoLimitExceeded> {
    let entities: Vec<_> = [Entity::new("worldspawn")].into_iter().chain(entities).collect();
    let context = IoContext {
        model_bounds: &vec![Bounds { min: Vec3::splat(-32.0), max: Vec3::splat(32.0) }; entities.len()],
        profile: &Profile::named(game).unwrap(),
        entry: waysmith_entity_io::MapEntry::NewGame,
    };
    EntityIo::of(&Map { entities, ..Map::default() }, &context)
}

pub struct IoFixture(pub EntityIo);

impl IoFixture {
    pub fn new(entities: impl IntoIterator<Item = Entity>) -> Self {
        Self(try_read(entities).unwrap())
    }

    pub fn id(&self, name: &str) -> DeviceId {
        let device = self.0.devices.iter().find(|device| device.label.name == name).unwrap();
        self.0.device_of(device.label.entity as usize).unwrap()
    }

    pub fn device(&self, name: &str) -> &Device {
        &self.0.devices[self.id(name).index()]
    }

    pub fn control(&self, name: &str) -> &TracedControl {
        self.0.buttons.iter().chain(&self.0.triggers).find(|control| control.label.name == name).unwrap()
    }

    pub fn names(&self, ids: impl IntoIterator<Item = DeviceId>) -> Vec<&str> {
        ids.into_iter().map(|id| self.0.devices[id.index()].label.name.as_str()).collect()
    }

    pub fn changed_by(&self, name: &str) -> Vec<&str> {
        let mut names = self.names(self.control(name).effects.iter().map(|effect| effect.device));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The names of the devices that something unmodelled may change.
    pub fn in_doubt(&self) -> Vec<&str> {
        self.names(self.0.unknowns.iter().flat_map(|unknown| unknown.affects.clone()))
    }

    pub fn started(&self) -> IoState<'_> {
        IoState::start(&self.0.devices, &self.0.wires)
    }

    /// Where something stands after each use, with time between them for all to come to rest.
    pub fn states_after(&self, watched: &str, uses: &[&str]) -> Vec<DeviceState> {
        let mut running = self.started();
        let after = |name: &&str| {
            running.send(self.id(name), DeviceInput::Use, Activator::default());
            assert!(running.run(10.0));
            running.state(self.id(watched))
        };
        uses.iter().map(after).collect()
    }
}
