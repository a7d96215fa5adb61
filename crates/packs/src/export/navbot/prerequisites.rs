//! Prerequisites: a bot that comes to a closed door goes and presses its button first.

use glam::Vec3;
use waysmith_game::{EntityClass, EntityRole};
use waysmith_level::{Access, Activation, Control, DeviceInput, Door, DoorRole, Need, Tag};

use super::ANY_TEAM;
use crate::export::floor_graph::FloorGraph;
use crate::export::pruning::reachable;
use crate::formats::smnav::{Condition, EntityLink, Prerequisite, SmnavArea, SmnavFile};

/// The way from a button to its door is taken to be this much longer than the straight line.
const DETOUR: f32 = 1.5;

/// A button to press before going from one patch into a doorway.
pub struct Press<'a> {
    ends: [usize; 2],
    door: &'a Door,
    button: &'a Control,
    /// Where to stand for it.
    stance: Vec3,
}

/// Lets bots into each doorway from the sides on which they can get to a button of its door, and back in time.
pub fn open_doors<'a>(graph: &mut FloorGraph<'a>) -> Vec<Press<'a>> {
    let level = graph.level;
    let door_in = |patch: usize| {
        let mut shut =
            level.floor[patch].needs.iter().filter(|need| graph.is_shut(std::slice::from_ref(need)));
        let need @ Need::Door { door, .. } = shut.next()? else { return None };
        let door = &level.doors[*door as usize];
        let has_button =
            graph.state.access(need, None) == Access::ByDetour && door.role == Some(DoorRole::Passage);
        (has_button && shut.next().is_none()).then_some(door)
    };
    let is_shut = Vec::from_iter(level.floor.iter().map(|patch| graph.is_shut(&patch.needs)));
    let (mut presses, mut opened) = (Vec::new(), Vec::new());
    for ends @ [from, to] in graph.edges.iter().map(|edge| edge.ends) {
        let Some(door) = door_in(to) else { continue };
        if door_in(from).is_some_and(|same| same.device == door.device) {
            opened.push(ends);
            continue;
        }
        let free_edges = graph.edges.iter().map(|edge| edge.ends).filter(|[_, to]| !is_shut[*to]);
        let is_reached = reachable(level.floor.len(), free_edges, [from]);
        let doorway = level.floor[to].centre();
        let buttons = door.buttons.iter().filter(|id| opens(&level.buttons[**id as usize], door));
        let stances = buttons.flat_map(|id| {
            let button = &level.buttons[*id as usize];
            let is_pressed = move |tag: &Tag| matches!(tag, Tag::Button { button, .. } if button == id);
            let waypoints = button.waypoints.iter().map(|at| level.waypoint(*at));
            waypoints.filter(move |it| it.tags.iter().any(is_pressed)).map(move |it| (button, it.position))
        });
        let is_in_time = |stance: Vec3| {
            let seconds = DETOUR * stance.distance(doorway)
                / level.players.sprint.map_or(level.players.speed, |it| it.run_speed);
            door.closes_after.is_none_or(|open_for| door.locked || seconds <= open_for + 1.0)
        };
        let usable = stances.filter(|(_, at)| {
            is_in_time(*at) && graph.index.under(*at).is_some_and(|patch| is_reached[patch])
        });
        if let Some((button, stance)) = usable.min_by_key(|(_, at)| at.distance(doorway).to_bits()) {
            presses.push(Press { ends, door, button, stance });
            opened.push(ends);
        }
    }
    graph.opened.extend(opened);
    presses
}

/// Whether a press is sure to open a door whose state NavBot can test, or to unlock one that bots then open.
fn opens(button: &Control, door: &Door) -> bool {
    let has_toggle_state = EntityClass::named(&door.label.class).role != EntityRole::PropDoor;
    let sends = |inputs: &[DeviceInput]| {
        button
            .effects
            .iter()
            .any(|it| it.device == door.device && !it.conditional && inputs.contains(&it.input))
    };
    let moves = sends(&[DeviceInput::Open, DeviceInput::Toggle, DeviceInput::Use]);
    let works = if door.locked {
        sends(&[DeviceInput::Unlock]) && (moves || !door.by.is_empty())
    } else {
        moves && has_toggle_state
    };
    works && !button.locked && button.by.contains(&Activation::Use)
}

pub fn encode(graph: &FloorGraph, presses: &[Press], file: &mut SmnavFile) {
    let level = graph.level;
    for press in presses.iter().filter(|press| graph.edges.iter().any(|edge| edge.ends == press.ends)) {
        let Press { ends: [before, doorway], door, button, stance } = *press;
        // Otherwise no route would lead up to the closed door.
        let same_door =
            level.floor.iter().zip(&mut file.areas).filter(|(it, _)| it.needs == level.floor[doorway].needs);
        for (_, area) in same_door {
            area.attributes |= SmnavArea::NEVER_BLOCKED;
        }
        let centre = level.floor[before].centre();
        // An area has one prerequisite at most.
        if file.prerequisites.iter().any(|other| other.applies_to(centre)) {
            continue;
        }
        let is_opened_by_hand = door.locked && !door.by.is_empty();
        let (kind, number) =
            if is_opened_by_hand { (Condition::IS_UNLOCKED, 0) } else { (Condition::HAS_TOGGLE_STATE, 1) };
        file.prerequisites.push(Prerequisite {
            target: EntityLink::to(&button.label),
            condition: Condition {
                entity: EntityLink::to(&door.label),
                kind,
                number,
                is_inverted: is_opened_by_hand.into(),
                ..Condition::default()
            },
            id: file.prerequisites.len() as u32,
            origin: centre.into(),
            corners: [[-4.0, -4.0, -16.0], [4.0, 4.0, 16.0]],
            task: Prerequisite::USE,
            goal: stance.into(),
            amount: 0.0,
            team: button.team.map_or(ANY_TEAM, i32::from),
        });
    }
}
