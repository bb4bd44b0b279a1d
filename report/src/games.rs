//! What `check` says of a game.

use leapcount_engine::game::{Checked, LastChance, Prospect, Verdict, check, prospect};
use leapcount_engine::{Limit, obstacle};
use leapcount_shared::formats::{Mark, write_path};
use leapcount_shared::{Path, Puzzle, Symmetries};
use serde_json::{Value, json};

use crate::json::path;

pub fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Solved => "solved",
        Verdict::Unfinished => "unfinished",
        Verdict::Stuck => "stuck",
        Verdict::Invalid => "invalid",
    }
}

/// For a puzzle that is proved to have none.
pub fn no_solution(puzzle: &Puzzle) -> String {
    format!("no solution exists: {}", obstacle(puzzle).unwrap_or("a complete search found none".into()))
}

pub struct Review {
    pub puzzle: Puzzle,
    pub checked: Checked,
    /// For an unfinished or stuck game.
    pub prospect: Option<Prospect>,
    /// A solution's id and canonical form.
    pub canonical: Option<(String, Path)>,
    /// The readings that were chosen for its file.
    pub notes: Vec<String>,
}

impl Review {
    pub fn new(puzzle: Puzzle, marks: &[Mark], notes: Vec<String>, limit: Limit<'_>) -> Self {
        let checked = check(&puzzle, marks);
        let is_open = matches!(checked.verdict, Verdict::Unfinished | Verdict::Stuck);
        let prospect = is_open.then(|| prospect(&puzzle, &checked.path, limit).unwrap_or(Prospect::Unknown));
        let canonical = (checked.verdict == Verdict::Solved).then(|| {
            (
                puzzle.solution_id(&checked.path).to_string(),
                Symmetries::of_board(&puzzle).least_image(&checked.path),
            )
        });
        Self { puzzle, checked, prospect, canonical, notes }
    }

    /// Whether it can still be won, as a sentence.
    pub fn outlook(&self) -> Option<String> {
        Some(match self.prospect.as_ref()? {
            Prospect::Winnable(_) => "it can still be won".into(),
            Prospect::Unknown => "whether it can still be won is unknown: the time ran out".into(),
            Prospect::Lost(LastChance::Unknown) => {
                "it can no longer be won; where it was lost is unknown: the time ran out".into()
            }
            Prospect::Lost(LastChance::Never) => "it could never be won: the puzzle has no solution".into(),
            Prospect::Lost(LastChance::At(0)) => "it cannot be won from that start".into(),
            Prospect::Lost(LastChance::At(number)) => {
                let cell = self.puzzle.board().cell_name(self.checked.path[number - 1]);
                format!("it can no longer be won; the last number at which it could is {number}, at {cell}")
            }
        })
    }

    pub fn json(&self) -> Value {
        let (board, Checked { path: cells, problems, .. }) = (self.puzzle.board(), &self.checked);
        let (winnable, last_winnable) = match &self.prospect {
            Some(Prospect::Winnable(_)) => (Some(true), Some(cells.len())),
            Some(Prospect::Lost(LastChance::At(number))) => (Some(false), Some(*number)),
            Some(Prospect::Lost(_)) => (Some(false), None),
            Some(Prospect::Unknown) | None => (None, None),
        };
        json!({
            "verdict": verdict_name(self.checked.verdict),
            "puzzle": self.puzzle.to_string(),
            "path": path(board, cells),
            "id": self.canonical.as_ref().map(|(id, _)| id),
            "canonical": self.canonical.as_ref().map(|(_, form)| path(board, form)),
            "problems": problems.iter().map(|problem| problem.text.as_str()).collect::<Value>(),
            "problem_cells": problems.iter().map(|problem| path(board, &problem.cells)).collect::<Value>(),
            "winnable": winnable,
            "last_winnable": last_winnable,
            "outlook": self.outlook(),
            "notes": self.notes,
        })
    }

    /// `shows_form` adds the canonical form.
    pub fn text(&self, shows_form: bool) -> String {
        let Checked { verdict, path, problems } = &self.checked;
        let mut text = match verdict {
            Verdict::Unfinished | Verdict::Stuck => {
                format!(
                    "{} at {} of {}",
                    verdict_name(self.checked.verdict),
                    path.len(),
                    self.puzzle.cell_count()
                )
            }
            _ => verdict_name(self.checked.verdict).into(),
        };
        text += &format!(" ({})\n", self.puzzle);
        let id = self.canonical.as_ref().map(|(id, _)| format!("id {id}"));
        let notes = self.notes.iter().map(|note| format!("note: {note}"));
        for line in
            problems.iter().map(|problem| problem.text.clone()).chain(self.outlook()).chain(id).chain(notes)
        {
            text += &format!("  {line}\n");
        }
        if let Some((_, form)) = self.canonical.as_ref().filter(|_| shows_form) {
            text += "  canonical form:\n";
            text.extend(write_path(self.puzzle.board(), form).lines().map(|line| format!("  {line}\n")));
        }
        text
    }

    /// How this solution comes from an earlier one with the same id.
    pub fn likeness(&self, earlier: &Self) -> String {
        let (group, board) = (Symmetries::of_board(&self.puzzle), self.puzzle.board());
        let maps =
            |member: &&_| group.image(**member, &earlier.checked.path).eq(self.checked.path.iter().copied());
        let plainest =
            group.members().iter().filter(maps).min_by_key(|member| (member.renumbering, member.motion));
        let Some(&member) = plainest.filter(|_| earlier.puzzle.board() == board) else {
            return "on another board".into();
        };
        let (centres, motion) = (board.centres(), group.motion(member));
        // A mirror reverses the sense in which three cells turn.
        let winding = |place: &dyn Fn(usize) -> (f64, f64)| {
            let turn = |cell| {
                let [(ax, ay), (bx, by), (cx, cy)] = [0, 1.min(centres.len() - 1), cell].map(place);
                (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
            };
            (0..centres.len()).map(turn).find(|turn| turn.abs() > 1e-9).map(f64::is_sign_positive)
        };
        let before = winding(&|cell| centres[cell]);
        let is_turn = before.is_some() && before == winding(&|cell| centres[motion[cell] as usize]);
        let last = self.checked.path.len() as u32 - 1;
        let ways = [
            (member.motion > 0).then_some(if is_turn { "turned" } else { "mirrored" }),
            member.renumbering.reversed.then_some("reversed"),
            (member.renumbering.shift != if member.renumbering.reversed { last } else { 0 })
                .then_some("begun elsewhere"),
        ];
        Some(ways.into_iter().flatten().collect::<Vec<_>>().join(" and "))
            .filter(|ways| !ways.is_empty())
            .unwrap_or("unchanged".into())
    }
}
