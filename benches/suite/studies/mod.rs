//! Longer experiments on queries, errors and load. Each runs only when it is named.

mod counting;
mod distributions;
mod machines;
mod minimization;
#[path = "../../../examples/recurrent_network/network.rs"]
mod network;
mod networks;
mod plot;
mod production;
mod thesis;
mod validators;

pub use distributions::fit_alone;
pub use machines::{own_machines, protocols};

pub const PARTS: [crate::Part; 13] = [
    ("thesis", thesis::measure),
    ("minimization", minimization::measure),
    ("machines", machines::beside_aalpy),
    ("efforts", machines::efforts),
    ("validators", validators::measure),
    ("spectral", networks::section_5_4),
    ("networks", networks::beside_algorithm_6),
    ("distributions", distributions::compare),
    ("flaky", production::flaky),
    ("kills", production::kills),
    ("load", production::load),
    ("workers", production::workers),
    ("replicas", production::replicas),
];
