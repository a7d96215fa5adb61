//! What a puzzle leaves out of its level, and what that means for a proof.

use std::fmt;

use waysmith_level::DeviceId;
use waysmith_planner::{Budget, Limit, Puzzle, Solver};

use super::causal_graph::CausalGraph;
use super::names::describe_entity;
use super::tables::{Imprecision, IoTables};

/// An entity that is not fully modelled, and that may affect a route.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    /// The entity in words.
    pub entity: String,
    /// The device that stands for it, unless it is a missing file.
    pub device: Option<DeviceId>,
    /// What about it is not modelled.
    pub cause: &'static str,
    /// The devices on routes that it may change. If this is empty, it may change anything.
    pub affects: Vec<DeviceId>,
}

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.entity, self.cause)
    }
}

/// Whether a level is unsolvable whatever its unmodelled entities do. `optimistic` is its puzzle as extracted
/// optimistically. A doubt that may affect anything rules a proof out.
pub fn is_proved_unsolvable(optimistic: &Puzzle, doubts: &[Doubt], budget: &Budget) -> Result<bool, Limit> {
    if doubts.iter().any(|doubt| doubt.affects.is_empty()) {
        return Ok(false);
    }
    Ok(Solver::new(optimistic).greedy_plan(budget)?.plan().is_none())
}

pub fn list_doubts(graph: &CausalGraph, tables: &IoTables) -> Vec<Doubt> {
    let level = graph.level;
    let mut doubts = Vec::new();
    let mut add = |device: DeviceId, cause: &'static str, directly_affected: &[DeviceId]| {
        let reached = graph.descendants(directly_affected.iter().copied());
        let affects = Vec::from_iter(reached.intersection(&graph.queried).copied());
        if directly_affected.is_empty() || !affects.is_empty() {
            doubts.push(Doubt {
                entity: describe_entity(&level.devices[device.index()].label),
                device: Some(device),
                cause,
                affects,
            });
        }
    };
    for unmodelled in &level.unknowns {
        add(unmodelled.device, unmodelled.cause.description(), &unmodelled.affects);
    }
    for trigger in level.triggers.iter().filter(|trigger| trigger.stray_objects) {
        add(
            trigger.device,
            "a physics object may set it off in a way that is not modelled",
            &[trigger.device],
        );
    }
    for (&device, imprecision) in &tables.imprecisions {
        let cause = match imprecision {
            Imprecision::TooComplex => "its entity I/O has too many states to follow",
            Imprecision::NeverAtRest => "it keeps moving, and players may stop it",
            Imprecision::TransientState => "it has a brief state that a fast player may make use of",
        };
        add(device, cause, &[device]);
    }
    for instance in &level.omissions.missing_instances {
        doubts.push(Doubt {
            entity: instance.entity.to_string(),
            device: None,
            cause: "its file was not found",
            affects: Vec::new(),
        });
    }
    doubts
}
