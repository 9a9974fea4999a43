//! The CPU time and the peak memory of a process, on Linux.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::wait::{Id, WaitPidFlag, waitid};
use nix::time::ClockId;
use nix::unistd::Pid;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Figures {
    pub cpu: f64,
    pub megabytes: f64,
    /// Only of a session that asks: its queries and round trips.
    pub counts: Option<(u64, u64)>,
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} / {:.0}", short(1000.0 * self.cpu), self.megabytes)
    }
}

/// With two digits, or all before the point.
pub fn short(number: f64) -> String {
    format!("{number:.*}", (1.0 - number.log10().floor()).clamp(0.0, 5.0) as usize)
}

pub fn cpu_seconds(process: u32) -> f64 {
    let clock = ClockId::pid_cpu_clock_id(Pid::from_raw(process.cast_signed())).unwrap();
    Duration::from(clock.now().unwrap()).as_secs_f64()
}

pub fn own_cpu_seconds() -> f64 {
    Duration::from(ClockId::CLOCK_THREAD_CPUTIME_ID.now().unwrap()).as_secs_f64()
}

pub fn peak_megabytes(process: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let kibibytes = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    kibibytes.parse::<f64>().unwrap() * 1024.0 / 1e6
}

/// What a process uses while `job` runs.
pub fn metered<T>(process: u32, job: impl FnOnce() -> T) -> (T, Figures) {
    // This sets the peak back to what the process holds now.
    std::fs::write(format!("/proc/{process}/clear_refs"), "5").unwrap();
    let (before, result) = (cpu_seconds(process), std::hint::black_box(job()));
    let cpu = cpu_seconds(process) - before;
    (result, Figures { cpu, megabytes: peak_megabytes(process), counts: None })
}

pub fn in_this_process<T>(job: impl FnOnce() -> T) -> Figures {
    metered(std::process::id(), job).1
}

pub fn wall_seconds(job: impl FnOnce()) -> f64 {
    let started = Instant::now();
    job();
    started.elapsed().as_secs_f64()
}

/// The least CPU of a few runs, if they are quick. The memory is that of the first.
pub fn least(mut measure: impl FnMut() -> Figures) -> Figures {
    let (started, mut best) = (Instant::now(), measure());
    for _ in (0..9).take_while(|_| started.elapsed() < Duration::from_millis(300)) {
        best.cpu = best.cpu.min(measure().cpu);
    }
    best
}

/// The JSON on the last line that a command prints.
pub fn output_of<T: DeserializeOwned>(command: &mut Command) -> T {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    serde_json::from_str(text.lines().last().unwrap_or_default())
        .unwrap_or_else(|_| panic!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)))
}

/// Runs a command, and prints its figures. A child inherits its parent's peak, so this is done
/// from a process that holds nothing.
pub fn launch(command: &[&str]) {
    let mut child =
        Command::new(command[0]).args(&command[1..]).stdout(Stdio::null()).spawn().unwrap();
    // Until it is reaped, its clock can be read, which leaves out its black box.
    let process = Id::Pid(Pid::from_raw(child.id().cast_signed()));
    waitid(process, WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT).unwrap();
    let cpu = cpu_seconds(child.id());
    assert!(child.wait().unwrap().success());
    let megabytes = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss() as f64 * 1024.0 / 1e6;
    println!("{}", serde_json::json!(Figures { cpu, megabytes, counts: None }));
}
