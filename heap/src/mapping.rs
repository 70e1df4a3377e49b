//! Zeroed address space from the system, which costs memory only where it is touched.

use std::io;

pub struct Mapping {
    pub start: usize,
    pub size: usize,
}

impl Mapping {
    pub fn new(size: usize) -> io::Result<Mapping> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new anonymous mapping aliases nothing.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), size, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            Err(io::Error::last_os_error())
        } else {
            Ok(Mapping { start: start as usize, size })
        }
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        // SAFETY: the mapping is readable, aligned and initialized, and lives as long as `self`.
        unsafe { std::slice::from_raw_parts(self.start as *const u64, self.size / 8) }
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        // SAFETY: as in `words`, and `self` is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start as *mut u64, self.size / 8) }
    }

    /// Gives the memory behind an unused part back to the system.
    pub fn release(&self, start: usize, size: usize) {
        self.advise(start, size, libc::MADV_DONTNEED);
    }

    /// Asks for huge pages from `start` on, which saves most page faults and TLB misses.
    pub fn prefer_huge_pages(&self, start: usize) {
        #[cfg(target_os = "linux")]
        self.advise(start, self.start + self.size - start, libc::MADV_HUGEPAGE);
    }

    fn advise(&self, start: usize, size: usize, advice: i32) {
        assert!(start >= self.start && start + size <= self.start + self.size);
        // SAFETY: the range is inside this mapping, and only parts that hold no cell are released.
        unsafe { libc::madvise(start as *mut _, size, advice) };
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the whole of a mapping that `self` owns.
        unsafe { libc::munmap(self.start as *mut _, self.size) };
    }
}
