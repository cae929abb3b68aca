// What Sower replies, as the Rust in the folder above writes it.

/**
 * A ruleset: a catalogue name or a path in the folder, perhaps with unsaved text in its place.
 * @typedef {{game: string, text?: string, parents?: TextFile[], choices?: string, patch?: string}} Subject
 * @typedef {{name: string, text: string}} TextFile
 * @typedef {{position: string, moves: string[]}} Line
 *
 * @typedef {{x: number, y: number, width: number, height: number, radius: number}} Shape
 * @typedef {Shape & {name: string, store: boolean}} Spot
 * @typedef {{width: number, height: number, slabs: Shape[], spots: Spot[],
 *   labels: {x: number, y: number, text: string}[]}} Layout
 * @typedef {{place: number, closed: boolean, marks: string[], owner: string | null, special: number[]}} Badge
 * @typedef {{seat: number, seeds: number, place: number}} Racer
 * @typedef {{text: string, options: [name: string, meaning: string][]}} Prompt
 *
 * @typedef {{name: string, place: number | null, label: string, seeds: number}} Move
 * @typedef {{seeds: number[], badges: Badge[], hand: number, here: number | null, racers: Racer[]}} Scene
 * @typedef {Scene & {status: string, notes: string[], player: number, over: boolean, chance: boolean,
 *   position: string, moves: Move[], lines: Lines | null, prompt: Prompt | null, to_lay_out: number,
 *   due: number | null}} View
 * @typedef {{file: number, first: number, last: number}} Lines
 * @typedef {{kind: "rule" | "lift" | "lap" | "drop" | "move" | "capture" | "note", text: string,
 *   from: number | null, to: number | null, hand: number, changes: [number, number][],
 *   badges: Badge[] | null, racers: Racer[], lines: Lines | null}} Frame
 * @typedef {{before: Scene, frames: Frame[], cut: boolean}} Trace
 * @typedef {{name: string, player: number, story: string, round: string | null, lot: string | null}} Entry
 * @typedef {{name: string, word: string}} Seat
 * @typedef {{layout: Layout, rows: number, columns: number, seats: Seat[], view: View, log: Entry[],
 *   kinds: string[], refusal: string | null, trace: Trace | null}} Played
 * @typedef {{kind: "differs", ply: number, facts: [what: string, first: string, second: string][]}
 *   | {kind: "refused", ply: number, why: string} | {kind: "alike"}} Contrast
 * @typedef {Line & {games: number, choices: string | null, trouble: string | null,
 *   other_rules: string | null}} RecordedGame
 *
 * @typedef {[kind: string, text: string][]} Tokens
 * @typedef {{name: string, own: boolean, lines: Tokens[], tags: Tag[]}} SourceFile
 * @typedef {{first: number, last: number, cited: number | null, source: string, sentences?: number[],
 *   implied: boolean, note: string | null}} Tag
 * @typedef {{name: string, text: string, sentences?: {number: number, text: string, rule: boolean}[]}} Citation
 * @typedef {{start: number, end: number, text: string}} TextEdit
 * @typedef {{start: number, words: [word: string, meaning: string][]}} OfferedWords
 * @typedef {{severity: "error" | "warning", message: string, file: string, line: number, column: number,
 *   help: string | null, fixes: TextEdit[]}} Diagnostic
 * @typedef {{kind: "variant" | "reading" | "choice" | "param", name: string, description: string,
 *   options: string[], chosen: string | null}} Alternative
 * @typedef {{title: string, aliases: string[], region: string | null, sources: Citation[],
 *   files: SourceFile[], diagnostics: Diagnostic[], alternatives: Alternative[], compiles: boolean,
 *   digest: string, seats: number, obstacle: string | null}} Inspection
 * @typedef {{passed: number, untried: number,
 *   failures: {title: string, line: number, why: string, game: (Line & {choices: string}) | null}[]}} TriedExamples
 * @typedef {{text: string, version: string | null, ancestry: string}} Stored
 *
 * @typedef {{game: string, title: string, aliases: string[], region: string | null, own: boolean, family: string,
 *   shape: string | null, rows: number | null, players: number, playable: boolean, has_mistakes: boolean,
 *   countries?: string[], continents?: string[], date?: string, year: number | null, sources: string[],
 *   mechanics: string[]}} Card
 * @typedef {{layout: Layout, seeds: number[], variants: number, readings: number}} Picture
 * @typedef {{folder: string | null, key: string, opening: string | null, version: string}} Greeting
 * @typedef {{mechanics: [name: string, meaning: string][], sections: {title: string,
 *   sentences: [text: string, caveats: string[]][]}[]}} Explanation
 *
 * The parts of the studies' reports that the page shows. `sower audit --json` and the like print the whole.
 * @typedef {{choices?: string, patch?: string}} Departure
 * @typedef {Departure & {moves: string[], position?: string, scenes: Departure[]}} Witness
 * @typedef {{estimate: number, low: number, high: number}} Interval
 * @typedef {{meaning: string, in_force: boolean, line: string, block: string | null, replaces: boolean,
 *   remark?: string, witness?: Witness,
 *   impact?: {games: number, touched: Interval, result_differs: Interval, unfinished: Interval}}} Answer
 * @typedef {{kind: string, id: string, level: "error" | "warning" | "note", message: string, file?: string,
 *   line?: number, answers?: Answer[], witness?: Witness, reading?: string,
 *   quotations?: {source: string, number: number, text: string}[]}} Finding
 * @typedef {"confirmed" | "refuted" | "undecided"} Verdict
 * @typedef {{axes: string[], combinations: number, sampled: boolean,
 *   evidence: {kind: string, title: string, independent: boolean, set_aside: string | null}[],
 *   rows: {options: string[], excluded: boolean, cells: {verdict: Verdict, message: string}[]}[]}} Matrix
 * @typedef {{playable: boolean, interrupted: boolean, findings: Finding[], matrix: Matrix | null,
 *   endings: {of: string, message: string, witness?: Witness}[],
 *   claims: {title: string, verdict: Verdict, message: string}[],
 *   ask_next: {message: string, witness: Witness} | null}} Audit
 * @typedef {{report: Audit, appendix: string, field_sheet: string}} AuditResult
 * @typedef {{embedded: string, page: string}} WrittenStudy
 * @typedef {WrittenStudy & {report: {candidates: {ruleset: string, fits: boolean}[]}}} FitResult
 * @typedef {{name: string, title: string, region: string | null, distance: number, compared: number,
 *   mirrored: boolean, differences: string[]}} Relative
 * @typedef {{path: string, version: string | null, text: string | null}} StoredSnapshot
 * @typedef {{keys: string[], title: string, line: number | null, was: string[], now: string[], summary: string,
 *   case: string[]}} Change
 * @typedef {{status: string, version: string | null, fault: string | null, is_edited: boolean,
 *   failed_examples: string[], changes: Change[]}} Review
 * @typedef {{games: number, independent: number, is_mostly_repeats: boolean, random_opening: number,
 *   wins: number[], win_rates: Interval[], draws: number, losses: number, no_result: number,
 *   unfinished: number, max_moves: number, endings: {reason: string, games: number}[],
 *   length: {median: number, histogram: {from: number, to: number, games: number}[]} | null}} Simulation
 * @typedef {{finding: "same-statements" | "same-rules" | "same-play" | "shortest" | "sampled" | "none-found",
 *   moves: string[],
 *   depth: number, games: number, interrupted: boolean}} Comparison
 */

export {};
