// This file declares the types that the page's JSDoc comments name. `outflank-schema` is generated from the
// OpenAPI spec when the page is checked, so the page cannot drift from the API.

type Schemas = import("outflank-schema").components["schemas"];

type Bot = Schemas["Bot"];
type Catalog = Schemas["Catalog"];
type Fault = Schemas["Fault"];
type FileGame = Schemas["FileGame"];
type GameInfo = Schemas["GameInfo"];
type GameResult = Schemas["GameResult"];
type Review = Schemas["Review"];
type ReviewedMove = Schemas["ReviewedMove"];
type ScoredMove = Schemas["ScoredMove"];
type Side = Schemas["Side"];
type Standing = Schemas["Standing"];
type State = Schemas["State"];
type TournamentGame = Schemas["TournamentGame"];
type TournamentReport = Schemas["TournamentReport"];

/** These fields describe a game by a board, a transcript or an event log. Most routes take them. */
type StateRequest = Schemas["StateRequest"];

/** Settings map the names of some of a game's options, such as `size` or `komi`, to values. */
type Settings = Record<string, string | number>;

/** This maps each JSON route under `/v1/{game}` to the type of its reply. */
interface Replies {
  state: State;
  play: State;
  move: Schemas["MoveReply"];
  analyse: Schemas["Analysis"];
  ask: Schemas["AskReply"];
  review: Schemas["Review"];
  check: Schemas["CheckReport"];
  report: TournamentReport;
}

/** This maps each of the engine's routes that can stream to what it sends before its reply. */
interface Findings {
  analyse: Schemas["Analysis"];
  review: ReviewedMove;
}

/**
 * A tournament's live stream sends this line for each move. `index` identifies the game in the schedule, and
 * `black` and `white` are the bots' names.
 */
interface MoveLine {
  type: "move";
  index: number;
  side: Side;
  move: string;
  board: string;
  black: string;
  white: string;
}

/** Every accepted stream begins with this line. `games` is the total to expect. */
interface StartLine {
  type: "start";
  players: string[];
  games: number;
  unnamed?: string[];
  format?: Schemas["Format"];
}

/** This line settles what becomes of one bot, and of its games so far. */
interface RulingLine {
  type: "rerun" | "rerun_end" | "same" | "withdraw" | "admit";
  name: string;
}

/** Each line of a tournament's NDJSON stream has one of these shapes. */
type StreamLine =
  | StartLine
  | RulingLine
  | { type: "stage"; stage: number; pairings: Schemas["Pairing"][] }
  | { type: "excluded" | "absent"; bot: Schemas["Excluded"] }
  | MoveLine
  | { type: "game"; game: TournamentGame }
  | { type: "ping" }
  | { type: "error"; problem: Schemas["Problem"] }
  | { type: "end"; report: TournamentReport };

/** This is a line of a stream, both as it came and parsed. */
interface ReceivedLine {
  text: string;
  line: StreamLine;
}

/**
 * This maps each legal move to the sequences of spots that enter it. A spot is a clickable place on the
 * board, such as a square, a point or the bar. A move with no sequence, such as a pass, needs a button.
 */
type Clicks = Record<string, string[][]>;

/** A picture is the service's SVG of a position, with the fields of the SVG's metadata. */
interface Picture {
  svg: SVGSVGElement;
  clicks: Clicks;
  /** If this is true, a sequence of spots reads from, to, from, to. Otherwise it is one piece's path. */
  clicks_in_pairs?: boolean;
  /** This side's end of the board is drawn at the bottom. It is absent if the board has no ends. */
  bottom?: Side;
}

/** Every saved game, file and tournament has these fields, which the lists of saved entries show. */
interface SavedEntry {
  id: string;
  title: string;
  summary: string;
  /** The entry last changed at this time, in milliseconds since 1970. */
  updated: number;
}

/** A bookmark is the `history.state` of a history entry. It says which saved game or file the entry shows. */
interface Bookmark {
  id: string;
  /** The game had last changed at this time when the entry was written. It is 0 for an unsaved game. */
  updated: number;
  /** This says which of a file's games is shown, counting from 1. */
  number?: number;
}

/** Play, Arena and Replay each implement this. `open` shows what the address's query asks for. */
interface View {
  open(query: URLSearchParams): Promise<void>;
}
