//! The planner lets the entity I/O come to rest after each step, and so knows no plan that beats a deadline. Such a
//! plan is looked for in a level without the deadline, and the witness tells whether players are in time.

use itertools::Itertools;
use waysmith_level::{Level, Mechanism, Wire};

/// In seconds. Nobody takes a step in less.
const SHORTEST: f32 = 2.0;
/// So many of the longest delays are tried, and the shortest.
const MAX_LONGEST: usize = 3;

/// The time that passes before a wire has had its effect.
fn delay_of(level: &Level, wire: &Wire) -> f32 {
    match (&level.devices[wire.from.index()].mechanism, &level.devices[wire.to.index()].mechanism) {
        (Mechanism::Timer { seconds }, _) | (Mechanism::Start, Mechanism::Door { seconds, .. }) => {
            wire.delay.max(*seconds)
        }
        _ => wire.delay,
    }
}

/// The delays that may be deadlines, in milliseconds, shortest first.
pub fn of(level: &Level) -> Vec<u32> {
    let returns = level.devices.iter().filter_map(|device| match device.mechanism {
        Mechanism::Door { returns_after, .. } => returns_after,
        _ => None,
    });
    let delays = level.wires.iter().map(|wire| delay_of(level, wire)).chain(returns);
    let mut delays =
        delays.filter(|it| *it >= SHORTEST).map(|it| (it * 1000.0) as u32).sorted().dedup().collect_vec();
    if delays.len() > MAX_LONGEST + 1 {
        delays.drain(1..delays.len() - MAX_LONGEST);
    }
    delays
}

/// The least delay that counts as a deadline, with a margin for what rounding has done to it.
pub fn seconds(deadline: u32) -> f32 {
    deadline as f32 / 1000.0 - 0.02
}

/// Takes all that comes after a deadline's delay out of a level.
pub fn remove(level: &mut Level, deadline: u32) {
    let in_time = level.wires.iter().filter(|wire| delay_of(level, wire) < seconds(deadline));
    level.wires = in_time.cloned().collect();
    for device in &mut level.devices {
        if let Mechanism::Door { returns_after, .. } = &mut device.mechanism {
            returns_after.take_if(|wait| *wait >= seconds(deadline));
        }
    }
}
