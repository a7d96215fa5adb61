//! Where a map changes a player's gravity, speed or keys, and what a player may have afterwards.

use glam::Vec3;
use waysmith_entity_io::PlayerFilter;
use waysmith_entity_io::START_UP_SECONDS;
use waysmith_game::{Hull, Keys, ModifierChange, Modifiers};
use waysmith_level::{DeviceId, DeviceInput, DeviceState, Mechanism, Wire};
use waysmith_map::{Contents, Solid, leading_number};
use waysmith_physics::{Collider, Launch, TriggerEffects, World};

use super::MapWorld;
use crate::jump_envelope::JumpEnvelope;
use crate::spot::Spot;

/// A hull of this width is in a volume at some point of any lattice row that crosses it, and at none of a row beside
/// which a player has room to pass.
const CORE_WIDTH: f32 = 17.0;

/// Wires are followed back through so many relays, each with so many inputs.
const MAX_RELAYS: usize = 2;
const MAX_RELAY_INPUTS: usize = 8;

/// One change that a map can make.
#[derive(Clone, Copy)]
pub struct ModifierSource {
    /// The index of the entity that makes it.
    pub entity: usize,
    pub change: ModifierChange,
    pub occasion: Occasion,
    /// It happens to every player on each such occasion, at once.
    pub is_sure: bool,
}

/// When a change is made.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    /// As the map begins.
    Start,
    /// On a touch of the trigger with this entity index.
    Touch(usize),
    /// At some time, wherever the player is then.
    Anywhere,
}

pub struct ModifierSources {
    pub all: Vec<ModifierSource>,
    volumes: Collider,
    /// For each piece of `volumes`, an index into `all`.
    owners: Vec<usize>,
}

impl MapWorld<'_> {
    pub fn modifier_sources(&self) -> ModifierSources {
        let entities = self.shapes.map.entities.iter().enumerate();
        let gravity_triggers = entities.filter_map(|(index, entity)| {
            let change = ModifierChange::Gravity(TriggerEffects::of(&self.names, entity)?.gravity?);
            Some(ModifierSource { entity: index, change, occasion: Occasion::Touch(index), is_sure: true })
        });
        let mut all = Vec::from_iter(gravity_triggers.chain(self.speed_sources()));
        let (mut solids, mut owners) = (Vec::new(), Vec::new());
        for (index, source) in all.iter_mut().enumerate() {
            let Occasion::Touch(trigger) = source.occasion else { continue };
            let appearances = self.appearances(trigger);
            source.is_sure &= match &appearances[..] {
                [only] => only.when == [None; 2] || source.entity != trigger,
                _ => false,
            };
            for appearance in appearances {
                solids.extend(self.shapes.solids(&self.shapes.map.entities[trigger], appearance.placement));
            }
            owners.resize(solids.len(), index);
        }
        let volumes =
            Collider::new(solids.into_iter().map(|solid| Solid { contents: Contents::SOLID, ..solid }));
        ModifierSources { all, volumes, owners }
    }

    /// No player is faster over the ground, with all the help that the map's pushes and speed modifiers give.
    pub fn top_speed(&self) -> f32 {
        let profile = self.shapes.profile;
        let help = |entity: usize| {
            let effects = self.trigger_effects(entity).filter(|_| !self.appearances(entity).is_empty())?;
            let throw = |launch: Launch| {
                launch.velocity(self.bounds(entity).centre(), Vec3::ZERO, profile.server.gravity)
            };
            Some(effects.launch.map_or(effects.push, throw).truncate().length())
        };
        let fastest_push = (0..self.shapes.map.entities.len()).filter_map(help).fold(0.0, f32::max);
        let factors =
            self.speed_sources().into_iter().map(|source| Modifiers::NONE.after(source.change).speed);
        (JumpEnvelope::new(profile, true).speed + fastest_push) * factors.fold(1.0, f32::max)
    }

    /// The speed modifiers, once for each speed that they are given and each occasion for that.
    fn speed_sources(&self) -> Vec<ModifierSource> {
        let io = &self.entity_io;
        let is_speed_mod = |wire: &&Wire| io.devices[wire.to.index()].mechanism == Mechanism::SpeedMod;
        let settings =
            Vec::from_iter(io.wires.iter().filter(is_speed_mod).filter(|it| it.input == DeviceInput::Set));
        if settings.is_empty() {
            return Vec::new();
        }
        let mut wires_to = vec![Vec::new(); io.devices.len()];
        for wire in &io.wires {
            wires_to[wire.to.index()].push(wire);
        }
        // What works only once may be passed freely afterwards, by a player whom another wire has set right.
        let tracer = OccasionTracer { map_world: self, wires_to, once_is_enough: settings.len() == 1 };
        let mut sources = Vec::new();
        for wire in settings {
            let device = &io.devices[wire.to.index()];
            let keys = Keys::suppressed_by(self.entity(&device.label));
            let speeds =
                wire.value.as_deref().map_or(vec![1.0, Modifiers::LIMIT], |text| vec![leading_number(text)]);
            let is_plain = speeds.len() == 1 && device.states == [DeviceState::On];
            let occasions =
                tracer.occasions_of(wire, MAX_RELAYS).unwrap_or_else(|| vec![(Occasion::Anywhere, false)]);
            for (occasion, is_sure) in occasions {
                sources.extend(speeds.iter().map(|speed| ModifierSource {
                    entity: device.label.entity as usize,
                    change: ModifierChange::Speed(*speed, keys),
                    occasion,
                    is_sure: is_sure && is_plain,
                }));
            }
        }
        sources
    }
}

/// Follows wires backwards to what fires them.
struct OccasionTracer<'a> {
    map_world: &'a MapWorld<'a>,
    /// By device.
    wires_to: Vec<Vec<&'a Wire>>,
    once_is_enough: bool,
}

impl OccasionTracer<'_> {
    /// Each occasion that fires a wire at once, and whether it always does. `None` if it may fire at other times.
    fn occasions_of(&self, wire: &Wire, relays_left: usize) -> Option<Vec<(Occasion, bool)>> {
        let io = &self.map_world.entity_io;
        let (sender, inputs) = (&io.devices[wire.from.index()], &self.wires_to[wire.from.index()]);
        let is_reliable = |once: bool, is_input_harmless: fn(DeviceInput) -> bool| {
            sender.start == DeviceState::On
                && inputs.iter().all(|it| is_input_harmless(it.input))
                && (self.once_is_enough || !(once || wire.times.is_some()))
        };
        match sender.mechanism {
            Mechanism::Start if wire.delay > START_UP_SECONDS => None,
            _ if wire.delay > 0.0 && sender.mechanism != Mechanism::Start => None,
            // In a game with teams, a speed modifier needs a player for its activator.
            Mechanism::Start => Some(vec![(Occasion::Start, self.map_world.shapes.profile.teams.is_empty())]),
            Mechanism::Trigger { once, .. }
                if ["onstarttouch", "ontrigger"].contains(&wire.output.as_str()) =>
            {
                let admits_all = self.admits_all(wire.from);
                Some(vec![(
                    Occasion::Touch(sender.label.entity as usize),
                    admits_all && is_reliable(once, |_| false),
                )])
            }
            Mechanism::Relay { once, .. }
                if wire.output == "ontrigger" && inputs.len() <= MAX_RELAY_INPUTS =>
            {
                let is_sure = is_reliable(once, |input| input == DeviceInput::Trigger);
                let mut found = Vec::new();
                for input in inputs.iter().filter(|it| it.input == DeviceInput::Trigger) {
                    let behind = self.occasions_of(input, relays_left.checked_sub(1)?)?;
                    found.extend(
                        behind.into_iter().map(|(occasion, was_sure)| (occasion, was_sure && is_sure)),
                    );
                }
                Some(found)
            }
            _ => None,
        }
    }

    fn admits_all(&self, trigger: DeviceId) -> bool {
        let MapWorld { entity_io: io, names, .. } = self.map_world;
        io.players_admitted(names, self.map_world.entity(&io.devices[trigger.index()].label))
            == PlayerFilter::All
    }
}

impl ModifierSources {
    /// Whether the map may change where a player can get to.
    pub fn matter(&self) -> bool {
        self.all.iter().any(|source| Modifiers::NONE.after(source.change).of_movement() != Modifiers::NONE)
    }

    /// All that a player may have as the map begins.
    pub fn outcomes_at_start(&self) -> Vec<Modifiers> {
        let at_start = Vec::from_iter(self.all.iter().filter(|source| source.occasion == Occasion::Start));
        if let [only] = at_start[..]
            && only.is_sure
        {
            return vec![Modifiers::NONE.after(only.change)];
        }
        at_start.iter().map(|source| Modifiers::NONE.after(source.change)).chain([Modifiers::NONE]).collect()
    }

    /// The indices of the sources whose triggers a moving hull touches.
    pub fn touched(&self, hull: Hull, start: Vec3, delta: Vec3) -> Vec<usize> {
        let mut found = Vec::new();
        self.volumes
            .for_each_touched(hull, start, delta, Contents::SOLID, |piece| found.push(self.owners[piece]));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// All that a player who comes with `before` may have at a spot, by standing there or by jumping over it.
    pub fn outcomes_at(&self, world: &World, spot: &Spot, before: Modifiers) -> Vec<Modifiers> {
        let (body, feet) = (&world.profile.body, spot.position);
        let jump = Vec3::Z * JumpEnvelope::under(&world.profile, before, true).highest_ledge();
        let before = if spot.is_on_ladder() { before.after_ladder() } else { before };
        if self.touched(body.hull(false), feet, jump).is_empty() {
            return vec![before];
        }
        let jump = world.sweep(body.hull(true), feet, jump).end - feet;
        let core = Hull::new(CORE_WIDTH, body.crouched_height);
        let [low, high] = [feet, feet + jump].map(|at| self.touched(core, at, Vec3::ZERO));
        let (sure, optional): (Vec<usize>, Vec<usize>) =
            (self.touched(body.hull(true), feet, jump).into_iter())
                .partition(|index| self.all[*index].is_sure && low.contains(index) && high.contains(index));
        let after = sure.iter().fold(before, |modifiers, index| modifiers.after(self.all[*index].change));
        // Triggers that overlap may act in either order.
        let others = sure.iter().chain(&optional).map(|index| after.after(self.all[*index].change));
        std::iter::once(after).chain(others).collect()
    }
}
