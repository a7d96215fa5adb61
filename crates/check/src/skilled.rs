//! Asking the search over actions whether a skilled player gets on where the generator's moves end.

use glam::Vec3;
use waysmith_level::{WaypointSet, coordinates};
use waysmith_navgen::inspect::Gap;
use waysmith_physics::World;
use waysmith_sim::{ActionSearch, GroundProbe};

use crate::context::CheckContext;

/// How many doubts of one map are put to the search.
const MAX_SEARCHES: usize = 3;
/// The ticks for one search, which take about a tenth of a second.
const MAX_TICKS: u64 = 300_000;
/// How far from its start a search goes.
const RANGE: f32 = 2048.0;

/// A move to look for.
pub struct SkilledMove<'a> {
    pub world: &'a World,
    /// The run-up begins here, or near here.
    pub from: Vec3,
    pub towards: Vec3,
    pub is_goal: &'a dyn Fn(Vec3) -> bool,
    pub is_allowed: &'a dyn Fn(Vec3) -> bool,
}

impl SkilledMove<'_> {
    /// Where the player starts and comes to rest.
    pub fn find(&self, context: &CheckContext) -> Option<[Vec3; 2]> {
        let modifiers = context.survey.modifiers_at(self.from).map(|(modifiers, _)| modifiers);
        let world = &self.world.with_modifiers(modifiers.unwrap_or_default());
        let probe = GroundProbe::new(world);
        let ledge = probe.spot_below(self.from + Vec3::Z, probe.step)?;
        let search = ActionSearch {
            world,
            target: self.towards,
            is_goal: self.is_goal,
            is_allowed: &|feet| feet.distance(self.from) <= RANGE && (self.is_allowed)(feet),
            may_sprint: context.belongings.has_suit(context.input.profile),
            max_ticks: MAX_TICKS,
        };
        let run = search.run(&probe.run_up_starts(&ledge))?;
        Some([run.start, run.play(world).last()?.position])
    }
}

/// The command that prints the inputs of such a move.
pub fn route_command(ends: [Vec3; 2]) -> String {
    let [from, to] = ends.map(|feet| coordinates(feet + Vec3::Z));
    format!("level-route --search actions --from \"{from}\" --to \"{to}\"")
}

/// A map's doubts are put to the search only if its goal has no waypoint.
fn is_on_offer(context: &CheckContext) -> bool {
    !context.is_trial && context.level.goal.as_ref().is_some_and(|goal| goal.waypoint.is_none())
}

/// What the search finds, if it is run. The player must leave the floor of the `reached` waypoints, and land where
/// `is_beyond` holds.
fn search(
    context: &CheckContext,
    reached: &WaypointSet,
    [from, towards]: [Vec3; 2],
    is_beyond: &dyn Fn(Vec3) -> bool,
) -> Option<Option<[Vec3; 2]>> {
    let (key, mut known) = (from.round().as_ivec3().to_array(), context.skilled_moves.borrow_mut());
    if !is_on_offer(context) || (known.len() >= MAX_SEARCHES && !known.contains_key(&key)) {
        return None;
    }
    let is_goal = |feet: Vec3| {
        context.survey.waypoint_below(feet).is_none_or(|id| !reached[id.index()]) && is_beyond(feet)
    };
    let modifiers = context.survey.modifiers_at(from).map(|(modifiers, _)| modifiers).unwrap_or_default();
    let wanted = SkilledMove {
        world: &context.map_world.world().with_modifiers(modifiers),
        from,
        towards,
        is_goal: &is_goal,
        is_allowed: &|_| true,
    };
    Some(*known.entry(key).or_insert_with(|| wanted.find(context)))
}

fn describe(ends: [Vec3; 2]) -> String {
    format!("a skilled player gets on: {} prints the inputs", route_command(ends))
}

/// Adds to a doubt about a better player what the search finds.
pub fn tested(
    context: &CheckContext,
    doubt: String,
    reached: &WaypointSet,
    ends: [Vec3; 2],
    is_beyond: &dyn Fn(Vec3) -> bool,
) -> String {
    match search(context, reached, ends, is_beyond) {
        Some(Some(ends)) => describe(ends),
        Some(None) => format!("{doubt}, though a search over a player's inputs found none"),
        None => doubt,
    }
}

pub fn is_beyond(context: &CheckContext, gap: &Gap, feet: Vec3) -> bool {
    gap.beyond.iter().any(|floor| floor.distance(feet) <= context.level.player.width)
}

/// The bounds on jumps are for straight ones, which air strafing and slides get round.
pub fn past(context: &CheckContext, gap: &Gap) -> Option<String> {
    let sites =
        is_on_offer(context).then(|| context.survey.skilled_sites(&context.reachable, &gap.beyond))?;
    sites
        .into_iter()
        .find_map(|ends| search(context, &context.reachable, ends, &|feet| is_beyond(context, gap, feet))?)
        .map(describe)
}
