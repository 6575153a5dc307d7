// The page's entry point: shows the view that the address names.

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

/** @param {Record<string, View>} views */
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
  // Unlike `hashchange`, this also comes between two entries of the history that have one address.
  addEventListener("popstate", () => route(views));
  route(views);
}

ignoreSecondTaps();
problem.runWithRetry(start);
