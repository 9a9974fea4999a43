//! The query parameters of lists.

use std::ops::Range;

use serde::Deserialize;
use utoipa::IntoParams;

use crate::formats::{Invalid, excerpt};
use crate::store::Page;

const DEFAULT_LIMIT: usize = 100;
const MAX_LIMIT: usize = 10_000;

#[derive(Debug, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The `next` of the page before.
    pub after: Option<String>,
    /// The most items on the page. Default: 100.
    #[param(minimum = 1, maximum = 10_000)]
    pub limit: Option<usize>,
}

impl Paging {
    /// For a list whose cursor is a position.
    pub fn places(self) -> Result<Range<usize>, Invalid> {
        let page = self.read()?;
        let after = page.after.as_deref().unwrap_or("0");
        let not_a_cursor = |_| {
            Invalid::new(format!("{:?} is not the `next` of a page", excerpt(after))).at("after")
        };
        let first: usize = after.parse().map_err(not_a_cursor)?;
        Ok(first..first.saturating_add(page.limit))
    }

    pub fn read(self) -> Result<Page, Invalid> {
        match self.limit.unwrap_or(DEFAULT_LIMIT) {
            limit @ 1..=MAX_LIMIT => Ok(Page { after: self.after, limit }),
            limit => Err(Invalid::new(format!("{limit} is not from 1 to {MAX_LIMIT}")).at("limit")),
        }
    }
}
