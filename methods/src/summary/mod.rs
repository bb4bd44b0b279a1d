//! What a job has found, in the form that every output shows.

mod evidence;
pub mod numbers;

use leapcount_puzzle::{Board, Cell};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub(crate) use self::evidence::Evidence;
use crate::Magnitude;

/// A method's account of its outcomes. Text shows the rows, JSON the fields, a ledger the claims,
/// and progress lines and the dashboard the headline. None of them needs to know the method.
///
/// ```
/// use leapcount_methods::Summary;
/// use serde_json::json;
///
/// let summary = Summary::new("412 openings")
///     .with_row("openings", "412 (exact)")
///     .with_fields(json!({ "openings": "412" }))
///     .with_claims(json!({ "openings": "412" }));
/// assert_eq!(summary.fields()["openings"], "412");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    headline: String,
    rows: Vec<(String, String)>,
    fields: Map<String, Value>,
    claims: Map<String, Value>,
    #[serde(skip_serializing_if = "Evidence::is_empty")]
    evidence: Evidence,
}

impl Summary {
    /// `headline` is the result in a few words.
    pub fn new(headline: impl Into<String>) -> Self {
        Self { headline: headline.into(), ..Self::default() }
    }

    /// Adds a line for people. Every number in it should say what kind it is, such as "(exact)".
    #[must_use]
    pub fn with_row(mut self, label: impl Into<String>, text: impl Into<String>) -> Self {
        self.rows.push((label.into(), text.into()));
        self
    }

    /// Drops the rows so far.
    #[must_use]
    pub fn without_rows(self) -> Self {
        Self { rows: Vec::new(), ..self }
    }

    /// Adds the fields of a struct to the JSON. Exact counts should be decimal strings, because
    /// they pass 2^53.
    ///
    /// # Panics
    /// If `fields` is not serialised as a JSON object.
    #[must_use]
    pub fn with_fields(mut self, fields: impl Serialize) -> Self {
        self.fields.extend(object(fields));
        self
    }

    /// Adds the fields of a struct to what a ledger claims. A verifier works them out again and
    /// compares, so a method's claims can never change.
    ///
    /// # Panics
    /// If `claims` is not serialised as a JSON object.
    #[must_use]
    pub fn with_claims(mut self, claims: impl Serialize) -> Self {
        self.claims.extend(object(claims));
        self
    }

    pub(crate) fn with_evidence(self, evidence: Evidence) -> Self {
        Self { evidence, ..self }
    }

    pub(crate) fn evidence(&self) -> &Evidence {
        &self.evidence
    }

    /// The result in a few words.
    pub fn headline(&self) -> &str {
        &self.headline
    }

    /// Each row's label and text.
    pub fn rows(&self) -> impl Iterator<Item = (&str, &str)> {
        self.rows.iter().map(|(label, text)| (label.as_str(), text.as_str()))
    }

    /// The result for programs.
    pub fn fields(&self) -> &Map<String, Value> {
        &self.fields
    }

    /// What a ledger claims.
    pub fn claims(&self) -> &Map<String, Value> {
        &self.claims
    }
}

fn object(fields: impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(fields) {
        Ok(Value::Object(fields)) => fields,
        other => panic!("a summary takes a JSON object, not {other:?}"),
    }
}

/// A magnitude for JSON: `None` past the range of a double.
pub fn number(value: Magnitude) -> Option<f64> {
    Some(value.to_f64()).filter(|number| number.is_finite())
}

/// Cells for JSON: `[row, column]` from 1 for each, or the vertices' names.
pub fn path(board: &Board, path: &[Cell]) -> Value {
    let cell = |&cell: &Cell| match board {
        Board::Grid(grid) => json!([grid.place(cell).0 + 1, grid.place(cell).1 + 1]),
        Board::Graph(_) => json!(board.cell_name(cell)),
    };
    path.iter().map(cell).collect()
}
