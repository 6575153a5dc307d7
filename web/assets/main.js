// This is the page's entry point. It fetches the catalog of games, and shows the view that the address names.

import { ArenaView } from "./arena/view.js";
import { PlayView } from "./play/view.js";
import { ReplayView } from "./replay/view.js";
import { readAddress } from "./shared/address.js";
import { fetchCatalog } from "./shared/api.js";
import { byId } from "./shared/dom.js";
import { ProblemBox } from "./shared/problems.js";
import { ignoreSecondTaps } from "./shared/taps.js";
import { capitalise } from "./shared/words.js";

const problem = new ProblemBox(byId("page-problem"));

/**
 * Shows the view that the address names, or Play if it names none, and hides the others.
 * @param {Record<string, View>} views
 */
function route(views) {
  const { view, query } = readAddress();
  const current = Object.hasOwn(views, view) ? view : "play";

  for (const name of Object.keys(views)) {
    byId(name).hidden = name !== current;
    byId(`to-${name}`).ariaCurrent = name === current ? "page" : null;
  }
  document.title = `${capitalise(current)} · Outflank`;

  problem.run(() => views[current].open(query));
}

async function start() {
  const catalog = await fetchCatalog();
  const views = {
    play: new PlayView(catalog),
    arena: new ArenaView(catalog),
    replay: new ReplayView(catalog),
  };
  // Unlike `hashchange`, `popstate` also fires between two history entries that have the same address.
  addEventListener("popstate", () => route(views));
  route(views);
}

ignoreSecondTaps();
problem.runWithRetry(start);
