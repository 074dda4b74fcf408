use std::path::PathBuf;

use anyhow::Result;
use traitlens_assess::{Assessor, DetectorOptions};
use traitlens_progress::Progress;
use traitlens_read::{Corpus, ReadOptions};
use traitlens_review::PassOptions;
use traitlens_study::StudyOptions;

/// Give each author a profile, with the sentences behind every score
#[derive(clap::Args)]
#[command(after_help = "Example:\n  traitlens assess essays.csv --author id --text essay -o study")]
pub struct Args {
    /// Tables, dumps, text files or folders; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The study's folder. Running again on it reads only what is new
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    read: ReadOptions,
    #[command(flatten)]
    detector: DetectorOptions,
    #[command(flatten)]
    study: StudyOptions,
    #[command(flatten)]
    passes: PassOptions,
}

pub fn run(args: &Args, progress: &Progress) -> Result<()> {
    let open = || Corpus::open(&args.inputs, &args.read, progress);
    let mut first = Some(open()?);
    args.passes.check(&args.inputs, &args.study)?;
    let assess = |assessor: &Assessor| {
        let corpus = first.take().map_or_else(open, Ok)?;
        traitlens_study::assess(corpus, &args.read, assessor, &args.output, &args.study, progress)
    };
    let assessor = Assessor::load(&args.detector, progress)?;
    let summary = args.passes.run(assessor, &args.output, assess, progress)?;
    if summary.scored < summary.authors {
        progress.note("The no_score_reason column of profiles.csv says why some have no score.");
    }
    progress.note(format!(
        "Scored {} of {} authors, with {} cue{} in {} sentences. Open {}",
        summary.scored,
        summary.authors,
        summary.cues,
        if summary.cues == 1 { "" } else { "s" },
        summary.sentences,
        args.output.join("report.html").display()
    ));
    Ok(())
}
