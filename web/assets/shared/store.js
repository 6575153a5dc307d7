// This module saves games, files and tournaments in IndexedDB, from one visit to the next. Secrets never go
// here, but in tab.js. Browsers already hold data under these names, so no store or field may be renamed.

import { byId } from "./dom.js";

/**
 * This gives each object store's key path. `plays` holds Play's games, `files` holds Replay's records, `runs`
 * holds Arena's tournaments, and `games` holds those tournaments' finished games.
 */
const KEY_PATHS = { plays: "id", files: "id", runs: "id", games: ["run", "index"] };

/** @typedef {keyof typeof KEY_PATHS} StoreName */

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("outflank", 1);
    request.onupgradeneeded = () => {
      for (const [name, keyPath] of Object.entries(KEY_PATHS))
        request.result.createObjectStore(name, { keyPath });
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Runs a transaction, and returns the result of the request that `work` returns. It never throws: if storage
 * is full or turned off, it warns the user and returns undefined, and the page works on without it.
 * @param {StoreName[]} names
 * @param {IDBTransactionMode} mode
 * @param {(...stores: IDBObjectStore[]) => IDBRequest | void} work
 * @returns {Promise<any>}
 */
export async function transact(names, mode, work) {
  try {
    database ??= openDatabase();
    const transaction = (await database).transaction(names, mode);
    const request = work(...names.map((name) => transaction.objectStore(name)));
    // Without an explicit commit, a reload could come before the automatic one and lose the writes.
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return request?.result;
  } catch {
    byId("storage-problem").textContent =
      "This browser’s storage is full or turned off, so it is not keeping your work. " +
      "Copy a game’s link, or download a tournament, before you leave.";
    return undefined;
  }
}

/** @type {(name: StoreName, key: IDBValidKey) => Promise<any>} */
export const get = (name, key) => transact([name], "readonly", (store) => store.get(key));

/** @type {(name: StoreName, range?: IDBKeyRange) => Promise<any[]>} */
export const getAll = async (name, range) =>
  (await transact([name], "readonly", (store) => store.getAll(range))) ?? [];

/** @type {(name: StoreName, value: object) => Promise<unknown>} */
export const put = (name, value) => transact([name], "readwrite", (store) => store.put(value));

/** @type {(name: StoreName, key: IDBValidKey) => Promise<unknown>} */
export const remove = (name, key) => transact([name], "readwrite", (store) => store.delete(key));
