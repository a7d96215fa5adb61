//! The most damage and the longest dive that a player of a map may live through, and the ways that those allow.

use waysmith_game::Profile;
use waysmith_level::{Level, Mechanism, Tag, Wire};
use waysmith_navgen::inspect::{BareSurvey, Endurance, Inspection, Inspector};
use waysmith_navgen::{GenerateError, GenerateInput, Stage};
use waysmith_sim::MapWorld;

/// Players who come from another map may bring full armour.
pub fn of(profile: &Profile, level: &Level, is_entered_from_another_map: bool) -> Endurance {
    let survival = &profile.survival;
    let mut tags = level.waypoints.iter().flat_map(|waypoint| &waypoint.tags);
    let has_armor = tags.clone().any(|tag| matches!(tag, Tag::Armor { .. } | Tag::ArmorCharger { .. }));
    let armor = if has_armor || is_entered_from_another_map { survival.armor } else { 0.0 };
    // The air of Half-Life 2's suit never runs out for a player who does not wear it.
    let can_drown = survival
        .suit
        .as_deref()
        .is_none_or(|suit| is_entered_from_another_map || tags.any(|tag| tag.pickup_class() == Some(suit)));
    // A faster player gets as far as one who could take that much more.
    let is_speed_mod = |wire: &&Wire| level.devices[wire.to.index()].mechanism == Mechanism::SpeedMod;
    let speeds = level.wires.iter().filter(is_speed_mod).filter_map(|wire| wire.value.as_ref()?.parse().ok());
    let speed = speeds.fold(1.0, f32::max);
    Endurance {
        damage: speed * (profile.body.health + armor),
        dive_seconds: can_drown.then(|| speed * survival.longest_dive(profile.body.health)),
    }
}

/// Surveys a map, and answers a question about the ways that players live through.
///
/// A level keeps out of hazards that hurt much. If the answer `is_no` and players might get through one, the question is
/// asked again of a level that leads through them. The question's last argument is true in a trial, which needs no proof.
/// The first level is not made if its survey shows that the answer `must_be_no`.
pub fn ask<T>(
    input: GenerateInput,
    map_world: &MapWorld,
    on_stage: &mut dyn FnMut(Stage),
    question: impl Fn(&MapWorld, &Inspection, bool) -> T,
    is_no: impl Fn(&T) -> bool,
    must_be_no: impl Fn(&BareSurvey) -> bool,
) -> Result<T, GenerateError> {
    let endurance_in =
        |survey: &Inspection| of(input.profile, &survey.level, survey.ends.is_entered_from_another_map);
    on_stage(Stage::Survey);
    let survey = Inspector::new(map_world).survey(input)?;
    if survey.avoids_survivable_hazard() && must_be_no(&survey) {
        drop(survey);
    } else {
        let mut survey = survey.with_level(input, on_stage);
        survey.cut_deadly_links(endurance_in(&survey));
        if !survey.avoids_survivable_hazard() || !is_no(&question(map_world, &survey, true)) {
            return Ok(question(map_world, &survey, false));
        }
    }
    on_stage(Stage::Survey);
    let mut map_world = input.map_world()?;
    map_world.make_hazards_passable();
    let mut survey = Inspector::new(&map_world).survey(input)?.with_level(input, on_stage);
    let endurance = endurance_in(&survey);
    survey.cut_deadly_links(endurance);
    survey.add_hazard_crossings(endurance);
    Ok(question(&map_world, &survey, false))
}
