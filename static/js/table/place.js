// What the browser stores for a table is stored under this. Training shows many positions at one address.
import { one } from "../dom.js";

const { puzzle } = one("#table").dataset;

export const PLACE = puzzle ? `puzzle:${puzzle}` : location.pathname;
