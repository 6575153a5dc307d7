//! The words in columns' titles. They only choose between columns whose cells would do equally well.

/// The column of a bot's address.
pub(super) const ADDRESS: &[&str] =
    &["url", "endpoint", "link", "address", "uri", "adresse", "enlace", "lien"];
/// Of a page that is not the bot.
pub(super) const OTHER_PAGE: &[&str] = &[
    "source",
    "code",
    "repo",
    "repository",
    "github",
    "gitlab",
    "git",
    "website",
    "homepage",
    "profile",
    "video",
    "slides",
    "logo",
    "avatar",
    "docs",
    "quellcode",
    "código",
    "ソース",
    "リポジトリ",
    "源码",
    "代码",
];
pub(super) const BOT: &[&str] =
    &["bot", "bots", "botname", "engine", "program", "endpoint", "бот", "бота", "ボット", "机器人", "봇"];
pub(super) const TEAM: &[&str] = &[
    "team",
    "teams",
    "teamname",
    "teamnaam",
    "mannschaft",
    "équipe",
    "equipo",
    "equipe",
    "squadra",
    "drużyny",
    "команда",
    "команды",
    "チーム",
    "队",
    "隊",
    "팀",
];
pub(super) const PERSON: &[&str] = &["student", "player", "entrant", "participant", "author"];
pub(super) const NAME: &[&str] = &[
    "name",
    "botname",
    "teamname",
    "teamnaam",
    "nickname",
    "nom",
    "nombre",
    "nome",
    "naam",
    "namn",
    "navn",
    "nazwa",
    "имя",
    "название",
    "名前",
    "氏名",
    "姓名",
    "名称",
    "ム名",
    "ト名",
    "队名",
    "隊名",
    "이름",
];
pub(super) const FIRST_NAME: &[&str] = &[
    "first name",
    "firstname",
    "first",
    "given name",
    "forename",
    "vorname",
    "prénom",
    "voornaam",
    "förnamn",
    "imię",
    "名",
];
pub(super) const LAST_NAME: &[&str] = &[
    "last name",
    "lastname",
    "last",
    "family name",
    "surname",
    "nachname",
    "familienname",
    "nom de famille",
    "apellido",
    "apellidos",
    "cognome",
    "sobrenome",
    "achternaam",
    "efternamn",
    "nazwisko",
    "фамилия",
    "姓",
];
/// Of text that is no bot's name, whatever else its title says.
pub(super) const OTHER_TEXT: &[&str] = &[
    "members",
    "member",
    "size",
    "leader",
    "captain",
    "teacher",
    "school",
    "class",
    "country",
    "language",
    "description",
    "describe",
    "comment",
    "comments",
    "note",
    "notes",
    "remarks",
    "strategy",
    "file",
    "email",
    "mail",
    "phone",
    "status",
    "token",
    "key",
    "password",
];

// These are the fields of a bot, so they are not translated.

pub(super) const PROTOCOL: &[&str] = &["protocol"];
pub(super) const CONCURRENCY: &[&str] = &["concurrency"];
pub(super) const HEADERS: &[&str] = &["headers", "header"];
pub(super) const TIME_MS: &[&str] = &["time ms"];
pub(super) const CLOCK_MS: &[&str] = &["clock ms"];
pub(super) const INCREMENT_MS: &[&str] = &["increment ms"];
