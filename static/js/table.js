// What a table's page runs.
import "./site.js";
import { one } from "./dom.js";
import "./table/moments.js";
import "./table/reactions.js";
import "./table/turn.js";

addEventListener("htmx:load", () => document.documentElement.toggleAttribute("data-has-htmx", true), { once: true });
for (const { src } of /** @type {HTMLTemplateElement} */ (one("#later")).content.querySelectorAll("script"))
  document.head.append(Object.assign(document.createElement("script"), { src, async: false }));
