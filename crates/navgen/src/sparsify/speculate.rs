//! Speculative execution. Each task may change the graph that the next one sees, so tasks must run in order.
//! But their time goes into proofs, which are memoised, and those can be made in parallel beforehand.

use rayon::prelude::*;

use super::builder::GraphBuilder;

/// With more, too much is proved for tasks that the earlier ones make unnecessary.
const LOOKAHEAD: usize = 32;

/// Calls `perform` on each task in order, and returns the tasks for which it returns false.
///
/// With more than one thread, `speculate` is first called on the next few tasks in parallel. It makes the proofs
/// that its task is likely to need, and returns whether the task has anything to do. A task that has nothing to do
/// is skipped, so earlier tasks must never give it any: then the result is the same at any thread count.
pub fn run_in_order<'t, Task: Sync>(
    builder: &mut GraphBuilder,
    tasks: &'t [Task],
    speculate: impl Fn(&GraphBuilder, &Task) -> bool + Sync,
    mut perform: impl FnMut(&mut GraphBuilder, &Task) -> bool,
) -> Vec<&'t Task> {
    let mut failed = Vec::new();
    for batch in tasks.chunks(LOOKAHEAD) {
        let is_needed = |task: &&Task| rayon::current_num_threads() == 1 || speculate(builder, task);
        let needed: Vec<&Task> = batch.par_iter().with_max_len(1).filter(is_needed).collect();
        for task in needed {
            if !perform(builder, task) {
                failed.push(task);
            }
        }
    }
    failed
}
