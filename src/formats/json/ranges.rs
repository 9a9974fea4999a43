//! Reads the transitions of a DFA over text or integers.

use super::each;
use super::machine::EdgeJson;
use crate::automata::{Alphabet, Machine};
use crate::formats::{Invalid, Located};

/// What lies outside the alphabet is ignored. A symbol without a transition leads to a new state.
pub fn read(
    alphabet: Alphabet,
    initial: usize,
    accepting: &[bool],
    edges: &[EdgeJson],
) -> Result<Machine, Invalid> {
    let (whole, states) = (alphabet.span(), accepting.len());
    let check = |state| super::table::check_state(state, states);
    check(initial).at("initial")?;
    let spans = each("transitions", edges, |EdgeJson { from, to, symbols, ranges }| {
        check(*from).at("from")?;
        check(*to).at("to")?;
        let (None, Some(ranges)) = (symbols, ranges) else {
            return Err(Invalid::new(format!("over {alphabet} it needs ranges, and no symbols")));
        };
        let spans = each("ranges", ranges, |&[low, high]| match low <= high {
            true => Ok(whole.within(low, high)),
            false => Err(Invalid::new(format!("{low} is above {high}"))),
        });
        spans.map(|spans| Vec::from_iter(spans.into_iter().flatten()))
    })?;
    let borders =
        spans.iter().flatten().flat_map(|span| [Some(span.first), span.last.checked_add(1)]);
    let mut borders: Vec<i64> = borders.flatten().collect();
    borders.sort_unstable();
    let starts: Vec<i64> = whole.split(borders).iter().map(|span| span.first).collect();
    Machine::check_size(states + 1, starts.len()).map_err(Invalid::new)?;

    let (sink, width) = (states as u32, starts.len());
    let mut targets = vec![sink; states * width];
    each("transitions", edges.iter().zip(spans), |(edge, spans)| {
        for span in spans {
            for input in starts.partition_point(|&start| start < span.first)
                ..starts.partition_point(|&start| start <= span.last)
            {
                if std::mem::replace(&mut targets[edge.from * width + input], edge.to as u32)
                    != sink
                {
                    let cause = format!(
                        "state {} already has a transition on {}",
                        edge.from, starts[input]
                    );
                    return Err(Invalid::new(cause).at("ranges"));
                }
            }
        }
        Ok(())
    })?;
    let has_gaps = targets.contains(&sink);
    targets.resize(targets.len() + width * usize::from(has_gaps), sink);
    Ok(Machine::symbolic(
        alphabet,
        starts,
        initial,
        targets,
        accepting.iter().copied().chain(has_gaps.then_some(false)),
    ))
}
