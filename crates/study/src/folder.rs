//! Claims a folder for one run, and never one that holds something else.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub const DATABASE: &str = traitlens_read::STUDY_DATABASE;
pub const PROFILES: &str = "profiles.csv";
pub const FACETS: &str = "facets.csv";
pub const EVIDENCE: &str = "evidence.csv";
pub const HALVES: &str = "halves.csv";
pub const SENTENCES: &str = "sentences.csv";
pub const REPORT: &str = "report.html";
const LOCK: &str = ".lock";
/// How the names of files that were still being written begin.
const DRAFT: &str = ".traitlens-";
/// File managers leave these in folders that people think of as empty.
const LITTER: [&str; 4] = [LOCK, ".DS_Store", "Thumbs.db", "desktop.ini"];

/// Held for as long as the run lasts. The system releases it if the process dies.
pub struct Claim {
    _lock: File,
}

pub fn claim(folder: &Path, inputs: &[PathBuf]) -> Result<Claim> {
    check(folder, inputs)?;
    let shown = folder.display();
    fs::create_dir_all(folder).with_context(|| format!("cannot create the folder {shown}"))?;
    let lock =
        File::create(folder.join(LOCK)).with_context(|| format!("cannot write in {shown}"))?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            bail!("another run is writing to {shown}; wait for it, or give another folder with -o")
        }
        Err(TryLockError::Error(error)) => {
            return Err(error).context(format!("cannot lock {shown}"));
        }
    }
    for name in names(folder)?.into_iter().filter(|name| name.starts_with(DRAFT)) {
        fs::remove_file(folder.join(name))?;
    }
    Ok(Claim { _lock: lock })
}

/// Fails unless the folder is new, empty or a study, and no input is one of its results.
fn check(folder: &Path, inputs: &[PathBuf]) -> Result<()> {
    let shown = folder.display();
    ensure!(
        folder != "-",
        "a study is a folder, so it cannot go to standard output; name one with -o"
    );
    let Ok(absolute) = folder.canonicalize() else { return Ok(()) };
    ensure!(
        absolute.is_dir(),
        "{shown} is a file; a study needs a folder, so give another with -o"
    );
    let mut names = names(folder)?;
    names.retain(|name| !LITTER.contains(&name.as_str()));
    if let Some(other) = names.iter().min().filter(|_| !names.iter().any(|name| name == DATABASE)) {
        bail!(
            "{shown} is not a study and is not empty (it holds {other}); give a new folder with -o"
        );
    }
    let is_inside = |input: &&PathBuf| {
        input.canonicalize().is_ok_and(|path| path.parent() == Some(&absolute) && is_result(&path))
    };
    if let Some(input) = inputs.iter().find(is_inside) {
        bail!(
            "the input {} is a file that this run would replace; move it out of {shown}",
            input.display()
        );
    }
    Ok(())
}

fn is_result(path: &Path) -> bool {
    let results = [DATABASE, PROFILES, FACETS, EVIDENCE, HALVES, SENTENCES, REPORT];
    results.iter().any(|name| path.ends_with(name))
}

fn names(folder: &Path) -> Result<Vec<String>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
}
