//! The figures that the project is held to, each beside its floor or its peer.

mod exchange;
mod resume;
mod sessions;

pub use exchange::serve_floor;

pub const PARTS: [crate::Part; 5] = [
    ("exact", sessions::exact),
    ("exchange", exchange::measure),
    ("remote", sessions::remote),
    ("trips", sessions::trips),
    ("million", resume::measure),
];

fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}
