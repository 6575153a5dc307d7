// What the browser keeps from one visit to the next, in IndexedDB. Nothing secret goes here: see tab.js.

import { byId } from "./dom.js";

/** Each store's key. `plays`, `files` and `runs` are what the three views list, and `games` are those of the runs. */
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
 * Runs a transaction, and returns the result of the request that `work` returns. Where storage is full or
 * turned off, the page says so and works on without it.
 * @param {StoreName[]} names
 * @param {IDBTransactionMode} mode
 * @param {(...stores: IDBObjectStore[]) => IDBRequest | void} work
 * @returns {Promise<any>}
 */
export async function transact(names, mode, work) {
  try {
    const transaction = (await (database ??= openDatabase())).transaction(names, mode);
    const request = work(...names.map((name) => transaction.objectStore(name)));
    // Left to commit by itself, it would be lost to a reload that came first.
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
