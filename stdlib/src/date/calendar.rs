//! The date of a Julian day number. The sums let a year begin in March, which puts the leap day last.

use truby_runtime::convert::Exact;
use truby_runtime::{BigInt, Integer, Value, primitive};

/// After this many days, both calendars repeat.
const PERIOD: i64 = 213_447_717;

/// `jd` is not negative.
fn packed(jd: i64, is_julian: bool) -> i64 {
    let mut days = jd - 1_721_118;
    if !is_julian {
        let centuries = (4 * (days - 2) + 3).div_euclid(146_097);
        days += centuries - centuries.div_euclid(4) - 2;
    }
    let year = (4 * days + 3).div_euclid(1461);
    days -= (1461 * year).div_euclid(4);
    let month = (5 * days + 2) / 153;
    (year + i64::from(month >= 10)) << 9 | ((month + 2) % 12 + 1) << 5 | (days - (153 * month + 2) / 5 + 1)
}

/// The date as one Integer: five bits of the day, four of the month above them, and then the year.
#[primitive("Primitive.packed_date")]
fn packed_date(jd: Exact<Integer>, is_julian: bool) -> Value {
    if let Integer::Small(near @ 0..PERIOD) = jd.0 {
        return packed(near, is_julian).into();
    }
    let jd = jd.0.to_big();
    let within = (&jd % PERIOD).rem_euclid(PERIOD);
    let years: BigInt = (jd - within) / PERIOD * if is_julian { 584_388 } else { 584_400 };
    ((years << 9) + packed(within, is_julian)).into()
}
