//! Takes the wanted fields from one JSON record, and builds nothing for the others.
//! A nested field is a column named by its path: `user.name`.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::input::MIXED_ENCODING;
use crate::limits;

/// How many levels of nested fields become columns.
const COLUMN_DEPTH: usize = 3;

/// The cells of many records, in one string.
#[derive(Default)]
pub struct Cells {
    text: String,
    spans: Vec<Range<usize>>,
}

impl Cells {
    pub fn copy(&self, cells: Range<usize>) -> Vec<String> {
        self.spans[cells].iter().map(|span| self.text[span.clone()].to_owned()).collect()
    }
}

pub struct Fields {
    paths: Vec<String>,
    /// For each first byte of a key, a bit for each key length (modulo 64) that may be wanted.
    /// It turns away nearly all of a Reddit record's seventy keys with one look.
    lengths: [u64; 256],
}

impl Fields {
    pub fn new(paths: &[String]) -> Self {
        let mut lengths = [0; 256];
        for path in paths {
            let dots = path.match_indices('.').map(|(at, _)| at);
            for length in dots.chain([path.len()]) {
                lengths[first_byte(path.as_bytes())] |= 1 << (length % 64);
            }
        }
        Self { paths: paths.to_vec(), lengths }
    }

    pub fn len(&self) -> usize {
        self.paths.len()
    }

    pub fn read(&self, record: &[u8]) -> Result<Vec<String>, String> {
        let mut cells = Cells::default();
        self.read_into(record, &mut cells).map(|()| cells.copy(0..self.len()))
    }

    /// Adds a cell for each field, or none if the record is bad.
    pub fn read_into(&self, record: &[u8], cells: &mut Cells) -> Result<(), String> {
        check_depth(record)?;
        let (first, Cells { text, spans }) = (cells.spans.len(), &mut *cells);
        spans.resize(first + self.len(), 0..0);
        let take = |key: &[u8], value| {
            for (path, span) in self.paths.iter().zip(&mut spans[first..]) {
                if first_byte(path.as_bytes()) == first_byte(key)
                    && let Some(value) = follow(path.as_bytes(), key, value)
                {
                    let start = text.len();
                    add_text(value, text);
                    *span = start..text.len();
                }
            }
        };
        let Err(error) = each_field(record, |key| self.may_want(key), take) else { return Ok(()) };
        cells.spans.truncate(first);
        if !record.contains(&0) {
            return Err(explain(record, &error));
        }
        self.read_into(&record.iter().copied().filter(|&byte| byte != 0).collect::<Vec<_>>(), cells)
    }

    fn may_want(&self, key: &[u8]) -> bool {
        self.lengths[first_byte(key)] >> (key.len() % 64) & 1 == 1
    }
}

fn first_byte(key: &[u8]) -> usize {
    key.first().map_or(0, |byte| byte.to_ascii_lowercase().into())
}

fn explain(record: &[u8], error: &serde_json::Error) -> String {
    if error.is_eof() {
        "the JSON record is cut short".to_owned()
    } else if str::from_utf8(record).is_err() {
        MIXED_ENCODING.to_owned()
    } else if error.is_data() {
        "a JSON record must be an object, such as {\"author\": \"a\", \"text\": \"Hi\"}".to_owned()
    } else {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        format!("not valid JSON ({cause} at character {})", error.column())
    }
}

fn check_depth(record: &[u8]) -> Result<(), String> {
    let count = |byte| memchr::memchr_iter(byte, record).count();
    let may_be_deep = count(b'[') + count(b'{') >= limits::JSON_DEPTH;
    let too_deep = |error: serde_json::Error| error.to_string().starts_with("recursion limit");
    if may_be_deep && serde_json::from_slice::<Value>(record).is_err_and(too_deep) {
        return Err(format!(
            "the JSON is nested past the limit of {} levels",
            limits::JSON_DEPTH - 1
        ));
    }
    Ok(())
}

/// The value at `path`, if it is the field `key` or lies inside it.
fn follow<'a>(path: &[u8], key: &[u8], value: &'a RawValue) -> Option<&'a RawValue> {
    let (start, rest) = path.split_at_checked(key.len())?;
    if !start.eq_ignore_ascii_case(key) {
        return None;
    }
    if rest.is_empty() {
        return Some(value);
    }
    let (rest, mut found) = (rest.strip_prefix(b".")?, None);
    if is_object(value) {
        let visit = |key: &[u8], value| found = follow(rest, key, value).or(found);
        each_field(value.get().as_bytes(), |_| true, visit).ok()?;
    }
    found
}

fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

/// Numbers stay as written, and a list of texts becomes paragraphs.
fn add_text(value: &RawValue, text: &mut String) {
    let json = value.get();
    match json.as_bytes().first() {
        Some(b'n') => {}
        Some(b'"') if !json.contains('\\') => text.push_str(&json[1..json.len() - 1]),
        Some(b'"') => {
            // Read as bytes, because dumps hold halves of surrogate pairs, which no string can.
            let add = Bytes(|bytes: &[u8]| match str::from_utf8(bytes) {
                Ok(valid) => text.push_str(valid),
                Err(_) => text.push_str(&String::from_utf8_lossy(bytes)),
            });
            add.deserialize(&mut serde_json::Deserializer::from_str(json)).unwrap_or_default();
        }
        Some(b'[') => match serde_json::from_str::<Vec<String>>(json) {
            Ok(paragraphs) => text.push_str(&paragraphs.join("\n\n")),
            Err(_) => text.push_str(json),
        },
        _ => text.push_str(json),
    }
}

/// The fields of these records, in the order in which they first appear.
pub fn column_names<'a>(records: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
    fn gather(object: &[u8], prefix: &str, depth: usize, add: &mut impl FnMut(String)) {
        // A bad record is reported when its row is read.
        _ = each_field(
            object,
            |_| true,
            |key, value| {
                let name = format!("{prefix}{}", String::from_utf8_lossy(key));
                if is_object(value) && depth < COLUMN_DEPTH {
                    gather(value.get().as_bytes(), &format!("{name}."), depth + 1, add);
                } else {
                    add(name);
                }
            },
        );
    }
    let (mut names, mut seen) = (Vec::new(), HashSet::new());
    for record in records {
        gather(record, "", 1, &mut |name| {
            if seen.insert(name.to_ascii_lowercase()) {
                names.push(name);
            }
        });
    }
    names
}

/// The records inside a file that is one object: `{"data": [{…}, {…}]}`, or columns as
/// pandas writes them, `{"author": {"0": …}, "text": {"0": …}}`.
pub fn unwrap_records(document: &[u8]) -> Option<Vec<Vec<u8>>> {
    let mut members = Vec::new();
    let keep = |key: &[u8], value| members.push((String::from_utf8_lossy(key).into_owned(), value));
    each_field(document, |_| true, keep).ok()?;
    let is_record = |(name, value): &(String, &RawValue)| {
        crate::columns::TEXT_NAMES.concat().contains(&name.as_str()) && value.get().starts_with('"')
    };
    if members.iter().any(is_record) {
        return None;
    }
    let lists = members
        .iter()
        .filter_map(|(_, value)| serde_json::from_str::<Vec<&RawValue>>(value.get()).ok());
    match lists
        .filter(|list| list.first().is_some_and(|first| is_object(first)))
        .max_by_key(Vec::len)
    {
        Some(list) => Some(list.iter().map(|record| record.get().into()).collect()),
        None => under_names(&members).or_else(|| transpose(&members)),
    }
}

/// pandas's `orient="split"`: `{"columns": […], "data": [[…], […]]}`.
fn under_names(members: &[(String, &RawValue)]) -> Option<Vec<Vec<u8>>> {
    let member = |name: &str| Some(members.iter().find(|(own, _)| own == name)?.1.get());
    let names: Vec<String> = serde_json::from_str(member("columns")?).ok()?;
    let rows: Vec<Vec<&RawValue>> = serde_json::from_str(member("data")?).ok()?;
    let field = |(name, cell): (&String, &RawValue)| format!("{}:{cell}", Value::from(&name[..]));
    let record =
        |row| format!("{{{}}}", Vec::from_iter(names.iter().zip(row).map(field)).join(","));
    Some(rows.into_iter().map(|row| record(row).into()).collect())
}

fn transpose(columns: &[(String, &RawValue)]) -> Option<Vec<Vec<u8>>> {
    let mut rows: Vec<Map<String, Value>> = Vec::new();
    for (at, (name, column)) in columns.iter().enumerate() {
        let mut cells: Vec<&RawValue> = Vec::new();
        if is_object(column) {
            each_field(column.get().as_bytes(), |_| true, |_, cell| cells.push(cell)).ok()?;
        } else {
            cells = serde_json::from_str(column.get()).ok()?;
        }
        if at > 0 && cells.len() != rows.len() {
            return None;
        }
        rows.resize(cells.len(), Map::new());
        for (row, cell) in rows.iter_mut().zip(cells) {
            let mut text = String::new();
            add_text(cell, &mut text);
            row.insert(name.clone(), text.into());
        }
    }
    (rows.len() > 1)
        .then(|| rows.into_iter().map(|row| Value::from(row).to_string().into()).collect())
}

/// Calls `visit` with each field of a JSON object whose key passes `wanted`.
fn each_field<'a>(
    object: &'a [u8],
    wanted: impl Fn(&[u8]) -> bool,
    visit: impl FnMut(&[u8], &'a RawValue),
) -> serde_json::Result<()> {
    let mut parser = serde_json::Deserializer::from_slice(object);
    parser.deserialize_map(EachField(wanted, visit))?;
    parser.end()
}

struct EachField<W, V>(W, V);

impl<'a, W: Fn(&[u8]) -> bool, V: FnMut(&[u8], &'a RawValue)> Visitor<'a> for EachField<W, V> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<(), M::Error> {
        let mut key = Vec::with_capacity(32);
        while let Some(wanted) = map.next_key_seed(Bytes(|bytes: &[u8]| {
            (self.0)(bytes).then(|| bytes.clone_into(&mut key))
        }))? {
            match wanted {
                Some(()) => (self.1)(&key, map.next_value()?),
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}

/// Hands a JSON string's unescaped bytes to a function.
struct Bytes<F>(F);

impl<'a, T, F: FnOnce(&[u8]) -> T> DeserializeSeed<'a> for Bytes<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_bytes(self)
    }
}

impl<T, F: FnOnce(&[u8]) -> T> Visitor<'_> for Bytes<F> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<T, E> {
        Ok(self.0(bytes))
    }
}
