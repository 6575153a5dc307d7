use std::cell::Cell;
use std::time::{Duration, Instant};

use outflank_rules::game::rng::Rng;

use super::*;
use crate::files::table;
use crate::wire::referee::{BotClock, Protocol};

fn read_with(text: &str, name: Option<&str>, bot: Option<&str>) -> Roster {
    let chosen = ChosenColumns { name: name.map(str::to_owned), bot: bot.map(str::to_owned) };
    read(&Vec::from(text).into(), &chosen, |_| Ok(()), || true).unwrap()
}

fn read_text(text: &str) -> Roster {
    read_with(text, None, None)
}

/// Each bot as `name=address`.
#[track_caller]
fn entrants(roster: &Roster) -> Vec<String> {
    assert_eq!(roster.problems, []);
    let entrant = |bot: &BotSpec| {
        let address = bot.url.clone().unwrap_or_else(|| format!("level:{}", bot.level.unwrap()));
        format!("{}={address}", bot.name.as_deref().unwrap_or_default())
    };
    roster.bots.iter().map(entrant).collect()
}

#[track_caller]
fn assert_says(remarks: &[Remark], line: u32, words: &[&str]) {
    let is_it = |remark: &Remark| {
        remark.line == line && words.iter().all(|word| remark.detail.to_string().contains(word))
    };
    assert!(remarks.iter().any(is_it), "{remarks:?}");
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    for text in [
        "name,url\nAda L,http://a/?k=1\nBo,level:2\n",
        "Class 3b;;\n\nBot URL;Email;Name\nhttp://a/?k=1;a@example.org;Ada L\n;;\nlevel:2;;Bo",
        "Bot URLs of the class,2026\nName,URL\nAda L,http://a/?k=1\nName,URL\nBo,level:2",
        "sep=;\n\"Name\";\"URL\"\n\"Ada L\";\" http://a/?k=1 \"\nBo;Level: 2\n",
        "sep=,\nAda L,http://a/?k=1\nBo,level:2",
        "#\tStudent\tLink\n1\tAda L\thttp://a/?k=1\n2\tBo\tlevel:2",
        "# the class\nAda L=http://a/?k=1\n\nBo = level:2",
        "```csv\nname,url\nAda L,http://a/?k=1\nBo,level:2\n```",
        "| Name | URL |\n|:---|---|\n| Ada L | http://a/?k=1 |\n| Bo | level:2 |",
        "Ada L   http://a/?k=1\nBo level:2",
        "Ada L, \"http://a/?k=1\"\nBo, level:2",
        "10/1/26 9:14,a@example.org,Ada L,http://a/?k=1\n10/1/26 9:15,b@example.org,Bo,level:2",
        "Aikaleima,Sähköposti,Joukkue,Osoite\n1.10.2026 9.14,a@example.org,Ada L,http://a/?k=1\n\
         1.10.2026 9.15,b@example.org,Bo,level:2",
        "Ομάδα,Γλώσσα,Διεύθυνση\nAda L,Rust,http://a/?k=1\nBo,Rust,level:2",
        "Nachname;Vorname;Adresse\nL;Ada;http://a/?k=1\n;Bo;level:2",
        "Team members,Team name,URL\n\"Ann, Cy\",Ada L,http://a/?k=1\nDi,Bo,level:2",
        "ID,Start,End,Email,Name,Team,URL\n1,9:14,9:15,a@example.org,Ann,Ada L,http://a/?k=1\n\
         2,9:14,9:16,b@example.org,Di,Bo,level:2",
        "Name,Source code URL,Bot URL\nAda L,http://a/src,http://a/?k=1\nBo,http://b/src,level:2",
        "名前,参考,接続先\nAda L,https://github.com/a/a,http://a/?k=1\nBo,https://github.com/b/b,level:2",
    ] {
        let roster = read_text(text);
        assert_eq!(roster.problems, [], "{text:?}");
        assert_eq!(entrants(&roster), ["Ada L=http://a/?k=1", "Bo=level:2"], "{text:?}");
    }
}

#[test]
fn any_names_survive_any_column_order_and_separator() {
    const NAMES: [&str; 8] = ["Ann", "O\"Neil", "x;y", "a,b", "=1+1", "山田", "p|q", "2048"];

    let mut rng = Rng::new(1);
    for _ in 0..200 {
        let mut names = NAMES;
        rng.shuffle(&mut names);
        let mut order = [0, 1, 2, 3];
        rng.shuffle(&mut order);

        let separator = table::SEPARATORS[rng.below(4)];
        let mut file = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        let mut write = |cells: [&str; 4]| file.write_record(order.map(|column| cells[column])).unwrap();
        write(["Timestamp", "Email Address", "Team name", "URL"]);
        for name in &names[..3] {
            write(["2026-10-01 09:14", "a@example.org", name, "http://a/?k=1,2;3"]);
        }

        let text = String::from_utf8(file.into_inner().unwrap()).unwrap();
        let expected: Vec<_> = names[..3].iter().map(|name| format!("{name}=http://a/?k=1,2;3")).collect();
        assert_eq!(entrants(&read_text(&text)), expected, "{text}");
    }
}

#[test]
fn every_row_with_no_bot_is_named() {
    for (text, lines) in [
        ("name,url\nAda,http://a/\n\nBo,\nCy,soon\n", vec![4, 5]),
        ("name,url\nBo,b.example\nDi,no link yet\nAda,http://a/", vec![2, 3]),
        ("Bo,\nAda,http://a/", vec![1]),
        ("Bo,www.example.org/bot\nAda,http://a/", vec![1]),
        ("name,url\nBo,b.example\nDi,d.example", vec![2, 3]),
        ("name,url,time_ms\nBo,,100\nAda,http://a/,100", vec![2]),
    ] {
        let found: Vec<_> = read_text(text).problems.iter().map(|problem| problem.line).collect();
        assert_eq!(found, lines, "{text:?}");
    }
}

#[test]
fn two_readings_are_named_and_a_chosen_column_settles_them() {
    let text = "Kuka,Mikä,Eka,Toka\nAnn,Ants,level:0,level:1\nBo,Bees,level:2,level:3";
    assert_says(&read_text(text).problems, 1, &["`Eka`", "`Toka`", "`bot_column`"]);
    assert_says(&read_with(text, None, Some("toka")).problems, 1, &["`Kuka`", "`Mikä`", "`name_column`"]);
    assert_eq!(entrants(&read_with(text, Some("2"), Some("Toka"))), ["Ants=level:1", "Bees=level:3"]);
    assert_says(&read_with(text, None, Some("5")).problems, 1, &["`5`", "column 4 (`Toka`)"]);

    let both = read_text("Name,Team,URL\nAnn,Ants,level:0\nBo,Bees,level:1");
    assert_eq!(entrants(&both), ["Ann=level:0", "Bo=level:1"]);
    assert_says(&both.notices, 1, &["`Name`", "`Team`", "`name_column`"]);
}

#[test]
fn a_later_row_replaces_only_the_same_entrants() {
    let mended = read_text("Email,Name,URL\na@x.org,Ants,oops\nb@x.org,Bees,level:1\nA@x.org,Ants,level:2");
    assert_eq!(entrants(&mended), ["Ants=level:2", "Bees=level:1"]);
    assert_says(&mended.notices, 4, &["`Ants`", "line 2", "line 4"]);

    let namesakes = read_text("Email,Name,URL\na@x.org,Ann,level:0\nb@x.org,Ann,level:1");
    assert_says(&namesakes.problems, 3, &["`Ann`", "line 2", "line 3"]);
    assert_says(&read_text("Ann,Lee,level:0\nAnn,Ray,level:1").problems, 2, &["line 1", "line 2"]);
}

#[test]
fn a_bots_other_fields_have_columns_too() {
    let text = "Name;URL;Protocol;Concurrency;Headers;time_ms\n\
                Ann;http://a/;JSON;4,0;\"X-Key: k:1; X-Team: ants\nCookie: a=1; b=2\";2.000 ms\n\
                Bo;http://b/;;;\"{\"\"X-Key\"\": \"\"k2\"\"}\";\n\
                Cy;http://c/;;;secret;\nDi;http://d/;;;;1.5";
    let roster = read_text(text);
    let [ann, bo] = &roster.bots[..] else { panic!("{:?}", roster.problems) };

    assert_eq!((ann.protocol, ann.concurrency), (Some(Protocol::Json), Some(4)));
    assert!(ann.clock == Some(BotClock { time_ms: Some(2000), ..BotClock::default() }) && bo.clock.is_none());
    assert_eq!(
        serde_json::json!([ann.headers, bo.headers]),
        serde_json::json!([{"X-Key": "k:1", "X-Team": "ants", "Cookie": "a=1; b=2"}, {"X-Key": "k2"}])
    );
    assert_says(&roster.problems, 5, &["headers"]);
    assert_says(&roster.problems, 6, &["`time_ms` is `1.5`"]);
    assert!(!format!("{:?}", roster.problems).contains("secret"));
}

#[test]
fn a_mistyped_protocol_is_never_passed_over_in_silence() {
    for text in [
        "Ann,http://a/,json\nBo,http://b/,jsno",
        "Ann,json,http://a/\nBo,gtp,http://b/",
        "Ann=http://a/ json\nBo=http://b/ jsno",
        "Ann,http://a/\nBo,http://b/?key=secret jsno",
    ] {
        let roster = read_text(text);
        assert_says(&roster.problems, 2, &["protocol", "json"]);
        assert!(roster.lines == [1] && !format!("{:?}", roster.problems).contains("secret"), "{text}");
    }

    // With no row to go by, the word may as well be the entrant's language or town.
    let doubtful = read_text("Ann,http://a/\nBo,http://b/,jsno");
    assert_eq!(entrants(&doubtful).len(), 2);
    assert_says(&doubtful.notices, 2, &["not used", "protocol"]);

    let sound = read_text("Ann,Lee,http://a/,json\nhttp://b/,Bo\nCy,Ray,level:1");
    assert_eq!((entrants(&sound).len(), &sound.notices[..]), (3, &[][..]));
}

#[test]
fn only_a_fields_own_name_makes_a_column_a_clock() {
    let read = |title: &str| read_text(&format!("Name,URL,{title}\nAnn,http://a/,90000\nBo,http://b/,50"));
    for title in ["Typical response time (ms)", "Time (ms)", "Wall clock ms", "Your increment_ms?"] {
        let roster = read(title);
        assert_eq!(entrants(&roster).len(), 2);
        assert!(roster.bots.iter().all(|bot| bot.clock.is_none()), "{title}");
        assert_says(&roster.notices, 1, &["No clock", title]);
    }
    for title in ["time_ms", "Time ms", "CLOCK_MS", "increment_ms"] {
        let roster = read(title);
        assert!(roster.bots[0].clock.is_some() && roster.notices.is_empty(), "{title}");
    }
}

#[test]
fn no_row_takes_the_place_of_a_rivals_bot() {
    let mut rng = Rng::new(2);
    let mut pick = |choices: &[&'static str]| choices[rng.below(choices.len())];
    for _ in 0..500 {
        let [header, time] =
            if pick(&["form", "list"]) == "form" { ["Timestamp,", "10/1/26 9:14,"] } else { [""; 2] };
        let own_email = pick(&["zoe@x.org", ""]);
        let rival_email = pick(&["rival@x.org", ""]);
        // The rival may also type the victim's address into another answer.
        let comment = pick(&["", "zoe@x.org", "hello"]);
        let name = pick(&[
            "Zoé K",
            "Zoe\u{301} K",
            "Z\u{200b}oé K",
            "Zoé K\u{200b}",
            "Ｚoé K",
            "Zoé\u{2800}K",
            "Zo\u{ad}é\u{a0} K",
        ]);
        let bot = pick(&["http://rival/", "http://zoe/wrong", "level:0", "oops", ""]);

        let text = format!(
            "{header}Email,Name,URL,Comment\n{time}{own_email},Zoé K,http://zoe/,\n{time}{rival_email},{name},{bot},{comment}"
        );
        let roster = read_text(&text);
        assert_eq!(
            serde_json::json!(roster.bots),
            serde_json::json!([{"name": "Zoé K", "url": "http://zoe/"}]),
            "{text}"
        );
        assert_says(&roster.problems, 3, &["line 2", "line 3"]);
    }
}

#[test]
fn names_that_look_alike_are_a_problem_and_a_repeated_row_is_none() {
    let alike = read_text("Ants,level:0\nAn\u{200d}ts,level:1\n\u{3164},level:2\nants,level:3");
    assert_says(&alike.problems, 2, &["looks the same", "line 1"]);
    assert_says(&alike.problems, 3, &["no visible character"]);
    assert_eq!(alike.lines, [1, 4]);

    assert_eq!(read_text("z@x.org,Zoé,http://a/\nz@x.org,Zoe\u{301},http://b/").lines, [2]);
    assert_eq!(entrants(&read_text("Ants,http://a/\nAnts,http://a/")), ["Ants=http://a/"]);
}

#[test]
fn an_email_address_is_a_name_only_in_a_chosen_column() {
    for text in ["a@x.org,http://a/", "a@x.org=http://a/", "a@x.org http://a/", "Name,URL\na@x.org,http://a/"]
    {
        assert_eq!(entrants(&read_text(text)), ["=http://a/"], "{text}");
    }
    let resent = "a@x.org,http://a/\nb@x.org,http://b/\na@x.org,http://c/";
    assert_eq!(entrants(&read_text(resent)), ["=http://c/", "=http://b/"]);
    assert_eq!(entrants(&read_with(resent, Some("1"), None)), ["a@x.org=http://c/", "b@x.org=http://b/"]);
}

/// A reader that is quadratic in any of these takes many minutes over it.
#[test]
fn a_repetitive_roster_is_read_in_linear_time() {
    let long = |piece: &str| piece.repeat((1 << 20) / piece.len());
    for (text, bots) in [
        (long("="), 0),
        (long("=level:") + &long(" "), 0),
        (format!("{}Ann,level:0,{}", "a,b\n".repeat(9000), long("=")), 1),
        (format!("Ann,level:0{}\n{}", long(","), long(",\n")), 1),
        (format!("Ann,level:0,{}\n{}", long("x"), "Ann,level:1\n".repeat(9000)), 1),
    ] {
        let began = Instant::now();
        assert_eq!(read_text(&text).bots.len(), bots);
        assert!(began.elapsed() < Duration::from_secs(30), "{}", &text[..20]);
    }
}

#[test]
fn reading_stops_when_the_roster_is_no_longer_wanted() {
    let checked = Cell::new(0);
    let check = |_: &BotSpec| {
        checked.set(checked.get() + 1);
        Ok(())
    };
    let text = "level:0\n".repeat(100);
    assert!(read(&Vec::from(text).into(), &ChosenColumns::default(), check, || checked.get() < 3).is_err());
    assert_eq!(checked.get(), 3);
}
