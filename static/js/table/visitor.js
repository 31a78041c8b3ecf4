// When a visitor signs up in another tab, their seat moves to the new account, so this page reloads as that player.

const LONGEST_WAIT = 20000;
const SEAT_HAS_GONE = "[data-visitor]:not(:has([data-step=gone])) #actions:not([data-seated])";
const token = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1];
const visitorsToken = token();
let timer = 0;

document.addEventListener("duelo:swapped", () => {
  if (timer || !document.querySelector(SEAT_HAS_GONE)) return;
  // The seat moves before the other tab gets its new session. A new CSRF token shows that the session has arrived.
  const since = performance.now();
  timer = setInterval(() => {
    if (token() === visitorsToken && performance.now() - since < LONGEST_WAIT) return;
    clearInterval(timer);
    location.reload();
  }, 100);
});
