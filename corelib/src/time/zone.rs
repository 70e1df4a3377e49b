//! The local time zone, which follows the variable `TZ`.

use super::{CYCLE_SECONDS, split_cycles};
use crate::encoding::from_ascii;
use std::cell::RefCell;
use std::ffi::{OsStr, OsString};
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Encoding, Integer, primitive, vm};
use tz::{LocalTimeType, TimeZone};

/// The latest value of `TZ`, and its zone.
#[derive(Default)]
struct Local(RefCell<Option<(Option<OsString>, TimeZone)>>);

/// As for the C library, a zone that makes no sense is UTC.
fn load(name: Option<&OsStr>) -> TimeZone {
    /// When summer time starts and ends if `TZ` does not say.
    const DEFAULT_RULE: &str = ",M3.2.0,M11.1.0";
    let zone = name.map(OsStr::to_string_lossy).map_or_else(TimeZone::local, |name| {
        TimeZone::from_posix_tz(&name).or_else(|_| TimeZone::from_posix_tz(&format!("{name}{DEFAULT_RULE}")))
    });
    zone.unwrap_or_else(|_| TimeZone::utc())
}

/// The offset from UTC at a moment, the zone's abbreviation, and whether it is summer time.
#[primitive("Primitive.local_zone_at")]
fn local_zone_at(seconds: Exact<Integer>) -> Array {
    const FAR: i64 = CYCLE_SECONDS * 100;
    let seconds = match seconds.0 {
        Integer::Small(near) if near.abs() < FAR => near,
        far if far.to_big() < 0.into() => -FAR,
        far => FAR + split_cycles(far).1,
    };
    let (name, mut local) = (std::env::var_os("TZ"), vm().state::<Local>().0.borrow_mut());
    local.take_if(|(known, _)| *known != name);
    let zone = &local.get_or_insert_with(|| (name.clone(), load(name.as_deref()))).1;
    let last = || {
        zone.as_ref().transitions().last().map(|last| &zone.as_ref().local_time_types()[last.local_time_type_index()])
    };
    let found = zone.find_local_time_type(seconds).ok().or_else(last).copied().unwrap_or(LocalTimeType::utc());
    let abbreviation = Some(found.time_zone_designation()).filter(|name| !name.is_empty()).unwrap_or("UTC");
    let abbreviation = from_ascii(abbreviation.as_bytes(), Encoding::US_ASCII);
    Array::from_slice(&[found.ut_offset().into(), abbreviation.into(), found.is_dst().into()])
}
