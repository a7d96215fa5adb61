//! `waypoint-edit`: one change to a map's `MAP.toml`.

mod arguments;
mod listings;
mod pointer;

use std::process::ExitCode;

pub(super) use arguments::Arguments;
use arguments::{Action, Area, At, Between, Link};
use miette::{Result, miette};
use pointer::Pointer;
use waysmith_level::{Aim, Edit, Level, LinkEdit};

use crate::console::{self, Status};
use crate::editing::{AreaOrder, Order, Refusal, Workbench};
use crate::input::Reader;
use crate::summary;

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit_with(Arguments::of_process().and_then(run))
}

enum Job {
    Print(Vec<String>),
    Change(Order),
}

fn run(Arguments { map, action, shared }: Arguments) -> Result<Status> {
    let reader = Reader::new(&shared)?;
    console::start_progress(1);
    let mut bench = Workbench::new(reader.map_to_edit(&map)?)?;
    let order = match job(action, &bench)? {
        Job::Print(lines) => return console::answer(&lines).map(|()| Status::Done),
        Job::Change(order) => order,
    };
    let before = bench.level.waypoints.len();
    match bench.carry_out(&order)? {
        Ok(mut lines) => {
            lines.insert(1, format!("  {}", summary::contents(&bench.level)));
            let are_renumbered = bench.level.waypoints.len() != before;
            lines.extend(
                are_renumbered.then(|| "  note: ids have changed; positions and names still hold".into()),
            );
            lines.extend(bench.map.author.path.iter().map(|path| format!("  wrote {}", path.display())));
            console::say(&lines.join("\n"));
            Ok(Status::Done)
        }
        Err(Refusal { message, remedy, .. }) => {
            console::complain(&miette!(help = remedy, "{message}; nothing was saved"));
            Ok(Status::No)
        }
    }
}

fn job(action: Action, bench: &Workbench) -> Result<Job> {
    let level = &bench.level;
    let place = |at: At| at.place.place(level);
    let optional = |pointer: Option<Pointer>| pointer.map(|it| it.place(level)).transpose();
    let change_area = |order| Ok(Job::Change(Order::Area(order)));
    let edit = match action {
        Action::Add(at) => Edit::Add { at: place(at)? },
        Action::Move(Between { from, to }) => Edit::Move { from: from.place(level)?, to: to.place(level)? },
        Action::Remove(at) => Edit::Remove { at: place(at)? },
        Action::Link(link) => Edit::Link(link_edit(link, level)?),
        Action::Unlink { ends: Between { from, to }, both_ways } => {
            Edit::Unlink { from: from.place(level)?, to: to.place(level)?, both_ways }
        }
        Action::Tag { at, tag, aim, target } => {
            let of_view = at.place.aim().filter(|_| tag.is_aimed() && target.is_none());
            let aim = aim.try_into().ok().map(Aim).or(of_view);
            Edit::Tag { at: place(at)?, tag, aim, target: optional(target)? }
        }
        Action::Untag { at, tag } => Edit::Untag { at: place(at)?, tag },
        Action::Box { at, size } => Edit::Box { at: place(at)?, size },
        Action::NoBox(at) => Edit::NoBox { at: place(at)? },
        Action::KeepOut { at, to, radius } => Edit::KeepOut { at: place(at)?, to: optional(to)?, radius },
        Action::Seed(at) => Edit::Seed { at: place(at)? },
        Action::Area(Area::Set { name, at }) => return change_area(AreaOrder::Set { name, at: place(at)? }),
        Action::Area(Area::Rename { name, new_name }) => {
            return change_area(AreaOrder::Rename { name, to: new_name });
        }
        Action::Area(Area::Remove { name }) => return change_area(AreaOrder::Remove { name }),
        Action::Forget { number } => return Ok(Job::Change(Order::Forget(number))),
        Action::Undo => return Ok(Job::Change(Order::Forget(level.edits.len()))),
        Action::Area(Area::List) => return Ok(Job::Print(listings::areas(level))),
        Action::List => return Ok(Job::Print(listings::edits(level))),
        Action::Info(at) => {
            let nearest = level.nearest(bench.locate(&place(at)?)?);
            return Ok(Job::Print(nearest.map(|id| listings::waypoint(level, id)).unwrap_or_default()));
        }
    };
    Ok(Job::Change(Order::Edit(edit)))
}

fn link_edit(link: Link, level: &Level) -> Result<LinkEdit> {
    let Link { ends, both_ways, kind, jump_at, sprint, flashlight, force, door } = link;
    let (from, to) = (ends.from.place(level)?, ends.to.place(level)?);
    Ok(LinkEdit { from, to, both_ways, kind, jump_at, sprint, flashlight, force, door })
}
