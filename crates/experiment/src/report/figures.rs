//! ROC curves, confusion matrices, the strongest features and learning curves.

use traitlens_learn::Task;
use traitlens_plot::{
    Axes, Bar, Report, Row, Series, Shading, bars, heat_map, lines, roc, scatter,
};
use traitlens_stats::roc_curve;

use crate::Evaluation;
use crate::evaluation::{Curve, Trial, confusion};

const FEATURES_DRAWN: usize = 16;
const FEATURES_SAVED: usize = 50;

type Strength<'a> = (&'a (usize, String, String), &'a f64);

impl Evaluation {
    pub(super) fn add_figures(&self, report: &mut Report, best: &Trial) {
        for (label, spec) in self.labels.iter().enumerate() {
            report.page().heading(&spec.name);
            if self.trials.len() > 1 {
                report
                    .page()
                    .note(&format!("Where a figure shows one model, it is {}.", best.name()));
            }
            match spec.task {
                Task::Continuous => self.add_scatter(report, label, best),
                _ => self.add_classes(report, label, best),
            }
            self.add_strongest(report, label, best);
        }
        self.add_types(report, best);
        report.saved_table("features", self.strength_rows().into_iter().collect());
        if !self.curves.is_empty() {
            report.page().heading("Learning curves");
            self.curves.iter().for_each(|curve| self.add_curve(report, curve));
            report.saved_table(
                "curves",
                self.curves.iter().flat_map(|curve| self.curve_rows(curve)).collect(),
            );
        }
    }

    fn add_scatter(&self, report: &mut Report, label: usize, trial: &Trial) {
        let (name, target) = (&self.labels[label].name, &self.targets[label]);
        let actual: Vec<f64> = target.values.iter().map(|&value| value.into()).collect();
        let predicted: Vec<f64> =
            trial.outcomes[label].predictions.iter().map(|row| row[0]).collect();
        let figure = scatter(&Axes::new(name, "Predicted", "Actual"), &predicted, &actual);
        report.figure(
            &format!("scatter-{name}"),
            figure,
            "Each prediction comes from a fold that had not seen the row.",
        );
    }

    fn add_classes(&self, report: &mut Report, label: usize, best: &Trial) {
        let (spec, target) = (&self.labels[label], &self.targets[label]);
        let rows = target.labelled_rows();
        let curve = |name: String, trial: &Trial, output: usize, class: usize| {
            let scores: Vec<f64> =
                rows.iter().map(|&row| trial.outcomes[label].predictions[row][output]).collect();
            let is_class: Vec<bool> =
                rows.iter().map(|&row| target.values[row] as usize == class).collect();
            Series::new(name, roc_curve(&scores, &is_class))
        };
        let curves: Vec<Series> = match spec.task {
            Task::Binary => {
                self.trials.iter().map(|trial| curve(self.short_name(trial), trial, 0, 1)).collect()
            }
            _ => (0..)
                .zip(&spec.classes)
                .map(|(class, name)| curve(name.clone(), best, class, class))
                .collect(),
        };
        report.figure(
            &format!("roc-{}", spec.name),
            roc(&spec.name, &curves),
            "ROC curves, with the folds pooled.",
        );
        let counts = confusion(target, &best.outcomes[label].predictions);
        let map = heat_map(
            &Axes::new(&spec.name, "Predicted", "Actual"),
            &spec.classes,
            &spec.classes,
            &counts,
            Shading::Counts,
        );
        report.figure(
            &format!("confusion-{}", spec.name),
            map,
            "Right answers lie on the diagonal.",
        );
    }

    /// Only what tells a trial from the others, so that it fits a legend.
    fn short_name(&self, trial: &Trial) -> String {
        let mut parts = Vec::new();
        if self.trials.iter().any(|other| other.learner != trial.learner) {
            parts.push(trial.learner.to_string());
        }
        if !trial.masked {
            parts.push("type words kept".to_owned());
        }
        if self.trials.iter().any(|other| other.features != trial.features) {
            parts.push(trial.features.clone());
        }
        if parts.is_empty() { trial.learner.to_string() } else { parts.join(", ") }
    }

    fn add_strongest(&self, report: &mut Report, label: usize, trial: &Trial) {
        let spec = &self.labels[label];
        let bar = |((output, group, feature), &strength): Strength| {
            let class = if spec.task.outputs() > 1 {
                format!("{}: ", spec.classes[*output])
            } else {
                String::new()
            };
            let group = group.split(':').next().unwrap_or(group);
            Bar::new(format!("{class}{group} “{feature}”"), strength)
        };
        let mut drawn: Vec<Bar> = strongest(trial, label, FEATURES_DRAWN).map(bar).collect();
        drawn.sort_by(|a, b| b.estimate.value.total_cmp(&a.estimate.value));
        let towards = match spec.task {
            Task::Binary => &spec.classes[1],
            Task::Classes(_) => "the class",
            Task::Continuous => "higher values",
        };
        if !drawn.is_empty() {
            let axes = Axes::new(
                format!("Strongest features of {}", spec.name),
                format!("Pull towards {towards}"),
                "",
            );
            let caption =
                "How far a feature typically moves a test row's score, averaged over the folds.";
            report.figure(&format!("features-{}", spec.name), bars(&axes, &drawn, 0.0), caption);
        }
    }

    fn strength_rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for trial in &self.trials {
            for (label, spec) in self.labels.iter().enumerate() {
                let outputs = spec.outputs();
                rows.extend(strongest(trial, label, FEATURES_SAVED).map(
                    |((output, group, feature), &strength)| {
                        let row = Row::new()
                            .text("label", &outputs[*output])
                            .text("features", trial.feature_name());
                        let row = row.text("learner", trial.learner.to_string());
                        row.text("group", group)
                            .text("feature", feature)
                            .number("strength", strength)
                    },
                ));
            }
        }
        rows
    }

    fn add_curve(&self, report: &mut Report, curve: &Curve) {
        for (at, trial) in curve.points[0].1.iter().enumerate() {
            let series = |(label, spec): (usize, &crate::LabelSpec)| {
                let points = curve
                    .points
                    .iter()
                    .map(|(size, trials)| (*size, self.headline(label, &trials[at])));
                Series::new(format!("{} ({})", spec.name, self.main_metric(label).name()), points)
            };
            let series: Vec<Series> = self.labels.iter().enumerate().map(series).collect();
            let axes = Axes {
                log_x: true,
                ..Axes::new(self.short_name(trial), curve.over, "Score on the test rows")
            };
            report.figure(
                &format!("curve-{}", curve.over),
                lines(&axes, &series, None),
                &trial.name(),
            );
        }
    }

    fn curve_rows(&self, curve: &Curve) -> Vec<Row> {
        let mut rows = Vec::new();
        for (size, trial) in curve
            .points
            .iter()
            .flat_map(|(size, trials)| trials.iter().map(move |trial| (size, trial)))
        {
            for (label, spec) in self.labels.iter().enumerate() {
                for &metric in crate::evaluation::Metric::all_for(spec.task) {
                    let scored = self.scored(label, &trial.outcomes);
                    let (mean, sd) = (scored.mean(metric), scored.sd(metric));
                    let row = Row::new()
                        .text("over", curve.over)
                        .number("size", *size)
                        .text("label", &spec.name);
                    let row = row
                        .text("features", &trial.features)
                        .text("learner", trial.learner.to_string());
                    rows.push(
                        row.text("metric", metric.name()).number("mean", mean).number("sd", sd),
                    );
                }
            }
        }
        rows
    }
}

fn strongest(trial: &Trial, label: usize, count: usize) -> impl Iterator<Item = Strength<'_>> {
    let mut all: Vec<Strength> = trial.outcomes[label].strengths.iter().collect();
    all.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    all.into_iter().take(count)
}
