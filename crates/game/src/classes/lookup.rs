//! Looking classes up in the built-in entity table.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use waysmith_map::{Entity, Map};

use super::class::EntityClass;
use super::columns::EntityRole;
use super::spawnflags::Spawnflag;
use super::table::{ClassTable, ClassTableError};

/// The class of players, which outputs and filters can name.
pub const PLAYER_CLASS: &str = "player";
/// The class of the first entity, which stands for the map itself.
pub const WORLD_CLASS: &str = "worldspawn";

/// The classes of the entities that the checker adds to a copy of a map.
pub const ASSUMED_EVENT_CLASS: &str = "assumed_event";
pub const AWAITED_EVENT_CLASS: &str = "awaited_event";
pub const ASSUMED_ARRIVAL_CLASS: &str = "assumed_arrival";
pub const KNOWN_GLOBAL_CLASS: &str = "known_global";
/// The key by which it fixes the order in which a case entity makes its random picks.
pub const PICKS_KEY: &str = "fixed_picks";

pub(super) const TEXT: &str = concat!(
    include_str!("../../classes/common.toml"),
    include_str!("../../classes/doors.toml"),
    include_str!("../../classes/trains.toml"),
    include_str!("../../classes/buttons.toml"),
    include_str!("../../classes/triggers.toml"),
    include_str!("../../classes/exits.toml"),
    include_str!("../../classes/walls.toml"),
    include_str!("../../classes/ladders.toml"),
    include_str!("../../classes/objects.toml"),
    include_str!("../../classes/logic.toml"),
    include_str!("../../classes/filters.toml"),
    include_str!("../../classes/players.toml"),
    include_str!("../../classes/marks.toml"),
    include_str!("../../classes/unmodelled.toml"),
    include_str!("../../classes/inert.toml"),
    include_str!("../../classes/story.toml"),
    include_str!("../../classes/modes.toml"),
    include_str!("../../classes/commands.toml"),
    include_str!("../../classes/models.toml"),
    include_str!("../../classes/others.toml"),
);
/// Bounds the cache in a process that reads many maps. One map has a few hundred classes.
const MAX_CACHED: usize = 4096;

static TABLE: OnceLock<&'static ClassTable> = OnceLock::new();

thread_local! {
    /// Merging rows takes microseconds, and a look-up here nanoseconds. Each thread has its own, so none waits.
    static CACHE: RefCell<FxHashMap<String, Rc<EntityClass>>> = RefCell::default();
}

pub(super) fn table() -> &'static ClassTable {
    TABLE.get_or_init(|| ClassTable::load(TEXT).expect("the built-in entity table is tested"))
}

pub(super) fn base(name: &str) -> EntityClass {
    table().base(name).expect("the built-in entity table is tested")
}

/// Appends rows to the table, as editing its files would. It must be called before any class is looked up.
#[doc(hidden)]
pub fn add_rows_for_test(rows: &str) -> Result<(), ClassTableError> {
    let table = ClassTable::load(&format!("{TEXT}\n{rows}"))?;
    table.check_merged()?;
    TABLE.set(table).map_err(|_| ClassTableError::InUse)
}

/// The classes that have a row under their whole name, in order.
pub fn listed_classes() -> impl Iterator<Item = &'static str> {
    table().class_names().filter(|name| !name.contains('*'))
}

/// A name in lower case without the prefix that many classes share: `crossbow` for `weapon_crossbow`.
pub fn without_class_prefix(name: &str) -> &str {
    const PREFIXES: [&str; 6] = ["tf_weapon_", "weapon_", "item_", "func_", "info_", "trigger_"];
    PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

/// The class that an entity has once it has spawned, which is the one that filters see.
pub fn class_in_play(class: &str) -> &str {
    if class == "physics_prop" { "prop_physics" } else { class.strip_suffix("_override").unwrap_or(class) }
}

pub fn is_input_of_every_entity(input: &str) -> bool {
    table().input_group("entity").unwrap_or_default().iter().any(|known| known == input)
}

/// Whether an entity waits for an `Enable` input before it does anything.
pub fn starts_disabled(entity: &Entity) -> bool {
    entity.number("startdisabled") != 0.0
}

impl EntityClass {
    /// The class with this name, which is in lower case.
    pub fn named(name: &str) -> Rc<Self> {
        CACHE.with_borrow_mut(|cache| {
            if let Some(class) = cache.get(name) {
                return Rc::clone(class);
            }
            if cache.len() >= MAX_CACHED {
                cache.clear();
            }
            let class = Rc::new(table().class(name));
            cache.insert(name.into(), Rc::clone(&class));
            class
        })
    }

    pub fn of(entity: &Entity) -> Rc<Self> {
        Self::named(entity.class())
    }

    /// What an entity has in common with all that a profile lists as pickups: its outputs.
    pub fn pickup() -> &'static Self {
        static PICKUP: LazyLock<EntityClass> = LazyLock::new(|| base("touched"));
        &PICKUP
    }

    /// What an entity has in common with all loose objects that have its kind of model: its spawnflags.
    pub fn loose_object(entity: &Entity) -> &'static Self {
        static BRUSH: LazyLock<EntityClass> = LazyLock::new(|| base("physics_brush"));
        static PROP: LazyLock<EntityClass> = LazyLock::new(|| base("physics_prop"));
        if entity.brush_model().is_some() { &BRUSH } else { &PROP }
    }

    /// Whether the class is known not to accept an input.
    pub fn lacks_input(&self, input: &str) -> bool {
        self.inputs().is_some_and(|own| own.iter().all(|known| known != input))
            && !is_input_of_every_entity(input)
    }
}

impl EntityRole {
    pub fn of(entity: &Entity) -> Self {
        EntityClass::of(entity).role
    }

    /// The entities of a map that have this role.
    pub fn entities_in(self, map: &Map) -> impl Iterator<Item = &Entity> {
        map.entities.iter().filter(move |entity| Self::of(entity) == self)
    }
}

impl Spawnflag {
    /// Whether an entity has this flag set. False if its class lacks the flag.
    pub fn is_set(self, entity: &Entity) -> bool {
        EntityClass::of(entity).has_flag(entity, self)
    }
}
