//! What every kind of hypothesis goes through: offered words, and the teacher's verdict.

use super::{Stop, Teacher, Verdict};
use crate::automata::Word;

/// Why a trial ended before the hypothesis was accepted.
pub enum Setback {
    Counterexample(Word),
    Stop(Stop),
}

impl From<Stop> for Setback {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

pub trait Trial<T: Teacher> {
    fn teacher(&mut self) -> &mut T;

    /// Makes sure of an answer by which the hypothesis is right, though the teacher says not.
    async fn doubt(&mut self, word: &Word) -> Result<(), Stop>;

    /// Asks for the words, and fails if the hypothesis is wrong on one.
    async fn try_words(&mut self, words: &[Word]) -> Result<(), Setback>;

    /// Makes the hypothesis fit to be shown.
    async fn ready(&mut self) -> Result<(), Setback>;

    /// The hypothesis, once it is [`ready`](Self::ready), and whom to show it to.
    fn present(&mut self) -> (&T::Model, &mut T);

    async fn try_offers(&mut self) -> Result<(), Setback> {
        while let Some(word) = self.teacher().offered() {
            self.try_words(&[word]).await?;
        }
        Ok(())
    }

    async fn ask_for_verdict(&mut self) -> Result<(), Setback> {
        let mut refused: Option<Word> = None;
        loop {
            self.ready().await?;
            let (model, teacher) = self.present();
            match teacher.judge(model, refused.as_ref()).await? {
                Verdict::Equivalent => return Ok(()),
                Verdict::Reconsider => {}
                Verdict::Counterexample(word) if refused.as_ref() == Some(&word) => {
                    return Err(Stop::insistence().into());
                }
                Verdict::Counterexample(word) => {
                    self.try_words(std::slice::from_ref(&word)).await?;
                    self.doubt(&word).await?;
                    refused = Some(word);
                }
            }
        }
    }
}
