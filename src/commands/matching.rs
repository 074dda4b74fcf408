use std::path::PathBuf;

use anyhow::{Result, ensure};
use traitlens_persona::{MatchOptions, Matcher, tables};
use traitlens_progress::Progress;
use traitlens_read::{Corpus, ReadOptions, STUDY_DATABASE, TableWriter, ensure_not_input};

const EXAMPLE: &str = "Example:\n  traitlens match stories.csv --target \"high openness, low extraversion\" -o fit.csv";

/// Score how well each author's text fits a persona, from 0 to 1
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// Files, folders, or - for standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// The persona: words, a SLOAN code, an MBTI type, numbers such as "openness=0.8", or an
    /// author of --study
    #[arg(long, value_name = "PERSONA")]
    target: String,
    /// Take the target from this study's profiles
    #[arg(long, value_name = "DIR")]
    study: Option<PathBuf>,
    /// The table to write: author, match, then each trait's fit
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Also write every sentence that fits, breaks character or is ignored
    #[arg(long, value_name = "FILE")]
    evidence: Option<PathBuf>,
    #[command(flatten)]
    read: ReadOptions,
    #[command(flatten)]
    options: MatchOptions,
}

pub fn run(args: &Args, progress: &Progress) -> Result<()> {
    ensure!(args.evidence.as_ref() != Some(&args.output), "give --evidence and -o different files");
    let corpus = Corpus::open(&args.inputs, &args.read, progress)?;
    let mut inputs = corpus.files().to_vec();
    inputs.extend(args.options.model.clone());
    inputs.extend(args.options.detector.files());
    if let Some(study) = &args.study {
        inputs.extend(["profiles.csv", STUDY_DATABASE].map(|name| study.join(name)));
    }
    args.evidence
        .iter()
        .chain([&args.output])
        .try_for_each(|path| ensure_not_input(path, &inputs))?;

    let matcher = Matcher::load(&args.options, progress)?;
    let target = matcher.target(&args.target, args.study.as_deref())?;
    let aims = target.aims.iter().map(|aim| format!("{} {:.2}", aim.name, aim.level));
    progress.note(format!("The target: {}.", aims.collect::<Vec<_>>().join(", ")));
    let mut matches = TableWriter::create(&args.output, tables::match_columns(&target))?;
    let create = |path| TableWriter::create(path, tables::EVIDENCE_COLUMNS);
    let mut evidence = args.evidence.as_deref().map(create).transpose()?;
    matcher.each_match(corpus, &target, progress, |author, found| {
        if let Some(evidence) = &mut evidence {
            tables::evidence_rows(author, &target, found)
                .try_for_each(|row| evidence.write_row(row))?;
        }
        matches.write_row(tables::match_row(author, found))
    })?;
    evidence.into_iter().chain([matches]).try_for_each(TableWriter::finish)
}
