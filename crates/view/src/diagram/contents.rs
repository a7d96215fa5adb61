//! The text of a diagram: what each area holds, and how players get from one to another.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3Swizzles};
use itertools::Itertools;
use waysmith_game::{ClassTrait, EntityClass};
use waysmith_level::{
    Activation, Control, ControlEffect, DeviceId, DeviceInput, DeviceState, Door, DoorRole, EntityRef, Level,
    Link, LinkKind, Mechanism, Need, Tag, WaypointId,
};
use waysmith_puzzle::is_key;

use crate::palette;

/// The most lines under an area's name.
const MAX_LINES: usize = 9;

/// Ends the caption of a door that is open at the start.
pub const STARTS_OPEN: &str = " (open)";

pub type ColouredText = (String, &'static str);

pub struct Card {
    /// The area's middle, in map units.
    pub middle: Vec2,
    /// The name comes first.
    pub lines: Vec<ColouredText>,
}

/// One kind of move from one area to another.
pub struct AreaConnection {
    pub areas: [usize; 2],
    /// Empty for a walk.
    pub caption: ColouredText,
    pub has_need: bool,
    pub is_one_way: bool,
}

fn name(label: &EntityRef) -> String {
    let class =
        if EntityClass::named(&label.class).has_trait(ClassTrait::Door) { "door" } else { &label.class };
    if label.name.is_empty() { format!("{class} #{}", label.entity) } else { label.name.clone() }
}

/// Says what a control does to each thing, as in `press lever: flips gate, opens hatch`.
fn effects_line(level: &Level, control: &Control, verb: &str) -> Option<ColouredText> {
    let effect = |effect: &ControlEffect| {
        let device = &level.devices[effect.device.index()];
        let is_lift = effect.door.is_some_and(|door| level.doors[door as usize].role == Some(DoorRole::Lift));
        let is_undone = control.effects.iter().any(|other| other.device == effect.device && other.on_leaving);
        let verb = match effect.input {
            _ if effect.on_leaving || matches!(device.mechanism, Mechanism::Button { .. }) => return None,
            _ if device.label == control.label => return None,
            DeviceInput::Open if is_lift => "raises",
            DeviceInput::Open if is_undone => "holds",
            DeviceInput::Open => "opens",
            DeviceInput::Close => "closes",
            DeviceInput::Toggle => "flips",
            DeviceInput::Unlock => "unlocks",
            DeviceInput::Lock => "locks",
            _ => "works",
        };
        Some(format!(
            "{}{verb} {}",
            if effect.conditional { "with others " } else { "" },
            name(&device.label)
        ))
    };
    let effects = control.effects.iter().filter_map(effect).unique().join(", ");
    let verb = if is_key(level, control) { "take" } else { verb };
    let once = if control.once && verb != "take" { " once" } else { "" };
    (!effects.is_empty())
        .then(|| (format!("{verb} {}{once}: {effects}", name(&control.label)), palette::WIRE))
}

fn door_caption(door: &Door) -> String {
    let name = name(&door.label);
    match door.closes_after {
        _ if door.role == Some(DoorRole::Lift) => name,
        _ if door.locked => format!("{name} (locked)"),
        _ if door.start != DeviceState::Closed => name + STARTS_OPEN,
        Some(seconds) => format!("{name} ({seconds} s)"),
        None => name,
    }
}

fn lines_at(level: &Level, id: WaypointId) -> Vec<ColouredText> {
    let of_tag = |tag: &Tag| match tag {
        Tag::Goal => Some(("goal".into(), palette::GOAL)),
        Tag::Spawn { .. } => {
            let here = level.players.starts.iter().positions(|start| *start == id);
            let names = here.map(|player| level.players.name(player)).join(", ");
            Some((
                if names.is_empty() { "spawn".into() } else { format!("start of {names}") },
                palette::SPAWN,
            ))
        }
        Tag::Weapon { class, ability: Some(_) } => Some((class.clone(), palette::PICKUP)),
        Tag::Objective { class, .. } => Some((class.clone(), palette::PICKUP)),
        Tag::Box { index } => {
            Some((format!("box {}", name(&level.boxes[*index as usize].label)), palette::BOX))
        }
        Tag::Button { button, .. } => effects_line(level, &level.buttons[*button as usize], "press"),
        Tag::SeeButton { button, .. } => effects_line(level, &level.buttons[*button as usize], "shoot"),
        Tag::Trigger { trigger, by: Activation::Box, .. } => {
            effects_line(level, &level.triggers[*trigger as usize], "box on")
        }
        Tag::Trigger { trigger, by: Activation::Use, .. } => {
            effects_line(level, &level.triggers[*trigger as usize], "use")
        }
        Tag::Trigger { trigger, .. } => effects_line(level, &level.triggers[*trigger as usize], "step on"),
        Tag::Weapon { .. }
        | Tag::Ammo { .. }
        | Tag::Health { .. }
        | Tag::Armor { .. }
        | Tag::Item { .. }
        | Tag::HealthCharger { .. }
        | Tag::ArmorCharger { .. }
        | Tag::Exit { .. }
        | Tag::Wait { .. }
        | Tag::Sniper { .. }
        | Tag::Camper { .. }
        | Tag::Stop
        | Tag::Claimed { .. }
        | Tag::Crouch
        | Tag::Ladder
        | Tag::Water => None,
    };
    level.waypoint(id).tags.iter().filter_map(of_tag).collect()
}

/// One for each area, in their order.
pub fn cards(level: &Level) -> Vec<Card> {
    let members =
        (0..level.waypoints.len() as u32).map(WaypointId).into_group_map_by(|id| level.waypoint(*id).area);
    let card = |(area, index): (&waysmith_level::Area, u32)| {
        let members = members.get(&index).map_or(&[][..], Vec::as_slice);
        let sum: Vec2 = members.iter().map(|id| level.waypoint(*id).position.xy()).sum();
        let mut lines = Vec::from_iter(members.iter().flat_map(|id| lines_at(level, *id)).unique());
        lines.sort_by_key(|(text, colour)| (![palette::GOAL, palette::SPAWN].contains(colour), text.clone()));
        if lines.len() > MAX_LINES {
            let more = lines.drain(MAX_LINES - 1..).count();
            lines.push((format!("and {more} more"), palette::TEXT));
        }
        lines.insert(0, (waysmith_level::Area::short_name(&area.name).into(), palette::TEXT));
        Card { middle: sum / members.len().max(1) as f32, lines }
    };
    level.areas.iter().zip(0..).map(card).collect()
}

fn caption(level: &Level, link: &Link) -> ColouredText {
    let device = |id: DeviceId| &level.devices[id.index()];
    let need = |need: &Need| match need {
        Need::Team { team } => format!("team {team}"),
        Need::Box { .. } => "box".into(),
        Need::Break { device: id } => format!("break {}", name(&device(*id).label)),
        Need::Door { door, .. } => door_caption(&level.doors[*door as usize]),
        Need::Device { .. } => {
            level.states_needed(need).map(|(id, _)| name(&device(id).label)).unwrap_or_default()
        }
    };
    match link.kind {
        LinkKind::Climb => ("climb from a box".into(), palette::link(link.kind)),
        LinkKind::Walk | LinkKind::Crouch if link.needs.is_empty() => (String::new(), palette::TEXT),
        kind if link.needs.is_empty() => (kind.name().into(), palette::link(kind)),
        _ => (link.needs.iter().map(need).unique().join(" + "), palette::DOOR),
    }
}

/// Sorted by their areas. Where some link between two areas is unconditional, only the simplest such is given.
pub fn connections(level: &Level) -> Vec<AreaConnection> {
    let mut by_areas: BTreeMap<[usize; 2], Vec<&Link>> = BTreeMap::new();
    for link in &level.links {
        by_areas
            .entry([link.from, link.to].map(|end| level.waypoint(end).area as usize))
            .or_default()
            .push(link);
    }
    let mut moves = BTreeSet::new();
    for (areas, links) in by_areas.into_iter().filter(|([from, to], _)| from != to) {
        let free = links.iter().filter(|link| link.needs.is_empty()).min_by_key(|link| link.kind);
        let shown = free.map_or(links.as_slice(), std::slice::from_ref);
        moves.extend(shown.iter().map(|link| (areas, caption(level, link), free.is_none())));
    }
    let connection = |(areas @ [from, to], caption, has_need): &([usize; 2], ColouredText, bool)| {
        let is_one_way = !moves.contains(&([*to, *from], caption.clone(), *has_need));
        (is_one_way || from < to).then(|| AreaConnection {
            areas: *areas,
            caption: caption.clone(),
            has_need: *has_need,
            is_one_way,
        })
    };
    moves.iter().filter_map(connection).sorted_by_key(AreaConnection::pair).collect()
}

impl AreaConnection {
    /// Its areas, whichever way it leads.
    pub fn pair(&self) -> [usize; 2] {
        let [a, b] = self.areas;
        [a.min(b), a.max(b)]
    }
}
