//! Compile latency: from a warm tree to installed machine code.

use criterion::Criterion;
use truby::options::{self, Command, Environment};
use truby::tiers;
use truby_corelib::language::binding::{self, Binding};
use truby_runtime::code::Source;
use truby_runtime::{Symbol, builtin, stack, sym, vm};

const PROGRAM: &str = "
    def small(n) = n < 2 ? n : small(n - 1) + small(n - 2)
    def nested(rows) = rows.each_with_index.sum { |row, y| row.select(&:odd?).map { |x| Math.sqrt(x * y) }.max || 0.0 }
    20.times { small(5); nested([[1, 2, 3], [4, 5, 7], [2]]) }
";

fn main() {
    let arguments = ["--jit=sync", "--jit-threshold=1000000", "-e", ""].map(Into::into);
    let Ok(Command::Run(options)) = options::parse(&arguments, &Environment::default()) else { unreachable!() };
    vm::boot(tiers::hooks());
    truby_specializer::install();
    stack::run_main(|cx| {
        truby_corelib::boot::load(cx).unwrap();
        tiers::start(&options.jit);
        let source = Box::leak(Box::new(Source { path: "bench.rb".into(), absolute_path: None, is_core: false }));
        let env = binding::empty_env(cx, source).unwrap();
        cx.call(Binding::create(env, source, 1), sym!("eval"), &[PROGRAM.into()]).unwrap();
        let mut criterion = Criterion::default().configure_from_args();
        for name in ["small", "nested"] {
            let code = builtin::OBJECT.find_method(Symbol::new(name)).and_then(|method| method.code()).unwrap();
            criterion.bench_function(name, |bencher| bencher.iter(|| tiers::compile_afresh(code)));
        }
        criterion.final_summary();
    });
}
