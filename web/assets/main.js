// The page's entry point: shows the view that the address names.

import { ArenaView } from "./arena/view.js";
import { PlayView } from "./play/view.js";
import { ReplayView } from "./replay/view.js";
import { readAddress } from "./shared/address.js";
import { runAction } from "./shared/alert.js";
import { fetchCatalog } from "./shared/api.js";
import { byId } from "./shared/dom.js";
import { capitalise } from "./shared/words.js";

/** @param {Record<string, View>} views */
async function route(views) {
  const { view, query } = readAddress();
  const current = Object.hasOwn(views, view) ? view : "play";

  for (const name of Object.keys(views)) {
    byId(name).hidden = name !== current;
    byId(`to-${name}`).ariaCurrent = name === current ? "page" : null;
  }
  document.title = `${capitalise(current)} · Outflank`;

  await views[current].open(query);
}

runAction(async () => {
  const catalog = await fetchCatalog();
  const views = {
    play: new PlayView(catalog),
    arena: new ArenaView(catalog),
    replay: new ReplayView(catalog),
  };
  addEventListener("hashchange", () => runAction(() => route(views)));
  await route(views);
});
