//! `table`. Each row is printed as soon as it is counted, so a table that stops early keeps its beginning.

use std::collections::HashMap;

use leapcount_engine::{Count, Progress, Puzzle};
use leapcount_report::table::{self, Style};
use serde_json::json;

use super::count::{describe, fields};
use crate::arguments::Table;
use crate::failure::{Done, Failure};
use crate::output::progress::watched;
use crate::output::{self, Output};
use crate::signals::cancel_flag;

type Size = (usize, usize);

pub(super) fn table(arguments: &Table, output: Output) -> Done {
    if arguments.field.as_deref() == Some("cycles") && !arguments.rules.closed {
        return Err(Failure::bad_input(
            "only closed tours are cycles; add --closed, or use --field undirected",
        ));
    }
    if output.json {
        let mut rows = Vec::new();
        let counted = for_each_board(arguments, |_, puzzle, count| {
            rows.push(fields(puzzle, count.method(), count.summary()));
            Ok(true)
        });
        output.print(|| json!({ "rows": rows, "is_complete": counted.is_ok() }), String::new)?;
        return counted;
    }
    let table = table::Table::new(arguments.format, arguments.field.as_deref());
    let (mut index, mut heading) = (first_index(arguments)?, table.heading());
    for_each_board(arguments, |size, _, count| {
        let line = table.line(index, size, count.summary()).ok_or_else(|| {
            Failure::No("its symmetric solutions are too costly to count; choose another --field".into())
        })?;
        index += 1;
        output::write(&(std::mem::take(&mut heading) + &line))
    })
}

fn first_index(&Table { ref boards, step, format, offset, .. }: &Table) -> Done<i64> {
    match (offset, boards.first_varying()) {
        (Some(offset), _) => Ok(offset.into()),
        (None, Some(size)) => Ok(size.div_ceil(step.into()) as i64),
        (None, None) if format == Style::BFile => Err(Failure::bad_input(
            "a b-file has one index; let one side vary, or number the boards row by row with --offset",
        )),
        (None, None) => Ok(0),
    }
}

/// `show` returns false if it wants no more.
fn for_each_board(arguments: &Table, mut show: impl FnMut(Size, &Puzzle, &Count) -> Done<bool>) -> Done {
    let (rules, options, cancel) = (&arguments.rules, arguments.counting.options(), cancel_flag());
    let mut counts: HashMap<Size, Count> = HashMap::new();
    for size @ (rows, columns) in arguments.boards.sizes(arguments.step.into()) {
        let name = format!("{rows}x{columns}");
        let mut count_and_show = || {
            let puzzle = rules.puzzle(rules.rectangle(size)?, Vec::new())?;
            let count = match counts.remove(&(columns, rows)).filter(|_| rules.can_be_transposed()) {
                Some(count) => count,
                None => {
                    let describe = |report: &Progress<'_>| format!("{name}: {}", describe(report));
                    watched(options.clone(), &cancel, describe, "interrupted", |options| {
                        options.count(&puzzle)
                    })?
                }
            };
            show(size, &puzzle, counts.entry(size).or_insert(count))
        };
        if !count_and_show().map_err(|failure| failure.within(&name))? {
            break;
        }
    }
    Ok(())
}
