// Choosing a game and its settings.

import { html } from "./dom.js";
import { capitalise } from "./words.js";

/**
 * How each setting is offered. The catalog says which ones a game has, and the service checks the values.
 * @type {Record<string, {label: string, isNumber?: boolean, options?: Record<string, string>, step?: string}>}
 */
const SETTINGS = {
  variant: {
    label: "Opening",
    options: { othello: "Othello: four discs set", historic: "Historic: empty board" },
  },
  size: { label: "Size", isNumber: true, options: { 9: "9×9", 13: "13×13", 19: "19×19" } },
  komi: { label: "Komi", isNumber: true, step: "0.5" },
  handicap: { label: "Handicap", isNumber: true, step: "1" },
  ko: { label: "Ko", options: { positional: "Superko", simple: "Simple" } },
};

/**
 * @param {object} source a state or a request
 * @returns {Naming}
 */
export const settingsOf = (source) =>
  Object.fromEntries(Object.entries(source).filter(([name]) => Object.hasOwn(SETTINGS, name)));

/**
 * @param {URLSearchParams | FormData} texts
 * @returns {Naming}
 */
export function readSettings(texts) {
  const entries = Object.entries(SETTINGS).flatMap(([name, { isNumber }]) => {
    const text = texts.get(name);
    return text ? [[name, isNumber ? Number(text) : text]] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * @param {Catalog} catalog
 * @param {string | null} name the first game where null
 */
export function kindNamed(catalog, name) {
  const kind = catalog.games.find((kind) => name === null || kind.name === name);
  if (!kind) throw new Error(`This server has no game called “${name}”.`);
  return kind;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function field(name, value) {
  const { label, options, step } = SETTINGS[name];
  const text = String(value ?? "");
  const choices = Object.entries(options ?? {}).map(
    ([key, title]) => new Option(title, key, false, key === text),
  );
  if (options) return html("label", {}, label, html("select", { name }, ...choices));
  return html(
    "label",
    {},
    label,
    html("input", { name, type: "number", step, value: text, placeholder: "usual" }),
  );
}

/** A form's buttons for the games, with the chosen game's settings below them. */
export class GameChooser {
  #form;
  #radios;
  #fields = html("div", { className: "fields" });

  /**
   * @param {HTMLFormElement} form
   * @param {HTMLElement} holder its place in the form
   * @param {Catalog} catalog
   * @param {() => void} [onChange]
   */
  constructor(form, holder, catalog, onChange) {
    this.#form = form;
    this.kind = kindNamed(catalog, null);
    const tabs = html("div", { className: "segments", role: "radiogroup", ariaLabel: "Game" });
    this.#radios = catalog.games.map((kind) => {
      const radio = html("input", { type: "radio", name: "game", value: kind.name, className: "unseen" });
      radio.onchange = () => this.show(kind, {});
      tabs.append(html("label", {}, radio, capitalise(kind.name)));
      return radio;
    });
    holder.replaceChildren(tabs, this.#fields);
    holder.onchange = () => onChange?.();
    this.show(this.kind, {});
  }

  /**
   * @param {Kind} kind
   * @param {Record<string, unknown>} settings
   */
  show(kind, settings) {
    this.kind = kind;
    for (const radio of this.#radios) radio.checked = radio.value === kind.name;
    const offered = kind.settings.filter((name) => name in SETTINGS);
    this.#fields.replaceChildren(...offered.map((name) => field(name, settings[name])));
  }

  get settings() {
    return readSettings(new FormData(this.#form));
  }
}
