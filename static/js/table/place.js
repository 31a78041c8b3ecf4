// The key under which the browser stores a table's state. Training shows many positions at one address.
import { one } from "../dom.js";

const { puzzle } = one("#table").dataset;

export const PLACE = puzzle ? `puzzle:${puzzle}` : location.pathname;
