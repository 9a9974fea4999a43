//! What each transition of a hypothesis is worth to a tester.
//!
//! A missing state hides behind a transition that the hypothesis sends to a look-alike. It lasts
//! for some more steps, and shows on a later transition. In real systems all three happen where
//! something is going on, and seldom in the sink or among a state's many equal refusals.

use foldhash::HashMap;

use super::map::Map;

#[derive(Clone, Copy)]
pub struct Prospect {
    /// How much a random walk favours it.
    pub appeal: f32,
    /// How likely it is to lead to a missing state.
    pub hides: f32,
    /// The chance that a missing state is still unlike its look-alike afterwards.
    pub carries: f32,
    /// How likely it is to show the difference.
    pub shows: f32,
}

const IN_SINK: Prospect = Prospect { appeal: 1.0, hides: 0.1, carries: 0.15, shows: 0.5 };
const TO_SINK: Prospect = Prospect { appeal: 0.1, hides: 0.3, carries: 0.25, shows: 0.9 };
const SELF_LOOP: Prospect = Prospect { appeal: 0.4, hides: 0.9, carries: 0.4, shows: 0.75 };
const MOVE: Prospect = Prospect { appeal: 1.0, hides: 1.0, carries: 0.5, shows: 1.0 };

/// One for each transition, state by state.
pub fn prospects(map: &Map) -> Vec<Prospect> {
    let machine = map.machine;
    let in_state =
        |state, input| (state, machine.label_number(state, input), machine.target(state, input));
    let of_input = |state, input| (input, machine.label_number(state, input));
    let (mut alike_in_state, mut alike_of_input) = (HashMap::default(), HashMap::default());
    let mut entrances = vec![0f32; machine.states()];
    for (state, input) in machine.transitions() {
        *alike_in_state.entry(in_state(state, input)).or_insert(0f32) += 1.0;
        *alike_of_input.entry(of_input(state, input)).or_insert(0f32) += 1.0;
        let target = machine.target(state, input);
        entrances[target] += f32::from(target != state);
    }
    let prospect = |(state, input)| {
        let target = machine.target(state, input);
        let plain = match (map.is_sink[target], target == state) {
            (true, true) => IN_SINK,
            (true, false) => TO_SINK,
            (false, true) => SELF_LOOP,
            // A state that everything falls back to is nearly a sink.
            (false, false) => Prospect { appeal: entrances[target].cbrt().recip(), ..MOVE },
        };
        let odd_here = alike_in_state[&in_state(state, input)].cbrt().recip();
        let odd_anywhere = alike_of_input[&of_input(state, input)].cbrt().recip();
        Prospect {
            appeal: plain.appeal * odd_here * odd_anywhere,
            hides: plain.hides * odd_here,
            shows: plain.shows * odd_here * odd_anywhere,
            ..plain
        }
    };
    machine.transitions().map(prospect).collect()
}
