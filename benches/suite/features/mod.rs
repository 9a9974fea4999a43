//! Every feature through every interface, at a usual size and at ten times that.

mod catalogue;
mod data;
mod interfaces;
mod lesson;
mod work;

use catalogue::FEATURES;
pub use catalogue::{dense, machine};
pub use data::pautomac;
pub use interfaces::Interface;
pub use lesson::Lesson;

use crate::common::seeded;
use crate::meter::{Figures, least, output_of, short};
use crate::peers::share;
use crate::{heading, itself};

/// The name of each peer that does the same work, and its CPU seconds.
type Peers = Vec<(&'static str, Option<f64>)>;

pub trait Job {
    fn library(&self) -> Figures;

    /// `None` where the interface lacks the feature.
    fn service(&self, interface: Interface) -> Option<Figures>;

    fn command(&self) -> Option<Figures>;

    fn peers(&self) -> Peers;
}

/// Run in a process of its own, whose memory is then the job's.
pub fn in_library_alone(job: &str) {
    let (feature, size, seed): (usize, usize, u64) = serde_json::from_str(job).unwrap();
    let job = (FEATURES[feature].draw)(size, &mut seeded(seed));
    println!("{}", serde_json::json!(least(|| job.library())));
}

/// The features that have `part` in their names.
pub fn table(part: &str, seed: u64) {
    let chosen = FEATURES.iter().enumerate().filter(|(_, feature)| feature.name.contains(part));
    assert!(chosen.clone().count() > 0, "no part or feature is called {part:?}");
    println!("\nEach cell is CPU in ms / peak memory in MB.");
    heading(
        "feature | size | queries, trips | library | REST | WebSocket | command | Python | library's growth | library ÷ peer",
    );
    for (place, feature) in chosen {
        let mut usual = None;
        for size in [feature.usual, 10 * feature.usual] {
            let job = (feature.draw)(size, &mut seeded(seed));
            let library: Figures =
                output_of(itself("--library").arg(format!("[{place},{size},{seed}]")));
            let [rest, socket, python] = [Interface::Rest, Interface::WebSocket, Interface::Python]
                .map(|interface| job.service(interface));
            let counts = rest.and_then(|rest| rest.counts);
            let cells = [Some(library), rest, socket, job.command(), python]
                .map(|figures| figures.map(|figures| figures.to_string()).unwrap_or_default());
            let shares = job
                .peers()
                .into_iter()
                .map(|(name, seconds)| format!("{} {name}", share(library.cpu, seconds)));
            println!(
                "| {} | {} | {} | {} | {} | {} |",
                if usual.is_none() { feature.name } else { "" },
                feature.unit.replace('#', &size.to_string()),
                counts.map(|(queries, trips)| format!("{queries}, {trips}")).unwrap_or_default(),
                cells.join(" | "),
                usual
                    .replace(library.cpu)
                    .map(|usual| short(library.cpu / usual))
                    .unwrap_or_default(),
                Vec::from_iter(shares).join("; "),
            );
        }
    }
}
