//! What `info`, `list` and `area list` print.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value};
use waysmith_level::{Level, Link, Place, Routes, WaypointId};

use crate::summary::{self, count};

/// `kind key=value …`, with the names that the level file has.
fn fields(item: &impl Serialize) -> String {
    // By way of text, since a `Value` would spell out each number's rounding error.
    let text = serde_json::to_string(item).unwrap_or_default();
    let mut fields: Map<String, Value> = serde_json::from_str(&text).unwrap_or_default();
    let kind = fields.remove("kind").unwrap_or_default();
    fields.retain(|key, _| key != "from" && key != "to");
    let rest = fields.iter().map(|(key, value)| format!(" {key}={value}"));
    kind.as_str().unwrap_or_default().to_owned() + &String::from_iter(rest)
}

pub fn waypoint(level: &Level, id: WaypointId) -> Vec<String> {
    let (own, routes) = (level.waypoint(id), Routes::new(level));
    let link = |way: &str, other: WaypointId, link: &Link| {
        format!(
            "  {way} {} at {}: {}",
            other.0,
            Place::Position(level.waypoint(other).position),
            fields(link)
        )
    };
    let seen = level.sight_pairs().filter(|(a, b)| *a == id || *b == id).count();
    let mut lines = vec![
        format!(
            "waypoint {} at {}, in {}",
            id.0,
            Place::Position(own.position),
            level.areas[own.area as usize].name
        ),
        format!("  {}", waysmith_level::setpos(own.position)),
    ];
    lines.extend(own.tags.iter().map(|tag| format!("  tag {}", fields(tag))));
    lines.extend(routes.from(id).iter().map(|it| link("to", it.to, it)));
    lines.extend(routes.to(id).iter().map(|it| link("from", it.from, it)));
    lines.push(format!("  sees {}", count(seen, "waypoint")));
    lines
}

pub fn edits(level: &Level) -> Vec<String> {
    let lines = level.edits.iter().enumerate().flat_map(|(index, outcome)| {
        std::iter::once(format!("{} {}", index + 1, outcome.edit))
            .chain(summary::remarks_on_edit(level, index))
    });
    lines.collect()
}

pub fn areas(level: &Level) -> Vec<String> {
    let members = level.waypoints.iter().into_group_map_by(|it| it.area);
    let line = |(area, index): (&waysmith_level::Area, u32)| {
        let own = members.get(&index)?;
        Some(format!(
            "{}: {}, such as at {}",
            area.name,
            count(own.len(), "waypoint"),
            Place::Position(own[0].position)
        ))
    };
    level.areas.iter().zip(0..).filter_map(line).collect()
}
