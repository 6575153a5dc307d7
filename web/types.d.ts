// The shapes that the page's JSDoc comments name. `outflank-schema` is generated from the OpenAPI
// spec when the page is checked, so the page cannot drift from the API.

type Schemas = import("outflank-schema").components["schemas"];

type Bot = Schemas["Bot"];
type Catalog = Schemas["Catalog"];
type Fault = Schemas["Fault"];
type FileGame = Schemas["FileGame"];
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
  report: TournamentReport;
}

/** A move in a tournament's live stream. `index` is its game's, and `black` and `white` are names. */
interface MoveLine {
  type: "move";
  index: number;
  side: Side;
  move: string;
  board: string;
  black: string;
  white: string;
}

type StreamLine =
  | {
      type: "start";
      players: string[];
      games: number;
      unnamed?: string[];
      stages?: number;
      opening_list: string | null;
    }
  | { type: "stage"; stage: number; pairings: Schemas["Pairing"][] }
  | { type: "excluded" | "absent"; bot: Schemas["Excluded"] }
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
  /** Whether a sequence goes from, to, from, to. Otherwise it is one piece's path. */
  clicks_in_pairs?: boolean;
  /** The side whose end of the board is at the bottom, where it has ends. */
  bottom?: Side;
}

/** Something that the browser keeps, as a list shows it. */
interface Kept {
  id: string;
  title: string;
  summary: string;
  /** In milliseconds since 1970. */
  updated: number;
}

/** What an entry of the history holds beside its address: which kept game or file it shows. */
interface Bookmark {
  id: string;
  /** When the game had last changed; 0 if it is not kept. */
  updated: number;
  /** Which of a file's games, from 1. */
  number?: number;
}

/** One of the page's views. `open` shows what the address asks for. */
interface View {
  open(query: URLSearchParams): Promise<void>;
}
