//! VPK archives of versions 1 and 2. Each length in one is checked before anything is allocated for it.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use binrw::BinRead;

use super::folders::{lower_name, resolve};
use super::warning::GameWarning;
use crate::bytes::read_at;

const SIGNATURE: u32 = 0x55AA_1234;
/// The part number of data that lies in the directory file itself, after the tree.
const NO_PART: u16 = 0x7fff;
const END_OF_RECORD: u16 = 0xffff;
/// Limits each of these: the tree, all its paths written out, and one file.
const MAX_BYTES: usize = 256 << 20;

const HEADER_BYTES: usize = 12;
const RECORD_BYTES: usize = 18;

#[derive(BinRead)]
struct VpkHeader {
    signature: u32,
    version: u32,
    tree_length: u32,
}

#[derive(BinRead)]
struct VpkRecord {
    _crc: u32,
    preload_length: u16,
    part: u16,
    offset: u32,
    length: u32,
    end: u16,
}

struct VpkEntry {
    record: VpkRecord,
    /// The start of the file's bytes, which is kept in the tree.
    preload: Range<usize>,
}

struct VpkIndex {
    tree: Vec<u8>,
    tree_end: u64,
    /// By path, in lower case.
    entries: HashMap<Vec<u8>, VpkEntry>,
}

pub struct Archive {
    file: PathBuf,
    /// What each path that is asked for begins with in the archive.
    prefix: String,
    /// Read on first use, because a map without solid props needs none.
    index: OnceLock<io::Result<VpkIndex>>,
    /// The parts that failed a read, and why.
    read_errors: Mutex<BTreeMap<PathBuf, String>>,
}

impl Archive {
    pub fn new(file: PathBuf) -> Self {
        Self { file, prefix: String::new(), index: OnceLock::new(), read_errors: Mutex::default() }
    }

    /// One folder of an archive, named in lower case.
    pub fn folder_of(file: PathBuf, folder: &str) -> Self {
        Self { prefix: format!("{folder}/"), ..Self::new(file) }
    }

    pub fn is_readable(&self) -> bool {
        self.index().is_ok()
    }

    pub fn has(&self, path: &str) -> bool {
        self.entry(path).is_some()
    }

    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        let index = self.index().ok()?;
        let VpkEntry { record, preload } = self.entry(path)?;
        let preload = &index.tree[preload.clone()];
        if record.length == 0 {
            return Some(preload.to_vec());
        }
        let (file, start) = match record.part {
            NO_PART => (self.file.clone(), index.tree_end),
            number => (self.part(number), 0),
        };
        match read_span(&file, start + u64::from(record.offset), record.length as usize) {
            Ok(rest) => Some([preload, &rest].concat()),
            Err(error) => {
                let mut read_errors = self.read_errors.lock().unwrap_or_else(PoisonError::into_inner);
                read_errors.entry(file).or_insert_with(|| error.to_string());
                None
            }
        }
    }

    pub fn warnings(&self) -> Vec<GameWarning> {
        let warning = |file: &Path, cause| GameWarning::UnreadableArchive { file: file.to_owned(), cause };
        if let Err(error) = self.index() {
            return vec![warning(&self.file, format!("the archive cannot be read: {error}"))];
        }
        let read_errors = self.read_errors.lock().unwrap_or_else(PoisonError::into_inner);
        read_errors
            .iter()
            .map(|(file, why)| warning(file, format!("files in it cannot be read: {why}")))
            .collect()
    }

    fn entry(&self, path: &str) -> Option<&VpkEntry> {
        self.index().ok()?.entries.get(format!("{}{path}", self.prefix).as_bytes())
    }

    fn index(&self) -> Result<&VpkIndex, &io::Error> {
        self.index.get_or_init(|| VpkIndex::read(&self.file)).as_ref()
    }

    fn part(&self, number: u16) -> PathBuf {
        let name = lower_name(&self.file);
        let stem = name.strip_suffix("_dir.vpk").or(name.strip_suffix(".vpk")).unwrap_or(&name);
        let part = format!("{stem}_{number:03}.vpk");
        let found = self.file.parent().and_then(|folder| resolve(folder, &part));
        found.unwrap_or_else(|| self.file.with_file_name(part))
    }
}

impl VpkIndex {
    fn read(file: &Path) -> io::Result<Self> {
        let header = read_at::<VpkHeader>(&read_span(file, 0, HEADER_BYTES)?, 0);
        let Some(header) = header.filter(|header| header.signature == SIGNATURE) else {
            return Err(io::Error::other("it is not a VPK archive"));
        };
        let tree_start = match header.version {
            1 => 12,
            2 => 28,
            version => return Err(io::Error::other(format!("VPK version {version} is not supported"))),
        };
        let tree = read_span(file, tree_start, header.tree_length as usize)?;
        let entries = entries(&tree).ok_or_else(|| io::Error::other("its index is damaged"))?;
        Ok(Self { tree_end: tree_start + tree.len() as u64, tree, entries })
    }
}

/// The tree lists extensions, then the folders for each, then the names in each. An empty name ends a list.
fn entries(tree: &[u8]) -> Option<HashMap<Vec<u8>, VpkEntry>> {
    let mut rest = tree;
    let mut entries = HashMap::new();
    let mut bytes_left = MAX_BYTES;
    while let extension @ [_, ..] = take_name(&mut rest)? {
        while let folder @ [_, ..] = take_name(&mut rest)? {
            while let name @ [_, ..] = take_name(&mut rest)? {
                let record: VpkRecord = read_at(rest, 0)?;
                let after = &rest[RECORD_BYTES..];
                if record.end != END_OF_RECORD {
                    return None;
                }
                rest = after.get(usize::from(record.preload_length)..)?;
                let preload = tree.len() - after.len()..tree.len() - rest.len();
                let path = path_of(folder, name, extension);
                bytes_left = bytes_left.checked_sub(path.len() + size_of::<VpkEntry>())?;
                entries.insert(path, VpkEntry { record, preload });
            }
        }
    }
    Some(entries)
}

fn take_name<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (name, after) = rest.split_at(rest.iter().position(|byte| *byte == 0)?);
    *rest = &after[1..];
    Some(name)
}

/// A space stands for no folder, or no extension.
fn path_of(folder: &[u8], name: &[u8], extension: &[u8]) -> Vec<u8> {
    let folder: [&[u8]; 2] = if folder == b" " { [b"", b""] } else { [folder, b"/"] };
    let extension: [&[u8]; 2] = if extension == b" " { [b"", b""] } else { [b".", extension] };
    let mut path = [folder[0], folder[1], name, extension[0], extension[1]].concat();
    for byte in &mut path {
        *byte = if *byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
    }
    path
}

fn read_span(file: &Path, start: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut file = File::open(file)?;
    if start + length as u64 > file.metadata()?.len() {
        return Err(io::Error::other("it is cut short"));
    }
    if length > MAX_BYTES {
        return Err(io::Error::other(format!("it has a piece of more than {MAX_BYTES} bytes")));
    }
    let mut bytes = vec![0; length];
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
