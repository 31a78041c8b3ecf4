import { announce } from "../announcer.js";
import { onClick, one } from "../dom.js";
import { prefers } from "../preferences.js";
import { on, send } from "../socket.js";

const SHOW_FOR = 4000;
const QUIET_FOR = 2300; // a little more than the server asks for

onClick("[data-reaction]", ({ dataset }) => {
  const { classList } = one("#table");
  if (classList.contains("hushed")) return;
  send({ type: "react", reaction: dataset.reaction });
  classList.add("hushed");
  setTimeout(() => classList.remove("hushed"), QUIET_FOR);
});

on("reaction", ({ seat, reaction }) => {
  const words = document.querySelector(`#reactions [data-reaction="${reaction}"]`)?.textContent;
  if (!words || (seat === "other" && prefers("mute-reactions"))) return;
  const bubble = document.createElement("p");
  bubble.className = `bubble ${seat}`;
  bubble.append(document.querySelector(`#react-${reaction} svg`)?.cloneNode(true) ?? "", words);
  one(`#${seat}-plaque`).append(bubble);
  announce(words);
  setTimeout(() => bubble.remove(), SHOW_FOR);
});
