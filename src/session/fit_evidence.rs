//! Says in plain words how far a model with real weights can be trusted.

use super::live::Session;
use crate::formats::json::{StopReason, TeacherJson, Verification};
use crate::formats::rounded;
use crate::learn::{Fit, Measure, Tally};

impl Session {
    pub(super) fn verdict_on(&self, fit: &Fit, tests: Tally) -> (Verification, StopReason, String) {
        let closely = match self.spec.tuning.tolerance {
            Some(tolerance) => format!("within the tolerance of {}", rounded(tolerance)),
            None => "to rounding error".into(),
        };
        let (verification, reason, claim) = match self.spec.teacher {
            TeacherJson::Full => (Verification::Confirmed, StopReason::TeacherConfirmed, "Confirmed by the teacher.".into()),
            TeacherJson::Membership if fit.is_within_tolerance && tests.words > 0 => (
                Verification::Tested,
                StopReason::TestsPassed,
                format!("Tested, not proven. It meets every answer {closely}, among them {} tests of up to {} symbols.", tests.words, tests.longest),
            ),
            TeacherJson::Membership => {
                let fitted = if fit.is_within_tolerance { "It meets" } else { "No model was found that meets" };
                (Verification::Fitted, StopReason::BestFit, format!("The best fit. {fitted} every answer {closely}."))
            }
            TeacherJson::None => (Verification::Fitted, StopReason::ExamplesFitted, match fit.measure {
                Measure::Perplexity if fit.is_probabilistic => "Fitted to a sample.".into(),
                Measure::Perplexity => "Fitted to a sample by the spectral method, so a value may be negative, and they need not sum to 1.".into(),
                Measure::Rmse if fit.is_within_tolerance => format!("Fitted. It meets every value {closely}, and is a guess on other kinds of input."),
                Measure::Rmse => "Fitted, and a guess on inputs unlike those in the data.".into(),
            }),
        };
        (verification, reason, format!("{claim} {}", errors(fit)))
    }
}

pub(super) fn errors(fit: &Fit) -> String {
    let ([own, constant], count) = ([fit.error, fit.constant_error].map(rounded), fit.held_out);
    let (figures, baseline) = match fit.measure {
        Measure::Rmse => (
            format!(
                "Its RMS error on {count} held-out values is {own}, and the best constant's {constant}."
            ),
            "a constant",
        ),
        Measure::Perplexity => (
            format!(
                "Its perplexity on {count} held-out words is {own} a symbol, and that of independent symbols {constant}."
            ),
            "independent symbols",
        ),
    };
    match fit.barely_beats_constant() {
        true if fit.error >= fit.constant_error => {
            format!("{figures} It is no better than {baseline}.")
        }
        true => format!("{figures} It barely beats {baseline}."),
        false => figures,
    }
}
