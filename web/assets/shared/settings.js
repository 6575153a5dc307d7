// This module lets the user choose a game type and its settings. The page has no list of settings: the
// catalog declares each game type's controls.

import { call } from "./api.js";
import { html } from "./dom.js";
import { capitalise } from "./words.js";

/** @typedef {Schemas["Control"]} Control */

/**
 * Returns the game type with this name, or the catalog's first if `name` is null. An unknown name throws.
 * @param {Catalog} catalog
 * @param {string | null} name
 */
export function findGameType(catalog, name) {
  const gameType = catalog.games.find((gameType) => name === null || gameType.name === name);
  if (!gameType) throw new Error(`This server has no game called “${name}”.`);
  return gameType;
}

/**
 * Returns the controls of every game type. Using them all means that a setting which is given to the wrong
 * game reaches the service, which refuses it, instead of being dropped silently.
 * @param {Catalog} catalog
 */
const allControls = (catalog) => catalog.games.flatMap((gameType) => gameType.controls);

/**
 * Picks the settings out of the fields of a state or a request.
 * @param {Catalog} catalog
 * @param {object} fields
 * @returns {Settings}
 */
export function settingsOf(catalog, fields) {
  const names = allControls(catalog).map(({ name }) => name);
  return Object.fromEntries(Object.entries(fields).filter(([name]) => names.includes(name)));
}

/**
 * Reads the settings in an address or a form, with the types that the API wants. Blank ones are left out.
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
 * Returns the settings to put in the form for a game that is showing. A typed setting is left out if it
 * equals the default that the others imply, as Go's komi may with a handicap. Its box then stays blank, and
 * it follows the others when they change.
 * @param {GameInfo} gameType
 * @param {Settings} settings
 * @param {AbortSignal} signal
 */
export async function withoutDefaults(gameType, settings, signal) {
  const chosen = { ...settings };
  for (const { name } of gameType.controls.filter(({ choices }) => choices.length === 0)) {
    /** @type {Record<string, unknown>} */
    const implied = await call(gameType.name, "state", { ...settings, [name]: null }, signal);
    if (implied[name] === settings[name]) delete chosen[name];
  }
  return chosen;
}

/**
 * Creates a setting's labelled control: a menu if the setting has choices, and a box otherwise. If `settings`
 * has no value for it, a menu starts at its first choice and a box starts blank.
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

/** Adds a radio button for each game type to a form, with the chosen type's settings below them. */
export class GameChooser {
  #form;
  #catalog;
  #radios;
  #controls = html("div", { className: "fields" });
  /**
   * This remembers each game type's settings, by name, for when the user switches back to it.
   * @type {Map<string, Settings>}
   */
  #settingsByGameType = new Map();

  /**
   * @param {HTMLFormElement} form
   * @param {HTMLElement} container The chooser fills this element of the form.
   * @param {Catalog} catalog
   * @param {() => void} [onChange]
   */
  constructor(form, container, catalog, onChange) {
    this.#form = form;
    this.#catalog = catalog;
    this.#radios = catalog.games.map((gameType) => this.#radioFor(gameType));

    const labels = this.#radios.map((radio) => html("label", {}, radio, capitalise(radio.value)));
    const tabs = html("div", { className: "segments", role: "radiogroup", ariaLabel: "Game" }, ...labels);
    container.replaceChildren(tabs, this.#controls);
    // A change bubbles here from a radio button or a setting, after the new game's controls are drawn.
    container.onchange = () => onChange?.();

    this.gameType = findGameType(catalog, null);
    this.show(this.gameType, {});
  }

  /**
   * @param {GameInfo} gameType
   * @param {Settings} settings
   */
  show(gameType, settings) {
    this.#settingsByGameType.set(this.gameType.name, this.settings);
    this.gameType = gameType;
    for (const radio of this.#radios) radio.checked = radio.value === gameType.name;
    this.#controls.replaceChildren(...gameType.controls.map((control) => drawControl(control, settings)));
  }

  get settings() {
    return parseSettings(this.#catalog, new FormData(this.#form));
  }

  /** @param {GameInfo} gameType */
  #radioFor(gameType) {
    const radio = html("input", {
      type: "radio",
      name: "game",
      value: gameType.name,
      className: "visually-hidden",
    });
    radio.onchange = () => this.show(gameType, this.#settingsByGameType.get(gameType.name) ?? {});
    return radio;
  }
}
