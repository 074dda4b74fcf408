//! A whole table in memory, for banks, labels, lexicons and statistics.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};

use crate::formats::{self, Content, Hints, Place, Row, Selection, Source};
use crate::input::{Input, Meter};
use crate::write::unguarded;
use crate::{columns, numbers};

/// Rows of text under named columns. Every row has a cell for every column.
#[derive(Clone, Debug)]
pub struct Table {
    name: String,
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
    places: Vec<Place>,
}

impl Table {
    /// Reads a table in any format; `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_expecting(path, &[""; 0])
    }

    /// Like `read`. The `expected` columns help to find the header, and may be absent.
    pub fn read_expecting(path: &Path, expected: &[impl AsRef<str>]) -> Result<Self> {
        Self::from_input(Input::open(path, &Meter::default())?, expected)
    }

    /// Reads a file's content. Messages call it `name`.
    pub fn from_bytes(name: &str, bytes: &[u8], expected: &[&str]) -> Result<Self> {
        Self::from_input(Input::from_bytes(name, bytes.to_vec()).unpacked()?, expected)
    }

    /// A table from named columns of equal length. An empty cell is a missing value.
    pub fn from_columns(name: &str, columns: Vec<(String, Vec<String>)>) -> Result<Self> {
        let length = columns.first().map_or(0, |(_, cells)| cells.len());
        let (mut header, mut rows) = (Vec::new(), vec![Vec::new(); length]);
        for (column, cells) in columns {
            let count = cells.len();
            ensure!(count == length, "{name}: \"{column}\" has {count} values, not {length}");
            header.push(column);
            rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        }
        let places = (1..=length as u64).map(Place::Row).collect();
        Ok(Self { name: name.to_owned(), columns: header, rows, places })
    }

    fn from_input(input: Input, expected: &[impl AsRef<str>]) -> Result<Self> {
        let columns = expected.iter().map(|name| name.as_ref().to_owned()).collect();
        let hints = Hints { columns, whole_table: true, ..Hints::default() };
        let Source { name, columns, select, .. } = match formats::open(input, &hints)? {
            Content::Table(source) => source,
            Content::Prose(input) => bail!("{} is not a table", input.name),
        };
        let (mut rows, mut places) = (Vec::new(), Vec::new());
        for row in select(Selection { names: columns.clone(), required: 0 })? {
            let Row { place, mut cells } = row?;
            for cell in &mut cells {
                cell.drain(..cell.len() - unguarded(cell).len());
            }
            if !cells.iter().all(|cell| matches!(cell.trim(), "" | "-")) {
                rows.push(cells);
                places.push(place);
            }
        }
        let mut table = Self { name, columns, rows, places };
        table.drop_thousands_points();
        if table.ends_in_totals() {
            table.rows.pop();
            table.places.pop();
        }
        Ok(table)
    }

    /// Where other columns have decimal commas, `45.779` is a whole number.
    fn drop_thousands_points(&mut self) {
        let is_grouped = |&column: &usize| numbers::could_be_thousands(&self.texts(column));
        let grouped: Vec<usize> = (0..self.columns.len()).filter(is_grouped).collect();
        if !grouped.is_empty()
            && self.rows.iter().flatten().any(|cell| numbers::has_decimal_comma(cell))
        {
            for row in &mut self.rows {
                grouped.iter().for_each(|&column| row[column].retain(|mark| mark != '.'));
            }
        }
    }

    /// Whether the last row is headed "Total" and holds the sum of a column above it.
    fn ends_in_totals(&self) -> bool {
        let is_sum = |column: usize| match self.numbers(column).as_deref() {
            Ok([above @ .., Some(last)]) => {
                (above.iter().flatten().sum::<f64>() - last).abs() < 0.01
            }
            _ => false,
        };
        self.rows.last().is_some_and(|row| columns::is_total(&row[0]))
            && (1..self.columns.len()).any(is_sum)
    }

    pub(crate) fn into_source(self) -> Source {
        let sample = self.rows.iter().take(100).cloned().collect();
        let header = self.columns.clone();
        let select = move |selection: Selection| -> Result<formats::Rows> {
            let at = |name: &String| header.iter().position(|column| column == name);
            let positions: Vec<_> = selection.names.iter().map(at).collect();
            Ok(Box::new(self.places.into_iter().zip(self.rows).map(move |(place, row)| {
                let cell = |at: &Option<usize>| at.map(|at| row[at].clone()).unwrap_or_default();
                Ok(Row { place, cells: positions.iter().map(cell).collect() })
            })))
        };
        Source { name: self.name, columns: self.columns, sample, select: Box::new(select) }
    }

    /// What messages call the table: its file's path.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The data rows, with their cells as written.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Where a data row stands, for messages: `bank.csv, line 7`.
    pub fn place(&self, row: usize) -> String {
        format!("{}, {}", self.name, self.places[row])
    }

    /// A column's position, by its name in any letter case.
    pub fn find_column(&self, name: &str) -> Option<usize> {
        columns::find(&self.columns, name)
    }

    /// Like `find_column`, with an error that lists the columns that exist.
    pub fn column(&self, name: &str) -> Result<usize> {
        columns::require(&self.name, &self.columns, name)
    }

    /// A column's cells, without spaces around them.
    pub fn texts(&self, column: usize) -> Vec<&str> {
        self.rows.iter().map(|row| row[column].trim()).collect()
    }

    /// Like `texts`, with `None` for an empty cell, `NA` and the like.
    pub fn categories(&self, column: usize) -> Vec<Option<&str>> {
        self.texts(column)
            .into_iter()
            .map(|cell| (!numbers::is_missing(cell)).then_some(cell))
            .collect()
    }

    /// A column's numbers, with decimal points or commas, and `None` where one is missing.
    pub fn numbers(&self, column: usize) -> Result<Vec<Option<f64>>> {
        let cells = self.texts(column);
        numbers::parse_column(&cells).map_err(|fault| {
            let (place, name) = (self.place(fault.row), &self.columns[column]);
            let cell = columns::shorten(cells[fault.row]);
            anyhow!("{place}, column \"{name}\": \"{cell}\" {}", fault.cause)
        })
    }
}
