import "./charts.js";
import "./completion.js";
import "./live.js";
import "./menus.js";
