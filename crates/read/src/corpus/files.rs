//! Lists the files that the inputs stand for, and whose each file is.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use traitlens_progress::Progress;
use walkdir::WalkDir;

use super::screenplays::{format_of, is_screenplay};
use crate::columns::{self, tidy_name};
use crate::formats::{extension, is_table_extension, unpacked_name};
use crate::input::{display_name, is_standard_stream};

/// The file that makes a folder a study, whose contents are results and nobody's writing.
pub const STUDY_DATABASE: &str = "study.sqlite";
const PROSE_EXTENSIONS: &[&str] = &["txt", "text", "md", "markdown", ""];
/// Files that describe a folder, and are nobody's writing.
const NOT_WRITING: &[&str] = &["readme", "license", "licence", "author_profiles"];
/// The files that hold the text in a ConvoKit corpus and in Reddit's personal export.
const KNOWN_FOLDERS: &[&[&str]] =
    &[&["utterances.jsonl"], &["utterances.json"], &["comments.csv", "posts.csv"]];

#[derive(Clone)]
pub struct InputFile {
    pub path: PathBuf,
    /// What document ids call the file.
    pub id: String,
    /// The author of all that is in it, if it names none.
    pub owner: String,
    pub in_folder: bool,
}

impl InputFile {
    pub fn named(path: &Path) -> Self {
        let id = match is_standard_stream(path) {
            true => "stdin".to_owned(),
            false => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        Self { path: path.to_owned(), owner: stem(Path::new(&id)), id, in_folder: false }
    }

    fn inside(folder: &Path, path: PathBuf) -> Self {
        let relative = path.strip_prefix(folder).unwrap_or(&path);
        let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
        let owner = if parts.len() > 1 { tidy_name(&parts[0]) } else { stem(&path) };
        Self { id: parts.join("/"), owner, path, in_folder: true }
    }
}

pub fn list(inputs: &[PathBuf], progress: &Progress) -> Result<Vec<InputFile>> {
    ensure!(
        !inputs.is_empty(),
        "no input was given; name a file, a folder, or - for standard input"
    );
    let mut files = Vec::new();
    for input in inputs {
        if input.is_dir() {
            files.extend(list_folder(input, progress)?);
        } else {
            if !is_standard_stream(input) {
                input.metadata().with_context(|| format!("cannot open {}", input.display()))?;
            }
            files.push(InputFile::named(input));
        }
    }
    if inputs.len() > 1 {
        // A file that is named twice would count twice.
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.path.canonicalize().unwrap_or(file.path.clone())));
        if files.iter().map(|file| &file.id).collect::<HashSet<_>>().len() < files.len() {
            files.iter_mut().for_each(|file| file.id = display_name(&file.path));
        }
    }
    Ok(files)
}

fn list_folder(folder: &Path, progress: &Progress) -> Result<Vec<InputFile>> {
    if let Some(paths) = known_folder(folder) {
        return Ok(paths.into_iter().map(|path| InputFile::inside(folder, path)).collect());
    }
    let (mut prose, mut tables, mut others) = (Vec::new(), Vec::new(), Vec::new());
    let mut pdfs = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let is_hidden = |name: &str| name.starts_with(['.', '~']) || name == "__MACOSX";
    for entry in walk.filter_entry(|entry| {
        let is_study = entry.file_type().is_dir() && entry.path().join(STUDY_DATABASE).exists();
        entry.depth() == 0 || !(is_study || is_hidden(&entry.file_name().to_string_lossy()))
    }) {
        let entry = entry.with_context(|| format!("cannot list {}", folder.display()))?;
        if entry.file_type().is_file() {
            let name = stem(entry.path()).to_lowercase();
            let is_dump = name.starts_with("rc_")
                || name.starts_with("rs_")
                || name.ends_with("_comments")
                || name.ends_with("_submissions");
            let group = match extension(entry.path()).as_str() {
                _ if NOT_WRITING.contains(&name.as_str()) => &mut others,
                ending if is_table_extension(ending) || is_dump && ending.is_empty() => &mut tables,
                ending if PROSE_EXTENSIONS.contains(&ending) => &mut prose,
                "pdf" => &mut pdfs,
                _ if format_of(entry.path()).is_some() => &mut prose,
                _ => &mut others,
            };
            group.push(InputFile::inside(folder, entry.into_path()));
        }
    }
    // PDFs are screenplays, unless they are the few that document other writing.
    let writing = || prose.iter().filter(|file| !is_screenplay(&file.path)).count();
    if !pdfs.is_empty() && pdfs.len() + prose.len() > 2 * writing() + tables.len() {
        prose.append(&mut pdfs);
    }
    others.append(&mut pdfs);
    // A table beside a folder's texts is their labels; a text beside its tables is a note.
    let (chosen, rest) =
        if prose.len() >= tables.len() { (prose, tables) } else { (tables, prose) };
    let name = folder.display();
    ensure!(!chosen.is_empty(), "{name} holds no text files (.txt, .md) and no tables");
    if chosen.iter().any(|file| file.id.contains('/')) {
        progress
            .note(format!("Each subfolder of {name} is an author, unless a column names them."));
    }
    others.extend(rest);
    if !others.is_empty() {
        let examples: Vec<&str> = others.iter().take(5).map(|file| file.id.as_str()).collect();
        let (count, examples) = (others.len(), columns::list(&examples));
        progress.note(format!("Files in {name} that were not read: {count} ({examples})."));
    }
    Ok(chosen)
}

fn known_folder(folder: &Path) -> Option<Vec<PathBuf>> {
    let known =
        KNOWN_FOLDERS.iter().find(|names| names.iter().all(|name| folder.join(name).is_file()));
    let paths: Vec<PathBuf> = match known {
        Some(names) => names.iter().map(|name| folder.join(name)).collect(),
        None => {
            [folder.join("data"), folder.to_owned()].iter().flat_map(|data| tweets(data)).collect()
        }
    };

    (!paths.is_empty()).then_some(paths)
}

/// A large X archive goes on in `tweets-part1.js` and so on; an old one says `tweet.js`.
fn tweets(folder: &Path) -> Vec<PathBuf> {
    let files = |stem: &'static str| {
        let parts = (1..).map(move |part| format!("{stem}-part{part}.js"));
        let names = std::iter::once(format!("{stem}.js")).chain(parts);
        names.map(|name| folder.join(name)).take_while(|path| path.is_file())
    };
    files("tweets").chain(files("tweet")).collect()
}

pub fn stem(path: &Path) -> String {
    tidy_name(&unpacked_name(path).file_stem().unwrap_or_default().to_string_lossy())
}
