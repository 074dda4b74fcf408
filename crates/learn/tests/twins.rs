//! Checks each learner and transform against its twin's results, which twins.py stored.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use clap::ValueEnum;
use serde_json::Value;
use traitlens_learn::*;
use traitlens_progress::Progress;

static STORED: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("twins.json")).unwrap());

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn halves() -> [Vec<usize>; 2] {
    [(0..800).collect(), (800..1600).collect()]
}

/// The training rows and the unseen ones.
fn matrices(name: &str) -> [Matrix; 2] {
    let rows = STORED[name].as_array().unwrap().iter();
    let rows = rows.map(|row| row.as_str().unwrap().bytes().map(|digit| digit - b'0'));
    let counts = |row| (0..).zip(Iterator::map(row, f32::from)).filter(|entry| entry.1 > 0.0);
    let matrix = match name {
        "words" => Matrix::from_rows(8, rows.map(|row| row.map(|word| (word.into(), 1.0)))),
        _ => Matrix::from_rows(30, rows.map(counts)),
    };
    halves().map(|rows| matrix.select_rows(&rows))
}

fn targets(name: &str) -> [Target; 2] {
    let task = match name {
        "binary" => Task::Binary,
        "classes" => Task::Classes(3),
        _ => Task::Continuous,
    };
    let values = numbers(&STORED["labels"][name]).into_iter().map(|value| value as f32).collect();
    let target = Target { task, values };
    halves().map(|rows| target.select(&rows))
}

fn predict(learner: Learner, settings: &Settings, task: &str) -> Vec<Vec<f64>> {
    let mut rows = matrices(if learner == Learner::Lstm { "words" } else { "counts" });
    if learner == Learner::Cnn {
        rows = rows.map(|half| Matrix::from_dense(30, (0..800).map(|row| half.dense_row(row))));
    }
    let design = Design { matrix: &rows[0], groups: &halves()[0], blocks: &[10, 20], step: 3 };
    let job = Job { learner, settings, design, progress: &Progress::silent() };
    let fitted = Pipeline::fit(job, &targets(task)[..1]);
    fitted.unwrap()[0].predict(&rows[1])
}

/// scikit-learn's defaults.
fn unweighted() -> Settings {
    Settings { class_weights: Some(ClassWeights::None), penalty: Some(1.0), ..Settings::default() }
}

#[test]
fn every_learner_scores_within_two_hundredths_of_its_twin() {
    let mut gaps = Vec::new();
    for (task, twins) in STORED["scores"].as_object().unwrap() {
        for (name, theirs) in twins.as_object().unwrap() {
            let predictions = predict(Learner::from_str(name, false).unwrap(), &unweighted(), task);
            let ours = targets(task)[1].ranking_score(&predictions).unwrap();
            gaps.push((task, name, ours - theirs.as_f64().unwrap()));
        }
    }
    println!("{gaps:.3?}");
    assert!(gaps.len() == 30 && gaps.iter().all(|gap| gap.2.abs() < 0.02));
}

#[test]
fn the_stack_and_a_search_do_as_well_as_ridge() {
    for task in ["binary", "classes", "continuous"] {
        let score = |learner, settings| {
            targets(task)[1].ranking_score(&predict(learner, &settings, task)).unwrap()
        };
        let floor = STORED["scores"][task]["ridge"].as_f64().unwrap() - 0.01;
        assert!(score(Learner::Stack, Settings::default()) > floor, "{task}");
        let too_few = Settings { select: NonZeroUsize::new(5), ..unweighted() };
        let tuned = score(Learner::Ridge, Settings { tune: true, ..too_few.clone() });
        assert!(tuned > floor && tuned > score(Learner::Ridge, too_few), "{task}");
    }
}

#[test]
fn weights_and_transforms_give_scikit_learns_probabilities() {
    let cases = [
        ("balanced", Settings { penalty: Some(100.0), ..Settings::default() }),
        ("standard", Settings { scale: Some(Scaling::Standard), ..unweighted() }),
        ("quantile", Settings { scale: Some(Scaling::Quantile), ..unweighted() }),
        ("svd", Settings { svd: NonZeroUsize::new(4), ..unweighted() }),
        ("select", Settings { select: NonZeroUsize::new(5), ..unweighted() }),
    ];
    for (name, settings) in cases {
        let ours = predict(Learner::Logistic, &settings, "binary");
        for (ours, theirs) in ours.iter().zip(numbers(&STORED["exact"][name])) {
            assert!((ours[0] - theirs).abs() < 0.02, "{name}: {ours:?} against {theirs}");
        }
    }
}

#[test]
fn principal_components_match() {
    let [training, unseen] = matrices("counts");
    let ours = Projection::pca(&training, 3).apply(&unseen).dense_row(0);
    for (ours, theirs) in ours.iter().zip(numbers(&STORED["exact"]["pca"])) {
        assert!((f64::from(ours.abs()) - theirs).abs() < 1e-3);
    }
}

#[test]
fn p_values_match() {
    let cases = [
        ("f_classes", "classes", SelectionTest::F),
        ("f_continuous", "continuous", SelectionTest::F),
        ("welch", "binary", SelectionTest::T),
    ];
    for (name, task, test) in cases {
        let ours = associations(&matrices("counts")[0], &targets(task)[0], test);
        for (ours, theirs) in ours.iter().zip(numbers(&STORED["exact"][name])) {
            assert!((ours.p() / theirs - 1.0).abs() < 1e-3, "{name}: {ours:?} against {theirs}");
        }
    }
}

#[test]
fn topics_match_held_out_perplexity() {
    let [training, unseen] = matrices("counts");
    let topics = Topics::fit(&training, 4, &Progress::silent()).unwrap();
    let (distributions, mixtures) = (topics.distributions(), topics.apply(&unseen));
    let (mut surprise, mut words) = (0.0, 0.0);
    for (row, mixture) in unseen.rows().zip(mixtures.rows()) {
        for &(word, times) in row {
            let parts = mixture.iter().zip(&distributions);
            surprise -=
                times * parts.map(|(part, topic)| part.1 * topic[word as usize]).sum::<f32>().ln();
            words += times;
        }
    }
    let ratio = f64::from(surprise / words).exp() / STORED["perplexity"].as_f64().unwrap();
    assert!((ratio - 1.0).abs() < 0.05, "{ratio}");
}
