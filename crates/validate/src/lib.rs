//! How well a study's scores agree with questionnaire scores.

mod agreement;
mod amount;
mod criteria;
mod gaps;
mod names;
mod reliability;
mod study;

use std::path::Path;

use anyhow::Result;
use traitlens_analysis::Data;
use traitlens_plot::Report;
use traitlens_progress::Progress;
use traitlens_read::Table;
use traitlens_stats::Correction;

pub use crate::names::{domain_of_letter, is_reversed};
use crate::study::Study;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct ValidateOptions {
    /// The labels' column that names the author [default: guessed]
    #[arg(long, value_name = "COL")]
    pub author: Option<String>,
    /// Match domains and label columns by hand. A minus reverses one: neuroticism=-stability
    /// [default: by the columns' names]
    #[arg(long = "match", value_name = "DOMAIN=COL", value_delimiter = ',')]
    pub matches: Vec<String>,
    /// Also compare the groups in these columns of the labels, such as gender or age
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    pub group: Vec<String>,
    /// How to correct for the number of tests
    #[arg(long, value_enum, default_value_t)]
    pub correction: Correction,
}

/// Sets the study in `folder` against one or more tables of labels.
pub fn validate(
    folder: &Path,
    labels: Vec<Table>,
    options: &ValidateOptions,
    progress: &Progress,
) -> Result<Report> {
    let profiles = study::profiles(folder)?;
    let study = Study::read(folder, &profiles)?;
    let tables = [profiles].into_iter().chain(labels).collect();
    let data = Data::new(tables, options.author.as_deref(), progress)?;
    let criteria = criteria::find(&study, &data, &options.matches, progress)?;

    let mut report = Report::new("Validation against labels");
    if study.seen > 0 {
        let warning = format!(
            "These figures are inflated: the detector's wording weights were fitted on the labels \
             of {} of these authors. Leave out those whom the study's halves.csv marks as seen.",
            study.seen
        );
        report.page().note(&warning);
        progress.note(warning);
    }
    agreement::add_validity(&mut report, &criteria, options.correction)?;
    agreement::add_matrix(&mut report, &study, &criteria);
    reliability::add(&mut report, &study);
    amount::add(&mut report, &study, &criteria);
    for name in &options.group {
        for by in data.in_later_tables(name)? {
            gaps::add(&mut report, &criteria, &by, options.correction)?;
        }
    }
    report.page().note(
        "A score describes what someone wrote. Agreement across a sample does not make it a sound \
         basis for a decision about any one person.",
    );
    Ok(report)
}
