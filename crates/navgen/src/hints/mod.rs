//! Advice for bots that no route depends on: where to stop, where to lie in wait, and where it is dark.

mod darkness;
mod ledges;
mod vantage;

use std::mem::discriminant;

use waysmith_level::Level;

use crate::Playfield;

pub fn add(level: &mut Level, field: &Playfield) {
    let (stops, (posts, dark)) = rayon::join(
        || ledges::stops(level, &field.world),
        || {
            rayon::join(
                || vantage::posts(level, &field.world),
                || darkness::dark_links(level, &field.shapes.map.lit_floors),
            )
        },
    );
    for (id, tag) in stops.into_iter().chain(posts) {
        // The graph that the level is based on may have said it first.
        let tags = &mut level.waypoints[id.index()].tags;
        tags.extend(tags.iter().all(|own| discriminant(own) != discriminant(&tag)).then_some(tag));
    }
    dark.into_iter().for_each(|link| level.links[link].flashlight = true);
}
