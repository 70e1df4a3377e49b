//! The memory that holds compiled code: one private mapping, no page of which is ever both writable and executable.
//!
//! Installing makes the pages that it writes not executable for a moment, so only the thread that runs the code may
//! do it.

use crate::Compiled;
use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

/// Functions start at, and take up, multiples of this.
const GRANULE: usize = 32;
/// Keeps all code within reach of the stubs.
const LARGEST: usize = 1 << 30;
/// How far apart the addresses are that are tried for the mapping.
const PLACEMENT_STEP: usize = 64 << 20;

pub struct CodeRegion {
    start: usize,
    size: usize,
    page_size: usize,
    used: usize,
    /// The length of each free run by its address. No two touch.
    free: BTreeMap<usize, usize>,
}

impl CodeRegion {
    /// Reserves `limit_bytes`, rounded up to whole pages and at most 1 GiB. Fails too if the system lets no written
    /// page become executable.
    pub fn new(limit_bytes: usize) -> io::Result<CodeRegion> {
        // SAFETY: `sysconf` only reads a setting.
        let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let size = limit_bytes.clamp(1, LARGEST).next_multiple_of(page_size);
        let reserve = |hint| {
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
            // SAFETY: without `MAP_FIXED`, the address is a hint and no existing mapping is replaced.
            let start = unsafe { libc::mmap(hint as *mut libc::c_void, size, libc::PROT_NONE, flags, -1, 0) };
            if start == libc::MAP_FAILED {
                return Err(io::Error::last_os_error());
            }
            let start = start as usize;
            let mut region = CodeRegion { start, size, page_size, used: 0, free: BTreeMap::from([(start, size)]) };
            region.protect(start, 1, libc::PROT_READ | libc::PROT_WRITE)?;
            region.protect(start, 1, libc::PROT_READ | libc::PROT_EXEC)?;
            Ok(region)
        };
        // Just below the executable, calls of the runtime are direct. The C heap grows above it.
        let executable = CodeRegion::new as *const () as usize / page_size * page_size;
        for hint in (1..=12).filter_map(|step| executable.checked_sub(size + step * PLACEMENT_STEP)) {
            let region = reserve(hint)?;
            if region.start == hint {
                return Ok(region);
            }
        }
        reserve(0)
    }

    /// Copies the code in and gives its address, or `None` if there is no room. It must have been compiled with this
    /// region's stubs.
    pub fn install(&mut self, compiled: &Compiled) -> Option<usize> {
        let length = compiled.code.len();
        let (&address, &room) = self.free.iter().find(|&(_, &room)| room >= length)?;
        let mut code = compiled.code.clone();
        for relocation in &compiled.relocations {
            let end = relocation.end as usize;
            let distance = i32::try_from(relocation.target.wrapping_sub(address + end) as isize).ok()?;
            code[end - 4..end].copy_from_slice(&distance.to_le_bytes());
        }

        self.protect(address, length, libc::PROT_READ | libc::PROT_WRITE).ok()?;
        // SAFETY: the run is free, inside the mapping, and now writable.
        unsafe { std::ptr::copy_nonoverlapping(code.as_ptr(), address as *mut u8, length) };
        self.protect(address, length, libc::PROT_READ | libc::PROT_EXEC).expect("code pages can be made executable");

        let taken = length.next_multiple_of(GRANULE);
        self.free.remove(&address);
        if room > taken {
            self.free.insert(address + taken, room - taken);
        }
        self.used += taken;
        Some(address)
    }

    /// Gives up the code that was installed at `address` and had `length` bytes. Nothing may run it afterwards.
    pub fn free(&mut self, address: usize, length: usize) {
        let (mut start, mut end) = (address, address + length.next_multiple_of(GRANULE));
        let before = self.free.range(..end).next_back().map(|(&start, &length)| start..start + length);
        let is_installed = self.contains(start) && before.as_ref().is_none_or(|run| run.end <= start);
        assert!(is_installed, "no code of {length} bytes is installed at {address:#x}");
        self.used -= end - start;
        if let Some(run) = before.filter(|run| run.end == start) {
            start = run.start;
        }
        end += self.free.remove(&end).unwrap_or(0);
        self.free.insert(start, end - start);
    }

    pub fn contains(&self, address: usize) -> bool {
        self.bounds().contains(&address)
    }

    /// How many bytes installed code takes up.
    pub fn used(&self) -> usize {
        self.used
    }

    pub(crate) fn bounds(&self) -> Range<usize> {
        self.start..self.start + self.size
    }

    fn protect(&mut self, address: usize, length: usize, protection: libc::c_int) -> io::Result<()> {
        let start = address / self.page_size * self.page_size;
        // SAFETY: the pages are inside the mapping, and no code in it runs while this thread installs.
        match unsafe { libc::mprotect(start as *mut libc::c_void, address + length - start, protection) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

impl Drop for CodeRegion {
    fn drop(&mut self) {
        // SAFETY: this value owns the mapping.
        unsafe { libc::munmap(self.start as *mut libc::c_void, self.size) };
    }
}
