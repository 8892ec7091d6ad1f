// Colours for a game whose author gave none.
import { isBlank } from "./picture.js";

const DARK_INK = "#000000";
const LIGHT_INK = "#ffffff";

/** Some of those that view_colour/2 knows, in the order in which they are dealt. */
const PALETTE = [
  { name: "blue", colour: "#2f6fd0", ink: LIGHT_INK },
  { name: "orange", colour: "#f0913a", ink: DARK_INK },
  { name: "green", colour: "#2f8548", ink: LIGHT_INK },
  { name: "purple", colour: "#8352c7", ink: LIGHT_INK },
  { name: "red", colour: "#cf3f3a", ink: LIGHT_INK },
  { name: "yellow", colour: "#f2c53d", ink: DARK_INK },
  { name: "black", colour: "#23262d", ink: LIGHT_INK },
  { name: "white", colour: "#fafaf7", ink: DARK_INK },
];
const WALL = { colour: "#6b7380", ink: LIGHT_INK, tile: true };
const COUNTER = { colour: "#18818a", ink: LIGHT_INK, tile: true };

/** @param {string} text Such as "red" or "whitepawn". */
const namedColour = (text) => PALETTE.find(({ name }) => text.toLowerCase().startsWith(name));

/**
 * A few kinds of piece get a colour each, and one that is named after a colour gets that. Many get the same.
 * @param {Look[]} looks
 * @returns {Look[]}
 */
export function withColours(looks) {
  if (looks.some((look) => look.colour)) return looks;
  const drawn = looks.filter((look) => !isBlank(look) && !/^[\s|~-]*$/.test(look.text));
  const texts = drawn.map((look) => look.text).sort();
  const spare = PALETTE.filter((colour) => !texts.map(namedColour).includes(colour));
  const nameless = texts.filter((text) => text !== "wall" && !namedColour(text));
  /** @param {string} text */
  const colourOf = (text) => {
    if (text === "wall" || (text === "#" && texts.length > 1)) return WALL;
    const dealt = nameless.length <= spare.length ? spare[nameless.indexOf(text)] : COUNTER;
    return namedColour(text) ?? dealt;
  };
  return looks.map((look) => (drawn.includes(look) ? { ...look, ...colourOf(look.text) } : look));
}
