//! A way through a hazard or under water that is too long to live through.

use std::rc::Rc;

use waysmith_level::{Routes, WaypointId, WaypointSet};
use waysmith_navgen::inspect::{DeadlyLink, Gap, Obstruction, Peril};

use super::Blockage;
use crate::causes::Cause;
use crate::context::CheckContext;
use crate::doubts;
use crate::wording::located;

impl Blockage {
    /// Blames the first deadly link on the shortest route from the reachable waypoints to one of the ends.
    pub fn of_crossing(context: &CheckContext, reachable: &WaypointSet, ends: &[WaypointId]) -> Option<Self> {
        let deadly = &context.survey.deadly_links;
        if deadly.is_empty() {
            return None;
        }
        let mut whole = context.level.clone();
        whole.links.extend(deadly.iter().map(|it| it.link.clone()));
        let routes = Routes::new(&whole);
        let paths = routes.shortest_paths(routes.ids().filter(|id| reachable[id.index()]), |_| Some(0.0));
        let route = paths.links(paths.nearest(ends.iter().copied())?);
        let DeadlyLink { link, peril } =
            route.iter().find_map(|link| deadly.iter().find(|it| it.link == **link))?;

        let beyond = route.iter().map(|link| context.position(link.to)).collect();
        let nearest = context.position(link.from);
        let gap = Gap { nearest, obstruction: Obstruction::Hazard(0.0), culprit: None, further: 0, beyond };
        let mut blockage = Self::of_obstruction(context, Rc::new(gap));
        let endurance = context.endurance;
        match *peril {
            Peril::Hazard { entity: index, least_damage } => {
                let label = context.map_world.label(index);
                blockage.description = format!(
                    "the shortest way through {} does at least {least_damage:.0} damage; a player dies of {:.0}",
                    located(&label),
                    endurance.damage
                );
                blockage.remedy = "lower its damage, or add a safe place or a health kit on the way".into();
                blockage.doubt = doubts::at_entity(context, &label).or(blockage.doubt.take());
                blockage.cause = Cause::Entity(label.entity);
                blockage.entities = vec![label];
            }
            Peril::Drowning { least_seconds } => {
                blockage.description = format!(
                    "the shortest dive takes at least {least_seconds:.0} s; a player drowns in {:.0} s",
                    endurance.dive_seconds?
                );
                blockage.remedy = "shorten the dive, or add a place to breathe on the way".into();
            }
        }
        Some(blockage)
    }
}
