//! Expected numbers come from SciPy, statsmodels and scikit-learn on the same rows.

use crate::support::Sandbox;

const VALIDITY: &str = "study/validation/validity.csv";

/// Authors 1 to 6 rise in both domains, and author 7 has no score.
fn study(domains: [&str; 2]) -> Sandbox {
    let columns =
        domains.map(|name| format!("{name},{name}_percentile,{name}_low,{name}_high,{name}_cues"));
    let mut profiles = format!("author,words,sentences,{},no_score_reason\n", columns.join(","));
    for (author, score) in (1..).zip([-1.0, -0.5, 0.0, 0.5, 1.0, 1.5]) {
        profiles += &format!("{author},500,40,{score},50,-2,2,3,{score},50,-2,2,3,\n");
    }
    let sandbox = Sandbox::new();
    sandbox.write("study/profiles.csv", profiles + "7,3,1,,,,,0,,,,,0,too little text\n");
    sandbox
}

fn big_five_study() -> Sandbox {
    study(["extraversion", "neuroticism"])
}

#[test]
fn classes_give_an_auc_and_stability_is_reversed() {
    let sandbox = big_five_study();
    sandbox
        .write("labels.csv", "id cEXT Emot\n7 y 3\n6 y 1\n5 y 2.5\n4 n 2\n3 n 4\n2 y 3\n1 n 5\n");
    let outcome = sandbox.run(&["validate", "study", "--labels", "labels.csv"]);
    assert!(outcome.stderr.contains("neuroticism with Emot reversed"), "{}", outcome.stderr);
    assert!(outcome.stdout.contains("The AUC is 0.778"), "{}", outcome.stdout);
    sandbox.assert_numbers(VALIDITY, "auc", &[0.77778, f64::NAN]);
    sandbox.assert_numbers(VALIDITY, "unscored", &[1.0, 1.0]);
    assert!(sandbox.column(VALIDITY, "r")[1].starts_with("0.8791"));
    assert_eq!(
        sandbox.column("study/validation/matrix.csv", "kind")[..2],
        ["convergent", "discriminant"]
    );
}

#[test]
fn types_without_an_author_column_are_joined_by_row() {
    let sandbox = big_five_study();
    sandbox
        .write("forum.csv", "type,posts\nINTJ,a\nenfp,b\nISTP,c\nINFJ,d\nESTJ,e\nENTP,f\nINFP,g\n");
    sandbox.run(&["validate", "study", "--labels", "forum.csv"]);
    assert_eq!(sandbox.column(VALIDITY, "label"), ["type_E"]);
    sandbox.assert_numbers(VALIDITY, "auc", &[0.77778]);
}

#[test]
fn an_author_whose_rows_disagree_is_left_out() {
    let sandbox = big_five_study();
    let types = "user,type\n1,INTJ\n1,intj\n2,ENFP\n2,INFP\n3,ISTP\n4,INFJ\n5,ESTJ\n6,ENTP\n";
    sandbox.write("types.csv", types);
    assert!(
        sandbox.run(&["validate", "study", "--labels", "types.csv"]).stderr.contains("disagree: 1")
    );
    sandbox.assert_numbers(VALIDITY, "auc", &[1.0]);
}

#[test]
fn any_construct_is_matched_by_hand_and_groups_come_from_a_second_table() {
    let sandbox = study(["loneliness", "envy"]);
    sandbox.write("labels.csv", "author,belonging\n1,5\n2,3\n3,4\n4,2\n5,2.5\n6,1\n");
    sandbox.write("people.csv", "author,gender\n1,f\n2,m\n3,f\n4,m\n5,f\n6,m\n");
    let command = ["validate", "study", "--labels", "labels.csv", "--labels", "people.csv"];
    assert!(sandbox.refuse(&command).contains("--match DOMAIN=COL"));
    sandbox
        .run(&[&command[..], &["--match", "Loneliness=-belonging", "--group", "gender"]].concat());
    sandbox.assert_numbers(VALIDITY, "r", &[0.87911]);
    sandbox.assert_numbers("study/validation/gaps_gender.csv", "score_gap", &[-0.5]);
    sandbox.assert_numbers("study/validation/gaps_gender.csv", "unexplained_gap", &[1.17250]);
}

#[test]
fn halves_give_reliability_and_coverage() {
    let sandbox = big_five_study();
    let mut halves =
        "author,domain,first,second,first_low,first_high,second_low,second_high\n".to_owned();
    for (author, (a, b)) in (1..).zip([(-1.0, -1.0), (0.0, 1.0), (1.0, 0.0), (2.0, 3.0)]) {
        let margin = if author == 4 { 0.7 } else { 0.71 };
        halves += &format!(
            "{author},extraversion,{a},{b},{},{},{},{}\n",
            a - margin,
            a + margin,
            b - margin,
            b + margin
        );
    }
    sandbox.write("study/halves.csv", halves);
    sandbox.write("labels.csv", "author,extraversion\n1,5\n2,3\n3,4\n4,2\n");
    sandbox.run(&["validate", "study", "--labels", "labels.csv"]);
    sandbox.assert_numbers("study/validation/reliability.csv", "reliability", &[0.90801, f64::NAN]);
    sandbox.assert_numbers("study/validation/reliability.csv", "coverage", &[0.75, f64::NAN]);
}

#[test]
fn validity_is_split_by_amount_of_text() {
    let (mut profiles, mut labels) =
        ("author,words,calm,calm_percentile\n".to_owned(), "author,calm\n".to_owned());
    for author in 0..40 {
        let is_long = author >= 20;
        profiles += &format!("u{author},{},{},50\n", if is_long { 900 } else { 60 }, author % 2);
        labels += &format!("u{author},{}\n", if is_long { author % 2 } else { author / 2 % 2 });
    }
    let sandbox = Sandbox::new();
    sandbox.write("study/profiles.csv", profiles);
    sandbox.write("labels.csv", labels);
    sandbox.run(&["validate", "study", "--labels", "labels.csv"]);
    sandbox.assert_numbers("study/validation/by_amount.csv", "auc", &[0.5, 1.0]);
}

#[test]
fn labels_of_other_people_or_a_folder_that_is_no_study_are_refused() {
    let sandbox = big_five_study();
    sandbox.write("labels.csv", "author,cEXT\nann,y\nbo,n\n");
    assert!(
        sandbox.refuse(&["validate", "study", "--labels", "labels.csv"]).contains("names none")
    );
    assert!(sandbox.refuse(&["validate", ".", "--labels", "labels.csv"]).contains("not a study"));
}

#[test]
fn authors_whom_training_saw_are_pointed_out() {
    let sandbox = big_five_study();
    sandbox.write("labels.csv", "id,cEXT\n1,n\n2,y\n3,n\n4,n\n5,y\n6,y\n");
    let warnings = ["false", "true"].map(|seen| {
        let rows = ["1,extraversion", "1,neuroticism", "2,extraversion"]
            .map(|row| format!("{row},0,1,-1,1,0,2,{seen}\n"));
        let header = "author,domain,first,second,first_low,first_high,second_low,second_high,seen";
        sandbox.write("study/halves.csv", format!("{header}\n{}", rows.concat()));
        let outcome = sandbox.run(&["validate", "study", "--labels", "labels.csv"]);
        outcome.stderr.contains("fitted on the labels of 2 of these authors")
    });
    assert_eq!(warnings, [false, true]);
}
