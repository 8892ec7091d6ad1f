import { byId, html } from "./dom.js";
import { Game, goesOn } from "./game.js";
import { Match } from "./match.js";
import { Random } from "./random.js";
import { Screen } from "./screen.js";

/** @param {Data} data */
function drawHeading({ about }) {
  const [name, ...rest] = document.title.split(": ");
  byId("title").textContent = name;
  byId("subtitle").textContent = rest.join(": ");
  byId("about").textContent = about;
}

/**
 * @param {string} id
 * @param {{ text: string, choose: () => void }[]} options The first is chosen.
 */
function addRadioButtons(id, options) {
  for (const [i, { text, choose }] of options.entries()) {
    const input = html("input", { type: "radio", name: id, checked: i === 0, autocomplete: "off" });
    input.onchange = choose;
    byId(id).append(html("label", {}, input, html("span", {}, text)));
  }
}

/** @param {Match} match */
function addSettings(match) {
  const { players, data } = match.game;
  const seats = players.map((role) => ({ text: data.roles[role], choose: () => match.seat([role]) }));
  if (!data.secret) seats.push({ text: players.length === 2 ? "both" : "all", choose: () => match.seat(players) });
  addRadioButtons("seats", seats);
  addRadioButtons("strength", [
    { text: "strong", choose: () => (match.gentle = false) },
    { text: "gentle", choose: () => (match.gentle = true) },
  ]);
  byId("settings").hidden = players.length === 1;
}

/** @param {Match} match */
function saveRecord(match) {
  const href = `data:application/jsonl,${encodeURIComponent(match.position.record())}`;
  html("a", { href, download: "match.jsonl" }).click();
}

/** @param {Match} match */
function connectButtons(match) {
  const { game } = match;
  const actions = {
    undo: () => match.undo(),
    restart: () => match.jumpTo(match.start),
    hint: () => match.hint(),
    solve: () => match.showSolution(),
    back: () => match.undo(),
    next: () => match.stepSolution(),
    run: () => match.playSolution(),
    close: () => match.closeSolution(),
    save: () => saveRecord(match),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  byId("solve").hidden = !match.adviser.canShow || !goesOn(match.start.survey);
  byId("solve-text").textContent = game.isPuzzle ? "Solution" : "Best play";
  // The graph shows states whole.
  byId("graph").hidden = !game.table || game.data.secret;
  byId("graph").ontoggle = () => match.walk(byId("graph").hasAttribute("open") && !game.data.secret);
}

/** @param {Screen} screen */
function connectKeys(screen) {
  document.onkeydown = (event) => {
    const modified = event.ctrlKey || event.metaKey;
    const undoing = modified && event.key === "z";
    const ownsArrows = event.target instanceof HTMLInputElement && event.key.startsWith("Arrow");
    if (event.altKey || ownsArrows || (modified && !undoing)) return;
    if (screen.press(undoing ? "Backspace" : event.key)) event.preventDefault();
  };
}

function main() {
  /** @type {Data} */
  const data = JSON.parse(byId("data").textContent ?? "");
  const seed = new URLSearchParams(location.hash.slice(1)).get("seed");
  const match = new Match(new Game(data), new Random(seed ? Number(seed) : Math.random() * 2 ** 32));
  const screen = new Screen(match);
  drawHeading(data);
  addSettings(match);
  connectButtons(match);
  connectKeys(screen);
  match.onChange = () => screen.draw();
  match.goTo(match.start);
  byId("page").hidden = false;
}

main();
