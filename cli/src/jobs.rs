//! Running a command on one map or on folders of them: which inputs there are, and where each result goes.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use miette::{Report, Result, miette};
use waysmith_api::paths::{Listing, is_compressed, is_level_file, name_of};
use waysmith_map::is_vmf;

use crate::console::{self, Status};
use crate::output::INPUTS;

pub struct Job {
    pub input: PathBuf,
    pub output: PathBuf,
    /// Among several jobs, one whose output is up to date is skipped.
    pub may_skip: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum JobOutcome {
    Written,
    Unchanged,
    /// Someone else's file is at the output's path, and the command does not count that as a failure.
    LeftAlone,
}

/// How a command gets from its arguments to its jobs.
pub struct Jobs<'a> {
    pub inputs: &'a [PathBuf],
    /// The value of `-o`: a file for a single map, and otherwise a folder.
    pub output: Option<&'a Path>,
    /// Lists the inputs in a folder.
    pub search: fn(&Path) -> Listing,
    /// The default file name of the output for a map's name.
    pub file_name: &'a dyn Fn(&str) -> String,
}

impl Jobs<'_> {
    /// Runs `work` for each input. One failure stops no other job.
    pub fn run(&self, work: impl Fn(&Job) -> Result<JobOutcome> + Sync) -> Result<Status> {
        let folder = self.output.unwrap_or(Path::new(""));
        if let [input] = self.inputs
            && !input.is_dir()
        {
            let is_folder =
                folder.is_dir() || folder.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
            let output = match self.output {
                Some(file) if !is_folder => file.into(),
                _ => folder.join((self.file_name)(&name_of(input))),
            };
            console::start_progress(1);
            rayon::scope(|_| work(&Job { input: input.clone(), output, may_skip: false }))?;
            return Ok(Status::Done);
        }
        if folder.is_file() {
            let help = "with a folder or several maps, -o names a folder";
            return Err(miette!(help = help, "{}: this is a file", folder.display()));
        }

        let (files, errors) = list(self.inputs, self.search);
        let job = |input: PathBuf| Job {
            output: folder.join((self.file_name)(&name_of(&input))),
            input,
            may_skip: true,
        };
        let jobs = Vec::from_iter(files.into_iter().map(job));
        // One job must not replace what a later one is to read.
        for job in &jobs {
            INPUTS.protect(&job.input);
        }
        for error in &errors {
            console::report_error(error);
        }
        let outcomes = in_parallel(&jobs, |job| work(job).inspect_err(console::report_error).ok());
        let [written, unchanged, left] = [JobOutcome::Written, JobOutcome::Unchanged, JobOutcome::LeftAlone]
            .map(|kind| outcomes.iter().filter(|outcome| **outcome == Some(kind)).count());
        let failed = jobs.len() + errors.len() - written - unchanged - left;
        let left = if left > 0 { format!("{left} left as other people's, ") } else { String::new() };
        console::say(&format!("{written} written, {unchanged} skipped as unchanged, {left}{failed} failed"));
        Ok(if failed == 0 { Status::Done } else { Status::CouldNotRun })
    }
}

/// One file for each map name, since outputs are named after it. They come in the order of those names.
pub fn list(inputs: &[PathBuf], search: fn(&Path) -> Listing) -> (Vec<PathBuf>, Vec<Report>) {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for input in inputs {
        let listing = search(input);
        files.extend(listing.files);
        errors.extend(listing.errors.into_iter().map(Report::new));
    }
    // Servers keep NAME.bsp.bz2 beside NAME.bsp, and mappers NAME.vmf. The compiled map sorts first, and is taken.
    files.sort_by_key(|file| (is_level_file(file), is_vmf(file), is_compressed(file)));
    let mut by_name: BTreeMap<String, PathBuf> = BTreeMap::new();
    for input in files {
        match by_name.entry(name_of(&input).to_lowercase()) {
            Entry::Vacant(free) => _ = free.insert(input),
            Entry::Occupied(taken) if is_same_map(taken.get(), &input) => {}
            Entry::Occupied(taken) => errors.push(miette!(
                help = "rename one of them, or give each folder a run of its own",
                "{}: has the same name as {}",
                input.display(),
                taken.get().display()
            )),
        }
    }
    (by_name.into_values().collect(), errors)
}

/// Whether two files with the same map name are one file, or forms of one map in one folder.
fn is_same_map(a: &Path, b: &Path) -> bool {
    let folder = |file: &Path| Some(std::path::absolute(file).ok()?.parent()?.canonicalize().ok());
    let extension = |file: &Path| file.extension().map(OsStr::to_ascii_lowercase);
    folder(a) == folder(b) && (a.file_name() == b.file_name() || extension(a) != extension(b))
}

/// Does `work` for each map with a progress bar, and returns the results in order.
///
/// Unlike a parallel iterator, this keeps to one map for each thread at a time, which bounds the memory. A thread that
/// runs out of maps helps with the others' inner parallel work.
pub fn in_parallel<M: Sync, T: Send>(maps: &[M], work: impl Fn(&M) -> T + Sync) -> Vec<T> {
    console::start_progress(maps.len());
    let next = AtomicUsize::new(0);
    let by_thread = rayon::broadcast(|_| {
        let mut results = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(map) = maps.get(index) else { return results };
            results.push((index, work(map)));
            console::count_one_done();
        }
    });
    BTreeMap::from_iter(by_thread.into_iter().flatten()).into_values().collect()
}
