//! The lines that say what a pack holds, and what its format or its bots cannot express.

use waysmith_bots::TripsReport;
use waysmith_files::count;
use waysmith_level::Level;
use waysmith_packs::{Export, ExportReport, PackTarget};

use crate::summary;

pub fn describe(level: &Level, export: &Export) -> Vec<String> {
    let Export { report, target, faults, .. } = export;
    let (nodes, links) = (count(report.waypoints, target.noun()), count(report.links, "link"));
    let mut lines =
        vec![format!("{} ({}): {nodes} and {links} for {}", level.map, level.game, target.name())];
    if !report.unusable_links.is_empty() {
        let causes = summary::tally(report.unusable_links.iter().map(|(cause, count)| (cause, *count)));
        lines.push(format!("  left out: links that its bots cannot follow ({causes})"));
    }
    lines.extend(counts(report));
    lines.extend(
        report.unsupported.iter().map(|(what, number)| format!("  cannot express: {what} ({number})")),
    );
    if report.components > 1 {
        let parts = report.components;
        lines.push(format!("  warning: the spawns lie in {parts} parts that no bot can get between"));
    }
    for fault in faults.iter().filter(|fault| fault.is_severe) {
        lines.push(format!("  warning: {}", fault.message));
    }
    let is_generated_mesh = matches!(target, PackTarget::Nav(_)) && !level.floor.is_empty();
    if is_generated_mesh && level.map_size.is_none() {
        lines.push(
            "  warning: a .vmf has no compiled size, so the game will call the mesh out of date".into(),
        );
    }
    lines.extend(summary::omissions(level));
    lines
}

/// How the pack's bots fare, and why it is unfit if it is.
pub fn fitness(report: &TripsReport) -> Vec<String> {
    let trips = count(report.games as usize, "trip");
    let mut lines = vec![format!("  simulated bots finish {} of {trips}", report.finished)];
    lines.extend(
        report.unfit_because.iter().map(|reason| format!("  warning: unfit for a rotation: {reason}")),
    );
    lines
}

/// What a pack lacks that was made without the map.
pub fn untried(target: PackTarget, remedy: &str) -> Vec<String> {
    let visibility = if let PackTarget::Nav(_) = target { ", and its visibility is an estimate" } else { "" };
    vec![format!("  note: without the map no simulated bot has tried the pack{visibility}; {remedy}")]
}

fn counts(report: &ExportReport) -> impl Iterator<Item = String> {
    let remarks = [
        (report.unreachable_waypoints, "left out:", "waypoint", "that only those links lead to"),
        (report.trapped_waypoints, "left out:", "waypoint", "from which a bot could not get back"),
        (report.risky_waypoints, "left out:", "waypoint", "not worth the fall that leads there or back"),
        (report.lost_pickups, "left out:", "pickup", "among those waypoints"),
        (
            report.sparsified_waypoints,
            "left out:",
            "waypoint",
            "that routes can spare, because RCBot2 takes 2,048",
        ),
        (report.lost_spawns, "warning:", "spawn", "where a bot would find no route"),
        (report.dropped_links, "left out:", "link", "on which simulated bots stuck or died"),
        (report.mended_links, "mended:", "link", "on which simulated bots stuck or died"),
        (report.misbound_doors, "note:", "door", "to which Botrix may tie a third waypoint"),
        (
            report.guiding_waypoints,
            "added:",
            "waypoint",
            "to lead bots through jumps, teleports and tight spots",
        ),
        (report.added_waypoints, "added:", "waypoint", "along proved links, because Botrix needs 65"),
    ];
    remarks
        .into_iter()
        .filter(|(number, ..)| *number > 0)
        .map(|(number, label, noun, why)| format!("  {label} {} {why}", count(number, noun)))
}
