// Choosing a game and its settings. Each game declares its own, and the catalog says how to offer them.

import { call } from "./api.js";
import { html } from "./dom.js";
import { capitalise } from "./words.js";

/** @typedef {Schemas["Control"]} Control */

/**
 * @param {Catalog} catalog
 * @param {string | null} name the first game where null
 */
export function findGame(catalog, name) {
  const game = catalog.games.find((game) => name === null || game.name === name);
  if (!game) throw new Error(`This server has no game called “${name}”.`);
  return game;
}

/**
 * Every game's controls. A setting that is given to the wrong game is passed on, for the service to refuse.
 * @param {Catalog} catalog
 */
const allControls = (catalog) => catalog.games.flatMap((game) => game.controls);

/**
 * The settings among the fields of a state or a request.
 * @param {Catalog} catalog
 * @param {object} fields
 * @returns {Settings}
 */
export function settingsOf(catalog, fields) {
  const names = allControls(catalog).map(({ name }) => name);
  return Object.fromEntries(Object.entries(fields).filter(([name]) => names.includes(name)));
}

/**
 * The settings in an address or a form, with the types that the API wants. Blank ones are left out.
 * @param {Catalog} catalog
 * @param {URLSearchParams | FormData} texts
 */
export function parseSettings(catalog, texts) {
  /** @type {Settings} */
  const settings = {};
  for (const { name, type } of allControls(catalog)) {
    const text = texts.get(name);
    if (text) settings[name] = type === "string" ? String(text) : Number(text);
  }
  return settings;
}

/**
 * The settings to put in a form for a game that is showing. A free number is left blank where it is just
 * what the others imply, as Go's komi is with a handicap, so that it follows them when they change.
 * @param {GameInfo} game
 * @param {Settings} settings
 * @param {AbortSignal} signal
 */
export async function withoutImplied(game, settings, signal) {
  const chosen = { ...settings };
  for (const { name } of game.controls.filter(({ choices }) => choices.length === 0)) {
    /** @type {Record<string, unknown>} */
    const implied = await call(game.name, "state", { ...settings, [name]: null }, signal);
    if (implied[name] === settings[name]) delete chosen[name];
  }
  return chosen;
}

/**
 * A menu, which starts at its first choice, or a box for a number, which starts blank.
 * @param {Control} control
 * @param {Settings} settings
 */
export function drawControl({ name, label, choices, step }, settings) {
  const current = String(settings[name] ?? "");
  if (choices.length > 0) {
    const options = choices.map(({ value, title }) => new Option(title, value, false, value === current));
    return html("label", {}, label, html("select", { name }, ...options));
  }

  const input = html("input", { name, value: current, placeholder: "usual" });
  if (step) Object.assign(input, { type: "number", step });
  return html("label", {}, label, input);
}

/** A form's buttons for the games, with the chosen game's settings below them. */
export class GameChooser {
  #form;
  #catalog;
  #radios;
  #controls = html("div", { className: "fields" });
  /** @type {Map<string, Settings>} What each game's controls held when the user left them. */
  #left = new Map();

  /**
   * @param {HTMLFormElement} form
   * @param {HTMLElement} container its place in the form
   * @param {Catalog} catalog
   * @param {() => void} [onChange]
   */
  constructor(form, container, catalog, onChange) {
    this.#form = form;
    this.#catalog = catalog;
    this.#radios = catalog.games.map((game) => this.#radioFor(game));

    const labels = this.#radios.map((radio) => html("label", {}, radio, capitalise(radio.value)));
    const tabs = html("div", { className: "segments", role: "radiogroup", ariaLabel: "Game" }, ...labels);
    container.replaceChildren(tabs, this.#controls);
    // A change bubbles here from a radio button or a setting, after the new game's controls are drawn.
    container.onchange = () => onChange?.();

    this.game = findGame(catalog, null);
    this.show(this.game, {});
  }

  /**
   * @param {GameInfo} game
   * @param {Settings} settings
   */
  show(game, settings) {
    this.#left.set(this.game.name, this.settings);
    this.game = game;
    for (const radio of this.#radios) radio.checked = radio.value === game.name;
    this.#controls.replaceChildren(...game.controls.map((control) => drawControl(control, settings)));
  }

  get settings() {
    return parseSettings(this.#catalog, new FormData(this.#form));
  }

  /** @param {GameInfo} game */
  #radioFor(game) {
    const radio = html("input", {
      type: "radio",
      name: "game",
      value: game.name,
      className: "visually-hidden",
    });
    radio.onchange = () => this.show(game, this.#left.get(game.name) ?? {});
    return radio;
  }
}
