//! The sets of programs, and how each is timed. A new set is one entry in [`SETS`].

#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    /// A program of ruby-bench, repeated in one process. Its time is the mean of the later half of the iterations.
    Iterations,
    /// `bench/<set>/<member>.rb`, timed in the same way. It runs gems from the corpus and checks its own results.
    Kernels,
    /// `bench/<set>/<member>.rb` is a table of small cases, each timed cold and hot.
    Sweep,
    /// `bench/<set>/<member>.rb` as a whole process. It must print its `.out`.
    Process,
    /// The same for a short program. Its time is the mean of several processes.
    Processes,
    /// The member is code for `-e`. Its time is the mean of several processes.
    StartUp,
}

pub struct Set {
    pub name: &'static str,
    pub timing: Timing,
    pub peer_flags: &'static [&'static str],
    pub members: &'static [&'static str],
}

const YJIT: &[&str] = &["--yjit"];

pub const SETS: &[Set] = &[
    Set {
        name: "classic",
        timing: Timing::Iterations,
        peer_flags: YJIT,
        members: &[
            "binarytrees",
            "blurhash",
            "fannkuchredux",
            "fib",
            "gcbench",
            "matmul",
            "nbody",
            "nqueens",
            "optcarrot",
            "rubykon",
            "splay",
            "sudoku",
        ],
    },
    Set { name: "flat", timing: Timing::Iterations, peer_flags: YJIT, members: &["30k_ifelse", "30k_methods"] },
    Set {
        name: "gems",
        timing: Timing::Iterations,
        peer_flags: YJIT,
        members: &["addressable/parse", "chunky-png", "erubi", "etanni", "mail", "rack", "ruby-json"],
    },
    Set { name: "cold", timing: Timing::Processes, peer_flags: &[], members: &["asciidoctor", "rake", "rspec"] },
    Set {
        name: "everyday",
        timing: Timing::Process,
        peer_flags: YJIT,
        members: &[
            "access_log_parser",
            "closure_interpreter",
            "image_denoise_edges",
            "invoice_templates",
            "ray_tracer",
            "route_planner",
            "sales_report",
            "sensor_stream_pipeline",
            "sieve_and_knapsack",
            "web_middleware_stack",
        ],
    },
    Set {
        name: "further",
        timing: Timing::Process,
        peer_flags: YJIT,
        members: &[
            "concordance",
            "exact_numbers",
            "job_pipeline",
            "journal_store",
            "model_dsl",
            "package_resolver",
            "shift_calendar",
            "symbolic_algebra",
        ],
    },
    Set {
        name: "pixels",
        timing: Timing::Kernels,
        peer_flags: YJIT,
        members: &["chunky_compose", "chunky_operations", "chunky_resample", "psd_blend", "psd_clamp", "psd_cmyk"],
    },
    Set {
        name: "sweep",
        timing: Timing::Sweep,
        peer_flags: YJIT,
        members: &["array", "file", "hash", "iteration", "language", "library", "number", "object", "scale", "string"],
    },
    Set { name: "start-up", timing: Timing::StartUp, peer_flags: &[], members: &["1"] },
];
