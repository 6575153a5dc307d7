use outflank_rules::game::rng::Rng;

use super::*;
use crate::wire::referee::{BotClock, Protocol};

fn read_with(text: &str, name: Option<&str>, bot: Option<&str>) -> Roster {
    let chosen = ChosenColumns { name: name.map(str::to_owned), bot: bot.map(str::to_owned) };
    read(text.as_bytes(), &chosen, |_| Ok(())).unwrap()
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
