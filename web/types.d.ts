// The shapes that the page's JSDoc comments name. `outflank-schema` is generated from the OpenAPI
// spec when the page is checked, so the page cannot drift from the API.

type Schemas = import("outflank-schema").components["schemas"];

type Bot = Schemas["Bot"];
type Catalog = Schemas["Catalog"];
type Fault = Schemas["Fault"];
type GameInfo = Schemas["GameInfo"];
type GameResult = Schemas["GameResult"];
type ReviewedMove = Schemas["ReviewedMove"];
type Side = Schemas["Side"];
type Standing = Schemas["Standing"];
type State = Schemas["State"];
type TournamentGame = Schemas["TournamentGame"];
type TournamentReport = Schemas["TournamentReport"];

/** The fields that describe a game: a board, a transcript or a log. Most routes take them. */
type StateRequest = Schemas["StateRequest"];

/** Values for some of a game's settings, by name. */
type Settings = Record<string, string | number>;

/** What each route under `/v1/{game}` answers. */
interface Replies {
  state: State;
  play: State;
  move: Schemas["MoveReply"];
  ask: Schemas["AskReply"];
  review: Schemas["Review"];
  check: Schemas["CheckReport"];
}

/** A move in a tournament's live stream. `index` is its game's, and `black` and `white` are names. */
interface MoveLine {
  type: "move";
  index: number;
  side: Side;
  move: string;
  board: string;
  black?: string;
  white?: string;
}

type StreamLine =
  | { type: "start"; players: string[]; games: number; seed: string }
  | MoveLine
  | { type: "game"; game: TournamentGame }
  | { type: "ping" }
  | { type: "error"; problem: Schemas["Problem"] }
  | { type: "end"; report: TournamentReport };

/** For each legal move, the sequences of spots that make it. A spot is a place on the board to click. */
type Clicks = Record<string, string[][]>;

/** A board as the service drew it. */
interface Picture {
  svg: SVGSVGElement;
  clicks: Clicks;
}

/** One of the page's views. `open` shows what the address asks for. */
interface View {
  open(query: URLSearchParams): Promise<void>;
}
