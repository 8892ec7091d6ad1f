// What src/page writes into a page, and the few shapes that all modules share. Moves, marks, looks, labels, percepts
// and lists are referred to by their index in the data, and -1 stands for none.

interface Data {
  about: string;
  roles: string[];
  /** The role that is chance. */
  chance: number;
  /** The roles know only what they are told. */
  secret: boolean;
  moves: Move[];
  labels: string[];
  percepts: string[];
  lists: number[][];
  board: BoardData;
  /** By state: the lists of its marks and of its goals; then, for each edge, a list of moves, a state and a value. */
  table?: number[][];
  strategy?: Strategy;
  /** There is either a table or this. */
  circuit?: CircuitData;
  /** The best line that was found for a puzzle that has a circuit. */
  solution?: number[];
}

interface Move {
  role: number;
  /** As the match format has it. */
  term: string;
  text: string;
  name: string;
  /** The constants among its arguments. */
  words: string[];
}

interface BoardData {
  rows: string[];
  columns: string[];
  namesRows: boolean;
  namesColumns: boolean;
  /** A look in a cell, or the text of a fact that is not on the board. */
  marks: ([cell: number, look: number] | string)[];
  looks: Look[];
}

interface Look {
  text: string;
  colour?: string;
  ink?: string;
  tile?: boolean;
}

/** A wire is twice its node, plus 1 if it is negated. Node 0 is false; then come the facts, the moves and the gates. */
interface CircuitData {
  /** The wires of which each is the AND. */
  gates: number[][];
  feedbacks: [node: number, loop: number, source: number][];
  start: number[];
  next: number[];
  legal: number[];
  terminal: number;
  goals: Output[];
  /** High where that answer cannot be trusted. */
  escapes: { legal: number; goal: number; next: number };
  marks: Output[];
  labels: Output[];
  percepts: Output[];
  /** High where a rule raises an error: one for the view if the owner is 0, and for percepts if it is 1. */
  faults: Output[];
}

/** The owner is the role of a goal or a percept, or the move of a label. */
type Output = [owner: number, number: number, wire: number];

interface Strategy {
  /** The situations are by state and then player. Otherwise player p begins in situation p, and follows the links. */
  byState: boolean;
  solved: boolean;
  /** A link is a list of percepts, and the situation that they lead to. */
  situations: [move: number, probability: number, utility: number | null, ...links: number[]][][];
}

/** Two are equal exactly when they are the same state. */
type State = number | string;

/** Both forms of a game answer for many states at once, since 32 cost a circuit no more than one. */
interface Rules {
  start: State;
  survey(states: State[]): Survey[];
  advance(states: State[], jointMoves: number[][]): Outcome[];
  show(states: State[]): Shown[];
}

interface Survey {
  /** By role. All are empty where play cannot go on. */
  legal: number[][];
  /** By role, if the state is terminal. */
  goals: number[] | null;
  /** The circuit does not answer for this state. */
  escaped: boolean;
}

interface Outcome {
  state: State;
  /** By role, ascending. */
  percepts: number[][];
  escaped: boolean;
}

interface Shown {
  marks: number[];
  /** By move. */
  labels: Map<number, number>;
  escaped: boolean;
}

/** A move to make, and whatever is known of it. */
interface Advice {
  move: number;
  /** What the goal rests on: every line of play, one line that was found, a solved strategy, or an estimate. */
  ground: "proof" | "line" | "strategy" | "guess";
  goal?: number;
  /** Moves to that goal, this one included. */
  distance?: number;
  /** How often the strategy makes the move. */
  probability?: number;
}

/** Work that now and then yields, with the milliseconds to wait if there are any. */
type Task<Result> = Generator<number | undefined, Result, undefined>;
