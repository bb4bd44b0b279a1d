//! A table of counts, one line at a time, since each may take long to come.

use leapcount_shared::Summary;

/// The fields of a count that a table can show.
pub const FIELDS: [&str; 6] =
    ["solutions", "directed", "undirected", "up_to_symmetry", "canonical", "cycles"];
/// `cycles` is `undirected` again.
const USUAL_FIELDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Markdown,
    Csv,
    /// The OEIS's form: an index and one term on each line.
    BFile,
}

pub struct Table<'a> {
    style: Style,
    fields: Vec<&'a str>,
}

impl<'a> Table<'a> {
    /// With no `field`, a b-file has the solutions, and another table every kind of count.
    pub fn new(style: Style, field: Option<&'a str>) -> Self {
        let usual = if style == Style::BFile { &FIELDS[..1] } else { &FIELDS[..USUAL_FIELDS] };
        Self { style, fields: field.map_or_else(|| usual.to_vec(), |field| vec![field]) }
    }

    pub fn heading(&self) -> String {
        let names = [&["rows", "columns"], &self.fields[..]].concat();
        match self.style {
            Style::Markdown => format!("| {} |\n|{}\n", names.join(" | "), "--:|".repeat(names.len())),
            Style::Csv => names.join(",") + "\n",
            Style::BFile => String::new(),
        }
    }

    /// A count that is not known is left empty. A b-file can have no gap, so it gets `None`.
    pub fn line(&self, index: i64, (rows, columns): (usize, usize), count: &Summary) -> Option<String> {
        let digits = |field: &&str| count.fields().get(*field)?.as_str().map(String::from);
        let counts = self.fields.iter().map(|field| digits(field).unwrap_or_default());
        let cells: Vec<String> = [rows.to_string(), columns.to_string()].into_iter().chain(counts).collect();
        Some(match self.style {
            Style::Markdown => format!("| {} |\n", cells.join(" | ")),
            Style::Csv => cells.join(",") + "\n",
            Style::BFile => format!("{index} {}\n", digits(&self.fields[0])?),
        })
    }
}
