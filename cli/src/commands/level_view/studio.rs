//! A map that is open for editing: what the page is shown, and what it may ask for.

use miette::{Result, miette};
use serde::{Deserialize, Serialize};
use waysmith_view::PageData;

use super::Arguments;
use super::backdrop::Backdrop;
use super::watch::Watch;
use crate::console;
use crate::editing::{Order, Refusal, Version, Workbench};
use crate::input::Reader;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wish {
    Order(Order),
    Undo,
    Redo,
}

/// What came of a wish.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Done(Vec<String>),
    Refused(Refusal),
    Failed(String),
}

#[derive(Serialize)]
pub struct Contents<'a> {
    scene: PageData<'a>,
    editing: Editing<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Editing<'a> {
    revision: u64,
    can_undo: bool,
    can_redo: bool,
    problem: Option<&'a str>,
}

pub struct Studio {
    arguments: Arguments,
    reader: Reader,
    watch: Watch,
    pub bench: Workbench,
    backdrop: Backdrop,
    past: Vec<Version>,
    future: Vec<Version>,
    /// Why the files cannot be read now, as during a compile. The last good level stays on show.
    problem: Option<String>,
    /// Rises whenever there is something new to show.
    pub revision: u64,
}

fn load(reader: &Reader, arguments: &Arguments) -> Result<(Workbench, Backdrop)> {
    let map = reader.map_to_edit(&arguments.input)?;
    let (level, backdrop) = Backdrop::beside(&map, arguments, || Ok(map.generate()?.0))?;
    Ok((Workbench { map, level }, backdrop))
}

impl Studio {
    pub fn open(arguments: Arguments) -> Result<Self> {
        let mut reader = Reader::new(&arguments.shared)?;
        reader.takes_inventory = true;
        let watch = Watch::new(&arguments.input, arguments.graph.as_deref());
        let (bench, backdrop) = load(&reader, &arguments)?;
        let (past, future, problem, revision) = Default::default();
        Ok(Self { arguments, reader, watch, bench, backdrop, past, future, problem, revision })
    }

    pub fn contents(&self) -> Contents<'_> {
        let editing = Editing {
            revision: self.revision,
            can_undo: !self.past.is_empty(),
            can_redo: !self.future.is_empty(),
            problem: self.problem.as_deref(),
        };
        Contents { scene: self.backdrop.scene(&self.bench.level, &self.arguments), editing }
    }

    /// Reads the files again, if any has changed.
    pub fn refresh(&mut self) {
        if !self.watch.has_changed() {
            return;
        }
        self.watch = Watch::new(&self.arguments.input, self.arguments.graph.as_deref());
        self.revision += 1;
        match load(&self.reader, &self.arguments) {
            Ok((bench, backdrop)) => {
                // Going back now would undo what was typed into the file.
                if bench.version() != self.bench.version() {
                    (self.past, self.future) = Default::default();
                }
                console::say(&format!("reloaded {}", super::report(&bench.level)));
                (self.bench, self.backdrop, self.problem) = (bench, backdrop, None);
            }
            Err(problem) => {
                console::complain(&problem);
                self.problem = Some(console::in_words(&problem));
            }
        }
    }

    /// `revision` is the one that the page showed.
    pub fn grant(&mut self, wish: Wish, revision: u64) -> Answer {
        self.refresh();
        if self.problem.is_some() || revision != self.revision {
            return Answer::Failed("the map's files have changed, so nothing was done".into());
        }
        match self.change(wish) {
            Ok(Ok(lines)) => {
                console::say(&lines.join("\n"));
                self.catch_up()
                    .map_or_else(|it| Answer::Failed(console::in_words(&it)), |()| Answer::Done(lines))
            }
            Ok(Err(refusal)) => Answer::Refused(refusal),
            Err(problem) => Answer::Failed(console::in_words(&problem)),
        }
    }

    fn change(&mut self, wish: Wish) -> Result<Result<Vec<String>, Refusal>> {
        let present = self.bench.version();
        let (from, to, words) = match wish {
            Wish::Order(order) => {
                return Ok(self.bench.carry_out(&order)?.inspect(|_| {
                    self.past.push(present);
                    self.future.clear();
                }));
            }
            Wish::Undo => (&mut self.past, &mut self.future, "undone"),
            Wish::Redo => (&mut self.future, &mut self.past, "redone"),
        };
        self.bench.go_back_to(from.last().cloned().ok_or_else(|| miette!("nothing can be {words}"))?)?;
        from.pop();
        to.push(present);
        Ok(Ok(vec![words.into()]))
    }

    fn catch_up(&mut self) -> Result<()> {
        let Workbench { map, level } = &self.bench;
        self.revision += 1;
        self.watch.accept_author_file();
        if !self.backdrop.is_for(map) {
            self.backdrop = Backdrop::beside(map, &self.arguments, || Ok(level.clone()))?.1;
        }
        Ok(())
    }
}
