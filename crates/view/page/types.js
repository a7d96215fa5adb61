// The shapes of the data. `src/page_data.rs` writes the scene, and docs/level-file.md explains the level in it.

/** @typedef {[number, number, number]} Vector */
/** @typedef {[number, number, number, number]} Colour Red, green, blue and opacity, each up to 1. */
/** @typedef {string | number} State */

/**
 * @typedef {object} Label
 * @property {number} entity
 * @property {string} class
 * @property {string} [name]
 * @property {Vector} position
 * @property {{ file?: string, line?: number, hammer_id?: number }} [source]
 */

/**
 * @typedef {{ kind: "door", door: number, states: State[] }
 *   | { kind: "device", device: number, states: State[] }
 *   | { kind: "break", device: number }
 *   | { kind: "team", team: number }
 *   | { kind: "box", boxes: number[], at: Vector }} Need
 */

/**
 * @typedef {object} Tag
 * @property {string} kind
 * @property {string} [class]
 * @property {string} [claim]
 * @property {number} [team]
 * @property {number} [button]
 * @property {number} [trigger]
 * @property {number} [box]
 * @property {[number, number]} [aim]
 * @property {Need[]} [needs]
 */

/** @typedef {{ position: Vector, area: number, tags: Tag[] }} Waypoint */

/**
 * @typedef {object} Link
 * @property {number} from
 * @property {number} to
 * @property {string} kind
 * @property {Need[]} [needs]
 * @property {number[]} [touches]
 * @property {Vector} [take_off]
 * @property {Vector} [via]
 * @property {number} [jump_at]
 * @property {number} [damage]
 * @property {boolean} [sprint]
 * @property {boolean} [crouch]
 * @property {boolean} [flashlight]
 * @property {boolean} [forced]
 */

/**
 * @typedef {Label & {
 *   device: number, start: State, locked?: boolean, closes_after?: number, by?: string[], untagged?: string,
 * }} Door
 */

/**
 * @typedef {Label & {
 *   device: number, by: string[], once?: boolean, locked?: boolean, waypoints: number[], untagged?: string,
 *   effects: { device: number, input: string, delay?: number, conditional?: boolean }[],
 * }} Control
 */

/** @typedef {Label & { size: Vector, mass: number, lifted_by?: string, waypoint?: number }} LooseBox */
/** @typedef {{ bounds: [number, number, number, number], heights: [number, number, number, number], area: number }} Patch */

/**
 * @typedef {object} GameMode
 * @property {(Label & { kind: string, owner?: number, bounds: [Vector, Vector], waypoints: number[] })[]} objectives
 * @property {{ team: number, nodes: Vector[] }[]} [tracks]
 * @property {{ team?: number, bounds: [Vector, Vector] }[]} [spawn_rooms]
 * @property {{ team?: number, waypoints: number[], via: number }[]} [lanes]
 * @property {{ kind: string, waypoint: number, team: number, objective?: number, aim: [number, number], watches: Vector }[]} [spots]
 */

/**
 * @typedef {object} Level
 * @property {string} map
 * @property {string} game
 * @property {string} [class]
 * @property {{ width: number, standing_height: number }} player
 * @property {{ speed: number }} players
 * @property {Waypoint[]} waypoints
 * @property {Link[]} links
 * @property {{ name: string }[]} areas
 * @property {Door[]} doors
 * @property {Control[]} buttons
 * @property {Control[]} triggers
 * @property {LooseBox[]} boxes
 * @property {(Label & { kind: string, start: State })[]} devices
 * @property {{ affects: number[] }[]} unknowns
 * @property {Patch[]} floor
 * @property {GameMode} [mode]
 */

/** @typedef {{ origin: Vector, angles: Vector }} Placement */

/**
 * @typedef {Label & {
 *   substance: "solid" | "glass" | "water" | "clip" | "loose" | "trigger" | "hazard",
 *   mesh: number[],
 *   poses: (Placement & { when: [number, State[]][] })[],
 * }} Body
 */

/** @typedef {"wall" | "terrain" | "prop" | "glass" | "water" | "ladder" | "clip"} Material */

/**
 * @typedef {object} Geometry
 * @property {Partial<Record<Material, number[]>>} fixed
 * @property {Body[]} bodies
 * @property {Label[]} pointEntities
 * @property {[string, Vector][]} missingProps
 * @property {[number, number]} jump How high and how far.
 */

/**
 * @typedef {object} ReplayStep
 * @property {string} text
 * @property {number} player
 * @property {{ to: Vector, kind: string, states: [number, State][] }[]} links
 * @property {[number, State][]} states
 * @property {number | null} carries
 * @property {[number, Vector] | null} puts
 */

/** @typedef {{ after: number, player: number, text: string }} Line `after` counts steps. */
/** @typedef {{ players: string[], starts: Vector[], steps: ReplayStep[], chat?: Line[] }} Replay */

/**
 * @typedef {object} Turn
 * @property {({ feet: Vector, yaw: number, is_crouched: boolean } | null)[]} players
 * @property {[number, number]} lives
 * @property {{ player: number, weapon: string, from: Vector, to: Vector, hits: number[] }[]} attacks
 */

/**
 * @typedef {object} Match
 * @property {number} seed
 * @property {[string, string]} agents
 * @property {number | null} winner
 * @property {[number, number]} scores
 * @property {number} seconds
 * @property {string | null} forfeit
 * @property {number} turn_seconds
 * @property {number[]} teams By player.
 * @property {Turn[]} turns
 */

/**
 * @typedef {object} Finding
 * @property {string} code
 * @property {"error" | "warning" | "note"} severity
 * @property {"map" | "graph"} about
 * @property {string} message
 * @property {string} remedy
 * @property {string} [settled_by]
 * @property {Vector} position
 * @property {Label[]} entities
 * @property {number[]} [waypoints] By their numbers in the imported graph.
 * @property {string[]} [notes]
 * @property {string} [doubt]
 * @property {string} [waived_because]
 * @property {Replay | null} replay
 */

/** @typedef {{ words: string, places: Vector[], misfit: { fault: string, remedy: string, isIdle: boolean } | null }} Edit */

/**
 * @typedef {object} Graph
 * @property {string} name
 * @property {{ id: number, feet: Vector, flags: string[] }[]} nodes
 * @property {{ ends: [number, number], kind: string }[]} edges
 * @property {Vector[][]} areas
 * @property {{ position: Vector, trips: number }[]} snags
 */

/**
 * @typedef {object} Palette
 * @property {Record<string, string>} links By kind.
 * @property {{ name: string, colour: string, radius: number }[]} markers
 * @property {Record<number, string>} teams By number.
 * @property {number[]} markerOf By waypoint.
 * @property {Vector[]} tints By area.
 */

/** @typedef {{ words: string, position: Vector }} End */

/**
 * @typedef {object} Scene
 * @property {Level} level
 * @property {Geometry} geometry
 * @property {string} verdict
 * @property {End | null} start
 * @property {End | null} goal
 * @property {{ message: string, reason?: string, entity?: { position: Vector } }[]} assumptions
 * @property {Replay | null} solution
 * @property {(Replay & { seed: string, ending: string }) | null} game
 * @property {Match | null} match
 * @property {Finding[]} findings
 * @property {Edit[]} edits
 * @property {Graph | null} graph
 * @property {string} diagram
 * @property {Palette} palette
 * @property {[number | null, number | null]} heights
 * @property {string} checkCommand
 */

/** @typedef {{ revision: number, canUndo: boolean, canRedo: boolean, problem: string | null }} Editing */
/** @typedef {{ scene: Scene, editing?: Editing }} Contents */

/**
 * Something that can be picked, by its place in the scene's list of its kind.
 * @typedef {object} Subject
 * @property {Material | "waypoint" | "link" | "area" | "body" | "entity" | "finding" | "edit" | "node" | "edge"
 *   | "missing"} kind
 * @property {number} index
 */

/**
 * What is under a pointer. `ground` is the place that a dot there stands for, or else the solid surface there.
 * @typedef {{ subject: Subject, point: Vector, ground: { point: Vector, normal: Vector } | null }} Hit
 */

export {};
