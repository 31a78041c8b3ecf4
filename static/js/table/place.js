// The key under which the browser stores a table's state. Training shows many positions at one address.
import { one } from "../dom.js";

const { puzzle } = one("#table").dataset;

/** The seat that this page plays, if two players share the device. Each has their own dice and unsent moves. */
export const SIDE = document.getElementById("side")?.getAttribute("value") ?? "";

export const PLACE = puzzle ? `puzzle:${puzzle}` : location.pathname + SIDE;
