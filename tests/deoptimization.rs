//! Ruby's dynamic features against live compiled frames, and what `--trace-deopt` says of them.

use serde_json::Value;
use std::path::Path;
use std::process::Command;

/// Keeps the loop that warms `outer` up from inlining it, which would leave `outer` itself cold.
const OUTER: &str = "--jit-only=Object#outer";

struct Run {
    stdout: String,
    stderr: String,
}

fn truby(arguments: &[&str]) -> Run {
    let output = Command::new(env!("CARGO_BIN_EXE_truby")).env_remove("TRUBYOPT").args(arguments).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let has_failed = stderr.contains("panicked at") && !arguments.contains(&"--stress=failure");
    assert!(output.status.success() && !has_failed, "{stdout}{stderr}");
    Run { stdout, stderr }
}

fn events(run: &Run) -> Vec<Value> {
    run.stderr.lines().filter(|line| line.starts_with('{')).map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn statistic(run: &Run, name: &str) -> u64 {
    run.stderr.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok()).unwrap()
}

/// `inner` runs inlined in `outer`, through a block and an `ensure`, and calls `Hook.run`, which is not compiled with
/// it. There the feature is used once: directly, on another thread, or while the frames are suspended in a fiber.
/// No branch in the compiled frames changes its way.
const FRAMES: &str = "
    class Base; def inherited_value = 10; end
    class Subject < Base
      attr_accessor :amount
      def initialize(amount) = @amount = amount
      def value = 100
      def inherited_value = 20
    end
    module Extra; def value = 500; def inherited_value = 50; end
    module Refined; refine(Subject) { def unrelated = 0 }; end
    using Refined
    SCALE = 1000
    $offset = 10_000
    $other = 70_000
    SUBJECT = Subject.new(0)
    HOOK = Struct.new(:action, :scope).new(proc {})

    # Calls its block through a primitive, so that no caller can inline what the block does.
    def opaque(&scope) = HOOK.action.method(:call).unbind.bind_call(HOOK.action, scope)
    def guarded; yield; ensure; $cleaned += 1; end
    def inner(local)
      temporary = Subject.new(3)
      before = Truby.inlined?
      local * 1 + (opaque {}; SUBJECT.value) + SUBJECT.inherited_value + SCALE + $offset + temporary.amount + local +
        ($states = [before, Truby.compiled?]; 0)
    end
    def outer(seed) = guarded { [seed].sum { |local| inner(local) } }

    def use(place, &feature)
      $cleaned = 0
      3000.times { outer(1) }
      before = [outer(1), *$states]
      $cleaned = 0
      attempt = proc { outer(1) rescue $!.class }
      result = case place
               when :here then HOOK.action = feature; attempt.call
               when :thread then HOOK.action = proc { |scope| Thread.new(scope, &feature).join }; attempt.call
               when :fiber
                 HOOK.action = proc { |scope| Fiber.yield(scope) }
                 fiber = Fiber.new(&attempt)
                 feature.call(fiber.resume)
                 fiber.resume
               end
      puts [before, result, $cleaned, result.is_a?(Class) || $states].inspect
    end
";

/// Checks that the frames were inlined before `feature`, give `expected` after it, and were left for `reason`.
#[track_caller]
fn check(feature: &str, expected: &str, reason: &str) {
    for place in ["here", "thread", "fiber"] {
        let program = format!("{FRAMES}\nuse(:{place}) {{ |scope| {feature} }}");
        let run = truby(&["-W0", "--jit=sync", OUTER, "--trace-deopt=json", "--jit-stats", "-e", &program]);
        let states = if expected.ends_with("Error") { "true" } else { "[true, false]" };
        assert_eq!(run.stdout.trim(), format!("[[11125, true, true], {expected}, 1, {states}]"), "{place}");
        assert!(events(&run).iter().any(|event| event["reason"] == reason), "{place}: {}", run.stderr);
        assert!(statistic(&run, "diverted_frames") > 0);
    }
}

macro_rules! features {
    ($($name:ident: $feature:literal => $expected:literal, $reason:literal;)*) => {$(
        #[test]
        fn $name() {
            check($feature, $expected, $reason);
        }
    )*};
}

features! {
    def: "Subject.class_eval { def value = 200 }" => "11225", "invalidation";
    define_method: "Subject.define_method(:value) { 300 }" => "11325", "invalidation";
    alias: "Subject.alias_method(:value, :inherited_value)" => "11045", "invalidation";
    remove_method: "Subject.remove_method(:inherited_value)" => "11115", "invalidation";
    undef: "Subject.undef_method(:value)" => "NoMethodError", "invalidation";
    visibility: "Subject.send(:private, :value)" => "NoMethodError", "invalidation";
    include: "SUBJECT.singleton_class.include(Extra)" => "11555", "invalidation";
    prepend: "Subject.prepend(Extra)" => "11555", "invalidation";
    extend: "SUBJECT.extend(Extra)" => "11555", "invalidation";
    singleton_method: "def SUBJECT.value = 400" => "11425", "invalidation";
    refinement: "Refined.refinements[0].class_eval { def value = 600 }" => "11625", "invalidation";
    core_operator: "Integer.class_eval { def +(other) = self - -other - -1 }; $cleaned = -1" => "11132", "invalidation";
    constant: "Object.const_set(:SCALE, 2000)" => "12125", "invalidation";
    global: "eval('alias $offset $other')" => "71125", "invalidation";
    object_space: "ObjectSpace.each_object(Subject) { it.amount *= 2 }" => "11128", "reflection";
    trace_point: "TracePoint.new(:line) {}.enable" => "11125", "invalidation";
    set_trace_func: "set_trace_func(proc {})" => "11125", "invalidation";
}

/// Runs `program` and gives its output, with the events that had `reason` and at least `depth` frames.
fn events_for(program: &str, reason: &str, depth: usize) -> (String, Vec<Value>) {
    let run = truby(&["--jit=sync", OUTER, "--trace-deopt=json", "-e", program]);
    let wanted = |event: &Value| event["reason"] == reason && event["frames"].as_array().unwrap().len() >= depth;
    let found: Vec<Value> = events(&run).into_iter().filter(wanted).collect();
    assert!(!found.is_empty(), "{}", run.stderr);
    (run.stdout.trim().to_string(), found)
}

#[test]
fn binding_reaches_the_locals_of_inlined_frames() {
    let program = "
        module Kernel; alias grab binding; end
        NAMES = [:itself] * 3000 + [:binding, :grab]
        SINK = Hash.new { |_, scope| scope.eval('local += 10') if Binding === scope }
        def inner(name) = (local = 1; SINK[send(name.to_s)]; local)
        def outer(name) = [name].map { inner(it) }[0]
        p NAMES.map { outer(it) }.last(3)";
    assert_eq!(events_for(program, "reflection", 4).0, "[1, 11, 11]");
}

#[test]
fn a_blocks_binding_writes_the_locals_of_a_frame_that_stays_compiled() {
    let program = format!("{FRAMES}\nuse(:fiber) {{ |scope| scope.binding.local_variable_set(:local, 5) }}");
    assert_eq!(
        truby(&["--jit=sync", OUTER, "-e", &program]).stdout.trim(),
        "[[11125, true, true], 11129, 1, [true, true]]"
    );
}

#[test]
fn overflow_in_mid_expression_loses_and_repeats_nothing() {
    let program = "
        LOG = []
        def note(x) = (LOG << x; x)
        def inner(a) = note(1) + a * a + note(2)
        def outer(a) = [a].sum { inner(it) }
        3000.times { outer(it) }
        LOG.clear
        p outer(1 << 40), LOG";
    assert_eq!(events_for(program, "overflow", 4).0, "1208925819614629174706179\n[1, 2]");
}

#[test]
fn interrupts_reach_an_inlined_loop_that_makes_no_calls() {
    for (interrupt, expected) in [
        ("worker.raise('stop')", "[\"stop\", :cleaned]"),
        ("worker.kill", "[:cleaned]"),
        ("trap('USR1') { worker.raise('signal') }; Process.kill('USR1', Process.pid)", "[\"signal\", :cleaned]"),
    ] {
        let program = format!(
            "LOG = []
            def spin(n) = (i = 0; i += 1 while i < n)
            def outer(n) = [n].each {{ spin(it) }}
            3000.times {{ outer(3) }}
            worker = Thread.new {{ begin; outer(1 << 60); rescue => e; LOG << e.message; ensure; LOG << :cleaned; end }}
            sleep 0.05
            {interrupt}
            worker.join
            p LOG"
        );
        assert_eq!(events_for(&program, "interrupt", 4).0, expected);
    }
}

/// Runs `scene` while the thread `worker` spins in compiled, inlined frames until `$stop` is true.
#[track_caller]
fn check_beside_spinner(around: &str, scene: &str, expected: &str) {
    let program = format!(
        "LOG = []
        def spin(n) = (i = 0; i += 1 until $stop || i == n; i)
        def outer(n) = [n].each {{ spin(it) }}
        3000.times {{ |round| $stop = round.odd?; outer(3) }}
        $stop = false
        worker = Thread.new {{ {around} {{ outer(-1); LOG << :finished }} rescue LOG << $!.message }}
        sleep 0.05
        {scene}
        $stop = true
        worker.join
        p LOG"
    );
    assert_eq!(events_for(&program, "interrupt", 4).0, expected);
}

#[test]
fn threads_synchronize_and_block_beside_compiled_frames() {
    let queue = "queue = Queue.new; Thread.new { sleep 0.01; queue << :queued }; LOG << queue.pop";
    check_beside_spinner("tap", queue, "[:queued, :finished]");
    let pipe = "from, to = IO.pipe; Thread.new { sleep 0.01; to.puts 'piped' }; LOG << from.gets.chomp";
    check_beside_spinner("tap", pipe, "[\"piped\", :finished]");
    let condition = "
        lock, ready = Mutex.new, ConditionVariable.new
        lock.synchronize { Thread.new { lock.synchronize { LOG << :signalled; ready.signal } }; ready.wait(lock) }";
    check_beside_spinner("tap", condition, "[:signalled, :finished]");
    check_beside_spinner("($lock = Mutex.new).synchronize", "LOG << $lock.try_lock", "[false, :finished]");
}

#[test]
fn handle_interrupt_defers_an_exception_past_compiled_frames() {
    let scene = "worker.raise('late'); sleep 0.05; LOG << :raised";
    check_beside_spinner("Thread.handle_interrupt(RuntimeError => :never)", scene, "[:raised, :finished, \"late\"]");
}

#[test]
fn control_c_and_finalizers_reach_an_inlined_loop() {
    let start = "
        def spin(n) = (i = 0; i += 1 until $stop || i == n; i)
        def outer(n) = [n].each { spin(it) }
        3000.times { |round| $stop = round.odd?; outer(3) }
        $stop = false";
    let control_c = "Thread.new { sleep 0.05; Process.kill('INT', Process.pid) }; begin; outer(-1); rescue Interrupt; p :stopped; end";
    assert_eq!(events_for(&format!("{start}\ntrap('INT', 'DEFAULT')\n{control_c}"), "interrupt", 4).0, ":stopped");
    let finalizer = "
        finalizer = proc { $stop = true }
        Thread.new { sleep 0.05; 100.times { ObjectSpace.define_finalizer(Object.new, finalizer) }; GC.start }
        outer(-1)
        p :finalized";
    assert_eq!(events_for(&format!("{start}\n{finalizer}"), "interrupt", 4).0, ":finalized");
}

#[test]
fn a_weak_map_keeps_what_only_a_rebuilt_frame_holds() {
    let feature = "map = ObjectSpace::WeakMap.new; ObjectSpace.each_object(Subject) { map[it] = it }; GC.start; map.each_key { it.amount *= 2 }";
    check(feature, "11128", "reflection");
}

#[test]
fn a_method_that_always_takes_its_binding_stays_compiled() {
    let program = "def outer(x) = (binding.local_variable_set(:x, x + 1); [x, Truby.compiled?])\n5000.times { outer(it) }\np outer(1)";
    assert_eq!(truby(&["--jit=sync", OUTER, "-e", program]).stdout, "[2, true]\n");
}

#[test]
fn backtraces_show_inlined_frames_without_leaving_them() {
    let program =
        "def inner = [caller(0, 4), Truby.inlined?]\ndef outer = [1].map { inner }[0]\n3000.times { outer }\np(*outer)";
    let expected = r#"["-e:1:in 'Object#inner'", "-e:2:in 'block in Object#outer'", "-e:2:in 'Array#map'", "-e:2:in 'Object#outer'"]"#;
    assert_eq!(truby(&["--jit=sync", OUTER, "-e", program]).stdout, format!("{expected}\ntrue\n"));
}

#[test]
fn a_full_stack_is_rescued_from_compiled_frames() {
    let program = "def outer(n) = n == 0 ? 0 : 1 + outer(n - 1)\n3000.times { outer(3) }\nbegin; outer(-1); rescue SystemStackError; p outer(5); end";
    assert_eq!(events_for(program, "interrupt", 1).0, "5");
}

#[test]
fn only_the_code_that_used_a_name_is_thrown_away() {
    let program = "
        class A; def value = 1; end
        class B; def value = 2; end
        def of_a(a) = [a.value, Truby.compiled?]
        def of_b(b) = [b.value, Truby.compiled?]
        a, b = A.new, B.new
        2000.times { of_a(a); of_b(b) }
        class A; def value = 3; def unrelated = 0; end
        p of_a(a), of_b(b)";
    assert_eq!(truby(&["-W0", "--jit=sync", "--jit-only=Object#of_", "-e", program]).stdout, "[3, false]\n[2, true]\n");
}

/// Runs `change` and a hot loop 10,000 times, and compares the second half with the first. The longer loop is enough to
/// make each new method hot by itself.
#[track_caller]
fn check_settles(change: &str) {
    for mode in ["--jit=sync", "--jit=on"] {
        [40, 1200].into_iter().for_each(|calls| check_settles_with(change, mode, calls));
    }
}

#[track_caller]
fn check_settles_with(change: &str, mode: &str, calls: u32) {
    let program = format!(
        "class Target; def value(x) = x; end
        def work(object) = (total = 0; {calls}.times {{ total += object.value(it) }}; total)
        depth, object, marks = caller.size, Target.new, []
        10_000.times do |round|
          {change}
          raise 'wrong' unless work(object) == (0...{calls}).sum + {calls} * round
          marks << [Truby.counters, caller.size] if round == 4_999 || round == 9_999
        end
        (first, first_depth), (last, last_depth) = marks
        compiled = [first, last].map {{ it[:compiled_methods] + it[:compiled_loops] }}
        p compiled[0] > 0, compiled[1] - compiled[0] <= 10, last[:code_bytes] <= first[:code_bytes] + 8192, first_depth == last_depth"
    );
    assert_eq!(truby(&["-W0", mode, "-e", &program]).stdout, "true\n".repeat(4), "{mode}, {calls} calls");
}

#[test]
fn redefining_a_hot_method_stops_recompiling() {
    check_settles("Target.class_eval(\"def value(x) = x + #{round}\")");
    check_settles("Target.define_method(:value) { |x| x + round }");
    check_settles("Target.remove_method(:value); Target.class_eval(\"def value(x) = x + #{round}\")");
    check_settles("Target.class_eval(\"define_method(:value) { |x| x + #{round} }\")");
}

#[test]
fn ever_new_classes_stop_recompiling() {
    check_settles("object = Class.new { define_method(:value) { |x| x + round } }.new");
    check_settles("object = Class.new { class_eval(\"def value(x) = x + #{round}\") }.new");
}

#[test]
fn tracing_only_class_bodies_leaves_the_compiler_on() {
    let program = "
        def hot = Truby.compiled?
        def reopen(object) = (class << object; end)
        3000.times { hot; reopen(self) }
        events = Hash.new(0)
        TracePoint.new(:class, :end) { events[it.event] += 1 }.enable
        3000.times { hot; reopen(self) }
        p hot, events";
    assert_eq!(truby(&["--jit=sync", "-e", program]).stdout, "true\n{class: 3000, end: 3000}\n");
}

#[test]
fn the_code_of_replaced_methods_is_freed() {
    let program = "
        sizes = 300.times.map do |round|
          eval(\"def hot(n) = n.times.sum { it * #{round} }\")
          1200.times { hot(2) }
          Truby.counters[:code_bytes]
        end
        p sizes.last(100).max <= sizes.first(100).max * 2";
    assert_eq!(truby(&["-W0", "--jit=sync", "-e", program]).stdout, "true\n");
}

#[test]
fn every_deoptimization_program_runs_compiled_code_and_leaves_it() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("specs/programs/deopt");
    let programs = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for program in programs.filter(|path| path.extension().is_some_and(|extension| extension == "rb")) {
        let run = truby(&["--jit=sync", "--jit-stats", program.to_str().unwrap()]);
        let sum = |names: [&str; 2]| names.map(|name| statistic(&run, name)).iter().sum::<u64>();
        assert!(sum(["compiled_methods", "compiled_loops"]) > 0, "{program:?}");
        assert!(sum(["exits", "diverted_frames"]) > 0, "{program:?}");
        assert_eq!(statistic(&run, "failed_compilations"), 0, "{program:?}");
    }
}

const CHANGING_TYPE: &str = "def double(x) = x * 2\ndef outer(list) = list.sum { double(it) }\n2000.times { outer([1, 2]) }\n5.times { outer([0.5]) }";

#[test]
fn an_event_names_the_place_the_frames_and_the_surprise() {
    let event = &events_for(CHANGING_TYPE, "type", 4).1[0];
    assert_eq!(event["detail"], "assumed Integer, saw Float");
    assert_eq!((&event["method"], &event["file"], &event["line"]), (&"Object#double".into(), &"-e".into(), &1.into()));
    let methods: Vec<_> =
        event["frames"].as_array().unwrap().iter().map(|frame| frame["method"].as_str().unwrap()).collect();
    assert_eq!(methods[..4], ["Object#double", "block in Object#outer", "Array#sum", "Object#outer"]);
}

#[test]
fn an_invalidation_names_the_line_that_caused_it() {
    let event =
        &events_for("def one = 1\ndef outer = one + one\n2000.times { outer }\n\ndef one = 2", "invalidation", 1).1[0];
    assert_eq!(event["cause"]["line"], 5);
    assert!(event["detail"].as_str().unwrap().starts_with("Object#one was"));
}

#[test]
fn repeats_are_folded_and_ranked_at_exit() {
    let text = truby(&["--jit=sync", OUTER, "--trace-deopt", "-e", CHANGING_TYPE]).stderr;
    assert_eq!(text.matches("deopt (type) at -e:1 in Object#double").count(), 1, "{text}");
    assert!(
        text.split("deopt summary").nth(1).unwrap().contains("-e:1 in Object#double: assumed Integer, saw Float"),
        "{text}"
    );
}

#[test]
fn trace_compile_says_what_was_inlined_and_why_a_call_was_not() {
    let text =
        truby(&["--jit=sync", "--trace-compile", "-e", "def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)\nfib(20)"])
            .stderr;
    assert!(text.contains("compiled Object#fib (-e:1)") && text.contains("inlined Object#fib at -e:1"), "{text}");
    assert!(text.contains("called Object#fib at -e:1: recursive"), "{text}");
}

#[test]
fn truby_tells_whether_a_value_is_constant() {
    let program = "SIZE = 4\ndef subject(x) = [Truby.constant?(SIZE * 2), Truby.constant?(x)]\np subject(1)\n2000.times { subject(it) }\np subject(1)";
    assert_eq!(truby(&["--jit=sync", "--jit-only=subject", "-e", program]).stdout, "[false, false]\n[true, false]\n");
}

#[test]
fn a_site_whose_entries_never_last_stays_compiled() {
    let program = "
        class Record
          def method_missing(name, value) = define_singleton_method(name) { |_| value } && value
        end
        def fill(number) = Record.new.tap(&:singleton_class).amount(number)
        p (1..30_000).sum { fill(it) }";
    let run = truby(&["--jit=sync", "--jit-stats", "-e", program]);
    assert_eq!(run.stdout, "450015000\n");
    assert!(statistic(&run, "exits") < 20, "{}", run.stderr);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a development build makes the failure fatal")]
fn a_failure_of_the_compiler_leaves_the_code_interpreted() {
    let program = "
        def subject_a(n) = n * 2
        def subject_b(n) = n * 3
        def sum = (1..10_000).sum { subject_a(it) + subject_b(it) }
        sum until Truby.counters[:failed_compilations] == 2
        p sum";
    let run = truby(&["--stress=failure", "--jit-only=subject", "--jit-stats", "-e", program]);
    assert_eq!(run.stdout, "250025000\n");
    for report in ["subject_a (-e:2): forced in the evaluator", "subject_b (-e:3): forced in the code generator"] {
        assert!(run.stderr.contains(&format!("failed: Object#{report}")), "{}", run.stderr);
    }
    assert_eq!(statistic(&run, "compiled_methods") + statistic(&run, "compiled_loops"), 0);

    let mut fatal = Command::new(env!("CARGO_BIN_EXE_truby"));
    let output = fatal.args(["--stress=failure", "--jit=sync", "-e", program]).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("the compiler failed"));
}
