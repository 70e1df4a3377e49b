//! Compile latency: from a warm tree to installed machine code.

use criterion::Criterion;
use truby::options::{self, Command, Environment};
use truby::tiers;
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
        cx.call(builtin::OBJECT.get(), sym!("class_eval"), &[PROGRAM.into()]).unwrap();
        let mut criterion = Criterion::default().configure_from_args();
        for name in ["small", "nested"] {
            let code = builtin::OBJECT.find_method(Symbol::new(name)).and_then(|method| method.code()).unwrap();
            criterion.bench_function(name, |bencher| bencher.iter(|| tiers::compile_afresh(code)));
        }
        criterion.final_summary();
    });
}
