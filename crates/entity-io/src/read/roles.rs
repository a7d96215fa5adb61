//! The node for each role of the entity table, from an entity's keyvalues and spawnflags.

use waysmith_game::{
    ClassTrait, EntityClass, EntityRole, PICKS_KEY, PickupKind, Profile, Spawnflag, starts_disabled,
};
use waysmith_map::{Bounds, Entity, NameIndex};

use super::doors;
use super::node::{Behaviour, IoNode, PlayerInputs};
use super::tracks::Tracks;
use super::{breakables, buttons, characters, masters, scenes, trains};
use crate::connection::connections;
use crate::device::{Activation, DeviceMemory, DeviceState, Mechanism};
use crate::filters::{self, PlayerFilter};

/// How many numbered keys a `logic_case` and a `logic_branch_listener` have.
const SLOTS: usize = 16;
/// Hammer's default `wait` for a trigger, in seconds. Nobody makes use of so short a pause.
const LONGEST_PLAIN_WAIT: f32 = 1.0;

pub fn node_of(
    entity: &Entity,
    names: &NameIndex,
    tracks: &Tracks,
    model: Bounds,
    profile: &Profile,
) -> IoNode {
    if let Some(mut node) = node_of_role(entity, names, tracks, model) {
        if profile.body.lacks_use_key {
            node.player_inputs.forbid(Activation::Use);
        }
        node
    } else if profile.role(entity.class()).is_pickup() && !Spawnflag::DenyPickup.is_set(entity) {
        pickup(profile.role(entity.class()).pickup() == Some(PickupKind::Health))
    } else {
        IoNode { behaviour: Behaviour::Fallback, ..IoNode::new(Mechanism::Passive, DeviceState::On) }
    }
}

/// `None` if the role takes no part in entity I/O, or if the entity's keys turn it off.
fn node_of_role(entity: &Entity, names: &NameIndex, tracks: &Tracks, model: Bounds) -> Option<IoNode> {
    let has = |flag: Spawnflag| flag.is_set(entity);
    Some(match EntityRole::of(entity) {
        EntityRole::SlidingDoor => doors::sliding_door(entity, model),
        EntityRole::RotatingDoor => doors::rotating_door(entity, model),
        EntityRole::PropDoor => doors::prop_door(entity, model),
        EntityRole::LinearMover => doors::linear_mover(entity, model),
        EntityRole::Platform => doors::platform(entity, model),
        EntityRole::Elevator => doors::elevator(entity),
        EntityRole::Train => trains::track_train(entity, model, tracks, names),
        EntityRole::CornerTrain => trains::corner_train(entity, model, tracks, names),

        EntityRole::Button if has(Spawnflag::DontMove) => buttons::button(entity, 0.0),
        EntityRole::Button => buttons::sliding(entity, model),
        EntityRole::RotatingButton => {
            buttons::turning(buttons::button(entity, entity.number("distance")), entity, model)
        }
        EntityRole::Wheel => buttons::turning(buttons::wheel(entity), entity, model),
        EntityRole::TimedButton => buttons::timed(entity),
        EntityRole::Look => look(entity, names),
        EntityRole::Trigger | EntityRole::TriggerOnce => trigger(entity, names),
        EntityRole::ChangeLevel | EntityRole::GameEnd => exit(entity),
        EntityRole::Finale => {
            IoNode { player_inputs: PlayerInputs::of(&[(Activation::Use, true)]), ..exit(entity) }
        }

        EntityRole::Wall | EntityRole::Rotator => switch(has(Spawnflag::StartsOff)),
        EntityRole::Brush => brush(entity)?,
        EntityRole::Ladder => switch(starts_disabled(entity)),
        EntityRole::DynamicProp if model == Bounds::EMPTY => return None,
        EntityRole::DynamicProp => switch(has(Spawnflag::StartsOff)),
        EntityRole::Beam if entity.number("damage") <= 0.0 => return None,
        EntityRole::Beam => switch(!has(Spawnflag::StartsOn) && !entity.text("targetname").is_empty()),
        EntityRole::Physbox if model == Bounds::EMPTY || !stays_frozen(entity) => return None,
        EntityRole::Physbox if EntityClass::of(entity).has_trait(ClassTrait::HealthFromModel) => {
            IoNode::new(Mechanism::Breakable, DeviceState::On)
        }
        EntityRole::Breakable | EntityRole::BreakableSurface | EntityRole::Physbox => {
            breakables::breakable(entity, names, model)
        }

        EntityRole::Auto => logic(entity, Mechanism::Start),
        EntityRole::Relay => relay(entity),
        EntityRole::PlainRelay | EntityRole::MultiManager => plain_relay(entity),
        EntityRole::Combination => logic(entity, Mechanism::Combination { cases: cases(entity) }),
        EntityRole::Scene | EntityRole::Sequence | EntityRole::Schedule => scenes::scene(entity),
        EntityRole::Enemy => characters::enemy(entity)?,
        EntityRole::CharacterMaker => characters::maker(entity, names)?,
        EntityRole::Branch => branch(entity),
        EntityRole::BranchListener => {
            logic(entity, Mechanism::Listener { branches: watched_branches(entity, names).len() as u32 })
        }
        EntityRole::Case => logic(
            entity,
            Mechanism::Case {
                cases: cases(entity),
                picks: entity.text(PICKS_KEY).split(' ').filter_map(|it| it.parse().ok()).collect(),
            },
        ),
        EntityRole::Compare => compare(entity),
        EntityRole::Timer => timer(entity),
        EntityRole::SpeedMod => speed_mod(),
        EntityRole::Counter => counter(entity),
        EntityRole::Filter => filter(entity, names)?,
        EntityRole::Master => logic(entity, Mechanism::Master { sources: 0 }),
        EntityRole::Global => masters::global(entity),
        EntityRole::Template => logic(entity, Mechanism::Template),

        EntityRole::Passive
        | EntityRole::World
        | EntityRole::PathNode
        | EntityRole::PathCorner
        | EntityRole::TrainControls
        | EntityRole::TeamBarrier
        | EntityRole::PhysicsClip
        | EntityRole::LadderDismount
        | EntityRole::EntityMaker
        | EntityRole::PointTeleport
        | EntityRole::PointHurt
        | EntityRole::LoadSaved
        | EntityRole::Equip
        | EntityRole::WeaponStrip => return None,
    })
}

fn on_unless(is_off: bool) -> DeviceState {
    if is_off { DeviceState::Off } else { DeviceState::On }
}

/// A pickup fires its outputs like a trigger that works once. Health is taken only by a player who is hurt.
fn pickup(is_health: bool) -> IoNode {
    IoNode {
        behaviour: if is_health { Behaviour::Fallback } else { Behaviour::OfPickup },
        player_inputs: PlayerInputs::of(&[(Activation::Touch, true)]),
        ..IoNode::new(Mechanism::Trigger { once: true, deaf_for: 0.0 }, DeviceState::On)
    }
}

fn trigger(entity: &Entity, names: &NameIndex) -> IoNode {
    let class = EntityClass::of(entity);
    let once = class.role == EntityRole::TriggerOnce
        || (!class.touch.acts_on_players() && entity.number("wait") < 0.0);
    let matters = |wait: &f32| *wait > LONGEST_PLAIN_WAIT && !once && entity.get("ontrigger").is_some();
    let deaf_for = Some(entity.number("wait").min(1e6)).filter(matters).unwrap_or(0.0);
    let by_boxes = filters::admits_boxes(names, entity);
    IoNode {
        player_inputs: PlayerInputs::of_trigger(by_boxes),
        ..IoNode::new(Mechanism::Trigger { once, deaf_for }, on_unless(starts_disabled(entity)))
    }
}

fn exit(entity: &Entity) -> IoNode {
    let is_touched = entity.brush_model().is_some() && !Spawnflag::DisableTouch.is_set(entity);
    IoNode {
        player_inputs: PlayerInputs::of(&[(Activation::Touch, is_touched)]),
        ..IoNode::new(Mechanism::Exit, on_unless(starts_disabled(entity)))
    }
}

fn switch(starts_off: bool) -> IoNode {
    IoNode::new(Mechanism::Switch, on_unless(starts_off))
}

fn brush(entity: &Entity) -> Option<IoNode> {
    const NEVER_SOLID: i32 = 1;
    const ALWAYS_SOLID: i32 = 2;
    match entity.number("solidity") as i32 {
        NEVER_SOLID => None,
        ALWAYS_SOLID => Some(switch(false)),
        _ => Some(switch(starts_disabled(entity))),
    }
}

/// Whether only an input can set a physics object in motion.
fn stays_frozen(entity: &Entity) -> bool {
    Spawnflag::MotionDisabled.is_set(entity)
        && !Spawnflag::EnableMotionOnGravityGun.is_set(entity)
        && !["damagetoenablemotion", "forcetoenablemotion"].iter().any(|key| entity.number(key) > 0.0)
}

fn logic(entity: &Entity, mechanism: Mechanism) -> IoNode {
    let can_be_disabled = matches!(
        mechanism,
        Mechanism::Relay { .. } | Mechanism::Counter { .. } | Mechanism::Combination { .. }
    );
    IoNode::new(mechanism, on_unless(can_be_disabled && starts_disabled(entity)))
}

/// Unless it allows fast retriggering, a relay ignores triggers until its last output has fired.
fn relay(entity: &Entity) -> IoNode {
    let outputs = connections(entity).filter(|(output, ..)| *output == "ontrigger");
    let last_delay = outputs.map(|(.., connection)| connection.delay).fold(0.0, f32::max);
    let deaf_for = if Spawnflag::AllowFastRetrigger.is_set(entity) { 0.0 } else { last_delay + 0.001 };
    logic(entity, Mechanism::Relay { once: Spawnflag::OnceOnly.is_set(entity), deaf_for })
}

fn plain_relay(entity: &Entity) -> IoNode {
    logic(entity, Mechanism::Relay { once: Spawnflag::OnceOnly.is_set(entity), deaf_for: 0.0 })
}

/// It asks neither flags nor a filter, and does nothing without its target.
fn look(entity: &Entity, names: &NameIndex) -> IoNode {
    let has_target = names.first(entity.text("target")).is_some() || entity.text("target").starts_with('!');
    IoNode { player_inputs: PlayerInputs::of(&[(Activation::Stay, has_target)]), ..plain_relay(entity) }
}

fn speed_mod() -> IoNode {
    let mut node = IoNode::new(Mechanism::SpeedMod, DeviceState::On);
    node.loaded.value = 1.0;
    node
}

fn branch(entity: &Entity) -> IoNode {
    let mut node = logic(entity, Mechanism::Branch);
    node.loaded.value = f32::from(u8::from(entity.number("initialvalue").trunc() != 0.0));
    node
}

/// The indices of the branches that a listener watches.
pub fn watched_branches(entity: &Entity, names: &NameIndex) -> Vec<usize> {
    let named = (1..=SLOTS).flat_map(|slot| names.all(entity.text(&format!("branch{slot:02}"))));
    named.filter(|index| EntityRole::of(names.entity(*index)) == EntityRole::Branch).take(SLOTS).collect()
}

fn cases(entity: &Entity) -> Vec<String> {
    let mut cases: Vec<String> =
        (1..=SLOTS).map(|slot| entity.text(&format!("case{slot:02}")).into()).collect();
    cases.truncate(cases.iter().rposition(|case| !case.is_empty()).map_or(0, |last| last + 1));
    cases
}

fn compare(entity: &Entity) -> IoNode {
    let node = logic(entity, Mechanism::Compare);
    let loaded = DeviceMemory {
        value: entity.number("initialvalue"),
        reference: entity.number("comparevalue"),
        ..node.loaded
    };
    IoNode { loaded, ..node }
}

/// It is loaded off. An implied wire starts it with the map, unless it starts disabled.
fn timer(entity: &Entity) -> IoNode {
    let key = if entity.number("userandomtime") != 0.0 { "upperrandombound" } else { "refiretime" };
    IoNode::new(Mechanism::Timer { seconds: entity.number(key).clamp(0.01, 1e6) }, DeviceState::Off)
}

fn counter(entity: &Entity) -> IoNode {
    let (a, b, start) = (entity.number("min"), entity.number("max"), entity.number("startvalue").trunc());
    let (min, max) = (a.min(b), a.max(b));
    let mut node = logic(entity, Mechanism::Counter { min, max });
    node.loaded.value = if min == 0.0 && max == 0.0 { start } else { start.clamp(min, max) };
    node
}

fn filter(entity: &Entity, names: &NameIndex) -> Option<IoNode> {
    let mechanism = match PlayerFilter::of_filter(names, entity) {
        PlayerFilter::All => Mechanism::Filter { passes: true, team: None },
        PlayerFilter::Team(team) => Mechanism::Filter { passes: true, team: Some(team) },
        PlayerFilter::Nobody => Mechanism::Filter { passes: false, team: None },
        PlayerFilter::Doubtful => return None,
    };
    Some(logic(entity, mechanism))
}
