//! The findings about the file, and about each of its places and links.

use glam::Vec3;
use itertools::Itertools;
use waysmith_level::{EdgeMove, GraphEdge};
use waysmith_sim::{JumpReach, NodeFit};

use super::{Audit, Lookup, Obstacle, Passage, Trial};
use crate::words::count;
use crate::{Finding, Rule};

const FIX: &str = "`--fix -o FILE` writes a copy without this fault";

/// `misfits` is how many stations are out of place, if that is too many for a graph of this map.
pub fn of_file(audit: &Audit, home: Vec3, misfits: Option<usize>) -> Vec<Finding> {
    let faults = audit.pack.faults().into_iter().map(|fault| {
        let rule = if fault.is_grave { Rule::LoaderFault } else { Rule::LoaderQuirk };
        let first = audit.sketch.stations.iter().find(|station| fault.ids.first() == Some(&station.id));
        let those =
            if fault.ids.is_empty() { String::new() } else { format!(": {}", audit.named(&fault.ids)) };
        let finding = Finding::new(rule, first.map_or(home, |it| it.feet), fault.words.clone() + &those, FIX);
        Finding { waypoints: fault.ids, ..finding.about(&fault.words) }
    });
    let (says, is_refused) = audit.pack.mismatch(audit.source.name, audit.source.map.file_size).unzip();
    let is_refused = is_refused == Some(true);
    let shows = misfits.map(|misfits| {
        format!(
            "{misfits} of its {} are in solid or in the air",
            count(audit.sketch.stations.len(), audit.noun())
        )
    });
    let signs =
        says.into_iter().chain(shows).chain(is_refused.then(|| "its loader refuses it".into())).join("; ");
    let version = (!signs.is_empty()).then(|| {
        let message = format!("the file was made for another map, or another version of it: {signs}");
        let remedy = "check that the two belong together; `--fix -o FILE` then fits a copy to this map";
        let doubt = (misfits.is_none() && !is_refused)
            .then(|| "the map may only have been renamed or repacked".into());
        Finding::new(Rule::WrongMapVersion, home, message, remedy).about("file").doubting(doubt)
    });
    version.into_iter().chain(faults).collect()
}

pub fn of_trial(audit: &Audit, trial: &Trial) -> Vec<Finding> {
    let misfits =
        trial.misfits.iter().enumerate().filter_map(|(index, seat)| Some(misfit(audit, index, (*seat)?)));
    let faulty =
        audit.sketch.legs.iter().zip(&trial.passages).filter(|(_, passage)| **passage != Passage::Open);
    // The two directions of a link have one cause, and so have all the ways into a low area.
    let causes = faulty.into_group_map_by(|(leg, passage)| match (passage, &audit.lookup) {
        (Passage::Needs(_), Lookup::Areas(_)) => (false, [leg.ends[1]; 2]),
        _ => (
            matches!(passage, Passage::Impossible(_)),
            [leg.ends[0].min(leg.ends[1]), leg.ends[0].max(leg.ends[1])],
        ),
    });
    let links =
        causes.into_iter().sorted_by_key(|(cause, _)| *cause).filter_map(|(_, legs)| link(audit, &legs));
    misfits.chain(links).collect()
}

fn misfit(audit: &Audit, station: usize, seat: NodeFit) -> Finding {
    let (name, feet) = (audit.named(&[audit.id(station)]), audit.feet(station));
    let remedy = "move it to where a player stands, or remove it";
    let NodeFit::InAir(floor) = seat else {
        let message = format!("{name} is in solid, or where no player fits");
        return audit.finding(Rule::WaypointInSolid, &[station], feet, message, remedy);
    };
    let message = match floor {
        Some(floor) => format!("{name} is in the air, {:.0} above the floor", feet.z - floor.position.z),
        None => format!("{name} is in the air, with nothing to stand on below it"),
    };
    audit.finding(Rule::WaypointInAir, &[station], feet, message, remedy).doubting(audit.prop_near(feet))
}

fn link(audit: &Audit, legs: &[(&GraphEdge, &Passage)]) -> Option<Finding> {
    let (leg, passage) = legs[0];
    let ([from, to], noun, position) = (leg.ends.map(|end| audit.id(end)), audit.noun(), audit.middle(leg));
    let name = match legs.len() {
        1 => format!("the link from {noun} {from} to {to}"),
        _ => format!("the link between {noun}s {from} and {to}"),
    };
    Some(match (passage, &audit.lookup) {
        (Passage::Open, _) => return None,
        (Passage::Impossible(obstacle), _) => {
            let reason = match obstacle {
                Obstacle::Wall => "a wall is in the way".into(),
                Obstacle::Ledge(rise) => {
                    format!(
                        "it rises {rise:.0}, and a crouch-jump clears {}",
                        JumpReach::of(audit.source.profile).height
                    )
                }
                Obstacle::Other => "no walk, jump or fall along it arrives".into(),
            };
            let (message, remedy) =
                (format!("{name} cannot be made: {reason}"), "remove it, or lead it round");
            audit
                .finding(Rule::ImpossibleLink, &leg.ends, position, message, remedy)
                .doubting(obstacle.doubt(audit, leg))
        }
        (Passage::Needs(_), Lookup::Areas(_)) => {
            let message = format!("area {to} has no room to stand, and lacks the crouch attribute");
            audit.finding(Rule::WrongLinkFlag, &leg.ends[1..], audit.feet(leg.ends[1]), message, FIX)
        }
        (Passage::Needs(motion), _) => {
            let message =
                format!("{name} tells a bot to {}, but it must {}", doing(&leg.motion), doing(motion));
            audit
                .finding(Rule::WrongLinkFlag, &leg.ends, position, message, FIX)
                .doubting(audit.prop_near(position))
        }
    })
}

fn doing(motion: &EdgeMove) -> String {
    let jump = motion
        .jump_at
        .map(|at| if at == 0.0 { "jump at once".into() } else { format!("jump after {at:.1} s") });
    let others = [(motion.climbs_ladder, "climb a ladder"), (motion.crouches, "crouch")];
    let others = others.into_iter().filter(|(applies, _)| *applies).map(|(_, words)| words.to_owned());
    Some(others.chain(jump).join(" and ")).filter(|words| !words.is_empty()).unwrap_or("walk".into())
}
