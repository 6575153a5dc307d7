// Shows the view that the address names.

import { ArenaView } from "./arena/view.js";
import { PlayView } from "./play/view.js";
import { ReplayView } from "./replay/view.js";
import { readAddress } from "./shared/address.js";
import { attempt } from "./shared/alert.js";
import { fetchCatalog } from "./shared/api.js";
import { byId } from "./shared/dom.js";
import { capitalise } from "./shared/words.js";

/** @param {Map<string, View>} views */
async function route(views) {
  const { view, query } = readAddress();
  const wanted = views.has(view) ? view : "play";
  for (const name of views.keys()) {
    byId(name).hidden = name !== wanted;
    byId(`to-${name}`).ariaCurrent = name === wanted ? "page" : null;
  }
  document.title = `${capitalise(wanted)} · Outflank`;
  await views.get(wanted)?.open(query);
}

attempt(async () => {
  const catalog = await fetchCatalog();
  /** @type {Map<string, View>} */
  const views = new Map();
  views.set("play", new PlayView(catalog));
  views.set("arena", new ArenaView(catalog));
  views.set("replay", new ReplayView(catalog));
  addEventListener("hashchange", () => attempt(() => route(views)));
  await route(views);
});
