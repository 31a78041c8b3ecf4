// The service worker, and this browser's subscription to pushes. Permission is asked for only by a button.
/* eslint-disable compat/compat -- `obstacle` comes first */
import { all, onClick, one, text } from "./dom.js";
import { inTab, onDevice } from "./storage.js";

const { player, login } = document.body.dataset;
const ENABLED = `push:${player}`; // This key is set if the player has turned pushes on in this browser.
const OWNER = "push"; // This key holds the player that the browser's subscription belongs to.
const ENDPOINT_IS_DEAD = 410;
// The elements that show whether notifications are on: the account's switch, and the button at a table.
const SHOWS_THE_STATE = "#being-told, .tell-me";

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
    // The old subscription is for a key that the site does not have.
    await (await pushManager.getSubscription())?.unsubscribe();
    return pushManager.subscribe(options);
  });
}

/** @param {PushSubscription} subscription */
function offer(subscription) {
  const { endpoint, keys } = subscription.toJSON();
  return post("/push/", { endpoint, ...keys });
}

/** Gives the server a working subscription for this browser. Returns the server's error message, if any. */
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
  onDevice.set(ENABLED, "on");
  inTab.set(ENABLED, login ?? "");
  return "";
}

/** Whether this tab has told the server of the subscription since the player logged in. */
function isAnnounced() {
  return onDevice.get(OWNER) === player && inTab.get(ENABLED) === login;
}

function isEnabled() {
  return !obstacle() && onDevice.get(ENABLED) && Notification.permission === "granted";
}

/** The page says "on" only after the server has agreed. */
async function turnOn() {
  const error = await subscribe().catch(() => null);
  const hasWords = document.querySelector("[data-text=push_failed]");
  show(error === "" ? "on" : "off", error ?? (hasWords ? text("push_failed") : ""));
}

/**
 * Runs tasks one at a time. Otherwise a check that is under way could turn on what the player has just turned off.
 * @param {() => Promise<unknown>} task
 */
function enqueue(task) {
  work = work.then(task).catch(() => {}); // The next page tries again.
}

/** Ends the subscription, so that pending pushes are dropped, and closes the notifications on screen. */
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
async function syncSubscription() {
  if (!isEnabled()) show(obstacle() ?? "off");
  if (isEnabled() && (!isAnnounced() || document.querySelector(SHOWS_THE_STATE))) await turnOn();
}

onClick("[data-action=push-on]", async () => {
  if ((await Notification.requestPermission()) !== "granted") return show(obstacle() ?? "off");
  enqueue(turnOn);
});

onClick("[data-action=push-off]", () =>
  enqueue(async () => {
    onDevice.set(ENABLED, null);
    await Promise.allSettled([post("/push/off/"), unsubscribe()]); // either is enough
    show("off");
  }),
);

show(obstacle() ?? (isEnabled() ? "unchecked" : "off"));
if (![null, player].includes(onDevice.get(OWNER))) enqueue(unsubscribe); // The subscription is another player's.
enqueue(syncSubscription);
let wasShowingState = Boolean(document.querySelector(SHOWS_THE_STATE));
// A table's button appears when the player's card is finished.
document.addEventListener("duelo:swapped", () => {
  if (wasShowingState || !isEnabled() || !document.querySelector(SHOWS_THE_STATE)) return;
  wasShowingState = true;
  enqueue(syncSubscription);
});
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && document.querySelector(SHOWS_THE_STATE)) enqueue(syncSubscription);
});
// A table's page does not register the worker, so that the game loads sooner.
if ("serviceWorker" in navigator && !document.getElementById("table"))
  addEventListener("load", () => worker().catch(() => {}));
