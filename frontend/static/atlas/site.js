import "./charts.js";
import "./clicks.js";
import "./live.js";
import "./marks.js";
import "./menus.js";
import "./network.js";
import "./overflow.js";
import "./suggestions.js";
