// This module saves games, files and tournaments in IndexedDB, from one visit to the next. Secrets never go
// here, but in tab.js. Browsers already hold data under these names, so no store or field may be renamed.

import { byId } from "./dom.js";

/**
 * This gives each object store's key path. `plays` holds Play's games, `files` holds Replay's records, `runs`
 * holds Arena's tournaments, and `lines` holds their journals. `games` holds the games of the tournaments that
 * release 0.1.0 saved, until they are next played.
 */
const KEY_PATHS = {
  plays: "id",
  files: "id",
  runs: "id",
  lines: ["run", "position"],
  games: ["run", "index"],
};
/** This goes up whenever a store is added. */
const VERSION = 2;

/** @typedef {keyof typeof KEY_PATHS} StoreName */

/** @type {Promise<IDBDatabase> | undefined} */
let database;
/** Tabs tell each other here which stores they have written to. A tab does not hear itself. */
const channel = new BroadcastChannel("outflank");

/**
 * Calls `listener` whenever another tab may have changed a store. A tab that the browser had put to sleep has
 * heard nothing, so that includes its return to view.
 * @param {StoreName} name
 * @param {() => unknown} listener
 */
export function onChangeElsewhere(name, listener) {
  channel.addEventListener("message", ({ data }) => data.includes(name) && listener());
  document.addEventListener("visibilitychange", () => document.hidden || listener());
}

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("outflank", VERSION);
    request.onblocked = () => {
      byId("storage-problem").textContent =
        "Another tab has an older release of this page open. Close or reload that tab to go on here.";
    };
    request.onupgradeneeded = () => {
      byId("storage-problem").textContent = "";
      for (const [name, keyPath] of Object.entries(KEY_PATHS)) {
        if (!request.result.objectStoreNames.contains(name))
          request.result.createObjectStore(name, { keyPath });
      }
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Runs a transaction, and returns the result of the request that `work` returns, or those of a list of
 * requests. It never throws: if storage is full or turned off, it writes nothing, warns the user and returns
 * undefined, and the page works on without it.
 * @param {StoreName[]} names
 * @param {IDBTransactionMode} mode
 * @param {(...stores: IDBObjectStore[]) => IDBRequest | IDBRequest[] | void} work
 * @param {{isWhole?: boolean}} [options] `isWhole` is false if a request's handler makes further requests.
 * @returns {Promise<any>}
 */
export async function transact(names, mode, work, { isWhole = true } = {}) {
  /** @type {IDBTransaction | undefined} */
  let uncommitted;
  try {
    database ??= openDatabase();
    const transaction = (await database).transaction(names, mode);
    uncommitted = transaction;
    const request = work(...names.map((name) => transaction.objectStore(name)));
    // Without an explicit commit, a reload could come before the automatic one and lose the writes.
    if (isWhole) transaction.commit();
    uncommitted = undefined;
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    if (mode === "readwrite") channel.postMessage(names);
    return Array.isArray(request) ? request.map(({ result }) => result) : request?.result;
  } catch {
    // If `work` threw, the browser would otherwise commit the part that it had done.
    uncommitted?.abort();
    byId("storage-problem").textContent =
      "This browser’s storage is full or turned off, so it is not keeping your work. " +
      "Copy a game’s link, or download a tournament, before you leave.";
    return undefined;
  }
}

/** @type {(name: StoreName, key: IDBValidKey) => Promise<any>} */
export const get = (name, key) => transact([name], "readonly", (store) => store.get(key));

/** @type {(name: StoreName, range?: IDBKeyRange, count?: number) => Promise<any[]>} */
export const getAll = async (name, range, count) =>
  (await transact([name], "readonly", (store) => store.getAll(range, count))) ?? [];

/** @type {(name: StoreName, value: object) => Promise<unknown>} */
export const put = (name, value) => transact([name], "readwrite", (store) => store.put(value));

/**
 * Stores an entry, unless another tab has changed it since it was `seen`. In that case it returns the newer one.
 * @template {SavedEntry} Entry
 * @param {StoreName} name
 * @param {Entry} entry
 * @param {number} seen This is the `updated` of the version that the entry was made from.
 * @returns {Promise<Entry | undefined>}
 */
export async function putUnlessChanged(name, entry, seen) {
  /** @param {IDBObjectStore} store */
  function work(store) {
    const request = store.get(entry.id);
    request.onsuccess = () => request.result?.updated > seen || store.put(entry);
    return request;
  }
  const stored = await transact([name], "readwrite", work, { isWhole: false });
  return stored?.updated > seen ? stored : undefined;
}

/** @type {(name: StoreName, key: IDBValidKey) => Promise<unknown>} */
export const remove = (name, key) => transact([name], "readwrite", (store) => store.delete(key));
