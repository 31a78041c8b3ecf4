import { announce } from "../announcer.js";
import { onClick, one } from "../dom.js";
import { prefers } from "../preferences.js";
import { on, send } from "../socket.js";

const SHOW_FOR = 4000;

onClick("[data-reaction]", ({ dataset }) => send({ type: "react", reaction: dataset.reaction }));

on("reaction", ({ seat, reaction }) => {
  const words = document.querySelector(`#reactions [data-reaction="${reaction}"]`)?.textContent;
  if (!words || (seat === "other" && prefers("mute-reactions"))) return;
  const bubble = document.createElement("p");
  bubble.className = `bubble ${seat}`;
  bubble.textContent = words;
  one(`#${seat}-plaque`).append(bubble);
  announce(words);
  setTimeout(() => bubble.remove(), SHOW_FOR);
});
