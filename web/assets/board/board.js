// This module is the interactive board. It takes moves by pointer or keyboard, and offers buttons for moves
// that have no spot to click, such as a pass.

import { button, hasModifier, svg } from "../shared/dom.js";
import { LatestTask } from "../shared/latest.js";
import { DOUBLE_TAP_MS } from "../shared/taps.js";
import { capitalise } from "../shared/words.js";
import { Cursor, DIRECTIONS } from "./cursor.js";
import { centreOf, crosshair, dot, legMarks, numberMarks, outline } from "./marks.js";
import { MovePicker, legsOf } from "./picking.js";
import { showPicture } from "./picture.js";

/** @typedef {import("./marks.js").Box} Box */
/**
 * A board calls these handlers while the user enters a move.
 * @typedef {object} MoveHandlers
 * @property {(move: string) => void} onMove
 * @property {(clicked: string[], signal: AbortSignal) => Promise<Picture>} fetchPartialMove
 *   It fetches the position after the legs that have been entered so far.
 * @property {boolean} [isMarking] The user keeps the turn, so a click that comes while the board is busy with
 *   the one before waits, and is not lost.
 */

/** With more targets than this, as on a Go board, their dots are small. */
const MAX_LARGE_DOTS = 34;
/** A dot's diameter is a fraction of its spot's width. */
const LARGE_DOT = 0.3;
const SMALL_DOT = 0.14;
/** A finger cannot reliably hit a spot narrower than this many CSS pixels, so a tap on one only aims. */
const MIN_TAP_TARGET_PX = 30;
/** The moves that fit a partly entered one become buttons once there are this few. */
const MAX_MOVE_BUTTONS = 3;

/** A seki mark gives a whole region up, so a click makes one only when the user has asked to. */
const isSekiMark = (/** @type {string} */ move) => move.startsWith("seki ");

/**
 * Returns where a move ends, by its notation, which is a spot or a path such as `11-15` or `15x22`. The service
 * lists the spots only of those moves that can be made now.
 * @param {string} move
 */
const lastSpotOf = (move) => move.split(/[-x]/).at(-1) ?? "";

export class Board {
  #container;
  #choices;
  #overlay = svg("g", { class: "overlay" });
  #cursor = new Cursor();
  #partialMoveTask = new LatestTask();
  /**
   * This maps each spot to its rectangle, in the picture's coordinates.
   * @type {Map<string, Box>}
   */
  #boxes = new Map();

  /**
   * This is the position at the start of the turn, before any leg has been entered.
   * @type {Picture | undefined}
   */
  #picture;
  /** @type {Side | null | undefined} */
  #bottom;
  /**
   * The board accepts a move only while this is set.
   * @type {MoveHandlers | undefined}
   */
  #handlers;
  #picker = new MovePicker({});
  /**
   * This is the line of play that is marked on the board.
   * @type {string[]}
   */
  #hint = [];
  /**
   * A first tap has aimed at this spot, and a second would play it.
   * @type {string | null}
   */
  #aimed = null;
  #marksSeki = false;
  /**
   * These clicks are waiting for the board to take moves again. It is null unless the user is marking.
   * @type {string[] | null}
   */
  #waiting = null;
  /**
   * A click on this spot has just made a move, so another there is the rest of a double click.
   * @type {string | null}
   */
  #justPlayed = null;
  #justPlayedTimer = 0;

  /**
   * @param {HTMLElement} container
   * @param {HTMLElement} choices The board puts its buttons here.
   */
  constructor(container, choices) {
    this.#container = container;
    this.#choices = choices;
    container.onkeydown = (event) => this.#onKey(event);
    container.onclick = (event) => this.#onClick(event);

    // Not every browser reports the pointer's type in a click event.
    container.onpointerdown = ({ pointerType }) => (container.dataset.pointer = pointerType);
  }

  /**
   * Shows a position, and discards any hint or partly entered move.
   * @param {Picture} picture
   * @param {Side | null | undefined} bottom This side's end of the board goes at the bottom.
   * @param {MoveHandlers} [handlers] Without it, the board is read-only.
   */
  show(picture, bottom, handlers) {
    this.#picture = picture;
    this.#bottom = bottom;
    this.#handlers = handlers;
    this.#hint = [];
    this.#marksSeki = false;
    this.#startMove();

    this.#waiting = handlers?.isMarking ? (this.#waiting ?? []) : null;
    // A move locks the board, and the rest wait again.
    while (this.#handlers && this.#waiting?.length) this.#pick(this.#waiting.shift() ?? "");
  }

  clear() {
    this.lock();
    this.#waiting = null;
    this.#picture = undefined;
    this.#container.replaceChildren();
  }

  /** Stops accepting moves until `show` is called again. */
  lock() {
    this.#partialMoveTask.abort();
    this.#handlers = undefined;
    this.#picker = new MovePicker({});
    this.#aimed = null;
    this.#hint = [];
    this.#redraw();
  }

  /**
   * Marks a legal move on the board, and numbers the moves that are expected after it. An empty line clears the
   * hint.
   * @param {string[]} line
   */
  showHint(line) {
    if (`${line}` === `${this.#hint}`) return;
    this.#hint = line;
    this.#drawOverlay();
  }

  /** Discards any partly entered move. */
  cancelMove() {
    if (this.#picker.isMidMove) this.#startMove();
  }

  /** Lists each legal move with its sequences of spots. The list is empty while the board is read-only. */
  get #clicks() {
    if (!this.#handlers) return [];
    return Object.entries(this.#picture?.clicks ?? {});
  }

  /** Begins entering a move afresh, from the position at the start of the turn. */
  #startMove() {
    if (!this.#picture) return;
    const offered = this.#clicks.filter(([move]) => isSekiMark(move) === this.#marksSeki);
    this.#picker = new MovePicker(Object.fromEntries(offered), this.#picture.clicks_in_pairs);
    this.#aimed = null;
    this.#partialMoveTask.abort();
    this.#draw(this.#picture);
  }

  /**
   * Puts a picture on the page, and records where its spots are.
   * @param {Picture} picture
   */
  #draw(picture) {
    const shown = showPicture(this.#container, picture, this.#bottom);
    this.#boxes.clear();
    for (const rect of shown.querySelectorAll("rect")) {
      const { spot } = rect.dataset;
      if (!spot) continue;
      const read = (/** @type {string} */ name) => Number(rect.getAttribute(name));
      this.#boxes.set(spot, { x: read("x"), y: read("y"), width: read("width"), height: read("height") });
      rect.id = `${this.#container.id}-${spot}`;
    }

    if (this.#handlers) shown.role = "group";
    shown.append(this.#overlay);
    this.#redraw();
  }

  /** @type {(spot: string) => Box} */
  #box = (spot) => this.#boxes.get(spot) ?? { x: 0, y: 0, width: 4, height: 4 };

  /** @param {MouseEvent} event */
  #onClick({ target, detail }) {
    if (!(target instanceof SVGElement) || !target.dataset.spot) return;
    const { spot } = target.dataset;
    if (spot === this.#justPlayed) return;
    if (this.#waiting && !this.#handlers) {
      this.#waiting.push(spot);
      return this.#guard(spot);
    }

    const isTouch = this.#container.dataset.pointer === "touch";
    const isImpreciseTap = isTouch && target.getBoundingClientRect().width < MIN_TAP_TARGET_PX;
    const placesPiece = !this.#picker.isMidMove && this.#picker.targets.get(spot) === "destination";
    // The second click of a double click would otherwise deselect the piece that the first selected.
    const isDoubleClickOnSelected = detail >= 2 && spot === this.#picker.selected;

    if (isImpreciseTap && placesPiece && !this.#waiting && spot !== this.#aimed) {
      this.#aimed = spot;
      this.#redraw();
    } else if (!isDoubleClickOnSelected) {
      const hasMoved = this.#pick(spot);
      if (hasMoved) this.#guard(spot);
    }
  }

  /** @param {string} spot */
  #guard(spot) {
    this.#justPlayed = spot;
    clearTimeout(this.#justPlayedTimer);
    this.#justPlayedTimer = setTimeout(() => (this.#justPlayed = null), DOUBLE_TAP_MS);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (hasModifier(event) || !this.#handlers) return;
    const direction = DIRECTIONS[event.key];
    const { spot } = this.#cursor;

    if (direction) {
      const sign = this.#container.classList.contains("turned") ? -1 : 1;
      this.#cursor.step({ x: sign * direction.x, y: sign * direction.y });
      this.#redraw();
    } else if (spot && ["Enter", " "].includes(event.key)) {
      if (!event.repeat) this.#pick(spot);
    } else if (event.key === "Escape") {
      this.#startMove();
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * Applies a click on a spot, and returns whether it completed a move.
   * @param {string} spot
   */
  #pick(spot) {
    const legsBefore = this.#picker.enteredLegs.length;
    this.#cursor.anchor = centreOf(this.#box(spot));
    this.#aimed = null;
    this.#picker.pick(spot);

    const { move, enteredLegs } = this.#picker;
    if (move) {
      this.#handlers?.onMove(move);
      return true;
    }
    this.#redraw();
    const hasNewLeg = enteredLegs.length > legsBefore;
    if (hasNewLeg && this.#picture?.clicks_in_pairs) this.#drawPartialMove(enteredLegs.flat().map(String));
    return false;
  }

  /**
   * Shows the position after the legs entered so far. Only the service can draw it, since the page knows no
   * rules.
   * @param {string[]} clicked
   */
  async #drawPartialMove(clicked) {
    const signal = this.#partialMoveTask.restart();
    // Without the picture, the arrows still show the legs.
    const picture = await this.#handlers?.fetchPartialMove(clicked, signal).catch(() => null);
    if (picture && !signal.aborted) this.#draw(picture);
  }

  #redraw() {
    const spots = this.#picker.targets.keys();
    this.#cursor.targets = new Map(Array.from(spots, (spot) => [spot, centreOf(this.#box(spot))]));

    this.#drawOverlay();
    this.#labelTargets();

    // The keyboard's focus would be lost with the button that has it.
    if (this.#choices.contains(document.activeElement)) this.#container.focus({ preventScroll: true });
    this.#choices.replaceChildren(...this.#buttons());
  }

  #drawOverlay() {
    const { targets, selected, enteredLegs } = this.#picker;
    const cursor = this.#cursor.spot;

    const dotSize = targets.size > MAX_LARGE_DOTS ? SMALL_DOT : LARGE_DOT;
    const targetMarks = Array.from(targets, ([spot, role]) =>
      role === "source" ? outline(this.#box(spot), "source") : dot(this.#box(spot), dotSize),
    );
    this.#overlay.replaceChildren(
      ...targetMarks,
      ...this.#hintMarks(),
      ...legMarks(enteredLegs, this.#box, "picked"),
    );
    if (selected) this.#overlay.append(outline(this.#box(selected), "picked"));
    if (this.#aimed) this.#overlay.append(...crosshair(this.#box(this.#aimed)));
    if (cursor) this.#overlay.append(outline(this.#box(cursor), "cursor"));
  }

  #hintMarks() {
    const { clicks = {}, clicks_in_pairs } = this.#picture ?? {};
    const [first, ...later] = this.#hint;
    const legs = legsOf(clicks[first]?.[0] ?? [], clicks_in_pairs);
    return [
      ...legMarks(legs, this.#box, "hint"),
      ...numberMarks(later.map((move) => this.#boxes.get(lastSpotOf(move)))),
    ];
  }

  /** Presents the targets to a screen reader as buttons, with the focus on the one under the cursor. */
  #labelTargets() {
    const { targets } = this.#picker;
    const cursor = this.#cursor.spot;

    for (const rect of this.#container.querySelectorAll("[data-spot]")) {
      const spot = rect.getAttribute("data-spot") ?? "";
      const isTarget = targets.has(spot);
      rect.classList.toggle("target", isTarget);
      rect.role = isTarget ? "button" : null;
      rect.ariaLabel = isTarget ? spot : null;
    }
    if (cursor) this.#container.setAttribute("aria-activedescendant", `${this.#container.id}-${cursor}`);
    else this.#container.removeAttribute("aria-activedescendant");
  }

  #buttons() {
    const moveButton = (/** @type {string} */ move) =>
      button(() => this.#handlers?.onMove(move), capitalise(move));
    const cancel = button(() => this.#startMove(), "Cancel");
    cancel.className = "quiet";

    const aimed = this.#aimed;
    if (aimed) return [button(() => this.#pick(aimed), `Confirm ${aimed}`), cancel];
    if (this.#picker.isMidMove) {
      const { moves } = this.#picker;
      return [cancel, ...(moves.length > MAX_MOVE_BUTTONS ? [] : moves.map(moveButton))];
    }

    const buttons = this.#clicks
      .filter(([, sequences]) => sequences.length === 0)
      .map(([move]) => moveButton(move));
    if (this.#clicks.some(([move]) => isSekiMark(move))) {
      const toggle = button(() => this.#toggleSeki(), "Mark a seki");
      toggle.ariaPressed = `${this.#marksSeki}`;
      buttons.push(toggle);
    }
    return buttons;
  }

  #toggleSeki() {
    this.#marksSeki = !this.#marksSeki;
    this.#startMove();
  }
}
