//! Numbers in the cells of a table, with a decimal point or a decimal comma.

use crate::formats::excerpt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
    /// Each comma could also set off thousands.
    Unclear,
}

impl Mark {
    /// Spreadsheets turn to semicolons just where the comma is decimal.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, separator: u8) -> Self {
        let mut mark = Self::Point;
        for cell in cells.map(str::trim) {
            match cell.split_once(',') {
                _ if cell.contains('.') => return Self::Point,
                Some((whole, rest))
                    if separator == b';' || rest.len() != 3 || matches!(whole, "0" | "-0") =>
                {
                    mark = Self::Comma
                }
                Some(_) if mark == Self::Point => mark = Self::Unclear,
                _ => {}
            }
        }
        mark
    }

    /// Even one that is not finite.
    pub fn looks_numeric(cell: &str) -> bool {
        cell.trim().replacen(',', ".", 1).parse::<f64>().is_ok()
    }

    pub fn read(self, cell: &str) -> Result<f64, String> {
        let text = cell.trim();
        let number = if self == Self::Comma {
            text.replacen(',', ".", 1).parse()
        } else {
            text.parse::<f64>()
        };
        number.ok().filter(|number| number.is_finite()).ok_or_else(|| match text {
            "" => "the cell is empty".into(),
            _ if text.contains(',') && Self::looks_numeric(text) => {
                format!("the comma in {:?} may be decimal or set off thousands; save the file with decimal points", excerpt(text))
            }
            _ => format!("{:?} is not a finite number", excerpt(text)),
        })
    }
}
