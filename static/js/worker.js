// The service worker: it shows pushes, and a page of its own when the site cannot be reached. It stores nothing else.
const worker = /** @type {any} */ (self);
const { offlinePage, icon } = worker.duelo; // `accounts.views.home_screen` sets these.
const GATEWAY_ERRORS = [502, 503, 504];
const ENDPOINT_IS_DEAD = 410;

async function storeOfflinePage() {
  const cache = await caches.open(offlinePage);
  await cache.add(new Request(offlinePage, { credentials: "omit" }));
  await worker.skipWaiting();
}

async function takeOver() {
  for (const name of await caches.keys()) if (name !== offlinePage) await caches.delete(name);
  await worker.registration.navigationPreload?.enable(); // so that no page waits for the worker to start
  await worker.clients.claim();
}

/** @param {number} status */
async function offline(status) {
  const page = await caches.match(offlinePage, { ignoreVary: true });
  if (!page) return null;
  const headers = new Headers(page.headers);
  for (const name of ["Content-Encoding", "Content-Length"]) headers.delete(name); // The body is not gzipped.
  return new Response(page.body, { status, headers });
}

/** @param {{request: Request, preloadResponse?: Promise<Response | undefined>}} event */
async function navigate({ request, preloadResponse }) {
  try {
    const answer = (await preloadResponse) ?? (await fetch(request));
    // The site marks its own errors, which say more than the offline page could.
    const isFromGateway = GATEWAY_ERRORS.includes(answer.status) && !answer.headers.has("Duelo-Error");
    return (isFromGateway && (await offline(answer.status))) || answer;
  } catch {
    return (await offline(503)) ?? Response.error();
  }
}

/**
 * Subscribes again after the browser has replaced or lost its subscription. If this fails, the next page does it.
 * @param {PushSubscription | null} [replacement]
 */
async function resubscribe(replacement) {
  const { key, csrf } = await (await fetch("/push/?csrf")).json();
  if (!csrf) return; // Nobody is logged in.
  const subscribe = () =>
    worker.registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  /** @param {PushSubscription} subscription */
  const offer = (subscription) => {
    const { endpoint = "", keys } = subscription.toJSON();
    const body = new URLSearchParams({ endpoint, ...keys });
    return fetch("/push/", { method: "POST", headers: { "X-CSRFToken": csrf }, body });
  };
  const subscription = replacement ?? (await subscribe());
  if ((await offer(subscription)).status !== ENDPOINT_IS_DEAD) return;
  await subscription.unsubscribe();
  await offer(await subscribe());
}

/** @param {{text: string, address: string, language: string}} notice */
function show({ text, address, language }) {
  const options = { body: text, lang: language, icon, data: address, tag: address, renotify: true };
  return worker.registration.showNotification("Duelo", options);
}

/** @param {string} address */
async function open(address) {
  const url = new URL(address, location.origin).href;
  /** @type {{url: string, focus: () => unknown}[]} */
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = pages.find((each) => each.url === url);
  return page ? page.focus() : worker.clients.openWindow(url);
}

/** @type {Record<string, (event: any) => unknown>} */
const handlers = {
  install: (event) => event.waitUntil(storeOfflinePage()),
  activate: (event) => event.waitUntil(takeOver()),
  fetch(event) {
    if (event.request.mode === "navigate" && event.request.method === "GET") event.respondWith(navigate(event));
  },
  push: (event) => event.waitUntil(show(event.data.json())),
  pushsubscriptionchange: (event) => event.waitUntil(resubscribe(event.newSubscription)),
  notificationclick(event) {
    event.notification.close();
    event.waitUntil(open(event.notification.data));
  },
};
for (const [type, handle] of Object.entries(handlers)) worker.addEventListener(type, handle);
