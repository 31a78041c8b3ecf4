// What the bare error pages run. One of them may answer a form with a password, which Reload or Back would send again.
// Replacing the history entry turns it into a plain link, as `history.js` does on every other page.
if (location.pathname.startsWith("/account")) history.replaceState(null, "");
