// Hidden facts stay off the screen, and text from a rule file stays text.
import assert from "node:assert/strict";
import { click, file, log, open, output, pageTest, play, text, texts, visit } from "./harness.js";

// The view, a label and the effect of a move all depend on where the pea is.
const SHELLS = `role(p). role(random). cup(C) :- between(1, 3, C).
  legal(random, hide(C)) :- \\+ true(pea(_)), cup(C). legal(random, wait) :- true(pea(_)).
  legal(p, wait) :- \\+ true(pea(_)). legal(p, lift(C)) :- true(pea(_)), cup(C), \\+ true(lifted(C)).
  next(pea(C)) :- does(random, hide(C)) ; true(pea(C)). next(lifted(C)) :- does(p, lift(C)) ; true(lifted(C)).
  sees(p, found) :- does(p, lift(C)), true(pea(C)). terminal :- true(pea(C)), true(lifted(C)). goal(p, 100).
  view(1, C, Mark) :- cup(C), (true(pea(C)) -> Mark = pea ; Mark = '.').
  move_label(lift(C), 'the right cup') :- true(pea(C)).`;

for (const engine of ["rules", "circuit"]) {
  pageTest(`the document is the same wherever the pea is, on ${engine}`, async (page) => {
    await open(file(SHELLS), "--engine", engine);
    const documents = new Set();
    const places = new Set();
    for (let match = 0; match < 9; match++) {
      await click("#restart");
      documents.add(await page.evaluate(() => document.getElementById("page").innerHTML));
      assert.deepEqual(await texts("#table .cell"), ["?", "?", "?"]);
      for (let cup = 0; cup < 3 && (await text("#headline")) !== "You win"; cup++) await play(`(lift ${cup + 1})`);
      places.add((await texts("#table .cell")).indexOf("pea"));
    }
    assert.deepEqual([...places].sort(), [0, 1, 2]);
    assert.equal(documents.size, 1);
    assert.equal(await page.isVisible("#graph"), false);
  });
}

pageTest("a player sees its own card, and what it can work out", async (page) => {
  await open("kuhn_poker");
  const [theirs, , own] = await texts("#table .cell");
  assert.equal(theirs, "?");
  assert.deepEqual(await log(), [`you see: holding the ${own}`]);
  assert.equal(await page.isVisible("#save"), false);
  await open("monty_hall");
  await click(3, "#hint");
  assert.deepEqual((await texts("#table .cell")).sort(), ["", "", "?", "?", "^", "goat"]);
  assert.match(await text("#note"), /Try “swap”. It scores 67 on average/);
});

pageTest("with too many possibilities, no fact is shown", async () => {
  await open(
    file(`role(p). role(random). init(step(1)). legal(p, on). legal(random, set(D)) :- between(1, 20, D).
      next(step(M)) :- true(step(N)), N < 6, M is N + 1. terminal :- true(step(6)). goal(p, 100).
      next(digit(N, D)) :- true(digit(N, D)) ; true(step(N)), does(random, set(D)). sees(p, tick).
      view(1, N, D) :- true(digit(N, D)).`),
    "--engine",
    "circuit",
  );
  assert.deepEqual(new Set(await texts("#table .cell")), new Set(["?"]));
  assert.equal(await text("#headline"), "You win");
});

const MARKUP = `</script></title><!--<img src=x onerror=alert(1)>"&amp;{{data}}`;
const HOSTILE = `% ${MARKUP}
  role('${MARKUP}'). role(b). init(fact('${MARKUP}')). legal(R, say('${MARKUP}')) :- role(R). legal(b, other).
  next(done). terminal :- true(done). goal(R, 50) :- role(R).
  view('${MARKUP}', '${MARKUP}', '${MARKUP}'). move_label(other, '${MARKUP}').`;

pageTest("markup in a rule file is shown as text", async (page) => {
  await open(file(HOSTILE), "--about", MARKUP);
  assert.equal(await page.title(), MARKUP);
  await page.getByText("State graph").click();
  await page.waitForSelector(".card");
  for (const place of ["h1", "#about", "#table .cell", ".name", "#seats label", "#moves button", ".card"]) {
    assert.ok((await text(place)).includes(MARKUP), place);
  }
  await click("#moves button");
  assert.ok((await log())[0].includes(MARKUP));
  assert.equal(await page.locator("img, script").count(), 2);
});

pageTest("markup in a rule file is text in a picture too", async (page) => {
  await visit(file(output(["picture", file(HOSTILE)]), "svg"));
  assert.deepEqual(await texts("text"), [MARKUP, MARKUP, MARKUP]);
  assert.equal(await page.locator("img, script, parsererror").count(), 0);
});

pageTest("an animation shows one frame at a time", async (page) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await visit(file(output(["picture", "frogs_four", "--solution"]), "svg"));
  const captionsAt = (seconds) =>
    page.evaluate((time) => {
      for (const animation of document.getAnimations()) {
        animation.pause();
        animation.currentTime = 1000 * time;
      }
      const frames = [...document.querySelectorAll(".frame")];
      const shown = frames.filter((frame) => getComputedStyle(frame).visibility === "visible");
      return shown.map((frame) => frame.lastElementChild.textContent.split(":")[0]);
    }, seconds);
  const expected = { 0.1: "Start", 1: "1 of 8", 7.3: "8 of 8", 9.8: "8 of 8", 10: "Start" };
  for (const [seconds, caption] of Object.entries(expected)) assert.deepEqual(await captionsAt(seconds), [caption]);
  await page.emulateMedia({ reducedMotion: "reduce" });
});
