//! Swept boxes, compared with a reference that uses separating axes in double precision and knows nothing of
//! bevels, packets or the broad phase.

use fastrand::Rng;
use glam::{DVec3, Vec3, vec3};
use waysmith_game::Hull;
use waysmith_map::{Bounds, Contents, Placement, Solid};
use waysmith_physics::{Collider, SURFACE_GAP, SightCache};

struct OrientedBox {
    centre: DVec3,
    axes: [DVec3; 3],
    half: DVec3,
}

/// When the box, grown by `slack`, first touches the obstacle; negative if it does from the start.
fn reference_entry(obstacle: &OrientedBox, hull: Hull, slack: f64, start: Vec3, delta: Vec3) -> Option<f64> {
    let half = hull.half.as_dvec3();
    let offset = start.as_dvec3() + DVec3::Z * half.z - obstacle.centre;
    let edges = obstacle.axes.iter().flat_map(|edge| DVec3::AXES.map(|axis| edge.cross(axis)));
    let (mut entry, mut exit) = (-1.0f64, 1.0f64);
    for axis in DVec3::AXES.into_iter().chain(obstacle.axes).chain(edges).filter(|axis| axis.length() > 1e-6)
    {
        let axis = axis.normalize();
        let spread: f64 =
            (0..3).map(|index| obstacle.half[index] * obstacle.axes[index].dot(axis).abs()).sum();
        let (reach, at, speed) =
            (spread + half.dot(axis.abs()) + slack, offset.dot(axis), delta.as_dvec3().dot(axis));
        let (a, b) = ((-reach - at) / speed, (reach - at) / speed);
        (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
    }
    (entry <= exit && exit >= 0.0).then_some(entry)
}

fn within(rng: &mut Rng, size: f32) -> Vec3 {
    (vec3(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0) * size
}

fn random_boxes(rng: &mut Rng, middle: Vec3) -> (Collider, Vec<OrientedBox>) {
    let piece = |index: u32| {
        let half = within(rng, 60.0).abs() + 1.0;
        let angles = [Vec3::ZERO, Vec3::Y * rng.f32() * 360.0, within(rng, 180.0)][index as usize % 3];
        let placement = Placement { origin: middle + within(rng, 400.0), angles, scale: 1.0 };
        let solid =
            Solid::cuboid(Bounds { min: -half, max: half }, Contents::SOLID).placed(&placement).unwrap();
        let axes = Vec3::AXES.map(|axis| (Placement::rotation(angles) * axis).as_dvec3());
        (solid, OrientedBox { centre: placement.origin.as_dvec3(), axes, half: half.as_dvec3() })
    };
    let (solids, boxes): (Vec<_>, Vec<_>) = (0..90).map(piece).unzip();
    (Collider::new(solids), boxes)
}

#[test]
fn a_sweep_stops_between_the_gap_and_the_surface() {
    let mut rng = Rng::with_seed(1);
    let mut hits = 0;
    for middle in [Vec3::ZERO, Vec3::splat(15_000.0)] {
        let (collider, boxes) = random_boxes(&mut rng, middle);
        for round in 0..6000 {
            let hull = [Hull::new(32.0, 72.0), Hull::new(48.0, 62.0), Hull::POINT][round % 3];
            let (start, delta) =
                (middle + within(&mut rng, 400.0), within(&mut rng, [20.0, 300.0][round % 2]));
            let first = |slack| {
                boxes
                    .iter()
                    .filter_map(|obstacle| reference_entry(obstacle, hull, slack, start, delta))
                    .fold(1.0, f64::min)
            };
            let (earliest, latest) = (first(f64::from(SURFACE_GAP) + 0.03), first(-0.02));
            let trace = collider.sweep(hull, start, delta, Contents::SOLID);
            assert!(latest >= 0.0 || trace.started_solid, "{start} is inside");
            if earliest >= 0.0 {
                let fraction = f64::from(trace.fraction);
                assert!(
                    !trace.started_solid && (earliest..=latest).contains(&fraction),
                    "{start} by {delta}: {trace:?}"
                );
                assert!(
                    !collider.sweep(hull, trace.end, Vec3::ZERO, Contents::SOLID).started_solid,
                    "{start} by {delta}"
                );
                hits += usize::from(trace.hit());
            }
        }
    }
    assert!(hits > 1500, "{hits}");
}

#[test]
fn the_sight_cache_never_changes_an_answer() {
    let mut rng = Rng::with_seed(2);
    let (collider, _) = random_boxes(&mut rng, Vec3::ZERO);
    let mut cache = SightCache::default();
    let mut clear = 0;
    for _ in 0..2000 {
        let (from, to) = (within(&mut rng, 400.0), within(&mut rng, 400.0));
        let trace = collider.sweep(Hull::POINT, from, to - from, Contents::SOLID);
        let is_clear = collider.is_line_clear(from, to, Contents::SOLID, &|_| true, &mut cache);
        assert_eq!(is_clear, !trace.hit() && !trace.started_solid, "{from} to {to}");
        clear += usize::from(is_clear);
    }
    assert!((200..1800).contains(&clear), "{clear}");
}

#[test]
fn a_box_slides_over_the_seam_between_two_floors() {
    let tile = |x: f32| {
        Solid::cuboid(Bounds { min: vec3(x, -64.0, -16.0), max: vec3(x + 64.0, 64.0, 0.0) }, Contents::SOLID)
    };
    let (collider, hull) = (Collider::new([tile(0.0), tile(64.0)]), Hull::new(32.0, 72.0));
    let landed = collider.sweep(hull, vec3(20.0, 0.0, 50.0), Vec3::NEG_Z * 100.0, Contents::SOLID);
    assert!(landed.normal == Vec3::Z && (landed.end.z - SURFACE_GAP).abs() < 1e-4);
    assert!(!collider.sweep(hull, landed.end, Vec3::X * 80.0, Contents::SOLID).hit());
}

#[test]
fn an_empty_world_stops_nothing() {
    let collider = Collider::new([]);
    for length in [1.0, 1000.0] {
        assert!(!collider.sweep(Hull::new(32.0, 72.0), Vec3::ONE, Vec3::X * length, Contents::SOLID).hit());
    }
}
