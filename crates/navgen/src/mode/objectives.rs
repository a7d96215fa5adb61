//! Reading the objectives from the entities: which there are, in what order, whose they are and who can take them.

use glam::Vec3;
use waysmith_game::{ModeRole, SpawnKind};
use waysmith_level::{Objective, ObjectiveKind, TEAMS, enemy_of};
use waysmith_map::{Bounds, Entity};

use super::{ModeEntities, Site, Sites, corners, payload, rounded};

const TERRORISTS: u8 = TEAMS[0];
const COUNTER_TERRORISTS: u8 = TEAMS[1];
/// How far the zone reaches around an objective that is only a point in the map.
const POINT_ZONE: Vec3 = Vec3::new(128.0, 128.0, 96.0);
/// The values of a flag's `GameType` with which its own team carries it.
const CARRIED_BY_OWNER: [f32; 2] = [1.0, 2.0];

pub(super) fn read(entities: &ModeEntities) -> Sites {
    let mut found = Sites::default();
    payload::read(entities, &mut found);
    let points = control_points(entities, &found.sites);
    found.sites.extend(points);
    for (index, entity, role) in &entities.all {
        found.sites.extend(other_objective(entities, *index, entity, *role));
    }
    found.sites.extend(rescue_zone_at_spawn(entities, &found.sites));
    found
}

impl Site {
    /// An objective whose zone is its entity's own shape, or lies around its origin if it has none.
    pub(super) fn new(entities: &ModeEntities, kind: ObjectiveKind, index: usize, teams: Vec<u8>) -> Self {
        let mut label = entities.map_world.label(index);
        label.position = rounded(label.position);
        let is_picked_up = matches!(kind, ObjectiveKind::Flag | ObjectiveKind::Hostage);
        let bounds = if is_picked_up {
            corners(Bounds::around([label.position]))
        } else if entities.map_world.entity(&label).brush_model().is_some() {
            corners(entities.map_world.bounds(index))
        } else {
            zone_around(label.position)
        };
        let objective =
            Objective { kind, label, point_index: None, owner: None, teams, bounds, waypoints: Vec::new() };
        Self { objective, zone: (!is_picked_up).then_some(index), senders: vec![index] }
    }

    /// A control point, with the index and the owner that its entity gives.
    pub(super) fn at_point(
        entities: &ModeEntities,
        kind: ObjectiveKind,
        index: usize,
        teams: Vec<u8>,
    ) -> Self {
        let point = &entities.map_world.shapes().map.entities[index];
        let mut site = Self::new(entities, kind, index, teams);
        site.objective.point_index = Some(point.number("point_index") as u32);
        site.objective.owner = team_in(point, "point_default_owner");
        site
    }

    fn owned_by(mut self, owner: Option<u8>) -> Self {
        self.objective.owner = owner;
        self
    }
}

pub(super) fn zone_around(point: Vec3) -> [Vec3; 2] {
    corners(Bounds::around([point]).grown(POINT_ZONE))
}

fn team_in(entity: &Entity, key: &str) -> Option<u8> {
    TEAMS.into_iter().find(|team| entity.number(key) == f32::from(*team))
}

/// The teams that a capture area lets capture.
pub(super) fn capturing_teams(area: &Entity) -> Vec<u8> {
    let keys = [["team_cancap_2", "area_allies_cancap"], ["team_cancap_3", "area_axis_cancap"]];
    let may_capture =
        TEAMS.into_iter().zip(keys).filter(|(_, keys)| keys.iter().any(|it| area.number(it) != 0.0));
    let teams = Vec::from_iter(may_capture.map(|(team, _)| team));
    // An input may let a team capture later.
    if teams.is_empty() { TEAMS.into() } else { teams }
}

/// The points that have a capture area, by their index. Those that are `checkpoints` already are left out.
fn control_points(entities: &ModeEntities, checkpoints: &[Site]) -> Vec<Site> {
    let mut points = Vec::<Site>::new();
    for (index, area) in entities.with(ModeRole::CaptureArea) {
        let point = entities.map_world.names().first(area.text("area_cap_point")).unwrap_or(index);
        let is_known =
            |site: &Site| site.objective.label.entity as usize == point || site.zone == Some(index);
        if checkpoints.iter().any(is_known) {
            continue;
        }
        if let Some(known) = points.iter_mut().find(|site| is_known(site)) {
            // Some maps have an area for each team.
            let teams = [known.objective.teams.clone(), capturing_teams(area)].concat();
            known.objective.teams = TEAMS.into_iter().filter(|team| teams.contains(team)).collect();
            known.senders.push(index);
            continue;
        }
        let mut site = Site::at_point(entities, ObjectiveKind::ControlPoint, point, capturing_teams(area));
        site.objective.bounds = corners(entities.map_world.bounds(index));
        site.zone = Some(index);
        site.senders.extend((index != point).then_some(index));
        points.push(site);
    }
    points.sort_by_key(|site| site.objective.point_index);
    points
}

fn other_objective(entities: &ModeEntities, index: usize, entity: &Entity, role: ModeRole) -> Option<Site> {
    let site =
        |kind, team: Option<u8>| Site::new(entities, kind, index, team.map_or(TEAMS.into(), |it| vec![it]));
    let team = entities.team_of(entity);
    Some(match role {
        ModeRole::Flag if CARRIED_BY_OWNER.contains(&entity.number("gametype")) => {
            site(ObjectiveKind::Flag, team)
        }
        ModeRole::Flag => site(ObjectiveKind::Flag, team.map(enemy_of)).owned_by(team),
        ModeRole::CaptureZone => {
            // Where one team brings the flag and the other has no zone, that one defends.
            let is_only_zone = entities.with(role).all(|(_, other)| entities.team_of(other) == team);
            site(ObjectiveKind::CaptureZone, team).owned_by(team.map(enemy_of).filter(|_| is_only_zone))
        }
        ModeRole::BombSite => {
            site(ObjectiveKind::BombSite, Some(TERRORISTS)).owned_by(Some(COUNTER_TERRORISTS))
        }
        ModeRole::Hostage => {
            site(ObjectiveKind::Hostage, Some(COUNTER_TERRORISTS)).owned_by(Some(TERRORISTS))
        }
        ModeRole::RescueZone => site(ObjectiveKind::RescueZone, Some(COUNTER_TERRORISTS)),
        ModeRole::EscapeZone => site(ObjectiveKind::EscapeZone, Some(TERRORISTS)),
        ModeRole::BombDispenser => site(ObjectiveKind::BombDispenser, team_in(entity, "dispense_team")),
        ModeRole::BombTarget => {
            let bombers = team_in(entity, "bombing_team");
            let point = entities.map_world.names().find(entity.text("target_control_point"));
            let mut target =
                site(ObjectiveKind::BombTarget, bombers).owned_by(point.and(bombers.map(enemy_of)));
            target.objective.point_index = point.map(|point| point.number("point_index") as u32);
            target
        }
        ModeRole::ControlPoint
        | ModeRole::CaptureArea
        | ModeRole::CartWatcher
        | ModeRole::Round
        | ModeRole::RoundTimer
        | ModeRole::RobotWaves
        | ModeRole::TeamSpawn
        | ModeRole::SpawnRoom
        | ModeRole::Locker
        | ModeRole::NoBuild => return None,
    })
}

/// In a map with hostages and no rescue zone, they are brought to where the counter-terrorists spawn.
fn rescue_zone_at_spawn(entities: &ModeEntities, sites: &[Site]) -> Option<Site> {
    let has = |kind| sites.iter().any(|site| site.objective.kind == kind);
    if !has(ObjectiveKind::Hostage) || has(ObjectiveKind::RescueZone) {
        return None;
    }
    let is_theirs = |index: &usize| {
        entities.team_of(&entities.map_world.shapes().map.entities[*index]) == Some(COUNTER_TERRORISTS)
    };
    let spawn = entities.map_world.used_spawns(SpawnKind::Regular).into_iter().find(is_theirs)?;
    Some(Site::new(entities, ObjectiveKind::RescueZone, spawn, vec![COUNTER_TERRORISTS]))
}
