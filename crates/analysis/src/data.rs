//! Tables joined by author, and their columns by name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use traitlens_plot::count;
use traitlens_progress::Progress;
use traitlens_read::Table;

use crate::source::Source;
use crate::variable::{Kind, Variable, names};

/// What a folder stands for: a study's profiles, or the scores of `vectors`.
const FOLDER_TABLES: [&str; 2] = ["profiles.csv", "scores.csv"];
/// Columns of our own tables that describe a score and are not one.
const COMPANION_ENDINGS: [&str; 6] = ["_percentile", "_low", "_high", "_cues", "_quoted", "_flag"];
const COUNTS: [&str; 3] = ["words", "sentences", "words_used"];

/// The cases of one table are its rows. The cases of several are the authors of the first that
/// names any.
pub struct Data {
    sources: Vec<Source>,
    pub(crate) progress: Progress,
}

impl Data {
    /// The file that a path on the command line stands for.
    pub fn file(path: &Path) -> Result<PathBuf> {
        if !path.is_dir() {
            return Ok(path.to_owned());
        }
        FOLDER_TABLES.iter().map(|name| path.join(name)).find(|file| file.is_file()).with_context(
            || {
                format!(
                    "{} has no {}; name a table in it",
                    path.display(),
                    FOLDER_TABLES.join(" or ")
                )
            },
        )
    }

    pub fn new(mut tables: Vec<Table>, author: Option<&str>, progress: &Progress) -> Result<Self> {
        ensure!(!tables.is_empty(), "name at least one table");
        for table in &tables {
            ensure!(!table.is_empty(), "{} has no rows under its header", table.name());
        }
        if let Some(name) = author
            .filter(|name| !name.is_empty() && tables.iter().all(|t| t.find_column(name).is_none()))
        {
            tables[tables.len() - 1].column(name)?;
        }
        let mut sources = match tables.len() {
            1 => vec![alone(tables.remove(0), author, progress)],
            _ => joined(tables, author, progress)?,
        };
        let qualifiers: HashSet<&String> = sources.iter().map(|source| &source.qualifier).collect();
        if qualifiers.len() < sources.len() {
            sources.iter_mut().zip(1..).for_each(|(source, n)| source.qualifier += &format!("{n}"));
        }
        Ok(Self { sources, progress: progress.clone() })
    }

    pub fn cases(&self) -> usize {
        self.sources[0].cases
    }

    /// A number for each case, shared by the rows of one author.
    pub(crate) fn authors(&self) -> Vec<usize> {
        let mut numbers: Vec<usize> = (0..self.cases()).collect();
        if let [Source { table, key: Some(key), .. }] = &self.sources[..] {
            let mut first_rows = HashMap::new();
            for (row, name) in
                table.texts(*key).into_iter().enumerate().filter(|(_, name)| !name.is_empty())
            {
                numbers[row] = *first_rows.entry(name).or_insert(row);
            }
        }
        numbers
    }

    /// The columns that `names` stand for, each once.
    pub fn variables(&self, names: &[String]) -> Result<Vec<Variable>> {
        let mut all = Vec::new();
        for name in names {
            all.extend(self.find(name.trim(), &self.sources)?);
        }
        let mut seen = HashSet::new();
        all.retain(|variable| seen.insert(variable.name.clone()));
        Ok(all)
    }

    pub fn variable(&self, name: &str) -> Result<Variable> {
        only(name, self.find(name, &self.sources)?)
    }

    /// Like `variables`, looking only in the first table.
    pub fn in_first_table(&self, name: &str) -> Result<Vec<Variable>> {
        self.find(name, &self.sources[..1])
    }

    /// Like `variables`, looking only in the tables after the first.
    pub fn in_later_tables(&self, name: &str) -> Result<Vec<Variable>> {
        self.find(name, &self.sources[1..])
    }

    /// Each later table with the place and name of each column but the authors'.
    pub fn later_columns(&self) -> impl Iterator<Item = (&Table, usize, &String)> {
        self.sources[1..]
            .iter()
            .flat_map(|s| s.columns().map(|(column, name)| (&s.table, column, name)))
    }

    /// One of `later_columns`.
    pub fn column_of(&self, table: &Table, column: usize) -> Result<Vec<Variable>> {
        let source = self.sources.iter().find(|source| std::ptr::eq(&source.table, table));
        source.context("the table is not one of those joined")?.read(column, &self.progress)
    }

    /// The named columns or, with none named, every score that is not one of `others`.
    pub(crate) fn chosen(&self, wanted: &[String], others: &[Variable]) -> Result<Vec<Variable>> {
        if !wanted.is_empty() {
            return self.variables(wanted);
        }
        let mut scores: Vec<Variable> =
            self.sources.iter().flat_map(|source| self.scores(source)).collect();
        scores.retain(|score| others.iter().all(|other| other.name != score.name));
        ensure!(
            !scores.is_empty(),
            "no column of numbers is left to analyse; name columns with --columns"
        );
        self.progress.note(format!(
            "Using the columns {}. Choose others with --columns.",
            listed(&names(&scores))
        ));
        Ok(scores)
    }

    fn scores(&self, source: &Source) -> Vec<Variable> {
        let is_companion = |name: &str| {
            let mut scores =
                COMPANION_ENDINGS.iter().filter_map(|ending| name.strip_suffix(ending));
            COUNTS.contains(&name) || scores.any(|score| source.table.find_column(score).is_some())
        };
        let mut scores = Vec::new();
        for (column, _) in
            source.columns().filter(|(_, name)| !name.is_empty() && !is_companion(name))
        {
            match source.read(column, &Progress::silent()) {
                Ok(found) => {
                    scores.extend(found.into_iter().map(|found| self.qualified(source, found)))
                }
                Err(error) => self.progress.note(format!("Left out {error}.")),
            }
        }
        scores.retain(|score| {
            score.kind == Kind::Numbers && score.values.iter().any(|v| !v.is_nan())
        });
        scores
    }

    fn find(&self, name: &str, sources: &[Source]) -> Result<Vec<Variable>> {
        let (mut found, mut holders) = (Vec::new(), Vec::new());
        for source in sources {
            let own = name.strip_prefix(&source.qualifier).and_then(|rest| rest.strip_prefix('.'));
            let variables = source.find(own.unwrap_or(name), &self.progress)?;
            holders.extend(variables.first().map(|_| format!("{}.{name}", source.qualifier)));
            found.extend(variables.into_iter().map(|variable| self.qualified(source, variable)));
        }
        if found.is_empty() {
            let columns = |source: &Source| {
                format!("{} has {}", source.table.name(), listed(source.table.columns()))
            };
            let tables: Vec<String> = sources.iter().map(columns).collect();
            bail!("there is no column \"{name}\". {}", tables.join("; "));
        }
        ensure!(
            holders.len() == 1 || name.contains('*'),
            "several tables have \"{name}\"; write {}",
            holders.join(" or ")
        );
        Ok(found)
    }

    fn qualified(&self, source: &Source, mut variable: Variable) -> Variable {
        let mut others = self.sources.iter().filter(|other| other.qualifier != source.qualifier);
        if others.any(|other| other.table.find_column(&variable.name).is_some()) {
            variable.name = format!("{}.{}", source.qualifier, variable.name);
        }
        variable
    }
}

pub(crate) fn only(name: &str, mut found: Vec<Variable>) -> Result<Variable> {
    ensure!(
        found.len() == 1,
        "\"{name}\" stands for several columns; name one of {}",
        listed(&names(&found))
    );
    Ok(found.remove(0))
}

fn author_column(table: &Table, author: Option<&str>) -> Option<usize> {
    author.and_then(|name| table.find_column(name)).or_else(|| table.usual_author_column())
}

fn distinct_names(table: &Table, column: usize) -> Vec<String> {
    let mut seen = HashSet::new();
    let names =
        table.texts(column).into_iter().filter(|name| !name.is_empty() && seen.insert(*name));
    names.map(str::to_owned).collect()
}

fn alone(table: Table, author: Option<&str>, progress: &Progress) -> Source {
    let (key, rows) = (author_column(&table, author), table.len());
    if let Some(authors) =
        key.map(|key| distinct_names(&table, key).len()).filter(|&authors| authors < rows)
    {
        let (rows, authors) = (count(rows), count(authors));
        progress.note(format!(
            "The {rows} rows come from {authors} authors. Each row counts as a separate case."
        ));
    }
    Source::new(table, key, (0..rows).map(Some).collect(), rows)
}

fn joined(tables: Vec<Table>, author: Option<&str>, progress: &Progress) -> Result<Vec<Source>> {
    let named = tables.iter().find_map(|table| Some((table, author_column(table, author)?)));
    let first_column = &tables[0].columns()[0];
    let is_shared = tables.iter().all(|table| table.find_column(first_column) == Some(0))
        && distinct_names(&tables[0], 0).len() == tables[0].len();
    let (anchor, key) = named.or(is_shared.then_some((&tables[0], 0))).context(
        "the tables are joined by author, and none has a usual name for that column; name it with --author",
    )?;
    let (authors, preferred) = (distinct_names(anchor, key), anchor.columns()[key].clone());
    let anchor_name = anchor.name().to_owned();
    let join = |table: Table| {
        let by_row = author == Some("") && table.name() != anchor_name;
        let own =
            author.filter(|name| by_row || table.find_column(name).is_some()).unwrap_or(&preferred);
        let (key, case_of_row) = table.match_authors(Some(own), &authors)?;
        let source = Source::new(table, key, case_of_row, authors.len());
        report_join(&source, &authors, progress).map(|()| source)
    };
    tables.into_iter().map(join).collect()
}

fn report_join(source: &Source, authors: &[String], progress: &Progress) -> Result<()> {
    let name = source.table.name();
    let matched = source.case_of_row.iter().flatten().collect::<HashSet<_>>().len();
    let strangers = source.case_of_row.iter().filter(|case| case.is_none()).count();
    ensure!(
        matched > 0,
        "{name} names none of the other table's authors, such as {}; name its author column with --author",
        listed(&authors[..authors.len().min(3)])
    );
    let by = source.key.map_or("row number", |key| &source.table.columns()[key]);
    if matched < authors.len() || strangers > 0 || by != "author" {
        let others = if strangers > 0 {
            format!(", and {} rows of other people", count(strangers))
        } else {
            String::new()
        };
        let (matched, all) = (count(matched), count(authors.len()));
        progress
            .note(format!("Joined {name} by {by}: it has {matched} of the {all} authors{others}."));
    }
    Ok(())
}

/// Names for a message, cut short if there are very many.
pub(crate) fn listed(names: &[String]) -> String {
    const MOST: usize = 40;
    match names.split_at_checked(MOST) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
