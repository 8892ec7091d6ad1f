// Clicks, keys, undo, hints, the solution, the opponent and the graph.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { click, file, log, open, output, pageTest, play, press, seatAll, settle, text, texts } from "./harness.js";

const CLICKS = [
  ["tic_tac_toe", [1, 1, 8], ["x: mark 1 2", "o: mark 3 3"]],
  ["connect_four", [3, 41], ["red: drop 4", "yellow: drop 7"]],
  ["breakthrough", [24, 25, 18], ["white: move 5 2 4 1"]],
  ["hanoi", [9, 9, 0, 2], ["move a c"]],
  ["peg_solitaire", [20, 4], ["jump 4 1"]],
  ["wolf_goat_cabbage", [2, 5], ["boat goat", "boat empty"]],
  ["missionaries", [5, 2], ["row 1 1"]],
  ["nim", [1], ["first: take a 2"]],
  ["frogs_four", [2, 3], ["Y"]],
];

for (const [game, cells, moves] of CLICKS) {
  pageTest(`clicks on the board of ${game} make moves`, async () => {
    await open(game);
    await seatAll();
    await click(...cells);
    assert.deepEqual(await log(), moves);
  });
}

pageTest("a piece whose name begins with a colour gets it", async (page) => {
  await open(file("role(p). terminal. goal(p, 0). view(1, 1, blackpawn). view(1, 2, red_king). view(1, 3, ant)."));
  const colours = await page.evaluate(() =>
    [...document.querySelectorAll("#table .piece")].map((piece) => piece.style.getPropertyValue("--colour")),
  );
  assert.deepEqual(colours, ["#23262d", "#cf3f3a", "#2f6fd0"]);
});

for (const rules of ["terminal.", "legal(p, go) :- true(never). terminal :- true(never)."]) {
  pageTest(`a game with no first move offers no solution: ${rules}`, async (page) => {
    await open(file(`role(p). goal(p, 100). ${rules}`));
    await click("#hint", "#undo", "#graph summary");
    assert.equal(await page.isHidden("#solve"), true);
  });
}

pageTest("a board is guessed, and clicked, where a move gives the column first", async () => {
  await open(
    file(`role(p). file(a). file(b). file(c). file(d). init(at(F, R, empty)) :- file(F), between(1, 3, R).
      legal(p, put(F, R)) :- true(at(F, R, empty)). next(at(F, R, stone)) :- does(p, put(F, R)).
      next(at(F, R, X)) :- true(at(F, R, X)), \\+ does(p, put(F, R)). terminal :- true(at(a, 1, stone)).
      goal(p, 100).`),
  );
  await click(1, 8);
  assert.deepEqual(await log(), ["put b 3", "put a 1"]);
  assert.equal(await text("#headline"), "Solved in 2 moves");
});

pageTest("the mouse, and the keyboard alone, play on the board", async (page) => {
  await open("lights_out");
  await page.getByRole("gridcell", { name: "row 2, column 3, playable" }).click();
  await press("ArrowUp", "ArrowLeft", "Enter", "9");
  assert.deepEqual(await log(), ["press 2 3", "press 1 2", "press 3 3"]);
  await press("Backspace", "Control+z");
  assert.deepEqual(await log(), ["press 2 3"]);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save these moves").click()]);
  assert.match(output(["replay", "lights_out"], readFileSync(await download.path())), /"does":\["\(press 2 3\)"\]/);
});

pageTest("arrows and letters make the moves that they name", async () => {
  await open("sokoban");
  await press("ArrowLeft", "ArrowRight", "ArrowRight");
  assert.deepEqual(await log(), ["walk right", "push right"]);
  await open("frogs_four");
  await press("b", "Y");
  assert.deepEqual(await log(), ["B", "Y"]);
});

pageTest("a piece slides to its place, unless motion is to be reduced", async (page) => {
  await open("frogs_four");
  const slides = (cell) =>
    page.evaluate((number) => {
      document.querySelectorAll("#table .cell")[number].click();
      return document.getAnimations().some(({ effect }) => effect.getKeyframes()[0].transform?.startsWith("translate"));
    }, cell);
  assert.equal(await slides(1), false);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  assert.equal(await slides(3), true);
  await page.emulateMedia({ reducedMotion: "reduce" });
});

pageTest("the focus stays in the list of moves while the opponent answers", async (page) => {
  await open("nim");
  await page.locator("#moves button").first().focus();
  await press("Enter", "Enter");
  assert.equal((await log()).length, 4);
  await click("#undo");
  assert.equal((await log()).length, 2);
});

pageTest("nothing tells of the solution until it is asked for", async (page) => {
  await open("frogs_four");
  const body = async () => (await page.evaluate(() => document.getElementById("page").innerHTML)).replace(/\s+/g, " ");
  // The first two lead to a win, and after the third there is none.
  for (const key of ["b", "y", "b"]) {
    await press(key);
    assert.doesNotMatch(await body(), /hinted|class="(card|node)|100|no win from/);
  }
  await press("?");
  assert.match(await text("#note"), /no win from here/);
});

for (const engine of ["rules", "circuit"]) {
  pageTest(`hints lead to the shortest win, on ${engine}`, async () => {
    await open("wolf_goat_cabbage", "--engine", engine);
    await play("(boat goat)", "(boat goat)");
    for (let left = 7; left > 0; left--) {
      await click("#hint");
      assert.match(await text("#note"), new RegExp(`a win in ${left} move`));
      await click("#moves .hinted");
    }
    assert.equal(await text("#headline"), "Solved in 9 moves");
  });

  pageTest(`the solution starts where a win was left, and gives the game back, on ${engine}`, async () => {
    await open("frogs_four", "--engine", engine);
    await press("b", "y", "b", "?");
    assert.match(await text("#note"), /There is no win from here/);
    await click("#solve");
    assert.match(await text("#note"), /starts 1 move earlier/);
    await click("#next", "#next", "#back");
    assert.deepEqual(await log(), ["B", "Y", "Z"]);
    await click("#run");
    assert.equal(await text("#headline"), "Solved in 8 moves");
    await click("#close");
    assert.deepEqual(await log(), ["B", "Y", "B"]);
  });
}

pageTest("a hint finds a win that only waiting reaches, and claims none that is too late", async () => {
  const game = file(`role(p). init(tick(0)). legal(p, stay). legal(p, dawdle). legal(p, leave).
    next(tick(M)) :- true(tick(N)), M is N + 1. next(out) :- does(p, leave).
    next(slow) :- does(p, dawdle) ; true(slow).
    terminal :- true(out) ; true(tick(9)). won :- true(out), (true(slow) -> true(tick(6)) ; true(tick(1))).
    goal(p, 100) :- won. goal(p, 0) :- \\+ won.`);
  await open(game, "--engine", "circuit");
  await play("dawdle");
  await click("#hint");
  assert.match(await text("#note"), /a win in 5 moves/);
  await play(...Array(5).fill("stay"));
  await click("#hint");
  assert.match(await text("#note"), /There is no win from here/);
});

pageTest("a puzzle that cannot be won has no solution to show", async () => {
  const game = file("role(p). legal(p, go). next(over). terminal :- true(over). goal(p, 0).");
  for (const engine of ["rules", "circuit"]) {
    await open(game, "--engine", engine);
    await click("#solve");
    assert.equal(await text("#note"), "No solution is known.");
  }
});

pageTest("the opponent keeps a won game won", async () => {
  await open("nim");
  await click("#seats label:nth-child(2) input");
  while ((await texts("#moves button")).length > 0) await click("#hint", "#moves .hinted");
  assert.equal(await text("#headline"), "first wins");
});

pageTest("the opponent on a circuit takes a win, and stops one", async () => {
  const discs = (colour, column) => [4, 5, 6].map((row) => `(cell ${row} ${column} ${colour})`);
  const cases = [
    [[...discs("red", 2), ...discs("yellow", 6)], "red: drop 2"],
    [[...discs("yellow", 6), "(cell 6 1 red)", "(cell 6 2 red)", "(cell 5 1 red)"], "red: drop 6"],
  ];
  for (const [state, move] of cases) {
    await open("connect_four", "--start", file(JSON.stringify({ state: [...state, "(control red)"] }), "jsonl"));
    await click("#seats label:nth-child(2) input");
    assert.deepEqual(await log(), [move]);
  }
});

pageTest("the graph has the utilities of ferry graph, and can be walked", async (page) => {
  const { nodes, edges } = JSON.parse(output(["graph", "hanoi", "--json"]));
  await open("hanoi");
  await page.getByText("State graph").click();
  await page.waitForSelector(".card");
  assert.equal((await texts("#map .node")).length, nodes.length);
  for (let node = 0; !nodes[node].terminal;) {
    const own = edges.filter((edge) => edge.parent === node);
    const worths = (await texts(".card .worth")).map((worth) => worth.replace(" · best", ""));
    assert.deepEqual(
      worths,
      own.map((edge) => `${edge.utility} in ${edge.distance}`),
    );
    node = own.find((edge) => edge.on_line).child;
    await click(".card.best");
  }
  assert.equal(await text("#headline"), "Solved in 15 moves");
  await page.locator("#map .node").nth(1).click();
  await settle();
  assert.equal((await log()).length, 1);
});

pageTest("a page fits a phone, with buttons that a finger can hit", async (page) => {
  const desk = page.viewportSize();
  await page.setViewportSize({ width: 320, height: 640 });
  for (const game of ["wolf_goat_cabbage", "water_jugs"]) {
    await open(game);
    const sizes = await page.evaluate(() => ({
      overflow: [document.documentElement, document.getElementById("table")].map((e) => e.scrollWidth - e.clientWidth),
      lowest: Math.min(...[...document.querySelectorAll("#tools button, #moves button")].map((e) => e.offsetHeight)),
    }));
    assert.deepEqual(sizes.overflow, [0, 0]);
    assert.ok(sizes.lowest >= 44);
  }
  await page.setViewportSize(desk);
});
