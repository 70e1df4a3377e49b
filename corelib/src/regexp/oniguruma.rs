//! Oniguruma behind a safe interface. Patterns arrive here already in its [dialect](super::dialect).

use super::{Direction, Groups};
use crate::encoding::{Charset, Scheme};
use onig_sys as onig;
use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::sync::Once;
use truby_runtime::Encoding;

/// Oniguruma counts bytes in an `int`.
pub const LONGEST_SUBJECT: usize = c_int::MAX as usize;

pub enum Failure {
    /// The search backtracked more often than it was allowed to.
    OutOfRetries,
    Other(String),
}

/// A group name, with the numbers of the groups that have it.
pub type Name = (Box<[u8]>, Box<[usize]>);

pub struct Program {
    scheme: Scheme,
    /// Whether the pattern may have a `\G`.
    knows_offset: bool,
    raw: NonNull<onig::OnigRegexType>,
    /// How many there are, the whole match included.
    pub groups: usize,
}

thread_local! {
    static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// What the compilations since the last call had to say about their patterns.
pub fn take_warnings() -> Vec<String> {
    WARNINGS.take()
}

unsafe extern "C" fn record_warning(message: *const c_char) {
    // SAFETY: Oniguruma passes a terminated string.
    let message = unsafe { CStr::from_ptr(message) }.to_string_lossy();
    // It appends the translated pattern, which is not the one that the program wrote.
    WARNINGS.with_borrow_mut(|all| all.push(message.split(": /").next().unwrap_or_default().into()));
}

fn syntax() -> onig::OnigSyntaxType {
    // SAFETY: nothing writes to this static.
    let mut syntax = unsafe { onig::OnigSyntaxRuby };
    syntax.op &= !onig::ONIG_SYN_OP_ESC_O_BRACE_OCTAL;
    syntax.op2 = syntax.op2 & !onig::ONIG_SYN_OP2_OPTION_RUBY | onig::ONIG_SYN_OP2_OPTION_ONIGURUMA;
    syntax
}

thread_local! {
    /// Programs keep a pointer to it.
    static SYNTAX: *mut onig::OnigSyntaxType = Box::into_raw(Box::new(syntax()));
}

/// The encoding of Oniguruma's that has the same characters, or at least the same character boundaries.
fn native(encoding: Encoding) -> onig::OnigEncoding {
    use onig::*;
    match encoding.name() {
        "UTF-8" | "UTF8-MAC" | "UTF8-DoCoMo" | "UTF8-KDDI" | "UTF8-SoftBank" | "CESU-8" => &raw mut OnigEncodingUTF8,
        "UTF-16BE" => &raw mut OnigEncodingUTF16_BE,
        "UTF-16LE" => &raw mut OnigEncodingUTF16_LE,
        "UTF-32BE" => &raw mut OnigEncodingUTF32_BE,
        "UTF-32LE" => &raw mut OnigEncodingUTF32_LE,
        "EUC-JP" | "eucJP-ms" | "CP51932" | "EUC-JIS-2004" => &raw mut OnigEncodingEUC_JP,
        "EUC-TW" => &raw mut OnigEncodingEUC_TW,
        "EUC-KR" | "GB2312" | "GB12345" => &raw mut OnigEncodingEUC_KR,
        "Shift_JIS" | "Windows-31J" | "MacJapanese" | "SJIS-DoCoMo" | "SJIS-KDDI" | "SJIS-SoftBank" => {
            &raw mut OnigEncodingSJIS
        }
        "Big5" | "Big5-HKSCS" | "Big5-UAO" | "CP950" | "CP951" => &raw mut OnigEncodingBIG5,
        "GB18030" | "GBK" | "CP949" => &raw mut OnigEncodingGB18030,
        "KOI8-R" | "KOI8-U" => &raw mut OnigEncodingKOI8_R,
        "Windows-1251" => &raw mut OnigEncodingCP1251,
        "ISO-8859-1" | "Windows-1252" => &raw mut OnigEncodingISO_8859_1,
        "ISO-8859-2" => &raw mut OnigEncodingISO_8859_2,
        "ISO-8859-3" => &raw mut OnigEncodingISO_8859_3,
        "ISO-8859-4" => &raw mut OnigEncodingISO_8859_4,
        "ISO-8859-5" => &raw mut OnigEncodingISO_8859_5,
        "ISO-8859-6" => &raw mut OnigEncodingISO_8859_6,
        "ISO-8859-7" => &raw mut OnigEncodingISO_8859_7,
        "ISO-8859-8" => &raw mut OnigEncodingISO_8859_8,
        "ISO-8859-9" | "Windows-1254" => &raw mut OnigEncodingISO_8859_9,
        "ISO-8859-10" => &raw mut OnigEncodingISO_8859_10,
        "ISO-8859-11" | "TIS-620" => &raw mut OnigEncodingISO_8859_11,
        "ISO-8859-13" => &raw mut OnigEncodingISO_8859_13,
        "ISO-8859-14" => &raw mut OnigEncodingISO_8859_14,
        "ISO-8859-15" => &raw mut OnigEncodingISO_8859_15,
        "ISO-8859-16" => &raw mut OnigEncodingISO_8859_16,
        _ => &raw mut OnigEncodingASCII,
    }
}

fn describe(code: c_int, info: &onig::OnigErrorInfo) -> String {
    let mut buffer = [0u8; onig::ONIG_MAX_ERROR_MESSAGE_LEN as usize];
    // SAFETY: the buffer has the documented size, and the pattern that `info` points into is still alive.
    let length = unsafe { onig::onig_error_code_to_str(buffer.as_mut_ptr(), code, ptr::from_ref(info)) };
    String::from_utf8_lossy(&buffer[..length as usize]).into()
}

const NO_DETAILS: onig::OnigErrorInfo =
    onig::OnigErrorInfo { enc: ptr::null_mut(), par: ptr::null_mut(), par_end: ptr::null_mut() };

impl Program {
    /// `options` holds Ruby's `i`, `x` and `m`, which have the same bits in Oniguruma.
    pub fn compile(pattern: &[u8], encoding: Encoding, mut options: u32) -> Result<Program, String> {
        static SETUP: Once = Once::new();
        // SAFETY: these only set defaults, before any other use of the library.
        SETUP.call_once(|| unsafe {
            onig::onig_initialize(ptr::null_mut(), 0);
            onig::onig_set_retry_limit_in_match(0);
            onig::onig_set_warn_func(Some(record_warning));
            onig::onig_set_verb_warn_func(Some(record_warning));
        });
        if !encoding.is_ascii_compatible() {
            // The dialect rewrites nothing in these encodings.
            options |= onig::ONIG_OPTION_WORD_IS_ASCII;
            options |= onig::ONIG_OPTION_DIGIT_IS_ASCII | onig::ONIG_OPTION_SPACE_IS_ASCII;
        }
        let (mut raw, mut info, native) = (ptr::null_mut(), NO_DETAILS, native(encoding));
        let Range { start, end } = pattern.as_ptr_range();
        // SAFETY: the pattern is a live slice, and the encoding and the syntax are never freed.
        let code = unsafe {
            onig::onig_initialize_encoding(native);
            onig::onig_new(&mut raw, start, end, options, native, SYNTAX.with(|syntax| *syntax), &mut info)
        };
        let raw = NonNull::new(raw).ok_or_else(|| describe(code, &info))?;
        // SAFETY: it has just been compiled.
        let groups = unsafe { onig::onig_number_of_captures(raw.as_ptr()) } as usize + 1;
        let knows_offset = pattern.windows(2).any(|pair| pair == b"\\G");
        Ok(Program { scheme: encoding.scheme(), knows_offset, raw, groups })
    }

    /// The named groups, in the order of the pattern.
    pub fn names(&self) -> Vec<Name> {
        unsafe extern "C" fn collect(
            start: *const u8,
            end: *const u8,
            count: c_int,
            groups: *mut c_int,
            _: onig::OnigRegex,
            names: *mut c_void,
        ) -> c_int {
            // SAFETY: Oniguruma passes a name and that many numbers, along with the list that it was given below.
            unsafe {
                let name = std::slice::from_raw_parts(start, end.offset_from_unsigned(start));
                let groups = std::slice::from_raw_parts(groups, count as usize).iter().map(|&group| group as usize);
                (*names.cast::<Vec<Name>>()).push((name.into(), groups.collect()));
            }
            0
        }
        let mut names = Vec::<Name>::new();
        // SAFETY: the program is alive, and the list outlives the call.
        unsafe { onig::onig_foreach_name(self.raw.as_ptr(), Some(collect), (&raw mut names).cast()) };
        names.sort_by_key(|(_, groups)| groups[0]);
        names
    }

    /// `subject` must be valid in the program's encoding.
    #[inline]
    pub fn search(
        &self,
        subject: &[u8],
        offset: usize,
        way: Direction,
        retries: u64,
    ) -> Result<Option<Groups>, Failure> {
        let mut groups = Groups::unset(self.groups);
        let (beg, count) = (groups.0.as_mut_ptr(), self.groups as c_int);
        let ends = beg.wrapping_add(self.groups);
        // Oniguruma reallocates a region that claims less than this, but touches only the entries of its groups.
        let allocated = count.max(onig::ONIG_NREGION as c_int);
        let mut region = onig::OnigRegion { allocated, num_regs: count, beg, end: ends, history_root: ptr::null_mut() };
        let (Range { start, end }, at, raw) = (subject.as_ptr_range(), subject[offset..].as_ptr(), self.raw.as_ptr());
        let previous = |at: &usize| Some(self.scheme.char_start(subject, at.checked_sub(1)?));
        // SAFETY: all pointers lie in the subject. The region has room for every group, and is not reallocated.
        let code = unsafe {
            onig::onig_set_retry_limit_in_search(retries as _);
            match way {
                Direction::Forward => onig::onig_search(raw, start, end, at, end, &mut region, 0),
                Direction::Backward if self.knows_offset => {
                    onig::onig_search(raw, start, end, at, start, &mut region, 0)
                }
                // Oniguruma's own backward search lets no match run on past the offset.
                Direction::Backward => std::iter::successors(Some(offset), previous)
                    .map(|at| onig::onig_match(raw, start, end, subject[at..].as_ptr(), &mut region, 0))
                    .find(|&code| code != onig::ONIG_MISMATCH)
                    .unwrap_or(onig::ONIG_MISMATCH),
                Direction::Here => onig::onig_match(raw, start, end, at, &mut region, 0),
            }
        };
        match code {
            0.. => Ok(Some(groups)),
            onig::ONIG_MISMATCH => Ok(None),
            onig::ONIGERR_RETRY_LIMIT_IN_SEARCH_OVER => Err(Failure::OutOfRetries),
            _ => Err(Failure::Other(describe(code, &NO_DETAILS))),
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: this is its only owner.
        unsafe { onig::onig_free(self.raw.as_ptr()) }
    }
}
