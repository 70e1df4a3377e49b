//! The digits and the text of a `Date`. The class itself is Ruby.

mod calendar;
mod shapes;
mod strptime;
