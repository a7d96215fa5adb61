//! The successor generator.
//!
//! A step has two halves. It changes the [`PuzzlePlacement`], which is done here, and it has conditions and
//! effects on the variables, which are its [`Operator`]. Keeping them apart lets searches share one graph of
//! placements between all values of the variables.

use crate::model::{Condition, Effect, EventId, Precondition, Puzzle, TimedRun, Tools};
use crate::placement::{BoxPlacement, PlayerPlacement, PuzzlePlacement};
use crate::step::{Action, Step};

pub type OperatorId = u32;

/// The operator with no conditions and no event.
pub const PLAIN_OPERATOR: OperatorId = 0;

/// What a step requires of the variables, and does to them.
pub struct Operator<'a> {
    pub conditions: &'a [Condition],
    pub event: Option<EventId>,
    /// Whether the time window stays open.
    pub keeps_window: bool,
}

/// What there is to do in one region, as indices into the puzzle's lists.
#[derive(Clone, Default)]
pub struct RegionActions {
    /// The passages that begin here.
    pub passages: Vec<usize>,
    /// The climbs that end here, up which a box can be hoisted.
    incoming_climbs: Vec<usize>,
    weapons: Vec<usize>,
    controls: Vec<usize>,
    plates: Vec<usize>,
}

pub struct SuccessorGenerator {
    pub puzzle: Puzzle,
    pub regions: Vec<RegionActions>,
    /// For each event, whether it may open a time window.
    opens_window: Vec<bool>,
}

impl SuccessorGenerator {
    pub fn new(puzzle: Puzzle) -> Self {
        let mut regions = vec![RegionActions::default(); puzzle.regions.len()];
        for (index, passage) in puzzle.passages.iter().enumerate() {
            regions[passage.from].passages.push(index);
            if passage.is_climb() {
                regions[passage.to].incoming_climbs.push(index);
            }
        }
        for (index, weapon) in puzzle.weapons.iter().enumerate() {
            if let Some(region) = weapon.region {
                regions[region].weapons.push(index);
            }
        }
        for (index, control) in puzzle.controls.iter().enumerate() {
            regions[control.region].controls.push(index);
        }
        for (index, plate) in puzzle.plates.iter().enumerate() {
            regions[plate.region].plates.push(index);
        }
        let opens_window = (puzzle.events.iter())
            .map(|event| event.iter().any(|effect| Some(effect.variable) == puzzle.window))
            .collect();
        Self { puzzle, regions, opens_window }
    }

    pub fn initial_placement(&self) -> PuzzlePlacement {
        let puzzle = &self.puzzle;
        let players = puzzle.players.iter().map(|player| PlayerPlacement {
            region: player.region as u32,
            tools: puzzle.tools_of(player),
            carries: player.carries.map(|box_id| box_id as u32),
            timed_run: Some(if puzzle.starts_in_window() { TimedRun::Starter } else { TimedRun::Bystander }),
        });
        let boxes = puzzle.boxes.iter().map(|start| match (puzzle.plate_under(start), start.region) {
            (Some(plate), _) => self.on_plate(plate),
            (None, Some(region)) => BoxPlacement::In(region as u32),
            (None, None) => BoxPlacement::Nowhere,
        });
        let mut boxes = Vec::from_iter(boxes);
        for box_id in puzzle.players.iter().filter_map(|player| player.carries) {
            boxes[box_id] = BoxPlacement::Carried;
        }
        let weapons = puzzle.weapons.iter().map(|weapon| weapon.region.is_some()).collect();
        PuzzlePlacement { players: players.collect(), boxes, weapons }
    }

    /// Visits every step that the placement allows. The conditions of their operators are not checked.
    pub fn for_each_step(&self, placement: &PuzzlePlacement, mut visit: impl FnMut(Step)) {
        for player in 0..placement.players.len() {
            self.for_each_action(placement, player, &mut |action| visit(Step { player, action }));
        }
    }

    fn for_each_action(&self, placement: &PuzzlePlacement, player: usize, visit: &mut impl FnMut(Action)) {
        let puzzle = &self.puzzle;
        let PlayerPlacement { region, tools, carries, timed_run } = placement.players[player];
        let here = &self.regions[region as usize];
        let admits = |precondition: &Precondition| precondition.admits_team(puzzle.players[player].team);
        for &index in &here.passages {
            let passage = &puzzle.passages[index];
            if !admits(&passage.precondition)
                || (passage.bare_handed && carries.is_some())
                || (passage.timed_run.is_some() && passage.timed_run != timed_run)
            {
                continue;
            }
            if !passage.is_climb() {
                visit(Action::Pass { passage: index });
                continue;
            }
            for box_id in placement.boxes_at(BoxPlacement::In(region)) {
                if passage.on_boxes.contains(&box_id) {
                    visit(Action::Climb { passage: index, box_id });
                }
            }
        }
        for &weapon in &here.weapons {
            if placement.weapons[weapon] {
                visit(Action::Take { weapon });
            }
        }
        let plates = here.plates.iter().copied().filter(|plate| admits(&puzzle.plates[*plate].precondition));
        if let Some(box_id) = carries.map(|box_id| box_id as usize) {
            visit(Action::Drop { box_id });
            for plate in plates.filter(|plate| !puzzle.plates[*plate].refuses.contains(&box_id)) {
                if !placement.boxes.contains(&self.on_plate(plate)) {
                    visit(Action::Load { plate, box_id });
                }
            }
            return;
        }
        for &control in &here.controls {
            let own = &puzzle.controls[control];
            if tools.has(own.tool)
                && admits(&own.precondition)
                && (own.lead_up.is_empty() || placement.partners(player, own.partner_regions()).is_some())
            {
                visit(Action::Press { control });
            }
        }
        let liftable =
            |place| placement.boxes_at(place).filter(|box_id| tools.has(puzzle.boxes[*box_id].tool));
        for box_id in liftable(BoxPlacement::In(region)) {
            visit(Action::Lift { box_id });
        }
        for plate in plates {
            for box_id in liftable(self.on_plate(plate)) {
                visit(Action::Unload { plate, box_id });
            }
        }
        for &passage in &here.incoming_climbs {
            let climb = &puzzle.passages[passage];
            if tools.has(Tools::GRAVITY_GUN) && admits(&climb.precondition) {
                for box_id in placement.boxes_at(BoxPlacement::In(climb.from as u32)) {
                    visit(Action::Hoist { passage, box_id });
                }
            }
        }
    }

    /// The place of a box on a plate. All entries for one plate share the index of the first.
    pub fn on_plate(&self, plate: usize) -> BoxPlacement {
        let plates = &self.puzzle.plates;
        let first = plates.iter().position(|other| other.name.symbol == plates[plate].name.symbol);
        BoxPlacement::OnPlate(first.unwrap_or(plate) as u32)
    }

    /// Applies a step that [`Self::for_each_step`] has offered.
    pub fn apply(&self, placement: &mut PuzzlePlacement, Step { player, action }: Step) {
        let puzzle = &self.puzzle;
        let actor = &mut placement.players[player];
        match action {
            Action::Pass { passage } | Action::Climb { passage, .. } => {
                actor.region = puzzle.passages[passage].to as u32;
            }
            Action::Take { weapon } => {
                actor.tools = actor.tools | puzzle.weapons[weapon].tools;
                placement.weapons[weapon] = false;
            }
            Action::Lift { box_id } | Action::Hoist { box_id, .. } | Action::Unload { box_id, .. } => {
                actor.carries = Some(box_id as u32);
                placement.boxes[box_id] = BoxPlacement::Carried;
            }
            Action::Drop { box_id } => {
                actor.carries = None;
                placement.boxes[box_id] = BoxPlacement::In(actor.region);
            }
            Action::Load { plate, box_id } => {
                actor.carries = None;
                placement.boxes[box_id] = self.on_plate(plate);
            }
            Action::Press { .. } => {}
        }
        if puzzle.window.is_none() {
            return;
        }
        let operator = self.operator_of(action);
        if operator.keeps_window {
            actor.timed_run = None;
            return;
        }
        for other in &mut placement.players {
            other.timed_run = Some(TimedRun::Bystander);
        }
        if operator.event.is_some_and(|event| self.opens_window[event]) {
            placement.players[player].timed_run = Some(TimedRun::Starter);
        }
    }

    /// After [`PLAIN_OPERATOR`] come two for each passage (taking it, and hoisting a box up it), one for each
    /// control, and two for each plate (loading and unloading).
    pub fn operator_id(&self, action: Action) -> OperatorId {
        let first_control = 1 + 2 * self.puzzle.passages.len();
        let first_plate = first_control + self.puzzle.controls.len();
        let id = match action {
            Action::Take { .. } | Action::Lift { .. } | Action::Drop { .. } => return PLAIN_OPERATOR,
            Action::Pass { passage } | Action::Climb { passage, .. } => 1 + 2 * passage,
            Action::Hoist { passage, .. } => 2 + 2 * passage,
            Action::Press { control } => first_control + control,
            Action::Load { plate, .. } => first_plate + 2 * plate,
            Action::Unload { plate, .. } => first_plate + 2 * plate + 1,
        };
        id as OperatorId
    }

    pub fn operator_of(&self, action: Action) -> Operator<'_> {
        self.operator(self.operator_id(action) as usize)
    }

    /// All operators, in the order of their ids.
    pub fn operators(&self) -> impl Iterator<Item = Operator<'_>> {
        let Puzzle { passages, controls, plates, .. } = &self.puzzle;
        (0..=2 * passages.len() + controls.len() + 2 * plates.len()).map(|id| self.operator(id))
    }

    fn operator(&self, id: usize) -> Operator<'_> {
        let Puzzle { passages, controls, plates, .. } = &self.puzzle;
        let untimed = |conditions, event| Operator { conditions, event, keeps_window: false };
        let Some(index) = id.checked_sub(1) else { return untimed(&[], None) };
        if let Some(passage) = passages.get(index / 2) {
            let is_hoist = index % 2 == 1;
            let event = if is_hoist { None } else { passage.event };
            let keeps_window = passage.timed_run.is_some() && event.is_none();
            return Operator { conditions: &passage.precondition.conditions, event, keeps_window };
        }
        let index = index - 2 * passages.len();
        if let Some(control) = controls.get(index) {
            return untimed(&control.precondition.conditions, Some(control.event));
        }
        let index = index - controls.len();
        let plate = &plates[index / 2];
        untimed(&plate.precondition.conditions, Some([plate.loaded, plate.unloaded][index % 2]))
    }

    pub fn effects(&self, operator: &Operator) -> &[Effect] {
        operator.event.map_or(&[], |event| &self.puzzle.events[event])
    }

    /// Whether the goal's formula holds. Its conditions on the variables are not checked.
    pub fn is_goal(&self, placement: &PuzzlePlacement) -> bool {
        self.puzzle.goal.formula.holds(&|fact| placement.satisfies(fact))
    }
}
