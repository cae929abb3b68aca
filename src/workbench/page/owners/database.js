// What the browser remembers of large things: studies, and records taken as evidence.
// Where there is no IndexedDB, or no room in it, they last only as long as the page.

/** @typedef {"studies" | "evidence"} Shelf */

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function open() {
  const request = indexedDB.open("sower", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("evidence");
    const studies = request.result.createObjectStore("studies");
    for (const index of ["state", "changed"]) studies.createIndex(index, index);
  };
  return resultOf(request);
}

/**
 * Does one thing to a shelf. Gives `undefined` if the browser does not allow it.
 * @template T
 * @param {Shelf} shelf
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} act
 * @returns {Promise<T | undefined>}
 */
export async function onShelf(shelf, mode, act) {
  try {
    const transaction = (await (opened ??= open())).transaction(shelf, mode);
    const request = act(transaction.objectStore(shelf));
    transaction.commit();
    return await new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
    });
  } catch {
    return undefined;
  }
}
