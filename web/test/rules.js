// A page's legal moves and goals are those of `ferry replay`, in either form.
import assert from "node:assert/strict";
import { click, ferry, file, open, output, pageTest, play, seatAll, text, texts } from "./harness.js";

/** Runs in the page: makes seeded random choices, and notes all that is shown before each. */
async function playAtRandom({ seed, longest }) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const stage = document.getElementById("stage");
  const offers = [];
  document.body.hidden = true; // Laying out every position would take most of the time.
  document.getElementById("restart").click();
  await window.idle();
  while (!stage.dataset.mood && offers.length < longest) {
    const buttons = all("#moves button").sort((one, other) => (one.dataset.term < other.dataset.term ? -1 : 1));
    offers.push({
      ply: Number(stage.dataset.ply),
      moves: buttons.map((button) => button.dataset.term),
      names: buttons.map((button) => button.firstChild.textContent),
      board: all("#table .cell, #facts li").map((cell) => cell.textContent),
    });
    seed = (seed * 48271) % 2147483647;
    buttons[seed % buttons.length].click();
    await window.idle();
  }
  let record;
  HTMLAnchorElement.prototype.click = function () {
    record = decodeURIComponent(this.href.slice(this.href.indexOf(",") + 1));
  };
  document.getElementById("save").click();
  return { offers, record, over: Boolean(stage.dataset.mood), note: document.getElementById("note").textContent };
}

function compareWithReplay(game, { offers, record, over, note }, seats) {
  const positions = output(["replay", game, "--engine", "rules"], record).trim().split("\n").map(JSON.parse);
  const end = positions.pop();
  const players = Object.keys(positions[0].legal).filter((role) => role !== "random");
  for (const { ply, legal, terminal } of positions) {
    assert.equal(terminal, false);
    // A role with one move may be waiting, and is then not asked.
    const offered = offers.filter((offer) => offer.ply === ply).map((offer) => offer.moves);
    for (const moves of (seats ?? players).map((role) => legal[role])) {
      if (moves.length > 1 || moves[0] === offered[0]?.[0]) assert.deepEqual(offered.shift(), moves, `ply ${ply}`);
    }
    assert.deepEqual(offered, []);
  }
  assert.equal(over, end.terminal);
  if (!over) return;
  const scores = players.map((role) => `${players.length > 1 ? role : "Score"} ${Math.max(0, ...end.goals[role])}`);
  assert.equal(note, scores.join(" · "));
}

/** Plays a few matches on the open page, and gives what it showed. */
async function checkMatches(page, game) {
  const names = await texts("#seats label");
  const secret = !["both", "all"].includes(names.at(-1));
  const shown = [];
  for (const [round, seed] of [12345, 987654, 31337].entries()) {
    const seat = secret ? round % names.length : names.length - 1;
    await click(`#seats label:nth-child(${seat + 1}) input`);
    const match = await page.evaluate(playAtRandom, { seed, longest: round === 0 ? 110 : 25 });
    compareWithReplay(game, match, secret ? [names[seat]] : null);
    shown.push(match.offers);
  }
  return shown;
}

for (const { name } of JSON.parse(output(["games", "--json"])).games) {
  pageTest(`${name} plays as replay does`, async (page) => {
    await open(name);
    await checkMatches(page, name);
  });
}

// Recursion makes loops in a circuit, here one that needs another's result, and one in the view.
const FLOOD = `role(p). spot(X) :- between(1, 6, X). init(plank(3)).
  wet(1). wet(Y) :- wet(X), link(X, Y).
  safe(6) :- \\+ wet(6). safe(Y) :- safe(X), link(X, Y), \\+ wet(Y).
  link(X, Y) :- true(plank(X)), Y is X + 1. link(Y, X) :- true(plank(X)), Y is X + 1.
  legal(p, lay(X)) :- between(1, 5, X), \\+ true(plank(X)), (wet(X) ; Y is X + 1, safe(Y)).
  next(plank(X)) :- true(plank(X)) ; does(p, lay(X)).
  terminal :- wet(5). goal(p, 40). goal(p, 100) :- wet(6).
  view(1, X, '~') :- wet(X). view(1, X, '.') :- spot(X), \\+ wet(X).
  move_label(lay(X), shore) :- wet(X). move_label(lay(X), Far) :- between(1, 5, X), atom_concat(to, X, Far).`;

const LIST = `role(p). init(row([c, a, d, b])).
  legal(p, flip(N)) :- between(2, 4, N).
  next(row(After)) :- true(row(Row)), does(p, flip(N)), length(Top, N), append(Top, Rest, Row), reverse(Top, Back),
    append(Back, Rest, After).
  terminal :- true(row([a, b, c, d])). goal(p, 100).`;

const bothForms = { flood: file(FLOOD), list: file(LIST) };
for (const name of ["frogs_six", "hanoi", "nim", "rock_paper_scissors", "monty_hall", "kuhn_poker"]) {
  bothForms[name] = name;
}
for (const [name, game] of Object.entries(bothForms)) {
  pageTest(`the table and the circuit of ${name} show the same`, async (page) => {
    assert.equal((await open(game, "--engine", "circuit")).form, "circuit");
    const onCircuit = await checkMatches(page, game);
    assert.equal((await open(game, "--engine", "rules")).form, "table");
    const onTable = await checkMatches(page, game);
    // The two opponents in poker differ, so only its first deal is alike.
    const comparable = (matches) => (name === "kuhn_poker" ? matches[0][0] : matches);
    assert.deepEqual(comparable(onCircuit), comparable(onTable));
  });
}

pageTest("a position with no move says so", async () => {
  const game = file("role(a). role(b). legal(a, go). legal(b, go) :- \\+ true(x). next(x). terminal :- true(y).");
  for (const engine of ["rules", "circuit"]) {
    await open(game, "--engine", engine);
    await seatAll();
    await play("go", "go");
    assert.match(await text("#note"), /no move here/);
    assert.deepEqual(await texts("#moves button"), []);
  }
});

pageTest("play stops where a counter outruns the circuit", async (page) => {
  const game = file(`role(p). init(n(0)). legal(p, more). legal(p, stop). terminal :- true(done). goal(p, 100).
    next(n(M)) :- true(n(N)), does(p, more), M is N + 1. next(done) :- does(p, stop).`);
  assert.equal((await open(game, "--engine", "circuit")).bounded, true);
  const counts = await page.evaluate(() => {
    const shown = [];
    for (let more; shown.length < 5000 && (more = document.querySelector("[data-term=more]")); more.click()) {
      shown.push(document.getElementById("facts").textContent);
    }
    return shown;
  });
  assert.ok(counts.length > 20);
  counts.forEach((count, ply) => assert.equal(count, `n ${ply}`));
  assert.match(await text("#note"), /beyond what this page can follow/);
});

pageTest("a game that fits neither form is refused", () => {
  const wide = file(`role(p). legal(p, a). terminal. goal(p, 0).
    view(R, C, x) :- between(1, 101, R), between(1, 101, C).`);
  const { status, stdout, stderr } = ferry(["page", wide]);
  assert.deepEqual([status, stdout], [4, ""]);
  assert.match(stderr, /cannot be put in a page: its board has more than 10000 cells/);
});
