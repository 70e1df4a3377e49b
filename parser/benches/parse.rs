//! How fast source becomes trees, beside how fast Prism alone reads it.

use criterion::{Criterion, Throughput};
use std::time::Duration;
use truby_parser::{Options, Role};
use truby_runtime::code::Source;
use truby_runtime::hooks::Hooks;
use truby_runtime::{Encoding, vm};

const PROGRAMS: [(&str, &str); 2] = [
    ("ray_tracer", include_str!("../../bench/everyday/ray_tracer.rb")),
    ("web_middleware_stack", include_str!("../../bench/everyday/web_middleware_stack.rb")),
];

fn main() {
    vm::boot(Hooks {
        invoke: |_, _, _| unreachable!("no code runs"),
        copy_code: truby_ast_nodes::unit::rescope,
        walk_compiled: |_, _| unreachable!("no code runs"),
        reify: |_| unreachable!("no code runs"),
        read_slot: |_, _, _| unreachable!("no code runs"),
        special_variables: |_| None,
        reify_all: || {},
        invalidate: |_, _| {},
        tracing_changed: |_| {},
        flush_output: || {},
    });
    let source = Box::leak(Box::new(Source { path: "bench.rb".into(), absolute_path: None, is_core: false }));
    let options = Options {
        role: Role::File,
        source,
        line: 1,
        encoding: "UTF-8",
        find_encoding: |_| Some(Encoding::UTF_8),
        frozen_string_literal: None,
        is_inline: false,
        line_loop: None,
        defers_methods: false,
    };
    // Nothing collects trees here, so the runs are short.
    let short = Duration::from_millis(300);
    let mut criterion = Criterion::default().warm_up_time(short).measurement_time(short).configure_from_args();
    for (name, text) in PROGRAMS {
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function("prism", |bencher| bencher.iter(|| ruby_prism::parse(text.as_bytes()).is_success()));
        group.bench_function("trees", |bencher| {
            bencher.iter(|| truby_parser::parse(text.as_bytes(), &options).expect("the program is valid").code);
        });
    }
    criterion.final_summary();
}
