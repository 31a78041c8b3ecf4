// What the browser remembers. Where site data is blocked or full, it lasts as long as the page.

const YEAR = 365 * 24 * 3600;

/** @param {() => Storage} find Even naming a storage can throw. */
function forgiving(find) {
  /** @type {Map<string, string | null>} */
  const unsaved = new Map();
  return {
    /** @param {string} key */
    get(key) {
      try {
        return unsaved.has(key) ? (unsaved.get(key) ?? null) : find().getItem(key);
      } catch {
        return null;
      }
    },
    /**
     * Returns whether it will outlast the page.
     * @param {string} key
     * @param {string | null} value
     */
    set(key, value) {
      try {
        if (value === null) find().removeItem(key);
        else find().setItem(key, value);
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
      return !unsaved.has(key);
    },
    clear() {
      unsaved.clear();
      try {
        find().clear();
      } catch {
        // Nothing can be stored there either.
      }
    },
  };
}

/** @param {string} cookie As `name=value`. */
export function keepCookie(cookie) {
  document.cookie = `${cookie}; path=/; max-age=${YEAR}; samesite=lax`;
}

export const onDevice = forgiving(() => localStorage);
export const inTab = forgiving(() => sessionStorage);

// A tab remembers a player's dice, which the next person at this browser must not find. A visitor who logs in keeps theirs.
const player = document.body.dataset.player || null;
if (![null, player].includes(inTab.get("player"))) inTab.clear();
inTab.set("player", player);
