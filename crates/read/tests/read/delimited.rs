use crate::support::{assert_refused, read, try_read};

#[test]
fn every_way_to_save_a_table_gives_the_same_documents() {
    let saved = [
        "author,text\nann,\"Café, please\"\nbob,No\n",
        "\u{feff}Author;TEXT\r\nann;Café, please\r\n;\r\nbob;No",
        "author\ttext\rann\tCafé, please\rbob\tNo\r",
        "sep=;\nauthor;text;\nann;Café, please;\nbob;No;\n",
        "Spring study,\n,\n# Exported today\n#AUTHID,text\nann,\"Café, please\"\n\n   \nbob,No\nTotal,\n",
        "\"author\", \"text\"\n\"ann\", \"Café, please\"\n bob , No\n",
        "user|words written\nann|Café, please\nbob|No\n",
        "ResponseId,text\nResponse ID,What do you want?\n\"{\"\"ImportId\"\":\"\"a\"\"}\",x\nann,\"Café, please\"\nbob,No\n",
    ];
    for table in saved {
        let flags: &[&str] =
            if table.starts_with("user") { &["--text", "Words_Written"] } else { &[] };
        assert_eq!(read("a.csv", table, flags), ["ann: Café, please", "bob: No"], "{table}");
    }
}

#[test]
fn unicode_text_from_excel_is_a_table() {
    let table = "\u{feff}who\tsaid\r\nann\tI’m naïve\r\n";
    let bytes: Vec<u8> = table.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read("a.txt", &bytes, &["--author", "who", "--text", "said"]), ["ann: I’m naïve"]);
    assert_refused("a.txt", &bytes, &["--text", "sayd"], "Its columns: who, said");
}

#[test]
fn windows_1252_is_found_after_megabytes_of_ascii() {
    let mut bytes = format!("author,text\n{}", "ann,I am plain\n".repeat(100_000)).into_bytes();
    bytes.extend(b"bob,I\x92m at the caf\xe9 again\n");
    assert_eq!(read("a.csv", bytes, &[]).last().unwrap(), "bob: I’m at the café again");
}

#[test]
fn one_broken_byte_does_not_garble_a_utf8_file() {
    let bytes = ["author,text\nann,naïve café\nbob,".as_bytes(), b"\xff\n"].concat();
    assert_refused("a.csv", &bytes, &[], "line 3");
    assert_eq!(read("a.csv", &bytes, &["--skip-bad-rows"]), ["ann: naïve café"]);
    assert_eq!(read("a.csv", &bytes, &["--encoding", "utf-8"])[1], "bob: \u{fffd}");
}

#[test]
fn commas_in_a_table_of_one_column_are_text() {
    assert_eq!(
        read("a.csv", "My study\ntext\nShy, really\nNo\n", &[]),
        ["1: Shy, really", "2: No"]
    );
}

#[test]
fn typed_quotation_marks_stay() {
    assert_eq!(read("a.csv", "author,text\nann,\"Hi\" I said\n", &[]), ["ann: \"Hi\" I said"]);
    assert_eq!(
        read("a.tsv", "author\ttext\nann\t\"Hi\nbob\tBye\n", &[]),
        ["ann: \"Hi", "bob: Bye"]
    );
}

#[test]
fn a_malformed_row_is_reported_with_its_line() {
    let table = "author,text\r\nann,\"Two\r\nlines\"\r\nbob,One, two\r\ncy,Fine\r\n";
    assert_refused("a.csv", table, &[], "line 4: the header has 2 columns and this row has 3");
    let (documents, notes) = try_read("a.csv", table, &["--skip-bad-rows"]).unwrap();
    assert_eq!(documents.iter().map(|document| &document.id).collect::<Vec<_>>(), ["1", "3"]);
    assert!(notes.contains("malformed rows: 1"), "{notes}");
    assert_refused(
        "a.csv",
        "author,text\nann,Fine\n,Whose?\n",
        &[],
        "line 3: the row has text but no author",
    );
}

#[test]
fn an_open_quotation_mark_never_swallows_rows() {
    assert_refused("a.csv", "author,text\nann,\"Cut off\nbob,Mine\n", &[], "line 2: a cell opens");
    assert_refused("a.csv", "author,text\nann,\"Open\nbob,\"Mine\"\n", &[], "runs to line 3");
}

#[test]
fn columns_are_guessed_only_where_one_reading_makes_sense() {
    assert_eq!(read("a.csv", "n,q1\n4,I like to be alone\n", &[]), ["1: I like to be alone"]);
    let two = "q1,q2\nI like to be alone,I hate to be late\n";
    assert_refused("a.csv", two, &[], "It could be: q1, q2");
    assert_refused("a.csv", "user,speaker,text\na,b,Hi\n", &[], "It could be: user, speaker");
    assert_refused("a.csv", two, &["--text", "q3"], "Its columns: q1, q2");
    let (documents, _) = try_read("a.csv", two, &["--text", "Q1,q2"]).unwrap();
    assert_eq!(documents.iter().map(|document| &document.id).collect::<Vec<_>>(), ["1:q1", "1:q2"]);
}

#[test]
fn an_author_with_no_text_is_still_given() {
    assert_eq!(read("a.csv", "author,text\nnull,\n1e5,Hi\n", &[]), ["null: ", "1e5: Hi"]);
}

#[test]
fn each_post_is_found_at_its_offset() {
    let cell = "'@é one ||| twö|||||| three'";
    let (documents, _) = try_read("a.csv", format!("type,posts\nINTJ,{cell}\n"), &[]).unwrap();
    assert_eq!(documents.len(), 3);
    for document in documents {
        let rest: String = cell.chars().skip(document.offset).collect();
        assert!(
            rest.starts_with(&document.text) && !document.text.contains(['|', '\'']),
            "{document:?}"
        );
    }
}

#[test]
fn a_long_document_is_read_and_an_absurd_one_is_refused() {
    let table =
        |megabytes: usize| format!("author,text\nann,{}\n", "I am ok ".repeat(megabytes << 17));
    assert_eq!(try_read("a.csv", table(10), &[]).unwrap().0[0].text.len(), 10 << 20);
    assert_refused("a.csv", table(65), &[], "line 2: the text is longer than the limit of 64 MB");
}

#[test]
fn a_first_row_of_writing_is_no_header() {
    let rows = "p1,I walked to the coast today.\np2,My sister rang me at six again.\n";
    assert_refused("a.csv", rows, &[], "seems to have no header");
    assert_eq!(read("a.csv", format!("id,Tell me about your day.\n{rows}"), &[]).len(), 2);
}
