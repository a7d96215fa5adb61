//! The places that must have a waypoint: spawns, pickups and the goal, both sides of [`doorways`],
//! lifts and their [`lift_landings`], and the places from which [`interactions`] are done.

mod base_graph;
mod config;
mod doorways;
mod entity_spots;
mod interactions;
mod lift_landings;

use config::Start;
pub use config::{AreaWish, Choices, leads_back, named};
use entity_spots::ITEM_BASES;
pub use entity_spots::{arrival, room_near, touches_item};
use glam::Vec3;
use waysmith_level::{EntityRef, Goal, InputError, Tag, Unplaced};
use waysmith_map::Entity;
use waysmith_physics::StateAssignment;
use waysmith_sim::{GroundProbe, MapWorld, Spot, Target, tag_of, unplaced};

use crate::GenerateError;
use crate::survey::Survey;

pub enum Purpose {
    /// Being here is all that the tag asks.
    Tagged {
        tag: Tag,
        entity: Unplaced,
    },
    /// One end of a doorway, or of the ride with this index. The next anchor is the other.
    Before {
        ride: Option<usize>,
    },
    After,
    Waiting,
    /// The author wants the floor round it surveyed.
    Seed,
    /// From here the target with this index is got at.
    Errand(usize),
    /// A station of the graph that the level is based on, with the anchors that it has links to.
    Kept {
        station: usize,
        tags: Vec<Tag>,
        onward: Vec<usize>,
    },
    /// Before the edits, the target with this index was tagged here, with these needs.
    Proved {
        target: usize,
        needs: StateAssignment,
    },
    /// Before the edits, this was a place to wait, to stop or to shoot from.
    Hint(Tag),
}

pub struct Anchor {
    pub spot: Spot,
    pub purpose: Purpose,
    /// It stays even if no route needs it.
    pub is_essential: bool,
}

impl Anchor {
    pub fn is_spawn(&self) -> bool {
        matches!(self.purpose, Purpose::Tagged { tag: Tag::Spawn { .. }, .. })
    }
}

#[derive(Default)]
pub struct Anchors {
    /// The spawns come first, in the author's order if there is one.
    pub placed: Vec<Anchor>,
    pub targets: Vec<Target>,
    pub goal: Option<Goal>,
    pub unusable_spawns: Vec<Unplaced>,
    pub unreached: Vec<(Tag, Unplaced)>,
}

impl Anchors {
    pub fn of_spawns(field: &MapWorld, choices: &Choices) -> Result<Self, GenerateError> {
        let spawns = choices.spawns(field)?;
        let (mut anchors, first) = (Self::default(), spawns[0].entity.position);
        for spawn in spawns {
            let arrival =
                entity_spots::arrival(&GroundProbe::new(&spawn.world(field)), spawn.entity.position);
            let Start { entity, team, asked_at, .. } = spawn;
            match arrival {
                Some(spot) => anchors.add(
                    spot,
                    Purpose::Tagged { tag: Tag::Spawn { class: entity.class.clone(), team }, entity },
                ),
                None if let Some(span) = asked_at => {
                    let help = "move it out of walls and hazards, to above a floor";
                    return Err(InputError::at(span, "no player can stand here", help).into());
                }
                None => anchors.unusable_spawns.push(entity),
            }
        }
        if anchors.placed.is_empty() { Err(GenerateError::NoFooting(first)) } else { Ok(anchors) }
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        self.placed.iter().map(|anchor| anchor.spot)
    }

    pub fn add(&mut self, spot: Spot, purpose: Purpose) {
        self.placed.push(Anchor { spot, purpose, is_essential: true });
    }

    fn add_tagged(&mut self, spot: Option<Spot>, tag: Tag, entity: Unplaced) {
        match spot {
            Some(spot) => self.add(spot, Purpose::Tagged { tag, entity }),
            None => self.unreached.push((tag, entity)),
        }
    }

    /// Also the objectives that are points.
    pub fn add_pickups(&mut self, field: &MapWorld, survey: &Survey) {
        let profile = &field.world().profile;
        let is_wanted = |class: &str| {
            let role = profile.role(class);
            role.is_pickup() || role.is_objective()
        };
        for (_, entity) in present(field, is_wanted).into_iter().filter(|(_, it)| it.brush_model().is_none())
        {
            self.add_tagged(
                reach_for(field, survey, entity.origin()),
                tag_of(profile, entity),
                unplaced(entity),
            );
        }
    }

    pub fn add_the_rest(&mut self, field: &MapWorld, survey: &Survey, choices: &Choices) {
        self.add_pickups(field, survey);
        self.goal = choices.goal(field, self.placed[0].spot.position);
        self.targets = Target::all(field, self.goal.as_ref());
        if let Some(goal) = self.goal.clone().filter(|_| !self.targets.iter().any(Target::is_goal)) {
            let ground_probe = GroundProbe::new(field.world());
            let below = entity_spots::arrival(&ground_probe, goal.position)
                .filter(|spot| survey.node_under(&ground_probe, spot).is_some());
            let EntityRef { class, source, .. } = goal.entity.unwrap_or_default();
            let entity = Unplaced { class, position: goal.position, source };
            self.add_tagged(below.or_else(|| reach_for(field, survey, goal.position)), Tag::Goal, entity);
        }
        self.add_rides(field, survey);
        for [before, after] in doorways::pairs(field, survey) {
            self.add(before, Purpose::Before { ride: None });
            self.add(after, Purpose::After);
        }
        let errands = interactions::spots(field, survey, &self.targets, &self.placed);
        let is_served = errands.iter().any(|(target, _)| self.targets[*target].is_goal());
        errands.into_iter().for_each(|(target, spot)| self.add(spot, Purpose::Errand(target)));
        let mut unserved = self.targets.iter().filter(|target| target.is_goal() && !is_served);
        if let Some((spot, entity)) =
            unserved.find_map(|it| Some((interactions::take_off(field, survey, it)?, it.entity.clone())))
        {
            self.add(spot, Purpose::Tagged { tag: Tag::Goal, entity });
        }
    }

    fn add_rides(&mut self, field: &MapWorld, survey: &Survey) {
        for (index, ride) in survey.rides.iter().enumerate() {
            let lift = &field.lifts()[ride.lift];
            let waiting =
                ride.ends.map(|stop| lift_landings::waiting_spot(field.world(), survey, lift, &stop));
            // A mover that joins no two landings is a trap or an ornament, unless a route needs it.
            let is_essential = waiting.iter().all(Option::is_some);
            let purposes = [Purpose::Before { ride: Some(index) }, Purpose::After];
            self.placed.extend(ride.ends.into_iter().zip(purposes).map(|(spot, purpose)| Anchor {
                spot,
                purpose,
                is_essential,
            }));
            let waiting = waiting.into_iter().flatten();
            self.placed.extend(waiting.map(|spot| Anchor { spot, purpose: Purpose::Waiting, is_essential }));
        }
    }
}

fn reach_for(field: &MapWorld, survey: &Survey, origin: Vec3) -> Option<Spot> {
    let mut worlds = ITEM_BASES.into_iter().map(|base| field.world().based_on(base));
    worlds.find_map(|world| entity_spots::reach_for(&GroundProbe::new(&world), &survey.lattice, origin))
}

/// Sorted by place, so that the order of the entity lump changes nothing.
fn present<'a>(field: &MapWorld<'a>, is_wanted: impl Fn(&str) -> bool) -> Vec<(usize, &'a Entity)> {
    let mut found = Vec::from_iter(
        field.shapes().map.entities.iter().enumerate().filter(|(_, it)| is_wanted(it.class())),
    );
    found.sort_by_cached_key(|(_, entity)| (entity.origin().as_ivec3().to_array(), entity.class()));
    found
}
