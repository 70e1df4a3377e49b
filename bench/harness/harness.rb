# What a ruby-bench program gets from `require "harness"` when this folder is on the load path.
#
# It uses little of Ruby, so that a program's time and its failures are its own.

# Some programs draw random numbers, and every run must do the same work.
srand 1337

# Repeats the block for TRUBY_BENCH_SECONDS, then prints the time of each iteration.
def run_benchmark(_iterations_hint, **_ractor_options)
  remaining = (ENV["TRUBY_BENCH_SECONDS"] || "5").to_f
  times = []
  while remaining > 0.0
    start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    yield
    time = Process.clock_gettime(Process::CLOCK_MONOTONIC) - start
    times << time
    remaining -= time
  end
  puts
  times.each { |seconds| puts "iteration seconds: #{seconds}" }
end

# Programs call this for the sake of Ractors, which this harness does not start.
def make_shareable(object, **_options)
  object
end

# The gems that a program's Gemfile names come from the corpus, and nothing is installed.
def use_gemfile
  require_relative "corpus"
end
