use crate::{Aliases, Format, Kind, Script, looks_like_screenplay};

fn script(format: Format, text: &str) -> Script {
    Script::new("test", &format.elements(text).unwrap(), &Aliases::default())
}

fn rows(script: &Script, kind: Kind) -> Vec<String> {
    let lines = script.lines.iter().filter(|line| line.kind == kind);
    lines.map(|line| format!("{}: {}", line.character, line.text)).collect()
}

fn actions(paragraphs: &str) -> Vec<String> {
    let known = "Will shakes his head.\n\nTom shakes his head.\n\nAda shakes her head.";
    let cast = "WILL\nHi.\n\nTOM\nHi.\n\nADA\nHi.";
    let text = format!("{known}\n\n{cast}\n\nINT. HALL - DAY\n\n{paragraphs}");
    rows(&script(Format::Fountain, &text), Kind::Action).split_off(3)
}

/// The characters of a script in which each name speaks in a scene of its own.
fn cast(names: &[&str]) -> Vec<String> {
    let text: String = names.iter().map(|name| format!("INT. HALL\n\n@{name}\nHi.\n\n")).collect();
    script(Format::Fountain, &text).lines.into_iter().map(|line| line.character).collect()
}

#[test]
fn action_belongs_to_its_subject() {
    assert_eq!(
        actions("Will enters. He slams the door. It rains."),
        ["WILL: Will enters. He slams the door."]
    );
    assert_eq!(actions("Will waves to Ada. He grins."), ["WILL: Will waves to Ada. He grins."]);
    assert_eq!(actions("As Tom leaves, Ada sighs."), ["ADA: As Tom leaves, Ada sighs."]);
    assert_eq!(actions("ADA QUILL, 60, slowly rises."), ["ADA: ADA QUILL, 60, slowly rises."]);
    assert_eq!(actions("ADA\nNo.\n\nShe leaves."), ["ADA: She leaves."]);
}

#[test]
fn doubtful_action_belongs_to_no_one() {
    for paragraph in [
        "Will's coat drips.",
        "Will and Ada dance.",
        "Will he jump?",
        "The door hits Will.",
        "Will Junior cries.",
        "ADA\nNo.\n\nHe leaves.",
        "TOM\nGo.\n\nWILL\nNo.\n\nHe leaves.",
    ] {
        assert_eq!(actions(paragraph), [""; 0], "{paragraph}");
    }
    assert_eq!(actions("Will hits Tom. He falls."), ["WILL: Will hits Tom."]);
    assert_eq!(actions("Will sees a man. He runs."), ["WILL: Will sees a man."]);
    assert_eq!(actions("Will waves. She smiles."), ["WILL: Will waves."]);
}

#[test]
fn variants_of_a_name_merge() {
    let variants = [
        "BOB",
        "BOB (V.O.)",
        "BOB (CONT'D)",
        "BOB (cont’d)",
        "Bob",
        "BOB V.O.",
        "B OB",
        "BOB'S VOICE",
        "BOB QUILL",
    ];
    assert_eq!(cast(&variants), ["BOB"; 9]);
    assert_eq!(cast(&["QUILL", "DR. QUILL"]), ["QUILL"; 2]);
    assert_eq!(cast(&[&["TOBIAS"; 10][..], &["TOBAIS"]].concat()), ["TOBIAS"; 11]);
    assert_eq!(cast(&["ADA", "BOB", "ADA/BOB"]), ["ADA", "BOB", "ADA", "BOB"]);
}

#[test]
fn other_people_do_not_merge() {
    let names = [
        "BOB",
        "YOUNG BOB",
        "BOB JR.",
        "BOB'S MOTHER",
        "QUILL",
        "MRS. QUILL",
        "COP",
        "COP 2",
        "VOICE",
        "FEMALE VOICE",
    ];
    assert_eq!(cast(&names), names);
    let family = ["QUILL", "ADA QUILL", "BOB QUILL"];
    assert_eq!(cast(&family), family);
}

#[test]
fn page_furniture_and_columns_are_not_speech() {
    let text = "\
12   INT. KITCHEN - NIGHT                                  12

                    ADA
          I counted every tin on the shelf             *
                    (MORE)

                                              (CONTINUED)

                                                       7.
12   CONTINUED:                                            12

                    ADA (CONT'D)
          and then I counted them again.

                    TOBIAS
          42.

12A  EXT. GALLERY - DAWN                                  12A

          ADA                           TOBIAS
     Look north, you               I see a sail!
     great fool.
";
    let script = script(Format::Plain, text);
    let expected = [
        "ADA: I counted every tin on the shelf and then I counted them again.",
        "TOBIAS: 42.",
        "ADA: Look north, you great fool.",
        "TOBIAS: I see a sail!",
    ];
    assert_eq!(rows(&script, Kind::Dialogue), expected);
    let scenes: Vec<_> =
        script.scenes.iter().map(|scene| [&scene.number, &scene.heading]).collect();
    assert_eq!(scenes, [["12", "INT. KITCHEN - NIGHT"], ["12A", "EXT. GALLERY - DAWN"]]);
}

#[test]
fn a_title_page_is_no_speech() {
    let text = "THE LEDGER\nWritten by the keeper\n\nINT. HALL - DAY\n\nADA\nBy all means.\n";
    assert_eq!(rows(&script(Format::Plain, text), Kind::Dialogue), ["ADA: By all means."]);
    let prologue = "ADA\nBy all means.\n\nINT. HALL - DAY\n\nADA\nCome in.\n";
    assert_eq!(rows(&script(Format::Plain, prologue), Kind::Dialogue).len(), 2);
}

#[test]
fn final_draft_keeps_only_the_script() {
    let xml = r#"<FinalDraft><Content>
        <Paragraph Type="Scene Heading" Number="7"><SceneProperties><Summary>
            <Paragraph><Text>Ada hides.</Text></Paragraph></Summary></SceneProperties>
            <Text>Int. Hall</Text></Paragraph>
        <Paragraph Type="Character"><Text>Ada</Text></Paragraph>
        <Paragraph Type="Dialogue"><Text>Salt &amp; </Text><Text Style="Bold">pepper</Text></Paragraph>
        </Content><TitlePage><Content><Paragraph><Text>Ada wins.</Text></Paragraph></Content></TitlePage>
        </FinalDraft>"#;
    let script = script(Format::FinalDraft, xml);
    assert_eq!(
        script.rows().collect::<Vec<_>>(),
        [["test", "7", "ADA", "dialogue", "Salt & pepper"]]
    );
    assert!(Format::FinalDraft.elements(&xml[..300]).is_err());
}

#[test]
fn prose_and_interviews_are_not_screenplays() {
    let talk = "HOST\nHow was it?\n\nGUEST\nFine.\n\n".repeat(5);
    assert!(!looks_like_screenplay(&talk));
    assert!(!looks_like_screenplay(&talk.replace("HOST", "INT")));
    assert!(looks_like_screenplay(&format!("INT. STUDIO - DAY\n\n{talk}")));
    let essay = "I wrote a scene once.\n".repeat(500);
    assert!(!looks_like_screenplay(&format!("{essay}INT. STUDIO - DAY\n\n{talk}")));
}

#[test]
fn any_text_gets_one_tag_a_line() {
    let pieces = [
        "\n", "\n\n", "\r\n", "      ", "\t", "ADA", "É", "(", ")", "/*", "*/", "[[", "]]",
        "INT. ", "12", "He runs.", ", ", "\u{c}", "’", "@", ".",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let text: String = (0..random.usize(..40)).filter_map(|_| random.choice(pieces)).collect();
        for format in [Format::Plain, Format::Fountain] {
            let elements = format.elements(&text).unwrap();
            let tags = elements.iter().filter(|element| element.own_line).count();
            assert_eq!(tags, text.lines().count(), "{text:?}");
            let script = Script::new("test", &elements, &Aliases::default());
            assert!(script.rows().flatten().all(|cell| !cell.is_empty()), "{text:?}");
        }
    }
}

#[test]
fn names_need_not_be_in_capitals() {
    let speech = |name| format!("{:20}{name}\n{:10}Is the lamp lit yet?\n\n", "", "");
    let speeches = ["Ada", "Tobias (O.S.)", "Ada", "Tobias"].map(speech).concat().repeat(2);
    let text = format!("INT. LIGHTHOUSE - NIGHT\n\nRain beats on the glass.\n\n{speeches}");
    assert!(looks_like_screenplay(&text));
    let dialogue = rows(&script(Format::Plain, &text), Kind::Dialogue);
    assert_eq!(dialogue[..2], ["ADA: Is the lamp lit yet?", "TOBIAS: Is the lamp lit yet?"]);
    assert_eq!(dialogue.len(), 8);
}
