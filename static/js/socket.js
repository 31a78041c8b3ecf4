// The page's one socket. It reconnects whatever closed it, and the server then sends the full state.
import { one } from "./dom.js";

const QUIET_BEFORE_PING = document.getElementById("table") ? 5000 : 30000; // sooner at a table
const PONG_WITHIN = 5000;
const LONGEST_WAIT = 2000;
const WAIT_WHEN_REFUSED = 15000;
const SHOW_BANNER_AFTER = 700;
const SESSION_ENDED = 4401;
const NO_SUCH_PAGE = 4404;
const TOO_MANY_PAGES = 4430;

/** @type {Map<string, ((frame: any) => void)[]>} */
const listeners = new Map();
/** @type {WebSocket | null} */
let socket = null;
let address = "";
let isLeaving = false;
let failures = 0;
let connections = 0;
let pingTimer = 0;
let pongTimer = 0;
let bannerTimer = 0;

/**
 * Listens for the server's frames of one type, or for "open", "joined" and "offline". After a reconnection, "news"
 * comes in place of "joined".
 * @param {string} type
 * @param {(frame: any) => void} listener
 */
export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

/** @param {object} message It is dropped while offline. A caller that cares sends it again on "open". */
export function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** A connection can die without closing, so silence after a ping counts as a close. */
export function ping() {
  if (!socket || pongTimer) return;
  send({ type: "ping" });
  pongTimer = setTimeout(onLost, PONG_WITHIN);
}

/** @param {string} path */
export function start(path) {
  const url = new URL(path, location.href.replace(/^http/, "ws"));
  url.search ||= document.querySelector("[data-socket-query]")?.getAttribute("data-socket-query") ?? "";
  url.searchParams.set("language", document.documentElement.lang);
  if (document.body.dataset.player) url.searchParams.set("player", document.body.dataset.player);
  address = url.href;
  connect();
  addEventListener("submit", ({ defaultPrevented }) => (isLeaving ||= !defaultPrevented));
  addEventListener("online", ping);
  addEventListener("offline", ping);
  document.addEventListener("visibilitychange", () => {
    sendVisibility();
    ping();
  });
}

function sendVisibility() {
  send({ type: "view", hidden: document.hidden });
}

/** Whether the site answers over HTTP. A proxy may answer for a site that is down. */
export async function isReachable() {
  const signal = AbortSignal.timeout(PONG_WITHIN);
  const asked = fetch("/manifest.webmanifest", { cache: "no-store", credentials: "omit", signal });
  return asked.then(
    ({ status }) => status < 500,
    () => false,
  );
}

/** After two failures this tries HTTP first, because Firefox delays sockets for up to a minute once several fail. */
async function reconnect() {
  if (failures < 2 || (await isReachable())) connect();
  else tryLater();
}

function connect() {
  let hasJoined = false;
  const wasHidden = document.hidden;
  socket = new WebSocket(wasHidden ? `${address}&hidden=true` : address);
  pongTimer = setTimeout(onLost, 2 * PONG_WITHIN);
  socket.onopen = () => {
    if (wasHidden !== document.hidden) sendVisibility();
    send({ type: "ping" });
    emit({ type: "open" });
  };
  socket.onmessage = ({ data }) => {
    clearTimeout(pongTimer);
    pongTimer = 0;
    clearTimeout(pingTimer);
    pingTimer = setTimeout(ping, QUIET_BEFORE_PING);
    const frame = JSON.parse(data);
    if (frame.type === "pong") onAlive();
    if (frame.type === "pong" && !hasJoined) {
      hasJoined = true; // the server answers a ping only once the page is in its rooms
      emit({ type: connections++ ? "news" : "joined" });
    }
    emit(frame);
  };
  socket.onclose = ({ code }) => {
    if (code === SESSION_ENDED) goTo(`/accounts/login/?next=${location.pathname}`);
    else if (code === NO_SUCH_PAGE) goTo(location.pathname);
    else onLost(code === TOO_MANY_PAGES ? WAIT_WHEN_REFUSED : undefined);
  };
}

/**
 * Goes to the page after a delay. A logout or a password change may be under way, and its response must arrive first.
 * @param {string} page
 */
function goTo(page) {
  socket = null;
  clearTimeout(pongTimer);
  setTimeout(() => location.replace(page), isLeaving ? 10000 : 1000);
}

function onAlive() {
  failures = 0;
  clearTimeout(bannerTimer);
  bannerTimer = 0;
  one("#offline").hidden = true;
}

function showBanner() {
  one("#offline").hidden = false;
  emit({ type: "offline" });
}

/** @param {number} [wait] */
function onLost(wait) {
  if (!socket) return;
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  clearTimeout(pongTimer);
  bannerTimer ||= setTimeout(showBanner, SHOW_BANNER_AFTER);
  tryLater(wait);
}

/** @param {number} wait The longest delay before the next attempt. */
function tryLater(wait = Math.min(LONGEST_WAIT, 250 * 2 ** failures)) {
  // The delay is random, so that a restarted server does not get everyone at once.
  setTimeout(reconnect, wait * (0.5 + Math.random() / 2));
  failures++;
}

/** @param {{type: string}} frame */
function emit(frame) {
  for (const listener of listeners.get(frame.type) ?? []) listener(frame);
}
