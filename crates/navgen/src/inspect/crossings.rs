//! Which ways through hazards and under water a player can live through.

use std::cell::LazyCell;

use glam::Vec3;
use waysmith_level::{DeviceState, Link, Need, Tag, WaypointId};
use waysmith_map::Bounds;
use waysmith_physics::{BaseStates, HURT_PULSE_SECONDS, SWIM_SHARE_OF_RUN_SPEED, WaterLevel, World};
use waysmith_sim::{DEEPEST_FALL, Hazard, JumpEnvelope, MapWorld, USE_REACH};

use super::exposure::ExposureSearch;
use super::inspection::Inspection;

/// The most that a player of a map can take.
#[derive(Clone, Copy)]
pub struct Endurance {
    /// Health and armour together.
    pub damage: f32,
    /// `None` if players may never drown.
    pub dive_seconds: Option<f32>,
}

/// A link that no player gets over alive, wherever they come from and go to.
pub struct DeadlyLink {
    pub link: Link,
    pub peril: Peril,
}

#[derive(Clone, Copy)]
pub enum Peril {
    Hazard { entity: usize, least_damage: f32 },
    Drowning { least_seconds: f32 },
}

/// `has_floor` tells whether there is floor within a space.
pub(super) fn avoids_survivable_hazard(map_world: &MapWorld, has_floor: impl Fn(Bounds) -> bool) -> bool {
    let jump = JumpEnvelope::new(&map_world.world().profile, true);
    let is_near_floor = |bounds: Bounds| {
        let around = bounds.grown(Vec3::splat(jump.reach(0.0)));
        has_floor(Bounds { max: around.max + Vec3::Z * DEEPEST_FALL, ..around })
    };
    let is_avoided = |hazard: &Hazard| hazard.switch.is_some() || hazard.is_lethal;
    map_world.survivable_hazards().iter().any(|it| is_avoided(it) && it.bounds.is_none_or(is_near_floor))
}

impl Inspection<'_> {
    /// Whether the level has kept away from a hazard that a player might get through.
    pub fn avoids_survivable_hazard(&self) -> bool {
        avoids_survivable_hazard(self.map_world, |space| self.floor_within(space).next().is_some())
    }

    /// Moves the links that no player survives from the level to [`Self::deadly_links`].
    pub fn cut_deadly_links(&mut self, endurance: Endurance) {
        let mut perils = vec![None; self.level.links.len()];
        let search = ExposureSearch::new(self);
        let (indices, links) = self.links_where(|link| link.damage > 0);
        let hazards = self.map_world.survivable_hazards();
        let damages = self.least_damages(&search, &links, self.map_world.world(), &hazards);
        for ((index, link), least_damage) in indices.into_iter().zip(links).zip(damages) {
            if least_damage >= endurance.damage {
                perils[index] =
                    self.hazard_on(link, &hazards).map(|entity| Peril::Hazard { entity, least_damage });
            }
        }
        if let Some(longest) = endurance.dive_seconds {
            let is_wet = |id: WaypointId| self.level.waypoint(id).has(&Tag::Water);
            let (indices, links) = self.links_where(|link| is_wet(link.from) || is_wet(link.to));
            for (index, least_seconds) in indices.into_iter().zip(self.least_dives(&search, &links)) {
                if least_seconds >= longest {
                    perils[index] = Some(Peril::Drowning { least_seconds });
                }
            }
        }
        for (link, peril) in std::mem::take(&mut self.level.links).into_iter().zip(perils) {
            match peril {
                Some(peril) => self.deadly_links.push(DeadlyLink { link, peril }),
                None => self.level.links.push(link),
            }
        }
    }

    /// Adds a copy of each link that needs a hazard switched off, for players who go through while it is on.
    pub fn add_hazard_crossings(&mut self, endurance: Endurance) {
        let hazards = self.map_world.survivable_hazards();
        let search = LazyCell::new(|| ExposureSearch::new(self));
        let mut crossings = Vec::new();
        for hazard in &hazards {
            let Some(device) = hazard.switch else { continue };
            let Some((dynamic, on)) = self.map_world.dynamic_states(device, &[DeviceState::On]) else {
                continue;
            };
            let Some(world) = self.map_world.world().with(dynamic, on) else { continue };
            let is_switch =
                |need: &Need| self.level.states_needed(need).is_some_and(|(needed, _)| needed == device);
            let (_, links) = self.links_where(|link| link.needs.iter().any(is_switch));
            if links.is_empty() {
                continue;
            }
            let damages = self.least_damages(&search, &links, &world, &hazards);
            for (link, _) in links.into_iter().zip(damages).filter(|(_, least)| *least < endurance.damage) {
                let (from, to) = self.level.ends(link);
                let seconds = from.distance(to) / world.profile.body.run_speed;
                let mut crossing = link.clone();
                crossing.needs.retain(|need| !is_switch(need));
                crossing.damage += (hazard.damage_rate * seconds).ceil() as u32;
                crossings.push(crossing);
            }
        }
        self.level.links.extend(crossings);
        self.level.links.sort_by_key(|link| (link.from, link.to));
    }

    fn links_where(&self, is_wanted: impl Fn(&Link) -> bool) -> (Vec<usize>, Vec<&Link>) {
        self.level.links.iter().enumerate().filter(|(_, link)| is_wanted(link)).unzip()
    }

    fn least_damages(
        &self,
        search: &ExposureSearch,
        links: &[&Link],
        world: &World,
        hazards: &[Hazard],
    ) -> Vec<f32> {
        if links.is_empty() {
            return Vec::new();
        }
        let (jump, hull) = (JumpEnvelope::new(&world.profile, true), world.profile.body.hull(true));
        let mut refuges = self.refuges(|tag| matches!(tag, Tag::Health { .. } | Tag::HealthCharger { .. }));
        let doubtful = hazards.iter().filter(|hazard| !hazard.is_certain).filter_map(|hazard| hazard.bounds);
        refuges.extend(
            doubtful.chain(self.map_world.healing_volumes()).map(|bounds| bounds.grown(hull.half * 2.0)),
        );
        let rate_at = |feet: Vec3| {
            let effects = world.effects(hull, feet, Vec3::ZERO);
            let is_spared =
                effects.damage_rate <= 0.0 || effects.push != Vec3::ZERO || is_in_any(&refuges, feet);
            if is_spared { 0.0 } else { effects.damage_rate }
        };
        // A player who hops through a shallow hazard is hurt once for each landing.
        let can_hop = |feet: Vec3| rate_at(feet + Vec3::Z * jump.rise) < rate_at(feet);
        let cost_at = |feet: Vec3| match rate_at(feet) {
            0.0 => 0.0,
            rate if can_hop(feet) => rate * (HURT_PULSE_SECONDS / jump.reach(0.0)).min(1.0 / jump.speed),
            rate => rate / jump.speed,
        };
        let less_last_hop = |(link, damage): (&&Link, f32)| {
            let (from, _) = self.level.ends(link);
            if can_hop(from) { damage - rate_at(from) * HURT_PULSE_SECONDS } else { damage }
        };
        links.iter().zip(search.least_costs(links, cost_at)).map(less_last_hop).collect()
    }

    fn least_dives(&self, search: &ExposureSearch, links: &[&Link]) -> Vec<f32> {
        let world = self.map_world.world().based_on(BaseStates::Clear);
        let at_start = self.map_world.world().based_on(BaseStates::Start);
        let (hull, refuges) =
            (world.profile.body.hull(true), self.refuges(|tag| matches!(tag, Tag::Health { .. })));
        let speed = JumpEnvelope::new(&world.profile, true).speed * SWIM_SHARE_OF_RUN_SPEED;
        let cost_at = |feet: Vec3| {
            let top = world.sweep(hull, feet, Vec3::Z * DEEPEST_FALL).end;
            // Water that can move may also drain.
            let stays_flooded =
                [&world, &at_start].iter().all(|it| it.water_level(top, true) == WaterLevel::Eyes);
            let has_current = || world.effects(hull, feet, Vec3::ZERO).push != Vec3::ZERO;
            if stays_flooded && !has_current() && !is_in_any(&refuges, feet) { 1.0 / speed } else { 0.0 }
        };
        search.least_costs(links, cost_at)
    }

    /// The space round the spawns, the exits and the waypoints with a tag that helps. A crossing may begin or end there.
    fn refuges(&self, helps: impl Fn(&Tag) -> bool) -> Vec<Bounds> {
        let is_end = |tag: &Tag| matches!(tag, Tag::Spawn { .. } | Tag::Goal | Tag::Exit { .. });
        let waypoints =
            self.level.waypoints.iter().filter(|it| it.tags.iter().any(|tag| helps(tag) || is_end(tag)));
        let exit = self.level.goal.iter().filter_map(|goal| goal.entity.as_ref());
        let places = waypoints.map(|waypoint| Bounds::around([waypoint.position]));
        let places = places.chain(exit.map(|exit| self.map_world.bounds(exit.entity as usize)));
        places.map(|place| place.grown(Vec3::splat(USE_REACH))).collect()
    }

    fn hazard_on(&self, link: &Link, hazards: &[Hazard]) -> Option<usize> {
        let (from, to) = self.level.ends(link);
        let space = Bounds::around([from, to]).grown(self.probe().standing.half * 2.0);
        let touched =
            hazards.iter().filter(|hazard| hazard.bounds.is_some_and(|bounds| bounds.touches(&space)));
        touched.max_by(|a, b| a.damage_rate.total_cmp(&b.damage_rate)).map(|hazard| hazard.entity)
    }
}

fn is_in_any(places: &[Bounds], point: Vec3) -> bool {
    places.iter().any(|place| place.touches(&Bounds::around([point])))
}
