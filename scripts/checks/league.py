"""Takes a class of 40 through a term: three rounds of resubmission and a kill, to the site and the grades.

The class writes in six languages, and hands in as Moodle and Canvas export it. Some of it is broken, and some
unruly. The league is left in FOLDER/league.
"""

import subprocess
import time
import zipfile
from pathlib import Path

from scripts.common.classroom import Classroom, Run, faults_by_bot, source_of
from scripts.common.cli import parser_for
from scripts.common.process import REPLY_SECONDS
from scripts.common.unruly_entrant import ROLES

OPPONENTS = 4
# Each student's language. Those that are quick to build are the most common.
STUDENTS = {
    f"Student {number:02}": language
    for number, language in enumerate(
        ["python"] * 11 + ["javascript"] * 8 + ["c"] * 5 + ["java"] * 2 + ["rust", "go"]
    )
}
UNRULY = ["forker", "churner", "hog", "bomber", "hoarder", "shouter"]
# Each broken submission, and what its author has to be told.
BROKEN = {
    "typo": ({"bot.py": "def choose(:\n"}, "SyntaxError"),
    "crash": ({"bot.js": "null.move();\n"}, "TypeError"),
    "semicolon": ({"bot.c": "int main(void) { return 0 }\n"}, "expected"),
    "essay": ({"essay.pdf": "%PDF-1.4"}, "is a document"),
}


def expect(holds: object, claim: str) -> None:
    if not holds:
        raise SystemExit(f"It is not so that {claim}.")


def hand_in(room: Classroom, student: str, week: int) -> None:
    """Puts a student's work where Moodle would: a third of them in a zip, made on a Mac and edited on Windows."""
    name, text = source_of(STUDENTS[student], f"{student}, week {week}")
    number = int(student[-2:])
    entry = f"{student}_{4000 + number}_assignsubmission_file_"
    room.hand_in(entry, {} if number % 3 == 0 else {name: text})
    if number % 3 == 0:
        with zipfile.ZipFile(room.submissions / entry / "my bot.zip", "w") as archive:
            archive.writestr(f"my bot/{name}", text.replace("\n", "\r\n"))
            archive.writestr(f"__MACOSX/my bot/._{name}", "\0")


def first_week(room: Classroom) -> None:
    for student in STUDENTS:
        hand_in(room, student, 1)
    for role in UNRULY:
        room.hand_in_role(role, role)
    for name, (files, _) in BROKEN.items():
        room.hand_in(name, files)
    room.hand_in("Zoë O'Neil", dict([source_of("python", "Zoë")]))
    (room.submissions / "lovelaceada_LATE_123_456_bot-1.py").write_text(source_of("python", "Ada")[1])


def kill_halfway(room: Classroom) -> bytes:
    """Kills the league once it has stored a few games. Returns the whole lines of its journal."""
    journal = room.out / "games.ndjson"
    lines = journal.read_bytes().count(b"\n")
    with subprocess.Popen(room.command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as league:
        deadline = time.monotonic() + REPLY_SECONDS
        while journal.read_bytes().count(b"\n") < lines + 20 and time.monotonic() < deadline:
            time.sleep(0.01)
        expect(league.poll() is None, "the league is still at work")
        league.kill()
    return journal.read_bytes().rpartition(b"\n")[0]


def check(room: Classroom, run: Run, statuses: dict[str, str]) -> None:
    """Checks the outputs of a run, after which each entrant that `statuses` does not name is `ok`."""
    grades = room.grades()
    unusual = {name: row["status"] for name, row in grades.items() if row["status"] != "ok"}
    expect(len(grades) == 40 and unusual == statuses, f"the statuses are {statuses}, and not {unusual}")

    standings = {bot["name"]: bot for bot in run.report["standings"]}
    for name, row in grades.items():
        expect((room.out / "private" / name / "index.html").exists(), f"{name} has a private page")
        if row["status"] != "failed":
            bot = standings[name]
            expect(
                (int(row["rank"]), row["version"]) == (bot["rank"], bot["version"]), f"{name}'s grade agrees"
            )
            expect(row["share_easy"] and bot["games"] > 2, f"{name} has met the benchmark and other entrants")

    faults = {name: set(kinds) for name, kinds in faults_by_bot(run.report).items()}
    for name, kinds in faults.items():
        expect(kinds == {ROLES.get(name)}, f"{name} has earned its faults, {kinds}")
    expect(all(role in faults for role in UNRULY if ROLES[role]), "every excess has cost a game")

    public = "".join(path.read_text() for path in (room.out / "site").rglob("*.html"))
    for secret in ["SyntaxError", "TypeError", ", out of ", "xxxxxxxx", "@example.org"]:
        expect(secret not in public, f"{secret!r} is kept off the public site")
    print(f"{run.played} games in {run.seconds:.0f} s; {len(run.report['games'])} count")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    rows = [f"{student},{number},s{number}@example.org" for number, student in enumerate(STUDENTS)]
    (folder / "roster.csv").write_text("\n".join(["Name,ID,Email", *rows]))
    flags = ["--benchmark", "easy=elo:200", "--opponents", str(OPPONENTS), "--time-ms", "30000"]
    room = Classroom(folder, (*flags, "--warmup-ms", "60000", "--roster", str(folder / "roster.csv")))

    first_week(room)
    statuses = dict.fromkeys(BROKEN, "failed")
    check(room, room.run(), statuses)
    for name, (_, told) in BROKEN.items():
        expect(told in (room.out / "private" / name / "index.html").read_text(), f"{name} is told why")

    # One student mends a bot, and another breaks one.
    room.hand_in("typo", dict([source_of("python", "mended")]))
    room.hand_in("Zoë O'Neil", BROKEN["typo"][0])
    del statuses["typo"]
    statuses["Zoë O'Neil"] = "outdated"
    run = room.run()
    check(room, run, statuses)
    expect(run.played == 2 * (OPPONENTS + 1), "only the mended bot has played")

    for student in list(STUDENTS)[::5]:
        hand_in(room, student, 3)
    stored = kill_halfway(room)
    check(room, room.run(), statuses)
    expect((room.out / "games.ndjson").read_bytes().startswith(stored), "the kill has lost no stored game")

    hand_in(room, "Student 00", 4)
    room.hand_in("Zoë O'Neil", dict([source_of("javascript", "Zoë again")]))
    del statuses["Zoë O'Neil"]
    check(room, room.run(), statuses)
    expect(room.run().played == 0, "an unchanged league plays nothing")
    expect(room.grades()["Student 07"]["Email"] == "s7@example.org", "the roster is in the grades")


if __name__ == "__main__":
    main()
