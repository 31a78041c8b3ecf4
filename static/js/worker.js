// The service worker: it shows pushes, and a page of its own when the site cannot be reached. It stores nothing else.
const worker = /** @type {any} */ (self);
const { offlinePage, icon } = worker.duelo; // from `config.home_screen`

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

/** @param {{request: Request, preloadResponse?: Promise<Response | undefined>}} event */
async function navigate({ request, preloadResponse }) {
  try {
    return (await preloadResponse) ?? (await fetch(request));
  } catch {
    return (await caches.match(offlinePage, { ignoreVary: true })) ?? Response.error();
  }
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
  notificationclick(event) {
    event.notification.close();
    event.waitUntil(open(event.notification.data));
  },
};
for (const [type, handle] of Object.entries(handlers)) worker.addEventListener(type, handle);
