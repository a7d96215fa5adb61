//! Small random puzzles. Even seeds use only the features of `bots-domain`, and odd seeds everything that a
//! level can have. The tests of later crates include this file.

use fastrand::Rng;
use waysmith_planner::{
    BoxStart, Condition, Effect, Event, Fact, Formula, Name, Passage, PassageKind, Plate, PlayerStart,
    Precondition, Puzzle, PuzzleControl, TimedRun, Tools, Variable, WeaponStart,
};

struct RandomPuzzle {
    random: Rng,
    is_plain: bool,
    puzzle: Puzzle,
}

pub fn puzzle(seed: u64) -> Puzzle {
    let puzzle = Puzzle { name: "random".into(), ..Puzzle::default() };
    let mut generator =
        RandomPuzzle { random: Rng::with_seed(seed), is_plain: seed.is_multiple_of(2), puzzle };
    generator.add_players_and_items();
    generator.add_passages();
    generator.add_controls();
    generator.add_window();
    generator.add_goal();
    generator.puzzle
}

impl RandomPuzzle {
    fn below(&mut self, bound: usize) -> usize {
        self.random.u32(..bound as u32) as usize
    }

    /// Decides whether to use a feature that plain puzzles lack.
    fn one_in(&mut self, odds: usize) -> bool {
        !self.is_plain && self.below(odds) == 0
    }

    fn region(&mut self) -> usize {
        self.below(self.puzzle.regions.len())
    }

    fn add_players_and_items(&mut self) {
        self.puzzle.regions =
            (0..3 + self.below(4)).map(|index| Name::plain(format!("area{index}"))).collect();
        for index in 0..self.below(3) {
            let tool = if self.one_in(2) { Tools::NONE } else { Tools::GRAVITY_GUN };
            let region = Some(self.below(3));
            self.puzzle.boxes.push(BoxStart {
                plate: None,
                name: Name::plain(format!("box{index}")),
                region,
                tool,
            });
        }
        for index in 0..1 + self.below(3) {
            let tools = [Tools::GRAVITY_GUN, Tools::SHOOTING, Tools::GRAVITY_GUN | Tools::SHOOTING]
                [if index < 2 { index } else { self.below(3) }];
            let region = Some(self.below(3));
            self.puzzle.weapons.push(WeaponStart {
                name: Name::plain(format!("weapon{index}")),
                region,
                tools,
            });
        }
        for index in 0..[1, 2, 2, 3][self.below(4)] {
            let team = (!self.is_plain).then(|| 2 + self.below(2) as u8);
            let weapons = Vec::from_iter((self.below(4) == 0).then_some(0));
            let carries = (index < self.puzzle.boxes.len() && self.below(10) == 0).then_some(index);
            if let Some(box_id) = carries {
                self.puzzle.boxes[box_id].region = None;
            }
            let region = self.below(2);
            self.puzzle.players.push(PlayerStart {
                name: Name::plain(format!("bot{index}")),
                region,
                team,
                weapons,
                carries,
            });
        }
    }

    fn new_variable(&mut self) -> usize {
        let (index, count) = (self.puzzle.variables.len(), if self.one_in(4) { 3 } else { 2 });
        let values = ["closed", "open", "ajar"][..count].iter().map(ToString::to_string).collect();
        let start = usize::from(self.below(5) == 0);
        self.puzzle.variables.push(Variable { name: Name::plain(format!("door{index}")), values, start });
        index
    }

    fn random_precondition(&mut self) -> Precondition {
        let condition = (!self.puzzle.variables.is_empty() && self.one_in(6)).then(|| {
            let variable = self.below(self.puzzle.variables.len());
            Condition {
                variable,
                values: (self.below(2)..self.puzzle.variables[variable].values.len()).collect(),
            }
        });
        Precondition { conditions: condition.into_iter().collect(), team: self.one_in(10).then_some(2) }
    }

    fn add_passages(&mut self) {
        let (regions, mut pairs) = (self.puzzle.regions.len(), Vec::new());
        for index in 1..regions + self.below(3) {
            let far = if index < regions { index } else { 1 + self.below(regions - 1) };
            let near = if self.below(2) == 0 { far - 1 } else { self.below(far) };
            if pairs.contains(&(near, far)) {
                continue;
            }
            pairs.push((near, far));
            let [there, back] = [Passage::free(near, far), Passage::free(far, near)];
            let passages = match self.below(8) {
                0 if index > 1 => vec![there],
                1 | 2 if index > 1 && !self.puzzle.boxes.is_empty() => {
                    let [up, down] = if self.below(4) == 0 { [back, there] } else { [there, back] };
                    let on_boxes = (0..if self.one_in(3) { 1 } else { self.puzzle.boxes.len() }).collect();
                    let precondition = self.random_precondition();
                    vec![
                        Passage { kind: PassageKind::Climb, on_boxes, bare_handed: true, precondition, ..up },
                        Passage { kind: PassageKind::Drop, ..down },
                    ]
                }
                _ => {
                    let precondition = Precondition {
                        conditions: vec![Condition::is(self.new_variable(), 1)],
                        team: self.one_in(10).then_some(3),
                    };
                    let bare_handed = self.one_in(6);
                    [there, back]
                        .map(|passage| Passage { precondition: precondition.clone(), bare_handed, ..passage })
                        .into()
                }
            };
            self.puzzle.passages.extend(passages);
        }
    }

    fn new_event(&mut self) -> usize {
        let mut event = Event::new();
        for _ in 0..2 {
            let [variable, other] = [(); 2].map(|()| self.below(self.puzzle.variables.len()));
            let count = |variable: usize| (variable, self.puzzle.variables[variable].values.len());
            let (own, others) = (count(variable), count(other));
            let effect = if own.1 == 2 && !self.one_in(2) {
                Effect::flip(variable)
            } else {
                let reads = [vec![], vec![own], vec![others], vec![own, others]]
                    [self.below(if other == variable { 2 } else { 4 })]
                .clone();
                let outcomes = (0..reads.iter().map(|(_, count)| count).product())
                    .map(|_| [1, self.below(own.1)][self.below(2)]);
                Effect { variable, outcomes: outcomes.collect(), reads }
            };
            if event.iter().all(|earlier| earlier.variable != variable) {
                event.push(effect);
            }
        }
        self.puzzle.events.push(event);
        self.puzzle.events.len() - 1
    }

    fn add_controls(&mut self) {
        for index in 0..2 + self.below(4) {
            let (region, precondition, event) =
                (if index == 0 { 0 } else { self.region() }, self.random_precondition(), self.new_event());
            let tool = if self.below(5) == 0 { Tools::SHOOTING } else { Tools::NONE };
            self.puzzle.controls.push(PuzzleControl {
                name: Name::plain(format!("button{index}")),
                region,
                tool,
                precondition,
                event,
                lead_up: Vec::new(),
            });
        }
        if !self.puzzle.boxes.is_empty() && self.one_in(2) {
            let (loaded, unloaded) = (self.new_event(), self.new_event());
            for _ in 0..1 + self.below(2) {
                let (region, precondition) = (self.region(), self.random_precondition());
                self.puzzle.plates.push(Plate {
                    refuses: Vec::new(),
                    name: Name::plain("plate0"),
                    region,
                    precondition,
                    loaded,
                    unloaded,
                });
            }
        }
        for passage in 0..self.puzzle.passages.len() {
            self.puzzle.passages[passage].event = self.one_in(8).then(|| self.new_event());
        }
    }

    fn add_window(&mut self) {
        if !self.one_in(2) {
            return;
        }
        let (window, values) =
            (self.puzzle.variables.len(), ["idle", "chance1", "chance2"].map(String::from).into());
        for value in 1..3 {
            let event = self.below(self.puzzle.events.len());
            self.puzzle.events[event].retain(|effect| effect.variable != window);
            self.puzzle.events[event].push(Effect {
                variable: window,
                reads: vec![(0, self.puzzle.variables[0].values.len())],
                outcomes: [value, value % 2, 2][..self.puzzle.variables[0].values.len()].into(),
            });
            for dash in [TimedRun::Starter, TimedRun::Bystander] {
                let (from, to, event) = (self.below(3), self.region(), self.one_in(6).then_some(0));
                let precondition =
                    Precondition { conditions: vec![Condition::is(window, value)], team: None };
                self.puzzle.passages.push(Passage {
                    precondition,
                    event,
                    timed_run: Some(dash),
                    ..Passage::free(from, to)
                });
            }
        }
        self.puzzle.variables.push(Variable { name: Name::plain("clock"), values, start: 0 });
        self.puzzle.window = Some(window);
    }

    fn add_goal(&mut self) {
        let (players, boxes, last) =
            (self.puzzle.players.len(), self.puzzle.boxes.len(), self.puzzle.regions.len() - 1);
        self.puzzle.goal.formula = match self.below(10) {
            0 if boxes > 0 => Formula::some_box_in(boxes, last),
            1 => Formula::All(
                [last, self.region()].map(|region| Formula::someone_in(players, &[region])).into(),
            ),
            2 => Formula::All(
                (0..players).map(|player| Formula::Is(Fact::At(player, self.region()))).collect(),
            ),
            3 if boxes > 0 => Formula::All(vec![
                Formula::Is(Fact::Carries(0, 0)),
                Formula::Not(Fact::At(0, 0)),
                Formula::Is(Fact::Untaken(0)),
            ]),
            4 => {
                self.puzzle.weapons[0].tools = self.puzzle.weapons[0].tools | Tools(8);
                Formula::All(vec![
                    Formula::Is(Fact::Has(players - 1, Tools(8))),
                    Formula::everyone_in(players, last),
                ])
            }
            _ => Formula::everyone_in(players, last),
        };
        self.puzzle.goal.conditions = Vec::from_iter(self.one_in(6).then(|| Condition::is(0, 0)));
    }
}
