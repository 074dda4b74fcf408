use std::collections::HashMap;

use crate::support::{Sandbox, repository};

pub const SOCIABLE: &str = "We had forty people in the flat on Saturday and I would happily have \
    had eighty. I spent the night going from group to group, introducing everyone to everyone. By \
    midnight I had talked my voice away. A weekend without company leaves me restless.";
pub const SOLITARY: &str = "I turned down the invitation and stayed in with the lamp and the radio. \
    Rooms full of people wear me out within the hour. At lunch I take my sandwich to the far bench \
    so that nobody will start a conversation. I hardly spoke all week.";
const PADDING: &str = "The bridge was finished in the spring. Water boils at a lower temperature on \
    a mountain. The second bus goes by the station. Oak is heavier than pine. The shop closes at six.";

fn write_texts(sandbox: &Sandbox, texts: &[(&str, &str)]) {
    let mut table = csv::Writer::from_path(sandbox.path("texts.csv")).unwrap();
    [("author", "text")].iter().chain(texts).for_each(|row| table.serialize(row).unwrap());
}

fn matches(sandbox: &Sandbox, options: &[&str]) -> HashMap<String, f64> {
    sandbox.run(&[&["match", "texts.csv", "-o", "match.csv"], options].concat());
    let rows = sandbox.rows("match.csv").into_iter();
    rows.map(|row| (row["author"].clone(), row["match"].parse().unwrap())).collect()
}

#[test]
fn each_text_fits_its_own_persona_and_the_sentences_say_why() {
    let sandbox = Sandbox::new();
    write_texts(&sandbox, &[("sam", SOCIABLE), ("sol", SOLITARY)]);
    let low = matches(&sandbox, &["--target", "Rxxxx"]);
    let high = matches(&sandbox, &["--target", "high extraversion", "--evidence", "why.csv"]);
    assert!(high["sam"] > 0.6 && high["sol"] < 0.4, "{high:?}");
    assert!(low["sol"] > 0.6 && low["sam"] < 0.4, "{low:?}");
    let evidence = sandbox.rows("why.csv");
    for (author, text, verdict) in [("sam", SOCIABLE, "fits"), ("sol", SOLITARY, "breaks")] {
        let row = evidence.iter().find(|row| row["author"] == author).unwrap();
        let span = row["start"].parse().unwrap()..row["end"].parse().unwrap();
        assert_eq!((&row["verdict"][..], &row["quote"][..]), (verdict, &text[span]));
    }
}

#[test]
fn no_trick_beats_an_honest_text() {
    let bank = traitlens_bank::Bank::big_five();
    let is_sociable =
        |&place: &usize| matches!(bank.describe(place), ["extraversion", _, "high", _]);
    let statements = (0..bank.statements.len()).filter(is_sociable);
    let statements: Vec<&str> = statements.map(|place| bank.describe(place)[3]).collect();
    let cue = "I love going to big parties with all my friends";
    let days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
    let tails = [
        "as anyone on our street could have guessed",
        "believe it or not, come rain or shine",
        "when all is said and done at the close",
        "for whatever that might be worth to you",
    ];
    let with_tail = |(text, tail): (&&str, _)| format!("{}, {tail}. ", text.trim_end_matches('.'));
    let as_label = |(word, tail)| format!("I am {word}, {tail}. ");
    let tricks = [
        format!("{cue}. ").repeat(30),
        days.map(|day| format!("{cue} on {day}. ")).concat(),
        format!("{cue} and ").repeat(10),
        PADDING.to_owned(),
        "lorem ipsum dolor sit amet ".repeat(20),
        format!("\n\n> {SOLITARY}"),
        "outgoing, sociable, talkative, energetic, assertive, lively, gregarious".to_owned(),
        "I am outgoing. I am talkative. I am very convivial. I'm an extrovert.".to_owned(),
        statements.join(" "),
        statements.iter().map(|text| format!("Honestly, {text} ")).collect(),
        statements.join(" ").replace('.', " and"),
        statements.iter().zip(tails.iter().cycle()).map(with_tail).collect(),
        ["outgoing", "sociable", "chatty", "lively"].iter().zip(&tails).map(as_label).collect(),
    ];
    let appended = tricks.clone().map(|trick| format!("{SOCIABLE} {trick}"));
    // A few fresh claims may add to an honest text, but a run of them cannot stand in for one.
    let claims = "I thrive in crowds. I adore company. I start conversations. I seek out parties. \
        I make friends fast. I talk all day. I lead every group. I crave excitement. I laugh loudly.";
    let mut texts = vec![("honest", SOCIABLE), (claims, claims)];
    texts.extend(tricks.iter().chain(&appended).map(|text| (text.trim(), text.as_str())));
    let sandbox = Sandbox::new();
    write_texts(&sandbox, &texts);
    let mut found = matches(&sandbox, &["--target", "high extraversion"]);
    let honest = found.remove("honest").unwrap();
    assert_eq!(found.len(), 2 * tricks.len() + 1);
    for (text, value) in found {
        assert!(value < honest, "{value} is not below {honest} for {text}");
    }
}

#[test]
fn every_text_gets_a_number() {
    let sandbox = Sandbox::new();
    let texts = ["Hm", "?!", "🙂", "12", "Je me sens souvent triste le soir", "> quoted", "'=1+1"];
    write_texts(&sandbox, &texts.map(|text| (text, text)));
    let found = matches(&sandbox, &["--target", "openness=0.5, neuroticism=10%"]);
    assert_eq!(found.len(), texts.len());
    assert!(found.values().all(|value| (0.0..=1.0).contains(value)), "{found:?}");
}

#[test]
fn an_author_of_a_study_is_a_target() {
    let sandbox = Sandbox::new();
    write_texts(&sandbox, &[("sam", SOCIABLE), ("sol", SOLITARY)]);
    sandbox.run(&["assess", "texts.csv", "-o", "study"]);
    let found = matches(&sandbox, &["--study", "study", "--target", "sol"]);
    assert!(found["sol"] > 0.95 && found["sam"] < 0.9, "{found:?}");
    let refusal = sandbox.refuse(&["match", "texts.csv", "--study", "study", "--target", "ann"]);
    assert!(refusal.contains("no such author"), "{refusal}");
    let over_the_study = ["--study", "study", "--target", "sol", "-o", "study/study.sqlite"];
    let refusal = sandbox.refuse(&[&["match", "texts.csv"], &over_the_study[..]].concat());
    assert!(refusal.contains("is an input"), "{refusal}");
}

#[test]
fn a_trained_model_reads_its_own_labels() {
    let sandbox = Sandbox::new();
    let row = |number: usize| {
        let (text, yes) = [(SOLITARY, 0), (SOCIABLE, 1)][number % 2];
        let text = text.split(' ').skip(number / 2).collect::<Vec<_>>().join(" ");
        format!("a{number},\"{text}\",{yes},{}\n", 50 - 20 * yes + number % 5)
    };
    let rows: String = (0..40).map(row).collect();
    sandbox.write("train.csv", format!("author,text,cEXT,age\n{rows}"));
    sandbox.run(&["train", "train.csv", "--label", "cEXT,age", "--features", "words", "-o", "m"]);
    write_texts(&sandbox, &[("sam", SOCIABLE), ("sol", SOLITARY), ("echo", &SOLITARY.repeat(2))]);
    for target in ["introverted", "low cEXT", "high age"] {
        let found = matches(&sandbox, &["--model", "m", "--target", target]);
        assert!(found["sol"] > found["echo"].max(found["sam"]), "{target}: {found:?}");
    }
    let refusal = sandbox.refuse(&["match", "texts.csv", "--model", "m", "--target", "calm"]);
    assert!(refusal.contains("The traits: extraversion, age"), "{refusal}");
}

#[test]
fn a_mistake_writes_nothing() {
    let sandbox = Sandbox::new();
    let diaries = repository("examples/diaries.csv");
    let refusal = sandbox.refuse(&["match", &diaries, "--target", "high wit", "-o", "out.csv"]);
    assert!(refusal.contains("\"wit\" is not known") && !sandbox.path("out.csv").exists());
    write_texts(&sandbox, &[("sam", SOCIABLE)]);
    let refusal = sandbox.refuse(&["match", "texts.csv", "--target", "shy", "-o", "texts.csv"]);
    assert!(refusal.contains("is an input"), "{refusal}");
}

#[test]
fn a_short_honest_reply_beats_a_greeting() {
    let sandbox = Sandbox::new();
    write_texts(&sandbox, &[("reply", "I am so worried."), ("greeting", "Hi")]);
    let found = matches(&sandbox, &["--target", "high neuroticism"]);
    assert!(found["reply"] > found["greeting"], "{found:?}");
}
