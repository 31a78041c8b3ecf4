// Wraps localStorage and sessionStorage. Where they are blocked or full, values last only as long as the page.

const YEAR = 365 * 24 * 3600;

/** @param {() => Storage} find It is a function because even reading `localStorage` can throw. */
function withFallback(find) {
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
     * Returns whether the value was stored beyond this page.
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
        // A storage that cannot be cleared is blocked, and so holds nothing.
      }
    },
  };
}

/** @param {string} cookie As `name=value`. */
export function keepCookie(cookie) {
  document.cookie = `${cookie}; path=/; max-age=${YEAR}; samesite=lax`;
}

export const onDevice = withFallback(() => localStorage);
export const inTab = withFallback(() => sessionStorage);

// A tab remembers a player's dice, which the next person at this browser must not find. A visitor who logs in keeps theirs.
const player = document.body.dataset.player || null;
if (![null, player].includes(inTab.get("player"))) inTab.clear();
inTab.set("player", player);
