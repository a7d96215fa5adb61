//! Each version and variant of the three formats, written out here from their descriptions.

use glam::vec3;
use waysmith_level::{NodeFlag, PlayerSize};
use waysmith_packs::nav::Layout;
use waysmith_packs::{Pack, PackTarget, ReadError};

#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn words(&mut self, words: &[u32]) -> &mut Self {
        words.iter().fold(self, |all, word| all.raw(&word.to_le_bytes()))
    }

    fn floats(&mut self, numbers: &[f32]) -> &mut Self {
        numbers.iter().fold(self, |all, number| all.words(&[number.to_bits()]))
    }

    /// A text field with junk after its NUL.
    fn field(&mut self, text: &str, size: usize) -> &mut Self {
        self.raw(text.as_bytes()).raw(&[0]).raw(&vec![0xCD; size - text.len() - 1])
    }

    fn when(&mut self, applies: bool, bytes: &[u8]) -> &mut Self {
        self.raw(if applies { bytes } else { &[] })
    }
}

/// Two waypoints, with a jump from the first to the second.
fn way(flags: u32, count: Option<u32>, names: &[&str], marks: bool) -> Vec<u8> {
    let mut file = Bytes::default();
    file.raw(b"BtxW").field("den", 64).words(&[1, 2, flags]);
    file.floats(&[0.0, 0.0, 64.0]).raw(&[0x20, 0, 0]).words(&[0]);
    file.floats(&[100.0, 0.0, 64.0]).raw(&[0, 0, 0]).words(&[0]);
    file.words(&[1, 1]).raw(&[2, 0, 5, 10]).words(&[0]).words(count.as_slice());
    for name in names {
        file.words(&[name.len() as u32]).field(name, name.len() + 1);
    }
    file.when(flags & 1 != 0, &[0xF3, 0x03]).words(if marks { &[1, 77, 0x10] } else { &[] });
    file.0
}

fn ways() -> Vec<(Vec<u8>, PackTarget, usize)> {
    vec![
        (way(3, Some(0), &[], false), PackTarget::Botrix, 0),
        (way(3, Some(1), &[], false), PackTarget::Botrix, 0),
        (way(3, Some(3), &["default", "default"], false), PackTarget::Botrix, 2),
        (way(1, Some(0), &[], false), PackTarget::Botrix, 0),
        (way(1, None, &[], true), PackTarget::Botrix, 0),
        (way(3, Some(2), &["hall"], true), PackTarget::Botrix, 1),
        (way(3, Some(2), &["hall", "yard"], false), PackTarget::Botrix, 2),
        (way(2, Some(2), &["area1", "area2"], false), PackTarget::Botrix2013, 2),
    ]
}

/// A deleted waypoint, and then two with a jump from the first to the second.
fn rcw(version: u32) -> Vec<u8> {
    let mut file = Bytes::default();
    file.field("RCBot2", 16).field("den", 64).words(&[version, 3, 1]).when(version >= 4, &[b'x'; 64]);
    for (x, flags, used, links) in [(9.0, 0, 0, &[][..]), (0.0, 0x101, 1, &[2]), (100.0, 0, 1, &[])] {
        file.floats(&[x, 0.0, 32.0])
            .words(&[90, flags])
            .raw(&[used])
            .words(&[links.len() as u32])
            .words(links);
        file.when(version >= 2, &[0; 4]).when(version >= 3, &[0; 4]);
    }
    file.0
}

/// Two areas side by side, and a ladder between them where the version has those.
fn nav(version: u32, subversion: u32, layout: Layout) -> Vec<u8> {
    let (mut file, is_l4d) = (Bytes::default(), layout == Layout::Left4Dead);
    file.words(&[0xFEED_FACE, version]).when(version >= 10, &subversion.to_le_bytes()).words(&[4321]);
    file.when(version >= 14, &[1]).when(version >= 5, b"\x01\0\x04\0Den\0").when(version >= 12, &[0]);
    file.when(is_l4d, b"default\0\0\0").words(&[2]);
    for (id, x, east) in [(7, -50.0, &[9][..]), (9, 50.0, &[])] {
        file.words(&[id]).raw(&[1]).when(version >= 9, &[0]).when(version >= 13, &[0, 0x80]);
        file.floats(&[x, -50.0, 0.0, x + 100.0, 50.0, 0.0, 0.0, 0.0]);
        file.words(&[0, east.len() as u32]).words(east).words(&[0, 0]);
        file.raw(&[1]).words(&[id]).floats(&[x, 0.0, 0.0]).raw(&[1]).when(version <= 14, &[1; 15]);
        file.words(&[1, 7]).raw(&[1]).words(&[9]).raw(&[3, 1]).words(&[id]).raw(&[128]);
        file.when(version >= 5, &[1, 0]).when(version >= 7, &[0; 8]).when(version >= 8, &[0; 8]);
        file.when(version >= 11, &[0; 16]).when(is_l4d, &[5; 6]).when(is_l4d && subversion == 12, &[6; 4]);
        file.when(version >= 16 || is_l4d, &[1, 0, 0, 0, 7, 0, 0, 0, 2, 0, 0, 0, 0]);
        file.when(layout == Layout::CounterStrike, &[1; 15])
            .when(layout == Layout::TeamFortress, &[0, 8, 0, 0]);
    }
    if version >= 6 {
        file.words(&[1, 1]).floats(&[32.0, 0.0, 0.0, 90.0, 0.0, 0.0, 0.0, 90.0]).words(&[0]);
        file.when(version == 6, &[0]).words(&[9, 0, 0, 0, 7]);
    }
    file.floats(if is_l4d { &[1500.0] } else { &[] });
    file.0
}

fn navs() -> impl Iterator<Item = (Vec<u8>, Layout)> {
    let l4d =
        [(12, 12), (14, 13), (15, 13), (16, 14)].map(|(version, sub)| (version, sub, Layout::Left4Dead));
    let games = [(16, 1, Layout::CounterStrike), (16, 1, Layout::Plain), (16, 2, Layout::TeamFortress)];
    let all = (4..=16).map(|version| (version, 0, Layout::Plain)).chain(games).chain(l4d);
    all.map(|(version, subversion, layout)| (nav(version, subversion, layout), layout))
}

fn all() -> impl Iterator<Item = Vec<u8>> {
    ways().into_iter().map(|way| way.0).chain((1..=5).map(rcw)).chain(navs().map(|nav| nav.0))
}

#[test]
fn every_variant_gives_the_same_two_places_and_is_written_back_unchanged() {
    for (index, bytes) in all().enumerate() {
        let pack = Pack::read(&bytes).unwrap_or_else(|error| panic!("{index}: {error}"));
        let graph = pack.stored_graph(&PlayerSize::default());
        let places = Vec::from_iter(graph.nodes.iter().map(|node| node.feet));
        assert_eq!(places, [vec3(0.0, 0.0, 0.0), vec3(100.0, 0.0, 0.0)], "{index}");
        assert!(graph.edges[0].ends == [0, 1] && pack.to_bytes() == bytes, "{index}");
    }
}

#[test]
fn each_variant_is_distinguished_from_the_others() {
    for (bytes, target, names) in ways() {
        let Ok(Pack::Way(way)) = Pack::read(&bytes) else { panic!() };
        assert_eq!((way.area_names.len(), Pack::Way(way).target()), (names, target));
    }
    assert!(navs().all(|(bytes, layout)| Pack::read(&bytes).unwrap().target() == PackTarget::Nav(layout)));
}

#[test]
fn stored_flags_become_node_flags_and_moves() {
    for (bytes, ids, delay) in [(way(3, Some(0), &[], false), [0, 1], 0.5), (rcw(4), [1, 2], 0.0)] {
        let graph = Pack::read(&bytes).unwrap().waypoint_graph(&PlayerSize::default());
        assert_eq!([graph.nodes[0].id, graph.nodes[1].id], ids);
        assert_eq!(
            (&graph.nodes[0].flags, graph.edges[0].motion.jump_at),
            (&[NodeFlag::Health].into(), Some(delay))
        );
    }
}

#[test]
fn what_a_loader_misreads_is_a_severe_fault() {
    let is_severe = |bytes: &[u8], words: &str| {
        Pack::read(bytes)
            .unwrap()
            .faults()
            .iter()
            .any(|fault| fault.is_severe && fault.message.contains(words))
    };
    assert!(
        is_severe(&way(1, Some(0), &[], false), "gigabytes")
            && !is_severe(&way(3, Some(0), &[], false), "gigabytes")
    );
    assert!(
        is_severe(&way(3, Some(2), &["hall", "yard"], false), "2014")
            && is_severe(&way(3, Some(0), &[], false), "65")
    );
    let mut dangling = way(3, Some(0), &[], false);
    dangling[80 + 2 * 19 + 4] = 2;
    assert!(is_severe(&dangling, "leads to no waypoint"));
}

#[test]
fn a_file_that_is_cut_anywhere_is_an_error() {
    let whole = [way(3, Some(3), &["a", "b"], false)]
        .into_iter()
        .chain((1..=5).map(rcw))
        .chain(navs().map(|nav| nav.0));
    for bytes in whole {
        assert!((0..bytes.len()).all(|length| Pack::read(&bytes[..length]).is_err()));
    }
}

#[test]
fn a_huge_count_is_refused_at_its_place() {
    for (mut bytes, at) in [(way(3, Some(0), &[], false), 72), (rcw(4), 84), (nav(4, 0, Layout::Plain), 12)] {
        bytes[at..at + 4].copy_from_slice(&[0xFF, 0xFF, 0xFF, 0x7F]);
        assert!(
            matches!(Pack::read(&bytes), Err(ReadError::Damaged { fault, .. }) if fault.contains("limit"))
        );
    }
}

#[test]
fn a_scrambled_file_is_an_error_or_is_written_back_as_it_is() {
    let (mut random, mut errors) = (fastrand::Rng::with_seed(7), 0);
    for mut bytes in all().flat_map(|bytes| std::iter::repeat_n(bytes, 200)) {
        for _ in 0..random.usize(1..6) {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        let Ok(pack) = Pack::read(&bytes).inspect_err(|_| errors += 1) else { continue };
        let graph = pack.waypoint_graph(&PlayerSize::default());
        assert!(pack.to_bytes() == bytes && pack.faults().len() < 20);
        assert!(graph.nodes.iter().all(|node| node.feet.is_finite()));
    }
    assert!(errors > 1000);
}
