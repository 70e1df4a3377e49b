//! The local time zone, which follows the variable `TZ`.

use super::{CYCLE_SECONDS, split_cycles};
use crate::encoding::from_ascii;
use std::cell::RefCell;
use std::ffi::OsStr;
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Encoding, Integer, Value, primitive, vm};
use tz::{LocalTimeType, TimeZone};

/// The zone, from when it is first needed until `TZ` changes.
#[derive(Default)]
struct Local(RefCell<Option<TimeZone>>);

/// As for the C library, a zone that makes no sense is UTC.
fn load(name: Option<&OsStr>) -> TimeZone {
    /// When summer time starts and ends if `TZ` does not say.
    const DEFAULT_RULE: &str = ",M3.2.0,M11.1.0";
    let zone = name.map(OsStr::to_string_lossy).map_or_else(TimeZone::local, |name| {
        TimeZone::from_posix_tz(&name).or_else(|_| TimeZone::from_posix_tz(&format!("{name}{DEFAULT_RULE}")))
    });
    zone.unwrap_or_else(|_| TimeZone::utc())
}

fn with_local_zone<T>(work: impl FnOnce(&TimeZone) -> T) -> T {
    work(vm().state::<Local>().0.borrow_mut().get_or_insert_with(|| load(std::env::var_os("TZ").as_deref())))
}

#[primitive("Primitive.forget_local_zone")]
fn forget_local_zone() {
    vm().state::<Local>().0.take();
}

/// A moment that the zone's rules can take, and that they treat as they would `seconds`.
fn near(seconds: Integer) -> i64 {
    const FAR: i64 = CYCLE_SECONDS * 100;
    match seconds {
        Integer::Small(near) if near.abs() < FAR => near,
        far if far.to_big() < 0.into() => -FAR,
        far => FAR + split_cycles(far).1,
    }
}

fn type_at(zone: &TimeZone, seconds: i64) -> LocalTimeType {
    let last = || {
        zone.as_ref().transitions().last().map(|last| &zone.as_ref().local_time_types()[last.local_time_type_index()])
    };
    zone.find_local_time_type(seconds).ok().or_else(last).copied().unwrap_or(LocalTimeType::utc())
}

/// The offset from UTC when the local clock shows `clock`. If it does so twice, the earlier counts only with `dst`.
fn offset_showing(zone: &TimeZone, clock: i64, dst: bool) -> i64 {
    let offset_at = |seconds| i64::from(type_at(zone, seconds).ut_offset());
    let fits = |offset| offset_at(clock - offset) == offset;
    let (earlier, later) = (offset_at(clock - 86_400), offset_at(clock + 86_400));
    if earlier == later || !fits(later) || dst && fits(earlier) { earlier } else { later }
}

/// The offset from UTC at a moment, the zone's abbreviation, and whether it is summer time.
#[primitive("Primitive.local_zone_at")]
fn local_zone_at(seconds: Exact<Integer>) -> Array {
    Array::from_slice(&describe(with_local_zone(|zone| type_at(zone, near(seconds.0)))))
}

/// How far ahead of UTC `clock` is as a local time, and then what `local_zone_at` gives for that moment. The two
/// offsets differ for a time that the clock skips.
#[primitive("Primitive.local_zone_showing")]
fn local_zone_showing(clock: Exact<Integer>, dst: bool) -> Array {
    let clock = near(clock.0);
    with_local_zone(|zone| {
        let ahead = offset_showing(zone, clock, dst);
        let [offset, abbreviation, is_dst] = describe(type_at(zone, clock - ahead));
        Array::from_slice(&[ahead.into(), offset, abbreviation, is_dst])
    })
}

fn describe(found: LocalTimeType) -> [Value; 3] {
    let abbreviation = Some(found.time_zone_designation()).filter(|name| !name.is_empty()).unwrap_or("UTC");
    let abbreviation = from_ascii(abbreviation.as_bytes(), Encoding::US_ASCII);
    [found.ut_offset().into(), abbreviation.into(), found.is_dst().into()]
}
