//! `check`.

use std::sync::atomic::Ordering;

use leapcount_game::Limit;
use leapcount_game::assessment::{Twin, assess, twins};
use leapcount_game::play::Verdict;
use leapcount_report::games::{Review, likeness_text};
use serde::Serialize;
use serde_json::{Value, json};

use crate::arguments::Check;
use crate::failure::{Done, Failure};
use crate::output::Output;
use crate::signals::cancel_flag;

struct GameInFile {
    file: String,
    line: usize,
    review: Review,
    twin: Option<Twin>,
}

#[derive(Serialize)]
struct GameFields<'a> {
    #[serde(flatten)]
    findings: Value,
    file: &'a str,
    line: usize,
    same_as: Option<usize>,
    likeness: Option<String>,
}

pub(super) fn check(arguments: Check, output: Output) -> Done {
    let games = read_and_assess(arguments)?;
    output.print(
        || json!({ "grids": games.iter().map(GameInFile::fields).collect::<Vec<_>>() }),
        || match &games[..] {
            [only] => only.review.text(true),
            _ => (1..).zip(&games).map(|(number, game)| game.paragraph(number)).collect(),
        },
    )?;
    let unsolved = games.iter().filter(|game| game.review.checked.verdict != Verdict::Solved).count();
    match (unsolved, games.len()) {
        (0, _) => Ok(()),
        (_, 1) => Err(Failure::No("not solved".into())),
        (_, all) => Err(Failure::No(format!("not solved: {unsolved} of {all} grids"))),
    }
}

fn read_and_assess(Check { mut files, time, mut puzzle }: Check) -> Done<Vec<GameInFile>> {
    puzzle.take_size(&mut files)?;
    let named = puzzle.named_puzzle()?;
    // A bad file is reported before any time goes into a search.
    let read = files.iter().map(|file| puzzle.games(file, named.as_ref())).collect::<Done<Vec<_>>>()?;
    let cancel = cancel_flag();
    let (mut assessments, mut sources) = (Vec::new(), Vec::new());
    for (file, games) in files.iter().zip(read) {
        for (puzzle, written) in games {
            assessments.push(assess(puzzle, &written.marks, Limit::new(time, &cancel)));
            sources.push((file.display().to_string(), written.line, written.notes));
            if cancel.load(Ordering::Relaxed) {
                return Err(Failure::Interrupted("interrupted".into()));
            }
        }
    }
    let games = twins(&assessments).into_iter().zip(assessments).zip(sources);
    let game = |((twin, assessment), (file, line, notes))| GameInFile {
        file,
        line,
        review: Review::of(assessment, notes),
        twin,
    };
    Ok(games.map(game).collect())
}

impl GameInFile {
    fn fields(&self) -> GameFields<'_> {
        GameFields {
            findings: self.review.json(),
            file: &self.file,
            line: self.line,
            same_as: self.twin.map(|twin| twin.index),
            likeness: self.twin.map(|twin| likeness_text(twin.likeness)),
        }
    }

    fn paragraph(&self, number: usize) -> String {
        let mut text =
            format!("grid {number}, {} line {}: {}", self.file, self.line, self.review.text(false));
        if let Some(Twin { index, likeness }) = self.twin {
            text += &format!("  the same solution as grid {}, {}\n", index + 1, likeness_text(likeness));
        }
        text
    }
}
