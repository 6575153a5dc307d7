// The shapes that the page's JSDoc comments name. `outflank-schema` is generated from the OpenAPI
// spec when the page is checked, so the page cannot drift from the API.

type Schemas = import("outflank-schema").components["schemas"];

type Bot = Schemas["Bot"];
type Fault = Schemas["Fault"];
type GameEvent = Schemas["Event"];
type GameResult = Schemas["GameResult"];
type ReviewedMove = Schemas["ReviewedMove"];
type Side = Schemas["Side"];
type Standing = Schemas["Standing"];
type State = Schemas["State"];
type TournamentGame = Schemas["TournamentGame"];
type TournamentReport = Schemas["TournamentReport"];
type Catalog = Schemas["Catalog"];
type Kind = Catalog["games"][number];

/** The fields that name a game in a request. */
type Naming = Schemas["StateRequest"];

/** What each route under `/v1/{game}` answers. */
interface Replies {
  state: State;
  play: State;
  move: Schemas["MoveReply"];
  ask: Schemas["AskReply"];
  review: Schemas["Review"];
  check: Schemas["CheckReport"];
}

type MoveLine = { type: "move"; index: number; side: Side; move: string; board: string } & Partial<
  Record<Side, string>
>;

type StreamLine =
  | { type: "start"; players: string[]; games: number; seed: string }
  | MoveLine
  | { type: "game"; game: TournamentGame }
  | { type: "ping" }
  | { type: "error"; problem: Schemas["Problem"] }
  | { type: "end"; report: TournamentReport };

/** For each legal move, the sequences of spots that make it. */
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
