//! One map or a folder of them: which inputs there are, where each result goes, and running them all.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use miette::{Report, Result, miette};
use walkdir::WalkDir;
use waysmith_map::{MapFile, is_source, map_name};

use crate::files::{LEVEL_ENDING, is_level_file, name_of};
use crate::{console, output};

pub struct Job {
    pub input: PathBuf,
    pub output: PathBuf,
    /// In a batch, an output that is up to date is left alone.
    pub may_skip: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Written,
    Unchanged,
    /// Someone else's file is there, and that is no failure.
    LeftAlone,
}

/// What a command takes from folders, and what it calls its results.
pub struct Naming<'a> {
    pub takes_level_files: bool,
    pub file_name: &'a (dyn Fn(&str) -> String + Sync),
}

/// Runs `work` for each input, and says whether all succeeded. One failure stops nothing else.
pub fn run(
    inputs: &[PathBuf],
    output: Option<&Path>,
    naming: &Naming,
    work: impl Fn(&Job) -> Result<Outcome> + Sync,
) -> Result<bool> {
    let folder = output.unwrap_or(Path::new(""));
    let names_folder =
        folder.is_dir() || folder.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
    if let [input] = inputs
        && !input.is_dir()
    {
        let by_name = || folder.join((naming.file_name)(&name_of(input)));
        let output = output.filter(|_| !names_folder).map_or_else(by_name, Path::to_owned);
        console::start_progress(1);
        return rayon::scope(|_| work(&Job { input: input.clone(), output, may_skip: false })).map(|_| true);
    }
    if folder.is_file() {
        let help = "with a folder or several maps, -o names a folder";
        return Err(miette!(help = help, "{}: this is a file", folder.display()));
    }

    let (jobs, problems) = plan(inputs, folder, naming);
    // One job must not replace what a later one is to read.
    jobs.iter().for_each(|job| output::INPUTS.protect(&job.input));
    problems.iter().for_each(console::complain);
    let outcomes = each(&jobs, |job| work(job).inspect_err(console::complain).ok());
    let [written, unchanged, left] = [Outcome::Written, Outcome::Unchanged, Outcome::LeftAlone]
        .map(|it| outcomes.iter().filter(|own| **own == Some(it)).count());
    let failed = jobs.len() + problems.len() - written - unchanged - left;
    let left = if left > 0 { format!("{left} left as other people's, ") } else { String::new() };
    console::say(&format!("{written} written, {unchanged} skipped as unchanged, {left}{failed} failed"));
    Ok(failed == 0)
}

/// The results in the order of the maps. One map for each thread at a time bounds the memory; a thread that runs
/// out helps the others.
pub fn each<Map: Sync, T: Send>(maps: &[Map], work: impl Fn(&Map) -> T + Sync) -> Vec<T> {
    console::start_progress(maps.len());
    let next = AtomicUsize::new(0);
    let shares = rayon::broadcast(|_| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results = indices.map_while(|index| Some((index, work(maps.get(index)?))));
        Vec::from_iter(results.inspect(|_| console::count_one_done()))
    });
    BTreeMap::from_iter(shares.into_iter().flatten()).into_values().collect()
}

fn plan(inputs: &[PathBuf], folder: &Path, naming: &Naming) -> (Vec<Job>, Vec<Report>) {
    let mut problems = Vec::new();
    let mut jobs: BTreeMap<String, Job> = BTreeMap::new();
    let mut files: Vec<PathBuf> =
        inputs.iter().flat_map(|input| files_in(input, naming.takes_level_files, &mut problems)).collect();
    // Servers keep NAME.bsp.bz2 beside NAME.bsp, and mappers NAME.vmf. The compiled map comes first, and is the one taken.
    files.sort_by_key(|file| {
        (
            is_level_file(file),
            is_source(file),
            file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("bz2")),
        )
    });
    let home = |file: &Path| Some(std::path::absolute(file).ok()?.parent()?.canonicalize().ok());
    let ending = |file: &Path| file.extension().map(std::ffi::OsStr::to_ascii_lowercase);
    let is_same_map =
        |a: &Path, b: &Path| home(a) == home(b) && (a.file_name() == b.file_name() || ending(a) != ending(b));
    for input in files {
        let name = name_of(&input);
        match jobs.entry(name.to_lowercase()) {
            Entry::Vacant(free) => {
                free.insert(Job { output: folder.join((naming.file_name)(&name)), input, may_skip: true });
            }
            Entry::Occupied(taken) if is_same_map(&taken.get().input, &input) => {}
            Entry::Occupied(taken) => problems.push(miette!(
                help = "rename one of them, or give each folder its own -o",
                "{}: has the same name as {}",
                input.display(),
                taken.get().input.display()
            )),
        }
    }
    (jobs.into_values().collect(), problems)
}

pub fn files_in(input: &Path, takes_level_files: bool, problems: &mut Vec<Report>) -> Vec<PathBuf> {
    if !input.is_dir() {
        return vec![input.to_owned()];
    }
    let is_wanted = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        // macOS leaves `._NAME` files of metadata beside files on foreign disks.
        !name.starts_with("._")
            && (map_name(path).is_some() || (takes_level_files && name.ends_with(LEVEL_ENDING)))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(input).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() && is_wanted(entry.path()) => {
                files.push(entry.into_path())
            }
            Ok(_) => {}
            Err(error) => problems.push(miette!(help = "check the path and its permissions", "{error}")),
        }
    }
    drop_instances(input, &mut files);
    if files.is_empty() {
        problems.push(miette!(
            help = "maps end in .bsp, .bsp.bz2 or .vmf",
            "{}: this folder holds no map",
            input.display()
        ));
    }
    files
}

/// Leaves out the sources that are parts of maps: those that others include, or that are kept with such.
fn drop_instances(folder: &Path, files: &mut Vec<PathBuf>) {
    let sources = files.iter().filter(|file| is_source(file)).filter_map(|file| MapFile::read(file).ok());
    let included: BTreeSet<PathBuf> = sources.flat_map(|source| source.instances()).collect();
    let is_part = |file: &Path| {
        let mut folders = file.strip_prefix(folder).unwrap_or(file).iter();
        folders.any(|name| name.eq_ignore_ascii_case("instances") || name.eq_ignore_ascii_case("prefabs"))
            || file.canonicalize().is_ok_and(|file| included.contains(&file))
    };
    files.retain(|file| !(is_source(file) && is_part(file)));
}
