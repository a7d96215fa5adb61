//! What a puzzle leaves out of its level.

use waysmith_level::DeviceId;
use waysmith_planner::{Budget, Limit, Puzzle, Solver};

use super::circuit::{Circuit, Devices};
use super::names::described;
use super::tables::{Blur, Tables};

/// Something that is not modelled and may have a say in the way through.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    /// The entity.
    pub entity: String,
    /// What about it is not modelled.
    pub cause: &'static str,
    /// The devices in the way that it may change. With none, it may change anything.
    pub affects: Vec<DeviceId>,
}

impl std::fmt::Display for Doubt {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}: {}", self.entity, self.cause)
    }
}

/// Whether a level is unsolvable whatever its unmodelled entities do. `optimistic` is its puzzle as extracted
/// optimistically. A doubt that may affect anything rules a proof out.
pub fn is_proved_unsolvable(optimistic: &Puzzle, doubts: &[Doubt], budget: &Budget) -> Result<bool, Limit> {
    if doubts.iter().any(|doubt| doubt.affects.is_empty()) {
        return Ok(false);
    }
    Ok(Solver::new(optimistic).quick(budget)?.plan().is_none())
}

pub fn all(circuit: &Circuit, tables: &Tables) -> Vec<Doubt> {
    let level = circuit.level;
    let doubt = |device: DeviceId, cause: &'static str, direct: &[DeviceId]| {
        let cone: Devices = circuit.cone(direct.iter().copied());
        let affects = Vec::from_iter(cone.intersection(&circuit.watched).copied());
        let entity = described(&level.devices[device.index()].label);
        (direct.is_empty() || !affects.is_empty()).then_some(Doubt { entity, cause, affects })
    };
    let unknowns = level.unknowns.iter().filter_map(|it| doubt(it.device, it.cause.in_words(), &it.affects));
    let blurs = tables.blurs.iter().filter_map(|(device, blur)| {
        let cause = match blur {
            Blur::TooIntricate => "its wiring has too many states to follow",
            Blur::Restless => "it keeps moving, and players may stop it",
            Blur::Fleeting => "it has a passing state that a race against time may use",
        };
        doubt(*device, cause, &[*device])
    });
    let missing = level.omissions.missing_instances.iter().map(|instance| Doubt {
        entity: instance.entity.to_string(),

        cause: "its file was not found",
        affects: Vec::new(),
    });
    unknowns.chain(blurs).chain(missing).collect()
}
