//! What `info`, `list` and `area list` print.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value};
use waysmith_files::count;
use waysmith_level::{Level, Link, Place, Routes, WaypointId, setpos};

use crate::summary;

/// Formats a tag or a link as `kind key=value …`, with the keys of the level file.
fn fields(item: &impl Serialize) -> String {
    // It goes through text, since converting straight to a `Value` would show each number's rounding error.
    let text = serde_json::to_string(item).unwrap_or_default();
    let mut fields: Map<String, Value> = serde_json::from_str(&text).unwrap_or_default();
    let kind = fields.remove("kind").unwrap_or_default();
    fields.retain(|key, _| key != "from" && key != "to");
    let rest = fields.iter().map(|(key, value)| format!(" {key}={value}"));
    kind.as_str().unwrap_or_default().to_owned() + &String::from_iter(rest)
}

pub fn waypoint(level: &Level, id: WaypointId) -> Vec<String> {
    let waypoint = level.waypoint(id);
    let area = &level.areas[waypoint.area as usize].name;
    let mut lines = vec![
        format!("waypoint {} at {}, in {area}", id.0, Place::Position(waypoint.position)),
        format!("  {}", setpos(waypoint.position)),
    ];
    lines.extend(waypoint.tags.iter().map(|tag| format!("  tag {}", fields(tag))));
    let link_line = |direction: &str, other: WaypointId, link: &Link| {
        let position = Place::Position(level.waypoint(other).position);
        format!("  {direction} {} at {position}: {}", other.0, fields(link))
    };
    let routes = Routes::new(level);
    lines.extend(routes.outgoing(id).iter().map(|link| link_line("to", link.to, link)));
    lines.extend(routes.incoming(id).iter().map(|link| link_line("from", link.from, link)));
    let visible = level.sight_pairs().filter(|(a, b)| *a == id || *b == id).count();
    lines.push(format!("  sees {}", count(visible, "waypoint")));
    lines
}

pub fn edits(level: &Level) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, outcome) in level.edits.iter().enumerate() {
        lines.push(format!("{} {}", index + 1, outcome.edit));
        lines.extend(summary::remarks_on_edit(level, index));
    }
    lines
}

pub fn areas(level: &Level) -> Vec<String> {
    let members = level.waypoints.iter().into_group_map_by(|waypoint| waypoint.area);
    let mut lines = Vec::new();
    for (area, index) in level.areas.iter().zip(0..) {
        if let Some(waypoints) = members.get(&index) {
            let example = Place::Position(waypoints[0].position);
            lines.push(format!(
                "{}: {}, such as at {example}",
                area.name,
                count(waypoints.len(), "waypoint")
            ));
        }
    }
    lines
}
