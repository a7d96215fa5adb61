//! The lines that say what a pack holds, and what its format or its bots cannot express.

use waysmith_files::count;
use waysmith_level::Level;
use waysmith_packs::nav::Layout;
use waysmith_packs::{Export, ExportReport, PackTarget};

use crate::summary;

pub fn describe(level: &Level, export: &Export, is_converted: bool) -> Vec<String> {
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
    if level.game == "l4d2" && *target == PackTarget::Nav(Layout::Plain) {
        lines.push("  warning: Left 4 Dead 2 has a layout of its own, which is not written".into());
    }
    if is_converted {
        lines.push(
            "  note: a conversion repairs nothing; audit the result with `level-check MAP --graph FILE`"
                .into(),
        );
    }
    lines.extend(summary::omissions(level));
    lines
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
        (report.doors_left_shut, "note:", "door", "that bots must find open, as they go to no far button"),
        (report.misbound_doors, "note:", "door", "to which Botrix may tie a third waypoint"),
        (report.take_offs, "added:", "waypoint", "where jumps leave the ground"),
        (report.added_waypoints, "added:", "waypoint", "along proved links, because Botrix needs 65"),
    ];
    remarks
        .into_iter()
        .filter(|(number, ..)| *number > 0)
        .map(|(number, label, noun, why)| format!("  {label} {} {why}", count(number, noun)))
}
