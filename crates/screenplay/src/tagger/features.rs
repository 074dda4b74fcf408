//! What the line model sees. It knows no film's words: only form, layout and function words.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::page::{Gap, Line, Page};
use crate::conventions::{is_capitals, is_heading, is_short_title, is_transition, scene_number};

/// Starts the name of a feature whose weights depend on the tag of the line before.
pub const STEP: char = '>';

const WORD_CLASSES: [(&str, &str); 9] = [
    ("I", "i i'm i'll i've i'd me my mine myself"),
    ("you", "you you're you'll you've you'd your yours yourself ya"),
    ("we", "we us our"),
    ("he", "he she his her him himself herself they their them"),
    ("article", "the a an"),
    (
        "talk",
        "oh yeah yes no hey okay ok well please sir what why how gonna don't let's thanks sorry just know think want got was did do",
    ),
    (
        "camera",
        "angle close closeup pov p.o.v shot insert camera montage intercut flashback super title view wide wider reveal series scene end black on back continued revised revision draft",
    ),
    ("time", "day night morning evening afternoon later continuous dawn dusk same"),
    (
        "stage",
        "looks turns takes nods smiles walks stares sits stands enters exits pulls moves beat pause silence toward towards behind suddenly into",
    ),
];

pub fn of_line(page: &Page, at: usize) -> Vec<String> {
    let line = &page.lines[at];
    let (form, gap) = (form(line), gap_above(page, at));
    let below = gap_above(page, at + 1);
    let neighbour =
        |at: Option<usize>| at.and_then(|at| page.lines.get(at)).map_or("none", self::form);
    let (before, after) = (neighbour(at.checked_sub(1)), neighbour(Some(at + 1)));
    let times = page.times_a_cue(line.text).min(3);
    let (speech_margin, name_margin) = page.margins(at);
    let tidy = page.tidy;
    let mut features = vec![
        "any".to_owned(),
        format!("form {form}"),
        format!("form {form} gaps {gap} {below}"),
        format!("form {form} before {before}"),
        format!("form {form} after {after}"),
        format!("form {form} after {after} {below}"),
        format!("form {form} ends {}", ending(line.text)),
        format!("form {form} words {}", line.text.split_whitespace().count().min(7)),
        format!("form {form} cue {times}"),
        format!("cue {times} {below}"),
        format!("width {}", width(page, line)),
        format!("tidy {tidy} speech margin {}", shift(speech_margin, line.indent)),
        format!("tidy {tidy} {form} name margin {}", shift(name_margin, line.indent)),
        format!("aside {} {}", line.in_aside, parentheses(line.text)),
        format!("numbered {} {}", scene_number(line.text).is_some(), is_capitals(line.text)),
        format!("opens {}", opening(page, line.text)),
    ];
    if let Some(next) = page.lines.get(at + 1) {
        features.push(format!("tidy {tidy} {form} next {}", shift(line.indent, next.indent)));
        if line.cue.is_some() {
            features.push(format!("name, next opens {}", opening(page, next.text)));
            features.push(format!("name, next width {}", width(page, next)));
            features.push(format!("name, extension {}", line.text.contains('(')));
            features.extend(classes(next.text).map(|class| format!("name, next has {class}")));
        }
    }
    let capitals = is_capitals(line.text);
    features.extend(classes(line.text).map(|class| format!("has {class} {capitals}")));
    let marks = ["?", "!", " - ", ":"].into_iter().filter(|mark| line.text.contains(mark));
    features.extend(marks.map(|mark| format!("mark {mark} {capitals}")));
    features
}

pub fn of_step(page: &Page, at: usize) -> Vec<String> {
    let Some(before) = at.checked_sub(1).map(|at| &page.lines[at]) else { return Vec::new() };
    let (line, gap) = (&page.lines[at], gap_above(page, at));
    let first_word = line.text.split(' ').next().map_or(0, str::len);
    let had_room = before.length + first_word + 2 < page.speech_width;
    let finished = before.text.ends_with(['.', '!', '?', ')', '"', '-', ':']);
    let parted = line.gap != Gap::None;
    vec![
        format!("{STEP}"),
        format!("{STEP}gap {gap}"),
        format!("{STEP}tidy {} shift {}", page.tidy, shift(before.indent, line.indent)),
        format!("{STEP}parted {parted} finished {finished} room {had_room}"),
        format!("{STEP}form {}", form(line)),
    ]
}

/// An empty line means more in a script that keeps them for the ends of speeches.
fn gap_above(page: &Page, at: usize) -> &'static str {
    match (page.lines.get(at).map_or(Gap::Page, |line| line.gap), page.spacing) {
        (Gap::Page, _) => "page",
        (Gap::Empty, (_, true)) => "loose",
        (Gap::Empty, _) => "empty",
        (Gap::None, (false, _)) => "dense",
        (Gap::None, _) => "none",
    }
}

fn form(line: &Line) -> &'static str {
    let text = line.text;
    match text.chars().find(|c| c.is_alphanumeric() || *c == '(') {
        _ if is_heading(text) => "heading",
        _ if is_transition(text) => "transition",
        Some('(') => "aside",
        _ if line.in_aside => "in-aside",
        _ if line.cue.is_some() => "name",
        _ if is_capitals(text) => "capitals",
        Some(first) if first.is_lowercase() => "lower",
        Some(first) if first.is_uppercase() && is_short_title(text) => "title",
        Some(first) if first.is_uppercase() => "sentence",
        _ => "figure",
    }
}

fn ending(text: &str) -> char {
    match text.chars().next_back() {
        Some(mark @ ('.' | '!' | '?' | ',' | ':' | '-' | ')' | '"')) => mark,
        Some(digit) if digit.is_numeric() => '0',
        _ => 'a',
    }
}

fn parentheses(text: &str) -> &'static str {
    match (text.starts_with('('), text.find(')')) {
        (true, Some(at)) if at + 2 >= text.len() => "whole",
        (true, Some(_)) => "leading",
        (true, None) => "opening",
        (false, Some(at)) if at + 2 >= text.len() => "closing",
        (false, Some(_)) => "inner",
        (false, None) => "none",
    }
}

/// The length against that of a full line of dialogue, in fifths.
fn width(page: &Page, line: &Line) -> String {
    match page.speech_width {
        ..20 | 50.. => "unknown".to_owned(),
        full => (5 * line.length / full).min(8).to_string(),
    }
}

fn shift(from: usize, to: usize) -> &'static str {
    match to as isize - from as isize {
        ..-7 => "far left",
        -7..-2 => "left",
        -2..0 | 1..3 => "near",
        0 => "same",
        3..8 => "right",
        8.. => "far right",
    }
}

/// Action tends to open with a character or a pronoun, and a verb in -s.
fn opening(page: &Page, text: &str) -> String {
    let mut words = text.split_whitespace();
    let (first, second) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
    let kind = match class_of(first) {
        _ if page.cues.contains_key(&first.to_uppercase()) => "character",
        Some(class) => class,
        None => "other",
    };
    let verb =
        second.trim_end_matches(['.', ',']).ends_with('s') && class_of(second) != Some("talk");
    format!("{kind} {verb} {}", first.starts_with(char::is_lowercase))
}

fn classes(text: &str) -> impl Iterator<Item = &'static str> {
    let mut found: Vec<_> = text.split_whitespace().filter_map(class_of).collect();
    found.sort_unstable();
    found.dedup();
    found.into_iter()
}

fn class_of(word: &str) -> Option<&'static str> {
    static CLASSES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let members = |&(class, words): &(&'static str, &'static str)| {
            words.split(' ').map(move |word| (word, class))
        };
        WORD_CLASSES.iter().flat_map(members).collect()
    });
    let word = word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase().replace('’', "'");
    CLASSES.get(word.as_str()).copied()
}
