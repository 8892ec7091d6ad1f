// One process, so that the tests share a browser.
import "./rules.js";
import "./playing.js";
import "./secrets.js";
