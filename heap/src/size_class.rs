//! The sizes that small cells come in.

pub const CLASS_COUNT: usize = 32;
pub const CLASS_SIZES: [u32; CLASS_COUNT] = [
    16, 24, 32, 40, 48, 56, 64, 72, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512, 640, 768, 1024, 1360,
    1720, 2048, 2728, 4096, 5456, 8192, 10920, 16384,
];
pub const LARGEST_SMALL_CELL: usize = CLASS_SIZES[CLASS_COUNT - 1] as usize;

const CLASS_BY_WORDS: [u8; LARGEST_SMALL_CELL / 8 + 1] = {
    let mut table = [0; LARGEST_SMALL_CELL / 8 + 1];
    let (mut words, mut class) = (0, 0);
    while words < table.len() {
        if words * 8 > CLASS_SIZES[class] as usize {
            class += 1;
        }
        table[words] = class as u8;
        words += 1;
    }
    table
};

/// The smallest class that holds `size` bytes, which is at most [`LARGEST_SMALL_CELL`].
#[inline(always)]
pub fn class_of(size: usize) -> usize {
    // The remainder changes nothing, and spares every caller a bounds check.
    let table: &[u8] = &CLASS_BY_WORDS;
    table[size.div_ceil(8)] as usize % CLASS_COUNT
}

/// How many bytes a request for `size` may use.
#[inline(always)]
pub fn cell_size(size: usize) -> usize {
    if size > LARGEST_SMALL_CELL { size } else { CLASS_SIZES[class_of(size)] as usize }
}
