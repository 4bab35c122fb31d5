// The types of what the module takes and gives. `web/src/` has their other side.

/** @typedef {[number, number]} Pair */
/** @typedef {[offset: number, length: number]} Span Some bytes of a reply. */
/** @typedef {Record<string, number | number[]>} Uniforms By their names in the shaders. */
/** @typedef {"recorded" | "free" | "fit" | "follow"} CameraMode */

/**
 * @typedef {"toggle" | "stepForward" | "stepBack" | "nextEvent" | "previousEvent" | "release"
 *   | {goTo: number} | {scaleSpeed: number} | {scrub: number}} Control
 */

/**
 * @typedef {object} CameraState All that a link needs to bring a camera back.
 * @property {CameraMode} mode
 * @property {string | null} follow
 * @property {number[] | null} settings
 */

/**
 * @typedef {"followNext" | {switch: CameraMode} | {restore: CameraState} | {pick: Pair} | {turn: Pair}
 *   | {pan: [Pair, Pair]} | {zoom: {notches: number, at: Pair}}} CameraAction
 */

/**
 * @typedef {object} Summary What does not change as a recording plays.
 * @property {string} name
 * @property {Record<string, string>} metadata
 * @property {Pair} frames
 * @property {Pair} span
 * @property {number[]} marks
 * @property {Pair[]} damage
 */

/**
 * @typedef {object} Status
 * @property {number | null} frame Null over damage, and until a stream's first. A stream's is its tick.
 * @property {number} time
 * @property {number} speed
 * @property {boolean} isRunning
 * @property {{name: string, time: number, character: string | null} | null} event
 * @property {{buffered: number, dropped: number}} [live]
 * @property {number} characters
 * @property {string[]} notices
 * @property {CameraState & {description: string, isRecorded: boolean}} camera
 */

/**
 * @typedef {object} Picture
 * @property {Span} poses
 * @property {Span} instances
 * @property {Span} appearances
 * @property {Span} lists
 * @property {[opaque: Span, shadow: Span, blended: Span]} phases
 * @property {number[]} toCamera
 * @property {number[]} toSun
 * @property {number} shadowTexels
 * @property {number} shadowBias
 * @property {Uniforms} uniforms
 * @property {number[]} rigs The numbers of those that are loaded.
 */

/**
 * @typedef {object} BatchData
 * @property {Span} vertices
 * @property {Span} wideVertices
 * @property {Span} tangentVertices
 * @property {Span} morphDeltas
 * @property {Span} indices
 * @property {number} copies
 * @property {number} color
 * @property {boolean} isAggregate
 */

/**
 * @typedef {object} ImageData
 * @property {[size: Pair, pixels: Span][]} levels
 * @property {boolean} isSrgb
 * @property {boolean} isTrilinear
 * @property {boolean} isNearest
 * @property {("REPEAT" | "MIRRORED_REPEAT" | "CLAMP_TO_EDGE")[]} wrap
 */

/** @typedef {{uniform: Span, defines: string[]}} SurfaceData */

/**
 * @typedef {object} RigData
 * @property {BatchData[]} batches
 * @property {ImageData[]} images
 * @property {{whole: SurfaceData, core: SurfaceData | null, images: (number | null)[], isDoubleSided: boolean}[]} materials
 * @property {number} weightsRow
 */

/**
 * @typedef {object} Requests The fields and the reply of each `Request`.
 * @property {[{}, Summary & {fragment: string}]} openPage
 * @property {[{name: string}, Summary]} open
 * @property {[{name: string}, null]} addRig
 * @property {[{}, Summary | null]} reopen
 * @property {[{now: number, control: Control}, null]} transport
 * @property {[{size: Pair, action: CameraAction}, null]} camera
 * @property {[{now: number, size: Pair}, {status: Status | null, picture: Picture}]} draw
 * @property {[{number: number}, RigData]} describeRig
 * @property {[{}, {isResumed: boolean, metadata: Record<string, string>}]} greeting
 * @property {[{split?: number}, {wants?: string, hasGap?: boolean, hasEnded?: boolean, resumeFrom?: string | null}]} message
 */

export {};
