//! The findings about the file, and about each of its nodes and edges.

use glam::Vec3;
use itertools::Itertools;
use waysmith_files::count;
use waysmith_level::{EdgeMove, GraphEdge};
use waysmith_sim::{JumpReach, NodeFit};

use super::graph::{Audit, NodeLookup};
use super::validate::{EdgeObstacle, EdgeResult, Validation};
use crate::{Finding, Rule};

const FIX: &str = "`--fix -o FILE` writes a copy without this fault";

/// `misplaced` is how many nodes are out of place, if that is too many for a graph of this map.
pub fn of_file(audit: &Audit, default_position: Vec3, misplaced: Option<usize>) -> Vec<Finding> {
    let faults = audit.pack.faults().into_iter().map(|fault| {
        let rule = if fault.is_severe { Rule::LoaderFault } else { Rule::LoaderQuirk };
        let first = audit.graph.nodes.iter().find(|node| fault.ids.first() == Some(&node.id));
        let those =
            if fault.ids.is_empty() { String::new() } else { format!(": {}", audit.named(&fault.ids)) };
        let finding = Finding::new(
            rule,
            first.map_or(default_position, |it| it.feet),
            fault.message.clone() + &those,
            FIX,
        );
        Finding { waypoints: fault.ids, ..finding.with_subject(&fault.message) }
    });
    let (says, is_refused) = audit.pack.map_mismatch(audit.input.name, audit.input.map.file_size).unzip();
    let is_refused = is_refused == Some(true);
    let shows = misplaced.map(|misplaced| {
        format!(
            "{misplaced} of its {} are in solid or in the air",
            count(audit.graph.nodes.len(), audit.noun())
        )
    });
    let signs =
        says.into_iter().chain(shows).chain(is_refused.then(|| "its loader refuses it".into())).join("; ");
    let version = (!signs.is_empty()).then(|| {
        let message = format!("the file was made for another map, or another version of it: {signs}");
        let remedy = "check that the two belong together; `--fix -o FILE` then fits a copy to this map";
        let doubt = (misplaced.is_none() && !is_refused)
            .then(|| "the map may only have been renamed or repacked".into());
        Finding::new(Rule::WrongMapVersion, default_position, message, remedy)
            .with_subject("file")
            .with_doubt(doubt)
    });
    version.into_iter().chain(faults).collect()
}

pub fn of_validation(audit: &Audit, validation: &Validation) -> Vec<Finding> {
    let misplaced = validation
        .misplaced
        .iter()
        .enumerate()
        .filter_map(|(index, fit)| Some(misplacement(audit, index, (*fit)?)));
    let faulty = audit
        .graph
        .edges
        .iter()
        .zip(&validation.edges)
        .filter(|(_, edge_result)| **edge_result != EdgeResult::Open);
    // The two directions of a link have one cause, and so have all the ways into a low area.
    let causes = faulty.into_group_map_by(|(edge, edge_result)| match (edge_result, &audit.lookup) {
        (EdgeResult::Needs(_), NodeLookup::Areas(_)) => (false, [edge.ends[1]; 2]),
        _ => (
            matches!(edge_result, EdgeResult::Impossible(_)),
            [edge.ends[0].min(edge.ends[1]), edge.ends[0].max(edge.ends[1])],
        ),
    });
    let links =
        causes.into_iter().sorted_by_key(|(cause, _)| *cause).filter_map(|(_, legs)| link(audit, &legs));
    misplaced.chain(links).collect()
}

fn misplacement(audit: &Audit, node: usize, fit: NodeFit) -> Finding {
    let (name, feet) = (audit.named(&[audit.id(node)]), audit.feet(node));
    let remedy = "move it to where a player stands, or remove it";
    let NodeFit::InAir(floor) = fit else {
        let message = format!("{name} is in solid, or where no player fits");
        return audit.finding(Rule::WaypointInSolid, &[node], feet, message, remedy);
    };
    let message = match floor {
        Some(floor) => format!("{name} is in the air, {:.0} above the floor", feet.z - floor.position.z),
        None => format!("{name} is in the air, with nothing to stand on below it"),
    };
    audit.finding(Rule::WaypointInAir, &[node], feet, message, remedy).with_doubt(audit.prop_near(feet))
}

fn link(audit: &Audit, legs: &[(&GraphEdge, &EdgeResult)]) -> Option<Finding> {
    let (edge, edge_result) = legs[0];
    let ([from, to], noun, position) = (edge.ends.map(|end| audit.id(end)), audit.noun(), audit.middle(edge));
    let name = match legs.len() {
        1 => format!("the link from {noun} {from} to {to}"),
        _ => format!("the link between {noun}s {from} and {to}"),
    };
    Some(match (edge_result, &audit.lookup) {
        (EdgeResult::Open, _) => return None,
        (EdgeResult::Impossible(obstacle), _) => {
            let reason = match obstacle {
                EdgeObstacle::Wall => "a wall is in the way".into(),
                EdgeObstacle::Ledge(rise) => {
                    format!(
                        "it rises {rise:.0}, and a crouch-jump clears {}",
                        JumpReach::of(audit.input.profile).height
                    )
                }
                EdgeObstacle::Other => "no walk, jump or fall along it arrives".into(),
            };
            let (message, remedy) =
                (format!("{name} cannot be made: {reason}"), "remove it, or route it round the obstacle");
            audit
                .finding(Rule::ImpossibleLink, &edge.ends, position, message, remedy)
                .with_doubt(obstacle.doubt(audit, edge))
        }
        (EdgeResult::Needs(_), NodeLookup::Areas(_)) => {
            let message = format!("area {to} has no room to stand, and lacks the crouch attribute");
            audit.finding(Rule::WrongLinkFlag, &edge.ends[1..], audit.feet(edge.ends[1]), message, FIX)
        }
        (EdgeResult::Needs(motion), _) => {
            let message = format!(
                "{name} tells a bot to {}, but it must {}",
                describe_move(&edge.motion),
                describe_move(motion)
            );
            audit
                .finding(Rule::WrongLinkFlag, &edge.ends, position, message, FIX)
                .with_doubt(audit.prop_near(position))
        }
    })
}

fn describe_move(motion: &EdgeMove) -> String {
    let jump = motion
        .jump_at
        .map(|at| if at == 0.0 { "jump at once".into() } else { format!("jump after {at:.1} s") });
    let others = [(motion.climbs_ladder, "climb a ladder"), (motion.crouches, "crouch")];
    let others =
        others.into_iter().filter(|(applies, _)| *applies).map(|(_, description)| description.to_owned());
    let text = others.chain(jump).join(" and ");
    if text.is_empty() { "walk".into() } else { text }
}
