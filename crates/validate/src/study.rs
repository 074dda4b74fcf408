//! The two tables of a study that validation reads.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use traitlens_analysis::Variable;
use traitlens_read::Table;
use traitlens_stats::Estimate;

/// Every column has a value for each author, and NaN where there is no score.
pub struct Study {
    pub words: Variable,
    pub domains: Vec<Domain>,
    /// How many of the authors the detector's training saw, with their labels.
    pub seen: usize,
}

pub struct Domain {
    pub name: String,
    pub scores: Vec<f64>,
    /// Scores from two random halves of the author's sentences.
    pub halves: Vec<Option<[Estimate; 2]>>,
}

pub fn profiles(folder: &Path) -> Result<Table> {
    let path = folder.join("profiles.csv");
    ensure!(
        path.is_file(),
        "{} is not a study, for it has no profiles.csv; make one with traitlens assess",
        folder.display()
    );
    Table::read(&path)
}

impl Study {
    pub fn read(folder: &Path, profiles: &Table) -> Result<Self> {
        let authors: HashMap<&str, usize> =
            profiles.texts(profiles.column("author")?).into_iter().zip(0..).collect();
        ensure!(
            authors.len() == profiles.len() && !authors.contains_key(""),
            "{} must name each author once; run traitlens assess again",
            profiles.name()
        );
        let names = profiles.columns().iter().filter_map(|name| name.strip_suffix("_percentile"));
        let domain = |name: &str| {
            Ok(Domain {
                name: name.to_owned(),
                scores: numbers(profiles, name)?,
                halves: vec![None; profiles.len()],
            })
        };
        let domains: Vec<Domain> = names.map(domain).collect::<Result<_>>()?;
        ensure!(
            !domains.is_empty(),
            "{} has no scores; run traitlens assess again",
            profiles.name()
        );
        let mut study = Self {
            words: Variable::of_numbers("words", numbers(profiles, "words")?),
            domains,
            seen: 0,
        };
        let halves = folder.join("halves.csv");
        if halves.is_file() {
            let halves = Table::read(&halves)?;
            study.add_halves(&halves, &authors)?;
            study.seen = count_seen(&halves)?;
        }
        Ok(study)
    }

    fn add_halves(&mut self, table: &Table, authors: &HashMap<&str, usize>) -> Result<()> {
        let (first, second) = (estimates(table, "first")?, estimates(table, "second")?);
        let rows = table
            .texts(table.column("author")?)
            .into_iter()
            .zip(table.texts(table.column("domain")?));
        for ((author, domain), halves) in rows.zip(first.into_iter().zip(second)) {
            if let Some(&author) = authors.get(author)
                && let Some(domain) = self.domains.iter_mut().find(|own| own.name == domain)
                && (halves.0.value + halves.1.value).is_finite()
            {
                domain.halves[author] = Some(halves.into());
            }
        }
        Ok(())
    }
}

fn count_seen(halves: &Table) -> Result<usize> {
    let marks = halves.find_column("seen").map(|column| halves.texts(column)).unwrap_or_default();
    let rows = halves.texts(halves.column("author")?).into_iter().zip(marks);
    let seen = rows.filter(|(_, mark)| mark.eq_ignore_ascii_case("true"));
    Ok(seen.map(|(author, _)| author).collect::<HashSet<_>>().len())
}

fn numbers(table: &Table, column: &str) -> Result<Vec<f64>> {
    Ok(table
        .numbers(table.column(column)?)?
        .into_iter()
        .map(|value| value.unwrap_or(f64::NAN))
        .collect())
}

fn estimates(table: &Table, column: &str) -> Result<Vec<Estimate>> {
    let [values, lows, highs] =
        ["", "_low", "_high"].map(|ending| numbers(table, &format!("{column}{ending}")));
    let rows = values?.into_iter().zip(lows?).zip(highs?);
    Ok(rows.map(|((value, low), high)| Estimate { value, low, high }).collect())
}
