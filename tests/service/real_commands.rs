//! The commands on measurements and samples.

use swfa::automata::Distribution;

use crate::common::real::{random_source, rms, spring_trace};
use crate::common::seeded;
use crate::shell::Shell;

#[test]
fn a_log_is_fitted_drawn_and_simulated() {
    let shell = Shell::new();
    let traces = [1, 2].map(|seed| spring_trace(300, 0.01, &mut seeded(seed)));
    for (file, trace) in ["log.csv", "next.csv"].into_iter().zip(&traces) {
        let rows = trace
            .word
            .reals()
            .zip(&trace.values)
            .map(|(force, place)| format!("{force};{place}\n").replace('.', ","));
        shell.write(file, &format!("Bench 4\nForce;Place\n{}", String::from_iter(rows)));
    }
    let report = shell
        .ok(&["fit", "log.csv", "-x", "force", "-y", "place", "-o", "m.json", "--plot", "fit.svg"]);
    assert!(
        report.starts_with("3 states with real weights")
            && report.contains("best constant's")
            && report.contains("singular values"),
        "{report}"
    );
    let svg = std::fs::read_to_string(shell.0.path().join("fit.svg")).unwrap();
    assert!(["measured", "simulated", "Place"].iter().all(|label| svg.contains(label)));

    let simulated = shell.ok(&["eval", "m.json", "--trace", "next.csv", "-x", "force"]);
    assert_eq!(simulated.lines().count(), 300);
    assert!(
        rms(simulated
            .lines()
            .zip(&traces[1].values)
            .map(|(own, value)| own.parse::<f64>().unwrap() - value))
            < 0.01
    );
    assert!(
        shell
            .ok(&["eval", "m.json", "--trace", "next.csv", "-x", "force", "-y", "place"])
            .contains("The RMS error on 300 values is 0.00")
    );
    assert!(
        shell
            .ok(&["fit", "log.csv", "-x", "force", "-y", "place", "--states", "2", "--degree", "1"])
            .starts_with("2 states")
    );
    let (status, error) = shell.run(&["fit", "log.csv", "-x", "speed", "-y", "place"]);
    assert!(
        status == 2 && error.contains("log.csv: line 2: there is no column \"speed\""),
        "{error}"
    );
}

#[test]
fn a_pautomac_file_gives_a_source_of_words() {
    let (shell, source) = (Shell::new(), random_source(3, 4, &mut seeded(2)));
    let draws = Distribution::new(&source).unwrap().draw(500, &mut seeded(1)).unwrap();
    let lines = draws.iter().map(|word| {
        format!(
            "{} {}\n",
            word.len(),
            Vec::from_iter(word.numbers().map(|x| x.to_string())).join(" ")
        )
    });
    shell.write("1.train", &format!("500 4\n{}", String::from_iter(lines)));
    assert!(
        shell.ok(&["fit", "1.train", "-o", "m.json", "--plot", "m.svg"]).contains("perplexity")
    );
    shell.write("drawn.jsonl", &shell.ok(&["sample", "m.json", "-n", "200", "--seed", "1"]));
    assert!(
        shell
            .ok(&["fit", "drawn.jsonl", "--algorithm", "thesis"])
            .contains("a value may be negative")
    );
    let next = shell.ok(&["next", "m.json", r#"["0"]"#]);
    let total: f64 =
        next.lines().map(|line| line.split('\t').next().unwrap().parse::<f64>().unwrap()).sum();
    assert!(next.lines().count() == 5 && (total - 1.0).abs() < 1e-9, "{next}");
}

#[test]
#[ignore = "needs Python"]
fn a_program_with_two_input_channels_is_learned() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/room.py");
    let report = Shell::new().ok(&["learn", "--reals", "0..2,-10..30", "--", "python3", script]);
    assert!(report.starts_with("3 states") && report.contains("to rounding error"), "{report}");
}
