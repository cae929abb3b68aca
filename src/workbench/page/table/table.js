// Shows a match on a board with its controls, and has the computer play when it is its turn.
//
// The match owns the game. Whatever changes it ends in `show`, which draws it and then lets the computer move.
// Nothing else interrupts the computer, so a click that changes nothing cannot leave it idle.

import { announce, button, field, fill, form, html, messageOf, select, sentence, worded } from "../dom.js";
import { Refusal, call, pause } from "../transport/transport.js";
import { holesAcross } from "./board.js";
import { Chooser } from "./chooser.js";
import { Computer } from "./computer.js";
import { History } from "./history.js";
import { Setup } from "./setup.js";
import { Playback, Stage } from "./stage.js";

/** @import { Game, Match, MatchState } from "../owners/match.js" */
/** @import { Line, Lines, Played, Subject } from "../types.js" */

const LEVELS = ["random", "easy", "medium", "hard", "expert"];
/** The most results of rounds and lots that are shown together. */
const RESULTS = 3;
const PLAYERS = [["person", "a person"], ...LEVELS.map((level) => [level, `computer, ${level}`])];

/** Dispatches `moved` when the players have changed the game's moves or its start. */
export class Table extends EventTarget {
  /**
   * @param {object} options
   * @param {Match} options.match
   * @param {() => Subject} options.subject The rules to play by.
   * @param {AbortSignal} options.signal Aborted when the view is left.
   * @param {(now: Lines | null, earlier: Lines[]) => void} options.light Told of the lines of the ruleset that act.
   */
  constructor({ match, subject, signal, light }) {
    super();
    this.match = match;
    this.subject = subject;
    this.signal = signal;
    /** @type {Played | null} `null` while the game cannot be shown. */
    this.played = null;
    /** Counts what has been shown, so that a late answer about an earlier position is dropped. */
    this.turn = 0;
    this.isWaiting = false;
    this.computer = new Computer();
    this.stage = new Stage((place, event) => this.pick(place, event), light);
    this.playback = new Playback();
    this.chooser = new Chooser(
      this.stage,
      (name) => this.playByHand(name),
      () => this.drawLots(),
    );
    this.setup = new Setup(this);
    this.history = new History(this);
    this.undo = button("Undo", () => this.takeBack());
    this.redo = button("Redo", () => this.replay());
    this.hint = button("Hint", () => this.advise());
    this.notice = html("div", { role: "alert" });
    this.results = html("p", { class: "results" });
    this.seats = html("div", { class: "seats" });
    /** A view may add buttons of its own. */
    this.tools = html(
      "div",
      { class: "row" },
      button("Set up a position", () => this.setup.begin()),
    );
    this.element = this.build();
    /** How many holes fitted across when the board was last asked for. */
    this.across = 0;
    const resized = new ResizeObserver(() => this.played && !this.isBusy && this.isResized && this.show());
    resized.observe(this.stage.holder);
    signal.addEventListener("abort", () => {
      resized.disconnect();
      this.interrupt();
      this.computer.dismiss();
    });
  }

  build() {
    const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    const typed = html("input", { size: 8, required: true, ...plain });
    const submit = async () => {
      if (await this.playByHand(typed.value.trim())) typed.value = "";
    };
    const restart = button("New game", () => this.open({ ...this.match.game, position: "", moves: [] }));
    const joined = html("div", { class: "joined" }, this.undo, this.redo, this.hint, restart);
    const steps = html("div", { class: "row steps" }, joined, this.history.back);
    return html(
      "section",
      { class: "table", "aria-label": "Game" },
      html(
        "div",
        { class: "plinth" },
        this.results,
        this.stage.element,
        this.chooser.element,
        this.setup.element,
        this.notice,
      ),
      html("div", { class: "row spread controls" }, steps, this.playback.element),
      html(
        "div",
        { class: "columns controls" },
        html(
          "section",
          {},
          html("h2", {}, "Moves"),
          this.history.log,
          form(submit, { class: "row" }, field("Type a move", typed), html("button", {}, "Play")),
          this.history.others,
        ),
        html("section", {}, html("h2", {}, "Players"), this.seats, html("h2", {}, "This game"), this.tools),
      ),
    );
  }

  get isBusy() {
    return this.isWaiting || this.playback.isActive;
  }

  get isResized() {
    return this.stage.holder.clientWidth > 0 && this.across !== holesAcross(this.stage.holder);
  }

  /** The level of the computer whose turn it is, or `null` if it is a person's or the game is over. */
  get computerToMove() {
    const view = this.played?.view;
    const player = view && !view.over ? this.match.playerOf(view.player) : "person";
    return player === "person" ? null : player;
  }

  get moverName() {
    return this.played?.seats[this.played.view.player].name ?? "";
  }

  /** @param {boolean} isWaiting */
  wait(isWaiting) {
    this.isWaiting = isWaiting;
    if (this.isBusy) this.element.setAttribute("aria-busy", "true");
    else this.element.removeAttribute("aria-busy");
  }

  interrupt() {
    this.playback.stop();
    this.wait(false);
    return (this.turn += 1);
  }

  /**
   * Plays a line out of sight.
   * @param {Line} line
   * @returns {Promise<Played | Refusal>}
   */
  tryLine(line) {
    this.across = holesAcross(this.stage.holder);
    const request = { subject: this.subject(), ...line, across: this.across };
    return /** @type {Promise<Played>} */ (call("play", request)).catch((error) => {
      if (error instanceof Refusal) return error;
      throw error;
    });
  }

  /**
   * Draws the match as it stands. It returns once there is a board, and play then goes on by itself.
   * @param {{animate?: boolean, known?: Played, isRedo?: boolean}} options `known` spares asking for the position again.
   */
  async show({ animate = false, known, isRedo = false } = {}) {
    if (this.signal.aborted) return;
    const turn = this.interrupt();
    this.wait(true);
    const played = known ?? (await this.tryLine(this.match.line));
    if (turn !== this.turn) return;
    this.isWaiting = false;
    if (played instanceof Refusal) {
      this.played = null;
      this.stage.clear("This game cannot be shown under these rules.");
      this.settle();
      this.refuse(messageOf(played));
      return;
    }
    this.played = played;
    if (played.log.length < this.match.at) this.match.step(played.log.length);
    this.stage.lay(played);
    this.present(played, animate && !played.refusal, isRedo);
  }

  /**
   * @param {Played} played
   * @param {boolean} animate
   * @param {boolean} isRedo
   */
  async present(played, animate, isRedo) {
    const [last, turn, { match }] = [played.log.at(-1), this.turn, this];
    if (animate && last) {
      this.chooser.withdraw();
      this.stage.status.textContent = `${played.seats[last.player].name} plays ${last.name}.`;
      await this.playback.perform([[this.stage, played.trace]]);
      if (turn !== this.turn) return;
    }
    // The window may have changed its size while the board was busy.
    if (this.isResized) return void this.show({ isRedo });
    this.settle();
    if (this.setup.isOpen) return;
    announce([last?.lot ?? last?.story, played.view.status, played.view.prompt?.text].filter(Boolean).join(" "));
    if (played.refusal) this.refuse(`Move ${match.at + 1} cannot be played: ${played.refusal}.`);
    const player = this.computerToMove;
    const hasPerson = played.seats.some((_, seat) => match.playerOf(seat) === "person");
    // Undo took back the computer's replies with the person's move, so Redo brings them back too.
    if (player && isRedo && hasPerson && !played.refusal && match.at < match.game.moves.length) await this.replay();
    else if (player && !match.isPaused) await this.moveComputer(player);
  }

  /** Shows the position at rest, with what can be done in it. */
  settle() {
    const { match, played } = this;
    this.wait(this.isWaiting);
    this.history.draw();
    this.showNotice();
    this.showResults();
    this.undo.setAttribute("aria-disabled", String(match.at === 0));
    this.redo.setAttribute("aria-disabled", String(match.at === match.game.moves.length));
    this.hint.setAttribute("aria-disabled", String(!this.canAdvise));
    if (!played) return this.chooser.withdraw();
    this.stage.show(played);
    if (this.seats.childElementCount !== played.seats.length) {
      const seat = (/** @type {number} */ index) =>
        select(PLAYERS, match.playerOf(index), (it) => this.seat(index, it));
      fill(
        this.seats,
        played.seats.map(({ name }, index) => field(name, seat(index))),
      );
    }
    if (this.setup.isOpen) {
      this.setup.show();
    } else if (!this.computerToMove) {
      this.chooser.offer(played.view);
    } else {
      const release = () => this.change(() => match.release());
      this.chooser.withdraw(
        match.isPaused && button(`Let ${this.moverName} play from here`, release, { class: "primary" }),
      );
    }
  }

  /** The end of a round and the fall of a lot stay on show until a person next moves, however soon a computer does. */
  showResults() {
    const log = this.played?.log ?? [];
    const own = log.findLastIndex(({ player, lot }) => !lot && this.match.playerOf(player) === "person");
    const results = log.slice(Math.max(own, 0)).flatMap(({ lot, round }) => [lot ?? [], round ?? []].flat());
    fill(this.results, results.length ? worded(results.slice(-RESULTS).join(" ")) : []);
  }

  showNotice() {
    const { notice } = this.match.state;
    fill(this.notice, [
      notice && html("p", { class: notice.isError ? "notice error" : "notice" }, worded(notice.text)),
    ]);
  }

  /** @param {string} message */
  refuse(message) {
    this.stage.say(message, true);
    announce(message);
  }

  /**
   * Changes the moves of the match, and shows it.
   * @param {() => void} alter
   * @param {Parameters<Table["show"]>[0]} options
   */
  change(alter, options = {}) {
    alter();
    this.dispatchEvent(new Event("moved"));
    return this.show(options);
  }

  /**
   * Puts another game on the board.
   * @param {Game} game
   * @param {Partial<MatchState>} changes
   */
  open(game, changes = {}) {
    return this.change(() => this.match.replace(game, changes));
  }

  /**
   * @param {number} at
   * @param {Parameters<Table["show"]>[0]} options
   */
  step(at, options = {}) {
    this.match.step(at);
    return this.show(options);
  }

  /** Takes back the computer's replies too, or it would only make them again. */
  takeBack() {
    const { at } = this.match;
    const log = this.played?.log.slice(0, at) ?? [];
    const own = log.findLastIndex(({ player }) => this.match.playerOf(player) === "person");
    if (at > 0) this.step(own >= 0 ? own : at - 1);
  }

  async replay() {
    const { at, game } = this.match;
    if (at < game.moves.length) await this.step(at + 1, { animate: true, isRedo: true });
  }

  /**
   * @param {number} seat
   * @param {string} player
   */
  seat(seat, player) {
    const isLearning = this.computer.lesson && this.computerToMove === this.match.playerOf(seat);
    this.match.seat(seat, player);
    if (isLearning || !this.computerToMove) this.computer.dismiss();
    this.show();
  }

  /**
   * @param {number} place
   * @param {MouseEvent | KeyboardEvent} event
   */
  pick(place, event) {
    if (this.setup.isOpen) this.setup.pick(place, event);
    else if (this.playback.isActive) this.playback.set("skipping");
    else if (this.isWaiting || (event instanceof KeyboardEvent && "+-".includes(event.key))) return;
    else if (this.computerToMove) this.refuseOutOfTurn();
    else this.chooser.pick(place);
  }

  refuseOutOfTurn() {
    this.refuse(`It is ${this.moverName}'s turn, and the computer plays ${this.moverName}.`);
  }

  /** @param {string} name */
  async playByHand(name) {
    if (!this.played || this.isWaiting) return false;
    if (!this.computerToMove) return this.play(name);
    this.refuseOutOfTurn();
    return false;
  }

  /**
   * Plays a move, or a run of lots, if the rules allow it, and says whether they did.
   * @param {string[]} names
   */
  async play(...names) {
    const [turn, { position, moves }] = [this.turn, this.match.line];
    this.wait(true);
    const played = await this.tryLine({ position, moves: [...moves, ...names] });
    if (turn !== this.turn) return false;
    this.wait(false);
    if (played instanceof Refusal || played.refusal) {
      this.stopAt(played instanceof Refusal ? played : played.refusal);
      return false;
    }
    const advance = () => this.match.advance(played.log.slice(moves.length).map(({ name }) => name));
    await this.change(advance, { animate: true, known: played });
    return true;
  }

  /**
   * Says why no move was made. A computer then waits to be told to try again.
   * @param {unknown} cause
   */
  stopAt(cause) {
    if (this.computerToMove) this.match.update({ isHeld: true });
    if (!this.playback.isActive) this.settle();
    this.refuse(messageOf(cause));
  }

  /** @param {string} player */
  async moveComputer(player) {
    const [turn, subject, { line }, name] = [this.turn, this.subject(), this.match, this.moverName];
    const say = (/** @type {string} */ status) => turn === this.turn && (this.stage.status.textContent = status);
    const isLot = this.played?.view.chance;
    const thinking = isLot ? "Lots are being drawn…" : `${name} is thinking…`;
    say(thinking);
    try {
      // A moment to take in the board before the reply begins.
      await pause(this.playback.pace === "instant" ? 150 : 500);
      const explain = () => say(`${name} is learning this game by playing itself. Its later moves will be quicker.`);
      if (turn === this.turn && !isLot) await this.computer.learn(subject, player, explain);
      if (!say(thinking)) return;
      const advice = await this.computer.think(subject, line, isLot ? "random" : player);
      if (turn === this.turn) await this.play(advice.name, ...advice.further);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (turn === this.turn) this.stopAt(error);
    }
  }

  async drawLots() {
    if (this.isWaiting) return;
    const turn = this.turn;
    this.wait(true);
    const lot = await this.computer.think(this.subject(), this.match.line, "random").catch((error) => error);
    if (turn !== this.turn) return;
    this.wait(false);
    if (lot instanceof Error) this.stopAt(lot);
    else await this.play(lot.name, ...lot.further);
  }

  get canAdvise() {
    return Boolean(this.played && !this.played.view.over && !this.played.view.chance && !this.computerToMove);
  }

  async advise() {
    if (!this.canAdvise || this.isBusy) return;
    const turn = this.turn;
    this.stage.say("Thinking…");
    const advice = await this.computer.think(this.subject(), this.match.line, "hint");
    if (turn !== this.turn) return;
    this.stage.board.flag("hinted", [this.played?.view.moves.find(({ name }) => name === advice.name)?.place ?? null]);
    const hint = sentence(`try ${advice.name}${advice.reason && `: ${advice.reason}`}`);
    this.stage.say(hint);
    announce(hint);
  }
}
