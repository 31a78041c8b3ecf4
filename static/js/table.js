// What a table's page runs.
import "./site.js";
import "./table/coach.js";
import "./table/device.js";
import "./table/invitation.js";
import "./table/later.js";
import "./table/moments.js";
import "./table/reactions.js";
import "./table/turn.js";
import "./table/visitor.js";
