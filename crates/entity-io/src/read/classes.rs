//! The mechanism of each class of entity other than doors and trains.

use waysmith_map::{Bounds, Entity, Names};

use super::connection::Connection;
use super::doors::{seconds, slide};
use super::filters::{self, PlayerFilter};
use super::{Description, Offer};
use crate::device::{Activation, DeviceInput, DeviceMemory, DeviceState, Mechanism};

const ONLY_ONCE: u32 = 1;
const ONLY_BY_INPUT: u32 = 1;

/// Classes that change nothing about the way, whatever they are told. Characters and loose objects
/// are among them because players get past those; their own outputs are still unknowns.
const HARMLESS: &[&str] = &[
    "ai_",
    "ambient_",
    "assault_",
    "beam_",
    "color_correction",
    "cycler",
    "env_",
    "fog_",
    "func_areaportal",
    "func_breakable",
    "func_brush",
    "func_buyzone",
    "func_clip_vphysics",
    "func_combine_ball",
    "func_dust",
    "func_healthcharger",
    "func_illusionary",
    "func_monitor",
    "func_nav_",
    "func_no",
    "func_occluder",
    "func_physbox",
    "func_precipitation",
    "func_recharge",
    "func_regenerate",
    "func_smokevolume",
    "game_player_equip",
    "game_ragdoll",
    "game_score",
    "game_text",
    "info",
    "item_",
    "keyframe_rope",
    "light",
    "logic_choreographed",
    "material_",
    "move_rope",
    "npc_",
    "phys_",
    "point_camera",
    "point_clientcommand",
    "point_hurt",
    "point_message",
    "point_spotlight",
    "point_tesla",
    "point_viewcontrol",
    "postprocess_",
    "prop_dynamic",
    "prop_physics",
    "prop_ragdoll",
    "scripted_",
    "shadow_",
    "sky_",
    "team_",
    "trigger_look",
    "trigger_physics",
    "trigger_soundscape",
    "trigger_vphysics",
    "weapon_",
];

pub fn is_harmless(entity: &Entity) -> bool {
    HARMLESS.iter().any(|stem| entity.class().starts_with(stem))
}

/// Whether it hurts, pushes or teleports what touches it.
pub fn acts_on_touch(entity: &Entity) -> bool {
    matches!(entity.class(), "trigger_hurt" | "trigger_push" | "trigger_teleport" | "trigger_waterydeath")
}

fn on_unless(is_off: bool) -> DeviceState {
    if is_off { DeviceState::Off } else { DeviceState::On }
}

pub fn describe(entity: &Entity, names: &Names, model: impl Fn() -> Bounds) -> Option<Description> {
    const FROZEN: u32 = 0x8000;
    const GUN_FREES_IT: u32 = 0x2_0000;
    const STARTS_WITHOUT_COLLISION: u32 = 256;
    let switch = |is_off: bool| Description::new(Mechanism::Switch, on_unless(is_off));
    let is_fixed = || {
        let frees =
            ["damagetoenablemotion", "forcetoenablemotion"].iter().any(|key| entity.number(key) > 0.0);
        entity.has_flag(FROZEN) && !entity.has_flag(GUN_FREES_IT) && !frees
    };
    Some(match entity.class() {
        "func_button" | "func_rot_button" => button(entity, model()),
        "momentary_rot_button" => wheel(entity),
        "trigger_multiple" | "trigger_once" => trigger(entity, names),
        _ if acts_on_touch(entity) => trigger(entity, names),
        "trigger_changelevel" | "game_end" => exit(entity),
        "func_brush" => match entity.number("solidity") as i32 {
            1 => return None,
            solidity => switch(solidity != 2 && entity.starts_disabled()),
        },
        "func_wall_toggle" => switch(entity.has_flag(1)),
        "func_wall" | "func_rotating" | "func_conveyor" => switch(false),
        "func_useableladder" => switch(entity.starts_disabled()),
        "env_laser" | "env_beam" if entity.number("damage") > 0.0 => {
            switch(!entity.has_flag(1) && !entity.text("targetname").is_empty())
        }
        "prop_dynamic" | "prop_dynamic_override" if model() != Bounds::EMPTY => {
            switch(entity.has_flag(STARTS_WITHOUT_COLLISION))
        }
        "func_breakable" | "func_breakable_surf" => breakable(entity, names),
        "func_physbox" | "func_physbox_multiplayer" if is_fixed() => breakable(entity, names),
        _ => return logic(entity, names),
    })
}

/// Something that is picked up fires its outputs like a trigger that works once.
pub fn item() -> Description {
    let offer = Offer { by: vec![(Activation::Touch, DeviceInput::Touch)], ..Offer::default() };
    Description { offer, ..Description::new(Mechanism::Trigger { once: true }, DeviceState::On) }
}

fn button(entity: &Entity, model: Bounds) -> Description {
    const STAYS_STILL: u32 = 1;
    const TOGGLES: u32 = 32;
    const SHOT: u32 = 512;
    const LOCKED: u32 = 2048;
    let turns = entity.class() == "func_rot_button";
    let distance = match (turns, entity.has_flag(STAYS_STILL)) {
        (true, _) => entity.number("distance"),
        (false, true) => 0.0,
        (false, false) => slide(entity, model, entity.number_or("lip", 4.0)).length(),
    };
    let (toggles, shot_presses) =
        (entity.has_flag(TOGGLES), entity.has_flag(SHOT) || entity.number("health") != 0.0);
    let mechanism = Mechanism::Button {
        seconds: seconds(distance, entity.number_or("speed", 40.0)),
        returns_after: Some(entity.number_or("wait", 1.0)).filter(|wait| *wait >= 0.0 && !toggles),
        toggles,
        shot_presses,
    };
    let mut offer = Offer::by_flags(
        entity,
        &[(1024, Activation::Use, DeviceInput::Use), (256, Activation::Touch, DeviceInput::Touch)],
    );
    offer.by.extend(
        (shot_presses || entity.get("ondamaged").is_some())
            .then_some((Activation::Shoot, DeviceInput::Damage)),
    );
    let loaded = DeviceMemory { locked: entity.has_flag(LOCKED) && !turns, ..DeviceState::Off.into() };
    Description { loaded, offer, ..Description::new(mechanism, DeviceState::Off) }
}

/// A player who turns a wheel is taken to turn it all the way, and then to let go.
fn wheel(entity: &Entity) -> Description {
    const STAYS_WHERE_LEFT: u32 = 32;
    const LOCKED: u32 = 2048;
    let returns = entity.number("returnspeed") > 0.0 && !entity.has_flag(STAYS_WHERE_LEFT);
    let mechanism = Mechanism::Button {
        seconds: seconds(entity.number("distance"), entity.number_or("speed", 100.0)),
        returns_after: returns.then_some(0.0),
        toggles: !returns,
        shot_presses: false,
    };
    let state = on_unless(entity.number("startposition") < 1.0);
    Description {
        loaded: DeviceMemory { locked: entity.has_flag(LOCKED), ..state.into() },
        offer: Offer::by_flags(entity, &[(1024, Activation::Use, DeviceInput::Use)]),
        ..Description::new(mechanism, state)
    }
}

fn trigger(entity: &Entity, names: &Names) -> Description {
    let once = entity.class() == "trigger_once" || (!acts_on_touch(entity) && entity.number("wait") < 0.0);
    let admission = filters::admission(names, entity);
    let means = [
        (Activation::Touch, admission != PlayerFilter::Nobody),
        (Activation::Box, filters::admits_boxes(names, entity)),
    ];
    let offer = Offer {
        by: means
            .into_iter()
            .filter(|(_, works)| *works)
            .map(|(means, _)| (means, DeviceInput::Touch))
            .collect(),
        team: if let PlayerFilter::Team(team) = admission { Some(team) } else { None },
        can_be_left: true,
    };
    Description {
        offer,
        ..Description::new(Mechanism::Trigger { once }, on_unless(entity.starts_disabled()))
    }
}

fn exit(entity: &Entity) -> Description {
    const NOT_BY_TOUCH: u32 = 2;
    let is_touched = entity.brush_model().is_some() && !entity.has_flag(NOT_BY_TOUCH);
    let offer = Offer {
        by: Vec::from_iter(is_touched.then_some((Activation::Touch, DeviceInput::Touch))),
        ..Offer::default()
    };
    Description { offer, ..Description::new(Mechanism::Exit, on_unless(entity.starts_disabled())) }
}

/// Whether damage breaks it, but only damage of a kind or strength that a plain shot may lack.
pub fn resists_shots(entity: &Entity, names: &Names) -> bool {
    const HARDEST_SHOT: f32 = 100.0;
    let refuses = |filter: &Entity| match filter.class() {
        "filter_damage_type" => filter.number("negated") != 1.0,
        _ => matches!(filters::of_filter(names, filter, 0), PlayerFilter::Nobody | PlayerFilter::Doubtful),
    };
    let is_choosy = entity.number("minhealthdmg") > HARDEST_SHOT
        || names.find(entity.text("damagefilter")).is_some_and(refuses);
    is_choosy && !entity.has_flag(ONLY_BY_INPUT)
}

fn breakable(entity: &Entity, names: &Names) -> Description {
    const BY_TOUCH_OR_WEIGHT: u32 = 2 | 4;
    const UNBREAKABLE_GLASS: f32 = 7.0;
    /// More than a player has the ammunition or the patience for.
    const MOST_HEALTH: f32 = 5000.0;
    let is_pane = entity.class() == "func_breakable_surf";
    if entity.number("material") == UNBREAKABLE_GLASS && !is_pane {
        return Description::new(Mechanism::Switch, DeviceState::On);
    }
    let health = entity.number_or("health", entity.number("propdata"));
    let yields = is_pane || (health > 0.0 && health <= MOST_HEALTH && !entity.has_flag(ONLY_BY_INPUT));
    let mut offer = Offer::by_flags(entity, &[(BY_TOUCH_OR_WEIGHT, Activation::Touch, DeviceInput::Touch)]);
    offer.by.retain(|_| entity.class() == "func_breakable" && !entity.has_flag(ONLY_BY_INPUT));
    offer.by.extend(
        (yields && !resists_shots(entity, names)).then_some((Activation::Shoot, DeviceInput::Damage)),
    );
    Description { offer, ..Description::new(Mechanism::Breakable, DeviceState::On) }
}

/// The indices of the branches that a listener watches.
pub fn watched_branches(entity: &Entity, names: &Names) -> Vec<usize> {
    (1..=16).flat_map(|slot| names.all(entity.text(&format!("branch{slot:02}")))).take(16).collect()
}

fn logic(entity: &Entity, names: &Names) -> Option<Description> {
    const MAY_RETRIGGER: u32 = 2;
    let mut loaded = DeviceMemory::from(on_unless(entity.starts_disabled()));
    let mechanism = match entity.class() {
        "logic_auto" => Mechanism::Start,
        "logic_relay" => {
            let outputs = entity.pairs().filter(|(key, _)| *key == "ontrigger");
            let delays = outputs.filter_map(|(key, text)| Some(Connection::of_pair(key, text)?.delay));
            let deaf_for =
                if entity.has_flag(MAY_RETRIGGER) { 0.0 } else { delays.fold(0.0, f32::max) + 0.001 };
            Mechanism::Relay { once: entity.has_flag(ONLY_ONCE), deaf_for }
        }
        "logic_branch" => {
            loaded.value = f32::from(u8::from(entity.number("initialvalue") != 0.0));
            Mechanism::Branch
        }
        "logic_branch_listener" => {
            Mechanism::Listener { branches: watched_branches(entity, names).len() as u32 }
        }
        "logic_case" => {
            let mut cases: Vec<String> =
                (1..=16).map(|case| entity.text(&format!("case{case:02}")).into()).collect();
            cases.truncate(cases.iter().rposition(|case| !case.is_empty()).map_or(0, |last| last + 1));
            Mechanism::Case { cases }
        }
        "logic_compare" => {
            (loaded.value, loaded.reference) = (entity.number("initialvalue"), entity.number("comparevalue"));
            Mechanism::Compare
        }
        "logic_timer" => {
            let key = if entity.number("userandomtime") != 0.0 { "upperrandombound" } else { "refiretime" };
            // The start of the map turns it on.
            loaded.state = DeviceState::Off;
            Mechanism::Timer { seconds: entity.number(key).clamp(0.01, 1e6) }
        }
        "math_counter" => {
            let (a, b, start) = (entity.number("min"), entity.number("max"), entity.number("startvalue"));
            let (min, max) = (a.min(b), a.max(b));
            loaded.value = if min == 0.0 && max == 0.0 { start } else { start.clamp(min, max) };
            Mechanism::Counter { min, max }
        }
        "point_template" => Mechanism::Template,
        class if class.starts_with("filter_") => match filters::of_filter(names, entity, 0) {
            PlayerFilter::Doubtful => return None,
            PlayerFilter::Team(team) => Mechanism::Filter { passes: true, team: Some(team) },
            admission => Mechanism::Filter { passes: admission == PlayerFilter::All, team: None },
        },
        _ => return None,
    };
    Some(Description { loaded, ..Description::new(mechanism, DeviceState::On) })
}
