// The service worker, and this browser's subscription to pushes. Permission is asked for only by a button.
/* eslint-disable compat/compat -- `obstacle` comes first */
import { all, onClick, one, text } from "./dom.js";
import { inTab, onDevice } from "./storage.js";

const { player, login } = document.body.dataset;
const WISH = `push:${player}`; // this player has turned it on here
const OWNER = "push"; // whose the browser's subscription is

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

/** Returns why the server refused, if it did. */
async function subscribe() {
  const [{ pushManager }, { key }] = await Promise.all([worker(), fetch("/push/").then((answer) => answer.json())]);
  const options = { userVisibleOnly: true, applicationServerKey: key };
  const subscription = await pushManager.subscribe(options).catch(async (error) => {
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe(); // it is for a key that the site no longer has
    return pushManager.subscribe(options);
  });
  const { endpoint, keys } = subscription.toJSON();
  const { error } = await (await post("/push/", { endpoint, ...keys })).json();
  if (error) return String(error);
  onDevice.set(OWNER, player ?? "");
  onDevice.set(WISH, "on");
  inTab.set(WISH, login ?? "");
  return "";
}

/** Also what is on its way, and what is on show. */
async function unsubscribe() {
  const registration = await navigator.serviceWorker.getRegistration();
  await (await registration?.pushManager.getSubscription())?.unsubscribe();
  for (const shown of (await registration?.getNotifications()) ?? []) shown.close();
  onDevice.set(OWNER, null);
}

/** A subscription ends with its login, and a service may drop one, so each tab says it again. */
async function keepInStep() {
  const isWished = !obstacle() && onDevice.get(WISH) && Notification.permission === "granted";
  show(obstacle() ?? (isWished ? "on" : "off"));
  const owner = onDevice.get(OWNER);
  if (owner && owner !== player) await unsubscribe();
  const isInStep = owner === player && inTab.get(WISH) === login;
  if (isWished && !isInStep && (await subscribe().catch(() => "failed"))) show("off");
}

onClick("[data-action=push-on]", async () => {
  if ((await Notification.requestPermission()) !== "granted") return show(obstacle() ?? "off");
  const error = await subscribe().catch(() => text("push_failed"));
  show(error ? "off" : "on", error);
});

onClick("[data-action=push-off]", async () => {
  onDevice.set(WISH, null);
  await Promise.allSettled([post("/push/off/"), unsubscribe()]); // either is enough
  show("off");
});

keepInStep().catch(() => {}); // the next page tries again
// A table has better things to load.
if ("serviceWorker" in navigator && !document.getElementById("table"))
  addEventListener("load", () => worker().catch(() => {}));
