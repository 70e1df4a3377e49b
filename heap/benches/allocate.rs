//! The cost of a cell: allocating it, and its share of the minor collections that one in `survival` lives through.

use criterion::Criterion;
use truby_heap::Heap;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (size, survival) in [(24, 1000), (24, 10), (256, 1000), (100_000, 1000)] {
        let (mut heap, mut survivors, mut count) = (Heap::new(|| {}).unwrap(), Vec::new(), 0usize);
        criterion.bench_function(&format!("{size} bytes, 1 in {survival} survives"), |bencher| {
            bencher.iter(|| {
                let cell = heap.allocate(size).unwrap();
                count += 1;
                survivors.extend(count.is_multiple_of(survival).then_some(cell));
                if heap.wants_collection() {
                    let full = heap.wants_full_collection();
                    heap.begin(full);
                    survivors.drain(..).for_each(|cell| _ = heap.mark(cell));
                    heap.finish(full, 0, 0);
                }
                cell
            });
        });
    }
    criterion.final_summary();
}
