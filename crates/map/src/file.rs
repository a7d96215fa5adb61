//! A map on disk: the `.bsp` or `.bsp.bz2` with the `.lmp` files beside it, or the `.vmf`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use bzip2::read::MultiBzDecoder;
use xxhash_rust::xxh3::Xxh3;

use crate::bsp::{self, Lumps};
use crate::disk::{LFS_MAGIC, MAX_FILE_BYTES, read_file, read_vmf};
use crate::game_files::find_ignoring_case;
use crate::{EntityEdit, EntityKey, Excerpt, GameFiles, Map, MapError, MapProblem, edit, validate, vmf};

const MAX_LUMP_FILES: usize = 128;

/// The map's name as the game knows it, if the path ends in `.bsp`, `.bsp.bz2` or `.vmf`.
pub fn map_name(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy();
    let lower = name.to_ascii_lowercase();
    let stem = [".bsp", ".bsp.bz2", ".vmf"].into_iter().find_map(|ending| lower.strip_suffix(ending))?;
    Some(name[..stem.len()].to_owned())
}

/// Whether the path ends in `.vmf`.
pub fn is_vmf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vmf"))
}

/// The bytes of a map, and of the `.lmp` files that override its lumps.
pub struct MapFile {
    path: PathBuf,
    bytes: Vec<u8>,
    lump_files: Vec<(PathBuf, Vec<u8>)>,
}

impl MapFile {
    /// Reads and unpacks a map, and the files `NAME_l_0.lmp`, `NAME_l_1.lmp`, … beside it.
    pub fn read(path: &Path) -> Result<Self, MapError> {
        if is_vmf(path) {
            return Ok(Self::from_bytes(path, read_vmf(path)?));
        }
        let mut bytes = read_file(path)?;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bz2")) {
            bytes = unpack_bzip2(&bytes).map_err(|problem| problem.in_file(path))?;
        }
        let mut file = Self::from_bytes(path, bytes);
        let folder = path.parent().unwrap_or(path);
        while file.lump_files.len() < MAX_LUMP_FILES
            && let Some(lump_file) = find_ignoring_case(folder, &file.next_lump_name())
        {
            let bytes = read_file(&lump_file)?;
            file.lump_files.push((lump_file, bytes));
        }
        Ok(file)
    }

    /// A map that is already in memory. The path serves for its name and in errors.
    pub fn from_bytes(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), bytes, lump_files: Vec::new() }
    }

    /// The map's name as the game knows it.
    pub fn name(&self) -> String {
        map_name(&self.path)
            .unwrap_or_else(|| self.path.file_stem().unwrap_or_default().to_string_lossy().into())
    }

    /// A hash that changes when the map does, or a lump file, an instance or the contents that a material gives a
    /// brush. `map` is the result of parsing this file.
    pub fn fingerprint(&self, map: &Map) -> u64 {
        if map.is_from_vmf { vmf::fingerprint(map) } else { self.checksum() }
    }

    /// A hash of the map with its lump files or instances. It needs no game files, and is the same in every release.
    pub fn checksum(&self) -> u64 {
        if is_vmf(&self.path) {
            return vmf::checksum(&self.path, &self.bytes);
        }
        let mut hash = Xxh3::new();
        hash.update(&self.bytes);
        for (_, bytes) in &self.lump_files {
            hash.update(bytes);
        }
        hash.digest()
    }

    /// The files that were read: the map and its lump files.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&*self.path).chain(self.lump_files.iter().map(|(path, _)| &**path))
    }

    /// The files that a `.vmf` includes, as far as they can be found, and whether it is itself a part of other maps.
    pub fn inclusion(&self) -> vmf::Inclusion {
        vmf::inclusion_of(&self.path, &self.bytes)
    }

    /// Parses the map without game files, so the materials of a `.vmf` are judged by their names.
    pub fn parse(&self) -> Result<Map, MapError> {
        self.parse_with(&GameFiles::default())
    }

    /// Parses the map. The materials of a `.vmf` are read from the game's files, if they are there.
    pub fn parse_with(&self, game: &GameFiles) -> Result<Map, MapError> {
        let map = self.decode(game)?;
        validate::check(&map).map_err(|problem| problem.in_file(&self.path))?;
        Ok(map)
    }

    fn decode(&self, game: &GameFiles) -> Result<Map, MapError> {
        if is_vmf(&self.path) {
            return vmf::compile(&self.path, &self.bytes, game);
        }
        let lumps = self.lumps()?;
        let map = bsp::read_map(&lumps).map_err(|problem| match (&problem, lumps.entity_lump_file()) {
            (MapProblem::EntityText { .. }, Some(index)) => problem.in_file(&self.lump_files[index].0),
            _ => problem.in_file(&self.path),
        })?;
        Ok(Map { file_size: self.bytes.len().try_into().ok(), ..map })
    }

    /// The bytes of a copy with some entities changed, without any bzip2. `map` is the result of parsing this file.
    pub fn edited_copy(&self, map: &Map, edits: &[EntityEdit]) -> Result<Vec<u8>, MapError> {
        if !is_vmf(&self.path) {
            return self.with_edited_entities(map, edits, |lumps, text| lumps.copy_with_entities(text));
        }
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        edit::apply(&self.bytes, Some(&name), map, edits).map_err(|problem| problem.in_file(&self.path))
    }

    /// The bytes of a `.lmp` file that changes some entities of a compiled map.
    pub fn edited_lump(&self, map: &Map, edits: &[EntityEdit]) -> Result<Vec<u8>, MapError> {
        self.with_edited_entities(map, edits, |lumps, text| lumps.lump_file_with_entities(text))
    }

    /// The text around each key, where it can be found. `map` is the result of parsing this file.
    pub fn excerpts(&self, map: &Map, keys: &[EntityKey]) -> Vec<Option<Excerpt>> {
        let mut by_file: BTreeMap<Option<&str>, Vec<usize>> = BTreeMap::new();
        for (index, key) in keys.iter().enumerate() {
            let file = map.entities[key.entity].site.as_ref().map(|site| &*site.file);
            by_file.entry(file).or_default().push(index);
        }
        let mut excerpts = vec![None; keys.len()];
        for (file, indices) in by_file {
            let path = file.map(|file| self.path.with_file_name(file));
            let bytes = match &path {
                None => self.lumps().ok().and_then(|lumps| lumps.entity_text().ok()),
                Some(path) if *path == self.path => Some(Cow::Borrowed(&self.bytes[..])),
                Some(instance) => read_vmf(instance).ok().map(Cow::Owned),
            };
            let bytes = bytes.unwrap_or_default();
            let spans = edit::entity_spans(&bytes);
            for index in indices {
                excerpts[index] = Excerpt::find(path.as_deref(), &bytes, &spans, map, &keys[index]);
            }
        }
        excerpts
    }

    /// The name under which a further `.lmp` file beside the map is read.
    pub fn next_lump_name(&self) -> String {
        format!("{}_l_{}.lmp", self.name(), self.lump_files.len())
    }

    fn with_edited_entities(
        &self,
        map: &Map,
        edits: &[EntityEdit],
        store: impl Fn(&Lumps, &[u8]) -> Vec<u8>,
    ) -> Result<Vec<u8>, MapError> {
        let lumps = self.lumps()?;
        let text = lumps.entity_text().and_then(|text| edit::apply(&text, None, map, edits));
        Ok(store(&lumps, &text.map_err(|problem| problem.in_file(&self.path))?))
    }

    fn lumps(&self) -> Result<Lumps<'_>, MapError> {
        let mut lumps = Lumps::open(&self.bytes).map_err(|problem| problem.in_file(&self.path))?;
        for (path, bytes) in &self.lump_files {
            lumps.apply_lump_file(bytes).map_err(|problem| problem.in_file(path))?;
        }
        Ok(lumps)
    }
}

/// Unpacks no more than the map's own header asks for, so that an archive of anything else is
/// refused after its first block.
fn unpack_bzip2(packed: &[u8]) -> Result<Vec<u8>, MapProblem> {
    if packed.starts_with(LFS_MAGIC) {
        return Err(MapProblem::LfsPointer);
    }
    let damaged = |error: std::io::Error| match error.kind() {
        ErrorKind::UnexpectedEof => MapProblem::damaged("the bzip2 archive", "it is cut short"),
        _ => MapProblem::damaged("the bzip2 archive", error),
    };
    let mut decoder = MultiBzDecoder::new(packed);
    let mut bytes = Vec::new();
    decoder.by_ref().take(bsp::HEADER_BYTES as u64).read_to_end(&mut bytes).map_err(damaged)?;
    let length = bsp::declared_length(&bytes)?;
    MapProblem::check_limit("bytes", length, MAX_FILE_BYTES)?;
    // The slack lets the decoder reach the checksum at the end of a file with trailing padding.
    decoder.take(length as u64).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}
