// When a visitor signs up in another tab, the seat goes to their account, and this page must come back as that account's.

const LONGEST_WAIT = 20000;
const SEAT_HAS_GONE = "[data-visitor]:not(:has([data-step=gone])) #actions:not([data-seated])";
const token = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1];
const visitorsToken = token();
let timer = 0;

document.addEventListener("duelo:swapped", () => {
  if (timer || !document.querySelector(SEAT_HAS_GONE)) return;
  // The seat goes before the other tab has its new session, which comes with a new token.
  const since = performance.now();
  timer = setInterval(() => {
    if (token() === visitorsToken && performance.now() - since < LONGEST_WAIT) return;
    clearInterval(timer);
    location.reload();
  }, 100);
});
