//! Anchors: the spots that must get a waypoint, whatever sparsification would choose.
//!
//! In: the map's entities, `MAP.toml` and the survey. Out: [`Anchors`] for spawns, pickups and the goal
//! ([`entity_spots`]), for both sides of [`doorways`], for lifts and [`lift_landings`], for [`interactions`]
//! with buttons and the like, and for the nodes of a [`base_graph`].

mod anchor;
mod base_graph;
mod config;
mod doorways;
mod entity_spots;
mod interactions;
mod lift_landings;
mod lookup;

use glam::Vec3;
use waysmith_files::InputError;
use waysmith_game::Spawnflag;
use waysmith_level::{EntityRef, Goal, Tag, UnplacedEntity};
use waysmith_map::Bounds;
use waysmith_physics::BaseStates;
use waysmith_sim::{
    GroundProbe, ITEM_RADIUS, JumpEnvelope, MapWorld, Spot, Target, USE_REACH, objective_tag, tag_of,
    unplaced,
};

pub use self::anchor::{Anchor, AnchorKind};
pub use self::config::{AreaRequest, ResolvedConfig, SpawnPoint};
pub use self::entity_spots::{HARMLESS_OVERLAP, free_position_near, resting_spot, touches_item};
pub use self::lookup::{entities_by_position, entity_named};
use crate::ends::{Ending, feet_touching};
use crate::error::GenerateError;
use crate::mode;
use crate::survey::Survey;

#[derive(Default)]
pub struct Anchors {
    /// The spawns come first, in the order of `MAP.toml` if that lists them.
    pub placed: Vec<Anchor>,
    /// The things that players use, shoot or touch.
    pub targets: Vec<Target>,
    pub goal: Option<Goal>,
    pub is_entered_from_another_map: bool,
    pub unusable_spawns: Vec<UnplacedEntity>,
    /// The entities that have no surveyed floor within reach.
    pub unreached: Vec<(Tag, UnplacedEntity)>,
}

impl Anchors {
    /// Anchors the spawns, from which the survey starts. Fails unless at least one is usable.
    pub fn at_spawns(map_world: &MapWorld, config: &ResolvedConfig) -> Result<Self, GenerateError> {
        let spawns = config.spawns(map_world)?;
        let first_position = spawns[0].entity.position;
        let mut anchors = Self::default();
        for spawn in spawns {
            let spot = resting_spot(&GroundProbe::new(&spawn.world(map_world)), spawn.entity.position);
            let SpawnPoint { entity, team, span, .. } = spawn;
            match (spot, span) {
                (Some(spot), _) => {
                    let tag = Tag::Spawn { class: entity.class.clone(), team };
                    anchors.add(spot, AnchorKind::Entity { tag, entity });
                }
                (None, Some(span)) => {
                    let help = "move it out of walls and hazards, to above a floor";
                    return Err(InputError::at(span, "no player can stand here", help).into());
                }
                (None, None) => anchors.unusable_spawns.push(entity),
            }
        }
        if anchors.placed.is_empty() {
            return Err(GenerateError::NoUsableSpawn(first_position));
        }
        Ok(anchors)
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        self.placed.iter().map(|anchor| anchor.spot)
    }

    pub fn add(&mut self, spot: Spot, kind: AnchorKind) {
        self.placed.push(Anchor { spot, kind, is_essential: true });
    }

    /// Anchors every entity but the spawns. Interaction spots come last, since they reuse earlier anchors.
    pub fn add_entities(&mut self, map_world: &MapWorld, survey: &Survey, config: &ResolvedConfig) {
        self.add_pickups(map_world, survey);
        self.add_objective_middles(map_world, survey);
        self.goal = config.goal(map_world, |ending| is_surveyed(map_world, survey, ending));
        self.is_entered_from_another_map = config.ends.is_entered_from_another_map;
        self.targets = Target::all(map_world, self.goal.as_ref());
        self.add_point_goal(map_world, survey);
        self.add_lift_rides(map_world, survey);
        for (_, landing) in &survey.arrivals {
            self.add(*landing, AnchorKind::Seed);
        }
        for [near_side, far_side] in doorways::pairs(map_world, survey) {
            self.add(near_side, AnchorKind::PairStart { ride: None });
            self.add(far_side, AnchorKind::PairEnd);
        }
        self.add_interactions(map_world, survey);
    }

    /// Anchors the pickups, and the objectives that are point entities.
    pub fn add_pickups(&mut self, map_world: &MapWorld, survey: &Survey) {
        let profile = &map_world.world().profile;
        let is_wanted = |class: &str| {
            let role = profile.role(class);
            role.is_pickup() || role.is_objective()
        };
        let highest_hands =
            profile.body.standing_height + JumpEnvelope::new(profile, false).apex + ITEM_RADIUS;
        for (_, entity) in entities_by_position(map_world, is_wanted) {
            if entity.brush_model().is_none() && !Spawnflag::DenyPickup.is_set(entity) {
                let hangs = Spawnflag::StartsConstrained.is_set(entity);
                let spot = entity_spots::pickup_spot(map_world.world(), &survey.lattice, entity.origin())
                    .filter(|spot| !hangs || entity.origin().z - spot.position.z <= highest_hands);
                self.add_if_reached(spot, tag_of(profile, entity), unplaced(entity));
            }
        }
    }

    /// Anchors the middle of each objective that is a zone or a checkpoint. Bots that only touch its edge do not take it.
    fn add_objective_middles(&mut self, map_world: &MapWorld, survey: &Survey) {
        let start = map_world.world().based_on(BaseStates::Start);
        let (bare, probe) = (start.bare(), GroundProbe::new(&start));
        for site in mode::read(map_world).sites {
            let Some(zone) = site.zone else { continue };
            let [min, max] = site.objective.bounds;
            let near = survey.lattice.within(feet_touching(Bounds { min, max }, probe.standing));
            let mut spots = Vec::from_iter(near.map(|node| survey.lattice[node].spot));
            spots.sort_by_key(|spot| mode::distance_from_middle(&site.objective, spot.position).to_bits());
            let is_safe = |spot: &Spot| spot.is_stable(&start) && spot.is_stable(&bare) && !probe.hurts(spot);
            if let Some(spot) = spots.into_iter().filter(|spot| !spot.is_on_ladder()).find(is_safe) {
                let entity = &map_world.shapes().map.entities[zone];
                let place = UnplacedEntity { position: map_world.label(zone).position, ..unplaced(entity) };
                self.add(
                    spot,
                    AnchorKind::Entity { tag: objective_tag(&start.profile, entity), entity: place },
                );
            }
        }
    }

    fn add_if_reached(&mut self, spot: Option<Spot>, tag: Tag, entity: UnplacedEntity) {
        match spot {
            Some(spot) => self.add(spot, AnchorKind::Entity { tag, entity }),
            None => self.unreached.push((tag, entity)),
        }
    }

    /// Anchors a goal that is only a position. One that is a target gets an interaction spot instead.
    fn add_point_goal(&mut self, map_world: &MapWorld, survey: &Survey) {
        if self.targets.iter().any(Target::is_goal) {
            return;
        }
        let Some(goal) = self.goal.clone() else { return };
        let probe = GroundProbe::new(map_world.world());
        let spot = resting_spot(&probe, goal.position)
            .filter(|spot| survey.node_under(&probe, spot).is_some())
            .or_else(|| entity_spots::pickup_spot(map_world.world(), &survey.lattice, goal.position));
        let EntityRef { class, source, .. } = goal.entity.unwrap_or_default();
        self.add_if_reached(spot, Tag::Goal, UnplacedEntity { class, position: goal.position, source });
    }

    fn add_lift_rides(&mut self, map_world: &MapWorld, survey: &Survey) {
        for (index, ride) in survey.rides.iter().enumerate() {
            let lift = &map_world.lifts()[ride.lift];
            let landings = ride.ends.map(|end| lift_landings::landing(map_world.world(), survey, lift, &end));
            // A mover that does not join two landings is a trap or a decoration, unless a route needs it.
            let is_essential = landings.iter().all(Option::is_some);
            let mut add = |spot, kind| self.placed.push(Anchor { spot, kind, is_essential });
            add(ride.ends[0], AnchorKind::PairStart { ride: Some(index) });
            add(ride.ends[1], AnchorKind::PairEnd);
            for landing in landings.into_iter().flatten() {
                add(landing, AnchorKind::LiftLanding);
            }
        }
    }

    fn add_interactions(&mut self, map_world: &MapWorld, survey: &Survey) {
        let spots = interactions::spots(map_world, survey, &self.targets, &self.placed);
        let goal_has_spot = spots.iter().any(|(target, _)| self.targets[*target].is_goal());
        for (target, spot) in spots {
            self.add(spot, AnchorKind::Interaction(target));
        }
        if goal_has_spot {
            return;
        }
        // The goal may be a trigger in mid-air.
        let take_off = self.targets.iter().filter(|target| target.is_goal()).find_map(|target| {
            Some((interactions::take_off(map_world, survey, target)?, target.entity.clone()))
        });
        if let Some((spot, entity)) = take_off {
            self.add(spot, AnchorKind::Entity { tag: Tag::Goal, entity });
        }
    }
}

/// Whether there is surveyed floor within reach of an ending.
fn is_surveyed(map_world: &MapWorld, survey: &Survey, ending: &Ending) -> bool {
    let entity = map_world.entity(&ending.label);
    let reach = if map_world.shapes().is_obstacle(entity) { USE_REACH } else { 0.0 };
    let bounds = map_world.bounds(ending.label.entity as usize).grown(Vec3::splat(reach));
    survey.lattice.within(feet_touching(bounds, map_world.world().profile.body.hull(false))).next().is_some()
}
