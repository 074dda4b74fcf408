use traitlens_progress::Progress;
use traitlens_read::{Corpus, ReadOptions, Table};

use crate::support::{PEOPLE, assert_refused, fixture, flags, folder, read, read_path, said};

#[test]
fn every_format_gives_the_same_documents() {
    let options = ReadOptions::default().with_extra(&["GROUP".to_owned()]);
    let long = ["I water the ferns at the café before nine."; 20].join(" ");
    for name in PEOPLE {
        let (documents, _) = read_path(&fixture(name), &options).unwrap();
        let expected = [
            "007: I’m shy, so I said \"no\".",
            &format!("NA: {long}"),
            "007: Two lines;\nboth mine.",
        ];
        assert_eq!(said(&documents), expected, "{name}");
        assert_eq!(
            (documents[0].created, &*documents[1].extra[0]),
            (Some(1_706_659_200), "treated"),
            "{name}"
        );
    }
}

#[test]
fn every_format_gives_the_same_numbers_from_memory() {
    for name in PEOPLE {
        let table = Table::from_bytes(name, &std::fs::read(fixture(name)).unwrap(), &[]).unwrap();
        let worry = table.numbers(table.column("Worry").unwrap()).unwrap();
        assert_eq!(worry, [Some(3.5), None, Some(-2.0)], "{name}");
    }
}

#[test]
fn a_sheet_can_be_named() {
    let error = read_path(&fixture("people.xlsx"), &flags(&["--sheet", "Data"])).unwrap_err();
    assert!(error.to_string().contains("Its sheets: Notes, Answers"), "{error}");
}

#[test]
fn tables_with_unfamiliar_names_are_sniffed() {
    for content in
        ["code  a b\nx 1.5 2\ny 3 4\n", "Scores;;\ncode;a;b\nx;1,5;2\ny;3;4\nTotal;4,5;6\n"]
    {
        let table = Table::from_bytes("t", content.as_bytes(), &[]).unwrap();
        assert_eq!(table.numbers(table.column("A").unwrap()).unwrap(), [Some(1.5), Some(3.0)]);
        assert!(table.numbers(0).unwrap_err().to_string().contains("column \"code\": \"x\""));
    }
}

#[test]
fn json_in_its_usual_shapes() {
    let shapes = [
        "{\"user\": 7, \"text\": \"Hi\", \"age\": NaN}\n\0\0\n{\"TEXT\": \"\\u0042ye\", \"user\": \"b\"}",
        "[{\"user\":7,\"text\":\"Hi\"},{\"user\":\"b\",\"text\":\"Bye\"}]",
        "{\"count\": 2,\n \"data\": [{\"user\":7,\"text\":\"Hi\"},\n{\"user\":\"b\",\"text\":[\"Bye\"]}]}",
        "{\n\"user\":7,\"text\":\"Hi\"}\n{\n\"user\":\"b\",\"text\":\"Bye\"}",
    ];
    for json in shapes {
        assert_eq!(read("a.json", json, &[]), ["7: Hi", "b: Bye"], "{json}");
    }
    let nested = r#"{"by": {"name": "ann"}, "text": "Half \ud83d a pair"}"#;
    assert!(read("a.jsonl", nested, &["--author", "by.name"])[0].starts_with("ann: Half \u{fffd}"));
}

#[test]
fn a_long_dump_keeps_its_order_and_its_line_numbers() {
    let line = |number| match number {
        30_000 => "{broken}\n".to_owned(),
        _ => format!("{{\"author\": {number}, \"text\": \"I said {number}\"}}\n"),
    };
    let dump: String = (1..=50_000).map(line).collect();
    assert_refused("a.jsonl", &dump, &[], "line 30000: not valid JSON");
    let expected = (1..=50_000)
        .filter(|&number| number != 30_000)
        .map(|number| format!("{number}: I said {number}"));
    assert!(read("a.jsonl", &dump, &["--skip-bad-rows"]).into_iter().eq(expected));
}

#[test]
fn broken_json_is_refused_with_its_place() {
    let good = "{\"text\": \"Hi\"}";
    assert_refused(
        "a.jsonl",
        format!("{good}\n\n{{\"text\": \"Cu"),
        &[],
        "line 3: the JSON record is cut short",
    );
    assert_refused("a.json", format!("[{good},{good},"), &[], "cut short after row 2");
    let deep = format!("{good}\n{{\"x\":{}1{}}}\n", "[".repeat(100_000), "]".repeat(100_000));
    assert_refused("a.jsonl", deep, &[], "line 2: the JSON is nested past the limit");
}

#[test]
fn row_mode_drops_and_splits_nothing() {
    let files = folder(&[("a.txt", "One\r\n\r\n[removed]\n"), ("b.csv", "text\na|||b\n\"\"\n")]);
    let inputs = ["a.txt", "b.csv"].map(|name| files.path().join(name));
    let mut corpus =
        Corpus::open_rows(&inputs, &ReadOptions::default(), &Progress::silent()).unwrap();
    let texts: Vec<String> = corpus.by_ref().map(|document| document.unwrap().text).collect();
    assert_eq!(texts, ["One", "", "[removed]", "a|||b", ""]);
    assert_eq!(corpus.share_read(), 1.0);
}

#[test]
fn a_table_in_memory_is_a_corpus() {
    let column =
        |name: &str, cells: [&str; 2]| (name.to_owned(), cells.map(str::to_owned).to_vec());
    let table =
        Table::from_columns("frame", vec![column("text", ["Hi", ""]), column("user", ["a", "b"])]);
    let corpus =
        Corpus::from_table(table.unwrap(), &ReadOptions::default(), &Progress::silent()).unwrap();
    assert_eq!(said(&corpus.map(Result::unwrap).collect::<Vec<_>>()), ["a: Hi", "b: "]);
}

#[test]
fn json_with_its_names_apart_is_a_table() {
    let json = r#"{"columns":["user","text"],"index":[0,1],"data":[[7,"Hi \"all\""],[8,"Bye"]]}"#;
    assert_eq!(crate::support::read("a.json", json, &[]), ["7: Hi \"all\"", "8: Bye"]);
}
