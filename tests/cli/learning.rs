//! `features`, `evaluate`, `train` and `predict` on generated authors with planted effects.

use std::fmt::Write;
use std::ops::Range;

use crate::support::Sandbox;

const FILLER: &str = "the a day went and we saw it was on road house tree some time then of to \
    in rain bus shop door table left right old new small";

/// Eight posts an author. Each label has its own sign, and nothing else goes with it:
/// `outgoing` shows in words, `owl` in hours, `age` in how often one word comes, `region` in a
/// subreddit, and `type` in nothing but type words. `coin` shows nowhere.
fn corpus(authors: Range<u64>) -> String {
    let filler: Vec<&str> = FILLER.split_whitespace().collect();
    let mut table =
        "author,text,subreddit,created_utc,score,outgoing,owl,age,region,type,coin\n".to_owned();
    for author in authors {
        let mut random = fastrand::Rng::with_seed(author);
        let [outgoing, owl, coin] = [(); 3].map(|()| random.u8(..2));
        let (age, region) = (random.usize(20..60), ["east", "north", "west"][random.usize(..3)]);
        let code: String = ["EI", "NS", "FT", "JP"]
            .iter()
            .filter_map(|pair| pair.chars().nth(random.usize(..2)))
            .collect();
        for post in 0..8 {
            let mut words: Vec<&str> =
                (0..16).map(|_| filler[random.usize(..filler.len())]).collect();
            words.extend(vec!["garden"; (age + random.usize(..10)) / 10 - 2]);
            let habit = format!("habit{author}");
            words.extend([&code, ["library", "party"][usize::from(outgoing)], &habit]);
            let time = 1_600_041_600
                + 86_400 * post
                + 3600 * (random.u32(..4) + if owl == 1 { 0 } else { 9 });
            let (text, place) =
                (words.join(" "), format!("{},{time}", [region, &code][post as usize % 2]));
            writeln!(
                table,
                "u{author},{text}.,{place},1,{outgoing},{owl},{age},{region},{code},{coin}"
            )
            .unwrap();
        }
    }
    table
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("posts.csv", corpus(0..120));
    sandbox.write("new.csv", corpus(500..560));
    sandbox
}

fn run(sandbox: &Sandbox, line: &str) -> String {
    sandbox.run(&line.split(' ').collect::<Vec<_>>()).stderr
}

fn refuse(sandbox: &Sandbox, line: &str) -> String {
    sandbox.refuse(&line.split(' ').collect::<Vec<_>>())
}

fn numbers(sandbox: &Sandbox, file: &str, column: &str) -> Vec<f64> {
    sandbox.column(file, column).iter().map(|cell| cell.parse().unwrap()).collect()
}

/// Every mean of one metric, in the order of `metrics.csv`.
fn evaluate(sandbox: &Sandbox, options: &str, metric: &str) -> Vec<f64> {
    run(sandbox, &format!("evaluate posts.csv -o out {options}"));
    let means = numbers(sandbox, "out/metrics.csv", "mean").into_iter();
    let named = sandbox.column("out/metrics.csv", "metric").into_iter().zip(means);
    named.filter(|(name, _)| name == metric).map(|(_, mean)| mean).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn every_learner_finds_a_planted_word() {
    let sandbox = sandbox();
    let learners = "majority,stack,logistic,svm,ridge,naive-bayes,complement-bayes,forest,extra-trees,boosting,mlp,lstm";
    let options = format!(
        "--label outgoing --folds 2 --features words --features sequence:6 --learner {learners}"
    );
    let scores = evaluate(&sandbox, &options, "auc");
    assert!(
        scores.len() == 12 && scores[0] == 0.5 && scores[1..].iter().all(|&auc| auc > 0.9),
        "{scores:?}"
    );
    assert!(["party", "library"].contains(&&*sandbox.column("out/features.csv", "feature")[0]));
}

#[test]
fn type_words_are_masked_in_text_and_in_subreddits() {
    let options = "--label type --features words:1-2,chars:2-5,subreddits --learner logistic";
    let sandbox = sandbox();
    let scores = evaluate(&sandbox, &format!("{options} --keep-type-words"), "auc");
    let (masked, kept): (Vec<f64>, Vec<f64>) =
        scores.chunks(2).map(|pair| (pair[0], pair[1])).unzip();
    assert!(mean(&masked) < 0.6 && mean(&kept) > 0.95, "{scores:?}");
    assert_eq!(evaluate(&sandbox, options, "auc"), masked);
    assert_eq!(sandbox.column("out/metrics.csv", "label")[0], "type_E");
}

#[test]
fn nothing_is_learned_from_noise_even_with_selection_and_a_search() {
    let options = "--label coin,type --features words:1-3 --learner logistic --select 20 --tune";
    let scores = evaluate(&sandbox(), options, "auc");
    assert!((mean(&scores) - 0.5).abs() < 0.08, "{scores:?}");
}

#[test]
fn splitting_by_text_rewards_random_labels_and_grouping_does_not() {
    let (sandbox, options) =
        (sandbox(), "--label outgoing --shuffle-labels --features words --learner svm");
    assert!(evaluate(&sandbox, &format!("{options} --unit document"), "auc")[0] < 0.65);
    assert!(evaluate(&sandbox, &format!("{options} --split-by text"), "auc")[0] > 0.9);
}

#[test]
fn each_kind_of_label_is_found_by_the_group_that_holds_its_sign() {
    let sandbox = sandbox();
    let owl = evaluate(
        &sandbox,
        "--label owl --features activity --features style --learner logistic",
        "auc",
    );
    assert!(owl[0] > 0.95 && owl[1] < 0.7, "{owl:?}");
    assert!(evaluate(&sandbox, "--label region --features subreddits:pca=3", "macro_f1")[0] > 0.95);
    sandbox.write("green.dic", "%\n1\tgreen\n%\ngarden*\t1\n");
    let ages = evaluate(
        &sandbox,
        "--label age --features lexicon:green.dic --features topics:5 --curves",
        "r",
    );
    assert!(ages[0] > 0.9 && ages[1] > 0.6, "{ages:?}");
    assert!(sandbox.column("out/curves.csv", "size").contains(&"3".to_owned()));
}

#[test]
fn a_model_needs_nothing_but_its_file() {
    let sandbox = sandbox();
    sandbox.write("green.dic", "%\n1\tgreen\n%\ngarden*\t1\n");
    run(
        &sandbox,
        "train posts.csv --label outgoing,age,region,type --features words:1-2,subreddits,lexicon:green.dic -o m",
    );
    sandbox.write("green.dic", "");
    sandbox.write("new.csv", corpus(500..560) + "silent,,,,,,,,,,\n");
    let notes = run(&sandbox, "predict m new.csv -o p.csv --explain why.csv --top 2 --whole-type");
    assert!(notes.contains("no text: 1") && !notes.contains("trained on"), "{notes}");

    let truth = |column| sandbox.column("new.csv", column).into_iter().step_by(8).take(60);
    let close = |column, limit: f64| {
        let errors = truth(column).zip(sandbox.column("p.csv", column));
        errors
            .map(|(a, b)| (a.parse::<f64>().unwrap() - b.parse::<f64>().unwrap()).abs())
            .sum::<f64>()
            < 60.0 * limit
    };
    assert!(close("outgoing", 0.1) && close("age", 3.0));
    assert!(truth("region").eq(sandbox.column("p.csv", "region").into_iter().take(60)));
    assert_eq!(sandbox.column("p.csv", "type_J")[60], "");
    assert_eq!(sandbox.column("p.csv", "type")[0].len(), 4);
    let reason = &sandbox.column("why.csv", "feature")[0];
    assert!(reason.contains("party") || reason.contains("library"), "{reason}");
    assert!(
        run(&sandbox, "predict m posts.csv -o p.csv").contains("look better than they are: 120")
    );
}

#[test]
fn another_models_predictions_are_features_for_authors_it_has_not_seen() {
    let sandbox = sandbox();
    sandbox.write("others.csv", corpus(100..200));
    run(&sandbox, "train others.csv --label outgoing --features words --learner logistic -o first");
    let notes = run(&sandbox, "train posts.csv --label outgoing --features model:first -o second");
    assert!(notes.contains("was trained on: 20"), "{notes}");
    assert!(evaluate(&sandbox, "--label outgoing --features model:first", "auc")[0] > 0.95);
    sandbox.write("first", "");
    run(&sandbox, "predict second new.csv -o p.csv");
    assert!(numbers(&sandbox, "p.csv", "outgoing").iter().all(|chance| (chance - 0.5).abs() > 0.3));
}

#[test]
fn features_are_written_and_ranked() {
    let sandbox = sandbox();
    run(
        &sandbox,
        "features posts.csv --features words:counts,activity,style -o f.csv --label owl,outgoing --rank r.csv",
    );
    assert_eq!(numbers(&sandbox, "f.csv", "words:counts:."), [8.0; 120]);
    assert_eq!(numbers(&sandbox, "f.csv", "activity:subreddit_entropy"), [1.0; 120]);
    assert!(sandbox.column("r.csv", "feature")[0].starts_with("hour_"));
    let corrected = numbers(&sandbox, "r.csv", "p_corrected");
    assert!(corrected[0] < 1e-6 && corrected[12] > 0.05, "{:?}", &corrected[..14]);
}

#[test]
fn sloan_codes_are_labels_and_action_can_be_kept_apart() {
    let sandbox = Sandbox::new();
    let mut table = "script,scene,character,kind,text,sloan\n".to_owned();
    for number in 0..40 {
        let (code, deed) =
            [("SLOAI", "She takes the keys."), ("RCUEN", "She leaves the keys.")][number % 2];
        writeln!(
            table,
            "film,1,C{number},dialogue,Where are we?,{code}\nfilm,1,C{number},action,{deed},{code}"
        )
        .unwrap();
    }
    sandbox.write("posts.csv", table);
    let options = "--label sloan --features lemmas:dialogue --features lemmas:dialogue,verbs:action --learner nb";
    assert_eq!(evaluate(&sandbox, options, "auc"), [0.5, 1.0].repeat(5));
}

#[test]
fn faults_are_named_and_nothing_is_lost() {
    let sandbox = sandbox();
    sandbox.write("few.csv", corpus(0..4));
    sandbox.write("own.txt", "calm: quiet, still, gentle\n");
    sandbox.write("cut", "traitlens model 1\nabcdefgh");
    sandbox.write("later", "traitlens model 99\nabcdefgh");
    let cases = [
        ("evaluate posts.csv -o out --label nope", "outgoing"),
        ("evaluate few.csv -o out --label owl", "at least 10"),
        ("evaluate posts.csv -o out --label score", "same for everyone"),
        ("evaluate posts.csv -o out --label owl --features wrds", "no such group"),
        ("evaluate posts.csv -o out --label owl --features words:3-1", "must rise"),
        ("evaluate posts.csv -o out --label owl --features words:big", "not an option"),
        ("evaluate posts.csv -o out --label owl --features sequence", "lstm reads"),
        ("evaluate posts.csv -o out --label age --learner naive-bayes", "continuous"),
        ("train posts.csv -o posts.csv --label owl", "is an input"),
        ("train posts.csv -o own.txt --label owl --features vectors:own.txt", "is an input"),
        ("features posts.csv -o own.txt --features style,Vectors:big-five:own.txt", "is an input"),
        ("predict posts.csv new.csv", "not a file that"),
        ("predict cut new.csv", "damaged"),
        ("predict later new.csv", "version 99"),
    ];
    for (line, cause) in cases {
        let message = refuse(&sandbox, line);
        assert!(message.contains(cause), "{line}: {message}");
    }
    assert_eq!(sandbox.column("posts.csv", "author").len(), 960);
}

#[test]
fn the_default_model_and_the_groups_that_need_the_encoder_work() {
    let sandbox = Sandbox::new();
    let lines = [
        ["I love loud parties", "I talk to everyone I meet"],
        ["I avoid crowds", "I keep to myself"],
    ];
    let row = |number: usize| {
        format!(
            "a{number},{} on day {number}.,{}\n",
            lines[number % 2][number / 2 % 2],
            1 - number % 2
        )
    };
    sandbox.write(
        "posts.csv",
        "author,text,outgoing\n".to_owned() + &(0..80).map(row).collect::<String>(),
    );
    let options = "--label outgoing --features embeddings --features cues --features cues:pca --learner logistic,cnn";
    let scores = evaluate(&sandbox, options, "auc");
    assert!(scores.len() == 4 && scores.iter().all(|&auc| auc > 0.9), "{scores:?}");

    run(&sandbox, "train posts.csv --label outgoing -o m");
    sandbox.write(
        "new.csv",
        "author,text\nx,I really enjoy big parties.\ny,I stay away from crowds.\n",
    );
    run(&sandbox, "predict m new.csv -o p.csv");
    let chances = numbers(&sandbox, "p.csv", "outgoing");
    assert!(chances[0] > 0.5 && chances[1] < 0.5, "{chances:?}");
}

#[test]
fn the_order_of_the_rows_changes_no_figure() {
    let sandbox = sandbox();
    let options = "--label coin --features words --learner forest";
    let before = evaluate(&sandbox, options, "auc");
    let table = sandbox.read("posts.csv");
    let mut lines: Vec<&str> = table.lines().collect();
    fastrand::Rng::with_seed(1).shuffle(&mut lines[1..]);
    sandbox.write("posts.csv", lines.join("\n"));
    assert_eq!(evaluate(&sandbox, options, "auc"), before);
}

#[test]
fn a_model_knows_its_authors_by_a_part_of_their_posts() {
    let sandbox = sandbox();
    run(&sandbox, "train posts.csv --label coin --features words --learner logistic -o first");
    let table = sandbox.read("posts.csv");
    sandbox.write("some.csv", Vec::from_iter(table.lines().step_by(4)).join("\n"));
    let refusal = refuse(&sandbox, "evaluate some.csv --label coin --features model:first -o out");
    assert!(refusal.contains("only 0 authors are left"), "{refusal}");
}
