//! Routes and lanes in words.

use itertools::Itertools;
use waysmith_api::Vec3;
use waysmith_files::{count, list};
use waysmith_level::{EntityRef, Level, LinkKind, coordinates};
use waysmith_navgen::route::{LaneReport, LanesReport, Leg, Moves, RouteReport};

pub fn route(title: &str, route: &RouteReport, moves: Moves) -> Vec<String> {
    let (Some(length), Some(seconds)) = (route.length, route.seconds) else {
        let mut lines = vec![format!("{title}: no route was found")];
        lines.extend(route.nearest.map(|feet| format!("  the search came nearest at {}", coordinates(feet))));
        let skilled = if moves == Moves::Plain {
            "--search actions also tries a skilled player's moves, and "
        } else {
            ""
        };
        lines.push(format!("  help: {skilled}level-check --why says what is in the way"));
        return lines;
    };
    let mut lines = vec![format!("{title}: {length} units in {seconds} s, made by a simulated player")];
    lines.extend(
        route.narrowest.map(|it| format!("  narrowest: {} wide, at {}", it.width, coordinates(it.position))),
    );
    if !route.needs.is_empty() {
        lines.push(format!(
            "  must be opened, moved or broken first: {}",
            list(route.needs.iter().map(name_of))
        ));
    }
    if !route.unsure.is_empty() {
        let names = list(route.unsure.iter().map(name_of));
        lines.push(format!(
            "  unsure: {names} may change the player's gravity, speed or keys, which was not simulated"
        ));
    }
    for legs in route.legs.chunk_by(|a, b| a.kind == b.kind && a.kind.is_some_and(LinkKind::is_on_foot)) {
        lines.extend(describe_legs(legs));
    }
    lines
}

fn name_of(label: &EntityRef) -> String {
    if label.name.is_empty() {
        return format!("{} at {}", label.class, coordinates(label.position));
    }
    format!("{} `{}`", label.class, label.name)
}

/// One move, or several walks in a row.
fn describe_legs(legs: &[Leg]) -> Vec<String> {
    let (first, last) = (&legs[0], &legs[legs.len() - 1]);
    let (length, damage) =
        (legs.iter().map(|leg| leg.length).sum::<f32>(), legs.iter().map(|leg| leg.damage).sum::<u32>());
    let cost = if damage > 0 { format!(", which costs {damage} health") } else { String::new() };
    let mut lines = vec![format!(
        "  {} {length} to {}{cost}",
        first.kind.map_or("skilled move", LinkKind::name),
        coordinates(last.to)
    )];
    if let Some(run) = &first.run {
        lines.push(format!("    from rest at setpos {} {} {}", run.start.x, run.start.y, run.start.z));
        if run.modifiers.gravity != 1.0 {
            lines.push(format!("    with {} times the usual gravity", run.modifiers.gravity));
        }
        lines.extend(run.inputs.iter().map(|input| format!("    {}", input.describe())));
    }
    lines
}

fn place(level: &Level, feet: Vec3) -> String {
    let area = level.nearest(feet).map_or("", |id| &level.areas[level.waypoint(id).area as usize].name);
    format!("{} in {area}", coordinates(feet))
}

pub fn lanes(level: &Level, report: &LanesReport) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", level.map, count(report.lanes.len(), "lane"))];
    if report.lanes.is_empty() {
        lines.push("  help: lanes lead from two teams' spawns, or from --from to --to, by moves that every player can make".into());
    }
    lines.extend(report.first_meeting.map(|it| {
        format!("  the teams first meet after {} s, at {}", it.seconds, place(level, it.position))
    }));
    for lanes in report.lanes.chunk_by(|a, b| (a.team, &a.objective) == (b.team, &b.objective)) {
        if let Some(team) = lanes[0].team {
            lines.push(format!(
                "  team {team} to {}",
                lanes[0].objective.as_deref().unwrap_or("the other team's spawns")
            ));
        }
        lines.extend(lanes.iter().flat_map(|lane| describe_lane(level, lane)));
    }
    lines
}

fn describe_lane(level: &Level, lane: &LaneReport) -> Vec<String> {
    let mut lines = vec![format!(
        "    by {}: {} long, {} s, usually {} wide",
        place(level, lane.via),
        lane.length,
        lane.seconds,
        lane.width
    )];
    if !lane.chokepoints.is_empty() {
        let all = lane
            .chokepoints
            .iter()
            .map(|it| format!("{} wide at {}", it.width, coordinates(it.position)))
            .join("; ");
        lines.push(format!("      chokepoints: {all}"));
    }
    lines.extend(lane.meeting.map(|it| {
        format!("      meets the other team after {} s, at {}", it.seconds, coordinates(it.position))
    }));
    lines
}
