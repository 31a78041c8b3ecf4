// The service worker, and this browser's subscription to pushes. Permission is asked for only by a button.
/* eslint-disable compat/compat -- `obstacle` comes first */
import { all, onClick, one, text } from "./dom.js";
import { inTab, onDevice } from "./storage.js";

const { player, login } = document.body.dataset;
const WISH = `push:${player}`; // this player has turned it on here
const OWNER = "push"; // whose the browser's subscription is
const ENDPOINT_IS_DEAD = 410;
// What tells the player whether notifications are on: the account's switch, and the absence of a table's button.
const TELLS_THE_STATE = "#being-told, .tell-me";

/** @type {Promise<unknown>} The work on the subscription that is under way. */
let work = Promise.resolve();

function obstacle() {
  if (!isSecureContext) return "insecure";
  if ("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)
    return Notification.permission === "denied" ? "denied" : null;
  return Reflect.get(navigator, "standalone") === false && navigator.maxTouchPoints ? "install" : "unsupported";
}

/** @param {string} state */
function show(state, error = "") {
  document.documentElement.dataset.push = state;
  const hadFocus = document.activeElement?.closest(".push");
  for (const part of all("[data-if-push]")) part.hidden = part.dataset.ifPush !== state;
  for (const line of all("[data-push-error]")) Object.assign(line, { textContent: error, hidden: !error });
  if (hadFocus) all(`[data-if-push=${state}] button`)[0]?.focus();
}

async function worker() {
  await navigator.serviceWorker.register(`/service-worker.js?language=${document.documentElement.lang}`);
  return navigator.serviceWorker.ready;
}

/**
 * @param {string} path
 * @param {Record<string, string | undefined>} [fields]
 */
function post(path, fields) {
  const headers = { "X-CSRFToken": /** @type {HTMLInputElement} */ (one("#post input")).value };
  const body = new URLSearchParams(/** @type {Record<string, string>} */ (fields));
  return fetch(path, { method: "POST", headers, body });
}

/**
 * @param {PushManager} pushManager
 * @param {string} key The site's public key.
 */
function subscriptionFor(pushManager, key) {
  const options = { userVisibleOnly: true, applicationServerKey: key };
  return pushManager.subscribe(options).catch(async (error) => {
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe(); // it is for a key that the site no longer has
    return pushManager.subscribe(options);
  });
}

/** @param {PushSubscription} subscription */
function offer(subscription) {
  const { endpoint, keys } = subscription.toJSON();
  return post("/push/", { endpoint, ...keys });
}

/** Makes sure that the server has a subscription of this browser that works. Returns why it refused, if it did. */
async function subscribe() {
  const [{ pushManager }, known] = await Promise.all([worker(), fetch("/push/").then((answer) => answer.json())]);
  const subscription = await subscriptionFor(pushManager, known.key);
  if (!isAnnounced() || subscription.toJSON().endpoint !== known.endpoint) {
    let answer = await offer(subscription);
    if (answer.status === ENDPOINT_IS_DEAD) {
      await subscription.unsubscribe(); // Until then the browser would keep offering the same one.
      answer = await offer(await subscriptionFor(pushManager, known.key));
    }
    const { error } = await answer.json();
    if (error) return String(error);
  }
  onDevice.set(OWNER, player ?? "");
  onDevice.set(WISH, "on");
  inTab.set(WISH, login ?? "");
  return "";
}

/** Whether this tab has told the server of the subscription since the player logged in. */
function isAnnounced() {
  return onDevice.get(OWNER) === player && inTab.get(WISH) === login;
}

function isWished() {
  return !obstacle() && onDevice.get(WISH) && Notification.permission === "granted";
}

/** The page says "on" only after the server has agreed. */
async function turnOn() {
  const error = await subscribe().catch(() => null);
  const hasWords = document.querySelector("[data-text=push_failed]");
  show(error === "" ? "on" : "off", error ?? (hasWords ? text("push_failed") : ""));
}

/**
 * One thing at a time, or a check that is still under way could turn on what the player has just turned off.
 * @param {() => Promise<unknown>} task
 */
function inTurn(task) {
  work = work.then(task).catch(() => {}); // the next page tries again
}

/** Also what is on its way, and what is on show. */
async function unsubscribe() {
  const registration = await navigator.serviceWorker.getRegistration();
  await (await registration?.pushManager.getSubscription())?.unsubscribe();
  for (const shown of (await registration?.getNotifications()) ?? []) shown.close();
  onDevice.set(OWNER, null);
}

/**
 * A subscription ends with its login, so each tab announces it again. A push service may drop it at any time, so a page
 * that tells the player the state asks the server first.
 */
async function keepInStep() {
  if (!isWished()) show(obstacle() ?? "off");
  if (isWished() && (!isAnnounced() || document.querySelector(TELLS_THE_STATE))) await turnOn();
}

onClick("[data-action=push-on]", async () => {
  if ((await Notification.requestPermission()) !== "granted") return show(obstacle() ?? "off");
  inTurn(turnOn);
});

onClick("[data-action=push-off]", () =>
  inTurn(async () => {
    onDevice.set(WISH, null);
    await Promise.allSettled([post("/push/off/"), unsubscribe()]); // either is enough
    show("off");
  }),
);

show(obstacle() ?? (isWished() ? "unchecked" : "off"));
if (![null, player].includes(onDevice.get(OWNER))) inTurn(unsubscribe); // It is another player's.
inTurn(keepInStep);
let wasTelling = Boolean(document.querySelector(TELLS_THE_STATE));
// A table's button appears when the player's card is finished.
document.addEventListener("duelo:swapped", () => {
  if (wasTelling || !isWished() || !document.querySelector(TELLS_THE_STATE)) return;
  wasTelling = true;
  inTurn(keepInStep);
});
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && document.querySelector(TELLS_THE_STATE)) inTurn(keepInStep);
});
// A table has better things to load.
if ("serviceWorker" in navigator && !document.getElementById("table"))
  addEventListener("load", () => worker().catch(() => {}));
