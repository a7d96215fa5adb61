//! The single mistakes that may be why a map has no plan. Any wall looks like another, and any door may be scenery, so
//! these are only suspects until `variants::repairs` has tried the map without each.

use std::collections::BTreeSet;

use glam::Vec3;
use itertools::Itertools;
use waysmith_entity_io::{IoFault, connections};
use waysmith_files::closest_name;
use waysmith_game::{ClassTrait, EntityClass, InputEffect, StartRule};
use waysmith_level::{Device, DeviceId, DeviceState, EntityRef, Mechanism};
use waysmith_map::{Bounds, Entity, EntityKey};
use waysmith_navgen::inspect::ExitFault;

use crate::context::CheckContext;
use crate::doubts;
use crate::finding::Finding;
use crate::report::{MapReport, Verdict};
use crate::rule::Rule;
use crate::wording::{brush, entity, located, quoted};

/// In units. A thicker brush is part of the building.
const THICKEST_WALL: f32 = 64.0;

#[derive(Clone, Debug)]
pub struct Suspect {
    pub repair: Repair,
    /// What to report if the repair gives a plan. Its message is a clause.
    pub finding: Finding,
    /// Nobody would make it so on purpose, so it is an error even where something unmodelled may lead round it.
    pub is_plain_mistake: bool,
}

#[derive(Clone, Debug)]
pub enum Repair {
    /// By its index among the world's.
    RemoveBrush(usize),
    SetKey(usize, &'static str, String),
    /// Lets players at a position send inputs to a name. Each input has its parameter after a comma.
    Operate(Vec3, String, &'static [&'static str]),
}

/// The likeliest first. `report` has the findings so far.
pub fn all(context: &CheckContext, report: &MapReport) -> Vec<Suspect> {
    let has_goal = context.level.goal.is_some();
    if report.solution.is_some() || (!has_goal && !is_part_of_a_campaign(context)) {
        return Vec::new();
    }
    let orphans = orphans(context);
    let mut suspects = Vec::from_iter(misspelt_landmarks(context).chain(misspelt_names(context, &orphans)));
    if has_goal {
        suspects.extend(newest_walls(context));
    }
    if report.verdict == Verdict::Unsolvable {
        suspects.extend(unwired(context, &orphans));
    }
    let mut told = report
        .findings
        .iter()
        .filter(|it| matches!(it.code, Rule::GoalUnreachable | Rule::BrokenExit) && it.doubt.is_none());
    let is_told = |it: &Finding| {
        suspects.iter().any(|Suspect { finding, .. }| match finding.entities.first() {
            Some(culprit) => it.entities.contains(culprit),
            None => it.message.contains(&finding.message),
        })
    };
    if told.any(is_told) { Vec::new() } else { suspects }
}

fn is_part_of_a_campaign(context: &CheckContext) -> bool {
    context.input.profile.start_rule() != StartRule::AnySpawn
}

/// In a map with no goal, an entity that is there to run a command and that nothing sends one.
pub fn lost_ending(context: &CheckContext) -> Option<EntityRef> {
    let is_last = context.level.goal.is_none() && context.survey.ends.is_entered_from_another_map;
    let orphan =
        orphans(context).into_iter().find(|it| is_last && runs_commands(&context.map.entities[*it]))?;
    Some(context.map_world.label(orphan))
}

fn runs_commands(own: &Entity) -> bool {
    EntityClass::of(own).input_effect("command") == Some(InputEffect::Script)
}

/// The entities that have a name, to which no output is sent.
fn orphans(context: &CheckContext) -> Vec<usize> {
    let (entities, names) = (&context.map.entities, context.map_world.names());
    let targets = entities.iter().flat_map(connections).map(|(.., it)| it.target).unique();
    let wired = BTreeSet::from_iter(targets.flat_map(|target| names.all(target)));
    (0..entities.len())
        .filter(|it| !wired.contains(it) && !entities[*it].text("targetname").is_empty())
        .collect()
}

fn is_alike(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(str::to_ascii_lowercase);
    closest_name(&one, [other.as_str()]).is_some()
        || (one.len().min(other.len()) > 2 && (one.contains(&other) || other.contains(&one)))
}

fn clause(position: Vec3, message: String, remedy: String) -> Finding {
    Finding::new(Rule::BlockedWay, position, message, remedy)
}

fn misspelt_landmarks<'a>(context: &'a CheckContext) -> impl Iterator<Item = Suspect> + 'a {
    let exits = context
        .survey
        .ends
        .endings
        .iter()
        .filter(|it| context.survey.exit_fault(it) == Some(ExitFault::NoLandmark));
    exits.filter_map(|exit| {
        let (index, named) =
            (exit.label.entity as usize, context.map_world.entity(&exit.label).text("landmark"));
        let landmarks =
            context.map.entities.iter().filter(|it| EntityClass::of(it).has_trait(ClassTrait::Landmark));
        let nearest = landmarks.min_by_key(|it| it.origin().distance(exit.label.position).to_bits())?;
        let meant = Some(nearest.text("targetname")).filter(|name| is_alike(name, named))?;
        let message =
            format!("the exit {} does nothing: no landmark is named {}", located(&exit.label), quoted(named));
        let finding = clause(exit.label.position, message, format!("did you mean {}?", quoted(meant)));
        let mark = EntityKey { entity: index, key: "landmark".into(), value: None };
        Some(Suspect {
            repair: Repair::SetKey(index, "landmark", meant.into()),
            finding: finding.with_entities([exit.label.clone()]).with_mark(Some(mark)),
            is_plain_mistake: true,
        })
    })
}

/// An output that finds nothing, and something of nearly that name which waits for one.
fn misspelt_names(context: &CheckContext, orphans: &[usize]) -> Vec<Suspect> {
    let matters = |index: &&usize| match context.level.goal {
        None => runs_commands(&context.map.entities[**index]),
        Some(_) => context.map_world.entity_io().device_of(**index).is_some(),
    };
    let orphans = Vec::from_iter(orphans.iter().filter(matters).map(|index| context.map_world.label(*index)));
    let dangling = context.io_faults.iter().filter_map(|(mark, fault)| {
        if let IoFault::NoTarget(name) = fault { Some((mark, name)) } else { None }
    });
    let suspect = |(mark, name): (&EntityKey, &String)| {
        let orphan = orphans.iter().find(|it| is_alike(&it.name, name))?;
        let sender = context.map_world.label(mark.entity);
        let message = format!(
            "nothing sets {} off; {} fires at {} instead",
            located(orphan),
            entity(&sender),
            quoted(name)
        );
        let finding = clause(orphan.position, message, format!("did you mean {}?", quoted(&orphan.name)));
        Some(Suspect {
            repair: Repair::SetKey(orphan.entity as usize, "targetname", name.clone()),
            finding: finding.with_entities([orphan.clone(), sender]).with_mark(Some(mark.clone())),
            is_plain_mistake: true,
        })
    };
    dangling.unique_by(|(_, name)| name.to_ascii_lowercase()).filter_map(suspect).collect()
}

/// The nearest floor to a volume that players reach, if they can touch it.
fn floor_at(context: &CheckContext, volume: Bounds) -> Option<Vec3> {
    let floor = context
        .survey
        .floor_within(context.feet_touching(volume))
        .filter(|(_, id)| context.is_reachable(*id));
    floor.map(|(feet, _)| feet).min_by_key(|feet| feet.distance(volume.centre()).to_bits())
}

/// Hammer numbers what is made in turn, and saves it in that order.
fn newest_walls(context: &CheckContext) -> Vec<Suspect> {
    let (map, sites) = (context.map, &context.map.world_brush_sites);
    let newest = sites.iter().position_max_by_key(|it| it.hammer_id);
    let last = sites.iter().position_max_by_key(|it| it.site.line);
    let newest_entity = map.entities.iter().filter_map(Entity::hammer_id).max();
    let suspect = |index: usize| {
        let bounds = map.models.first()?.get(index)?.bounds;
        let is_wall = bounds.size().truncate().min_element() <= THICKEST_WALL
            && bounds.size().z >= context.level.player.standing_height;
        let position = floor_at(context, bounds).filter(|_| is_wall)?;
        let message = format!("a wall is in the way; the obstacle is {}", brush(map, index));
        let mut finding = clause(position, message, "remove it, or make a way through".into());
        finding.brush = Some(sites[index].site.clone());
        let is_newest_of_all = Some(index) == newest && sites[index].hammer_id > newest_entity;
        let has_no_top = context
            .survey
            .floor_below(bounds.centre().with_z(bounds.max.z + 1.0))
            .is_none_or(|it| it.z < bounds.max.z - 1.0)
            || bounds.size().z > 2.0 * context.level.player.standing_height;
        let is_plain_mistake = is_newest_of_all && has_no_top && doubts::anywhere(context).is_none();
        Some(Suspect { repair: Repair::RemoveBrush(index), finding, is_plain_mistake })
    };
    newest.into_iter().chain(last).dedup().filter_map(suspect).collect()
}

/// What has a name and waits for an input, but gets none, or none that opens it.
/// Logic and exits are never scenery, and so come first.
fn unwired(context: &CheckContext, orphans: &[usize]) -> Vec<Suspect> {
    let level = context.level;
    let is_worked_by_hand = |id: DeviceId| {
        level
            .buttons
            .iter()
            .chain(&level.triggers)
            .any(|it| it.device == id && !it.by.is_empty() && !it.locked)
    };
    let suspect = |index: &usize| {
        let id = context.map_world.entity_io().device_of(*index).filter(|id| !is_worked_by_hand(*id))?;
        let (device, near) =
            (&level.devices[id.index()], || floor_at(context, context.map_world.bounds(*index)));
        let (rank, place, inputs): (u8, _, &'static [&'static str]) = match device.mechanism {
            Mechanism::Exit => (0, near()?, &["ChangeLevel,"]),
            Mechanism::Relay { .. } => (1, context.default_position(), &["Trigger,"]),
            Mechanism::Counter { .. } => (1, context.default_position(), &["Add,1000000"]),
            Mechanism::Scene { .. } => (1, context.default_position(), &["Start,", "BeginSequence,"]),
            Mechanism::Door { .. } | Mechanism::Train { .. } if device.states.len() == 1 => {
                (2, near()?, &["Unlock,", "Open,", "StartForward,"])
            }
            Mechanism::Breakable | Mechanism::Switch if device.states.len() == 1 => (3, near()?, &["Kill,"]),
            _ => return None,
        };
        let lack = if orphans.contains(index) { "no output is sent to" } else { "no output opens" };
        let message = format!("{lack} {}", located(&device.label));
        let finding = clause(
            if rank == 1 { device.label.position } else { place },
            message,
            "wire a button or a trigger to it".into(),
        );
        let repair = Repair::Operate(place, device.label.name.clone(), inputs);
        Some((
            rank,
            Suspect {
                repair,
                finding: finding.with_entities([device.label.clone()]),
                is_plain_mistake: false,
            },
        ))
    };
    let stays_shut = |it: &&Device| {
        matches!(it.mechanism, Mechanism::Door { .. })
            && it.states == [DeviceState::Closed]
            && !it.label.name.is_empty()
    };
    let shut = Vec::from_iter(level.devices.iter().filter(stays_shut).map(|it| it.label.entity as usize));
    let ranked = orphans
        .iter()
        .chain(&shut)
        .filter_map(suspect)
        .unique_by(|(_, it)| it.finding.entities[0].name.to_ascii_lowercase());
    ranked.sorted_by_key(|(rank, _)| *rank).map(|(_, suspect)| suspect).collect()
}
