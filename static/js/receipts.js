// Tells the server which notices this page has shown while it was in view. Until then they stay unread, and their
// push and mail go out.
import { on, send } from "./socket.js";

/**
 * A notice without a toast counts as visible, since the page itself shows the news. A projector hides its toasts.
 * @param {number} noticeId
 */
function isVisible(noticeId) {
  return document.getElementById(`toast-${noticeId}`)?.offsetHeight !== 0;
}

/** The inbox lists the newest notice first. */
function readInbox() {
  const newest = document.querySelector("[data-to-read]");
  if (newest && !document.hidden) send({ type: "read", up_to: Number(newest.getAttribute("data-to-read")) });
}

// A hidden page does not answer. The server asks again when it comes into view.
on("confirm", ({ notices }) => document.hidden || send({ type: "shown", notices: notices.filter(isVisible) }));
// The inbox loads its list again whenever it connects, gets news or comes into view.
addEventListener("htmx:afterSettle", readInbox);
