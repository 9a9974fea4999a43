//! What each release stored opens whole.
