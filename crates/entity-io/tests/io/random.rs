//! The analysis errs only towards too much: whatever happens in play, it has foreseen.

use fastrand::Rng;
use waysmith_entity_io::{Activation, Activator, DeviceId, DeviceInput};
use waysmith_map::Entity;

use crate::support::{IoFixture, named};

/// A class, its outputs and its inputs.
const PARTS: [(&str, &[&str], &[&str]); 13] = [
    ("func_button", &["OnPressed", "OnIn", "OnOut"], &["Press", "Lock", "Unlock", "PressOut"]),
    (
        "func_door",
        &["OnOpen", "OnFullyOpen", "OnFullyClosed"],
        &["Open", "Close", "Toggle", "Lock", "Unlock"],
    ),
    ("trigger_multiple", &["OnStartTouch", "OnEndTouch"], &["Enable", "Disable"]),
    ("func_brush", &["OnUser1"], &["Toggle", "Disable", "FireUser1", "Kill"]),
    ("logic_relay", &["OnTrigger", "OnSpawn"], &["Trigger", "Trigger", "Toggle", "CancelPending"]),
    ("logic_branch", &["OnTrue", "OnFalse"], &["ToggleTest", "SetValue", "Test"]),
    ("math_counter", &["OnHitMax", "OnHitMin", "OutValue"], &["Add", "Subtract", "SetValue"]),
    ("logic_compare", &["OnEqualTo", "OnLessThan"], &["SetValueCompare", "SetCompareValue"]),
    ("logic_timer", &["OnTimer", "OnTimerLow"], &["Enable", "Disable", "FireTimer", "RefireTime"]),
    (
        "momentary_rot_button",
        &["Position", "OnFullyClosed", "OnUnpressed"],
        &["Lock", "Unlock", "SetPosition"],
    ),
    ("func_movelinear", &["OnFullyOpen", "OnFullyClosed"], &["Open", "SetPosition", "SetSpeed"]),
    ("func_breakable", &["OnBreak", "OnHealthChanged"], &["AddHealth", "RemoveHealth", "SetHealth"]),
    ("prop_door_rotating", &["OnOpen", "OnFullyClosed"], &["Open", "Close", "Toggle", "Lock", "Use"]),
];

fn random_entities(rng: &mut Rng) -> Vec<Entity> {
    let parts: Vec<_> =
        (0..12).map(|index| PARTS[if index < 4 { index % 2 } else { rng.usize(..PARTS.len()) }]).collect();
    let entity = |(index, (class, outputs, _)): (usize, &(&str, &[&str], _))| {
        let mut entity = named(class, &format!("e{index}"))
            .with("spawnflags", rng.choice([1025, 1025 | 32, 1025 | 2048, 1024]).unwrap())
            .with("StartDisabled", u8::from(rng.u8(..4) == 0))
            .with("wait", rng.i32(-1..3))
            .with("health", rng.u8(..4))
            .with("distance", 90)
            .with("returnspeed", rng.u8(..2) * 30)
            .with("max", rng.u8(..4))
            .with("RefireTime", rng.u8(1..4));
        for _ in 0..rng.usize(1..4) {
            let to = rng.usize(..parts.len());
            let (input, value) = (rng.choice(parts[to].2).unwrap(), rng.choice(["", "1", "2"]).unwrap());
            let (delay, times) = (rng.choice([0.5, 1.0, 3.0]).unwrap(), rng.i32(-1..3));
            entity =
                entity.with(rng.choice(*outputs).unwrap(), format!("e{to},{input},{value},{delay},{times}"));
        }
        entity
    };
    parts.iter().enumerate().map(entity).collect()
}

#[test]
fn every_state_that_play_reaches_is_among_a_devices_states() {
    let mut changes = 0;
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let fixture = IoFixture::new(random_entities(&mut rng));
        let (io, mut running) = (&fixture.0, fixture.started());
        for _ in 0..60 {
            let device = rng.usize(..io.devices.len());
            let input = match rng.choice(&io.facts[device].activations) {
                Some(Activation::Use) => DeviceInput::Use,
                Some(_) => rng.choice([DeviceInput::Touch, DeviceInput::Leave]).unwrap(),
                None => continue,
            };
            running.send(DeviceId(device as u32), input, Activator::default());
            if !running.run(rng.f32()) {
                break;
            }
            for (device, memory) in io.devices.iter().zip(running.memories()) {
                assert!(device.states.contains(&memory.state), "seed {seed}: {device:?} is {memory:?}");
                changes += usize::from(memory.state != device.start);
            }
        }
    }
    assert!(changes > 5000, "{changes}");
}
