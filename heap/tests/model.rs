//! The heap against a simple model: a list of the cells that should be alive.

use std::collections::BTreeMap;
use truby_heap::{Heap, cell_size};

fn next(seed: &mut u64) -> usize {
    *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    (*seed >> 33) as usize
}

#[test]
fn live_cells_never_overlap_and_are_found_from_inside() {
    let mut heap = Heap::new(|| {}).unwrap();
    let mut live = BTreeMap::<usize, (usize, bool)>::new();
    let mut seed = 1;
    for round in 0..60 {
        for _ in 0..500 {
            let size = 16 + next(&mut seed) % [40, 300, 5000, 100_000][next(&mut seed) % 4];
            let cell = heap.allocate(size).unwrap();
            let end = cell + cell_size(size);
            assert!(live.range(..end).next_back().is_none_or(|(start, (size, _))| start + size <= cell));
            live.insert(cell, (size, false));
        }
        let full = round % 7 == 6;
        heap.begin(full);
        let mut dead = Vec::new();
        live.retain(|&cell, (size, old)| {
            assert_eq!(heap.find(cell + *size - 1).unwrap().start, cell);
            *old = (*old && !full) || next(&mut seed).is_multiple_of(3);
            if *old {
                heap.mark(cell);
            } else {
                dead.push(cell);
            }
            *old
        });
        heap.finish(full, 0, 0);
        assert!(dead.iter().all(|&cell| heap.find(cell).is_none()));
        assert!(heap.marked_cells().iter().eq(live.keys()));
    }
}

#[test]
fn an_absurd_size_is_refused() {
    assert_eq!(Heap::new(|| {}).unwrap().allocate(1 << 50), None);
}
