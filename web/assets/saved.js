// What the browser remembers. A browser that refuses to store anything still plays.

/**
 * @param {string} key
 * @returns {unknown}
 */
export function load(key) {
  try {
    return JSON.parse(localStorage.getItem(`leapcount.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function save(key, value) {
  try {
    localStorage.setItem(`leapcount.${key}`, JSON.stringify(value));
  } catch {
    // Private windows may have no storage.
  }
}
