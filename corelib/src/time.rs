//! What Time needs from the system and the calendar. The class itself is Ruby.

mod strftime;
mod text;
mod zone;

pub use strftime::{DAYS, MONTHS};

use std::time::{SystemTime, UNIX_EPOCH};
use truby_runtime::convert::Exact;
use truby_runtime::error::argument_error;
use truby_runtime::{Array, BigInt, Integer, Result, Value, primitive};
use tz::UtcDateTime;

/// The Gregorian calendar repeats after 400 years, weekdays included.
const CYCLE_YEARS: i32 = 400;
const CYCLE_SECONDS: i64 = 146_097 * 86_400;

/// Whole cycles since 1970, and the seconds that remain.
fn split_cycles(seconds: Integer) -> (BigInt, i64) {
    let seconds = seconds.to_big();
    let rest = (&seconds % CYCLE_SECONDS).rem_euclid(CYCLE_SECONDS);
    ((seconds - rest) / CYCLE_SECONDS, rest)
}

/// A reading of a clock, in a year of any size.
struct Civil {
    year: BigInt,
    /// The same moment, or for a far one its like in the first cycle.
    within: UtcDateTime,
}

impl Civil {
    fn at(seconds: Integer) -> Civil {
        if let Integer::Small(near) = seconds
            && let Ok(within) = UtcDateTime::from_timespec(near, 0)
        {
            return Civil { year: within.year().into(), within };
        }
        let (cycles, rest) = split_cycles(seconds);
        let within = UtcDateTime::from_timespec(rest, 0).expect("the first cycle is in range");
        Civil { year: cycles * CYCLE_YEARS + within.year(), within }
    }
}

/// Nanoseconds since 1970.
#[primitive("Primitive.wall_clock")]
fn wall_clock() -> i128 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or_else(|early| -(early.duration().as_nanos() as i128), |late| late.as_nanos() as i128)
}

/// The year, the month, and the days of the month and of the year.
#[primitive("Primitive.date_at")]
fn date_at(seconds: Exact<Integer>) -> Array {
    let Civil { year, within } = Civil::at(seconds.0);
    let day_of_year = Value::fixnum(i64::from(within.year_day()) + 1);
    Array::from_slice(&[year.into(), within.month().into(), within.month_day().into(), day_of_year])
}

/// The seconds from 1970 to the start of a month.
#[primitive("Primitive.month_start")]
fn month_start(year: Integer, month: i64) -> Result {
    let year = year.to_big();
    let within = &year % CYCLE_YEARS;
    let start = UtcDateTime::new(within, month as u8, 1, 0, 0, 0, 0).map_err(|_| argument_error("mon out of range"))?;
    Ok(((year - within) / CYCLE_YEARS * CYCLE_SECONDS + start.unix_time()).into())
}

/// The seconds since 1970 at which a clock in UTC shows these fields, if each is a small Integer in its usual range,
/// or `nil` after the year.
#[primitive("Primitive.plain_clock_seconds")]
fn plain_clock_seconds(year: Value, month: Value, day: Value, hour: Value, min: Value, sec: Value) -> Option<i64> {
    let field = |value: Value, first: i64, last: i64| {
        if value.is_nil() { Some(first) } else { value.as_fixnum().filter(|value| (first..=last).contains(value)) }
    };
    let year = i16::try_from(year.as_fixnum()?).ok()?;
    let start = UtcDateTime::new(year.into(), field(month, 1, 12)? as u8, 1, 0, 0, 0, 0).ok()?.unix_time();
    let hours = (field(day, 1, 31)? - 1) * 24 + field(hour, 0, 23)?;
    Some(start + hours * 3600 + field(min, 0, 59)? * 60 + field(sec, 0, 59)?)
}
