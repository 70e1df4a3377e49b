AllCops:
  DisabledByDefault: true
  NewCops: disable
  SuggestExtensions: false
  # The newest grammar in Debian 12's RuboCop. It reads `it` as a method call, which is harmless.
  TargetRubyVersion: 3.2
  Exclude:
    - "target/**/*"

Lint:
  Enabled: true

# A benchmark keeps the control flow that it measures.
Lint/NonLocalExitFromIterator:
  Exclude: ["bench/everyday/*.rb", "specs/programs/**/*.rb"]

# The sweep's cases are source code in strings.
Lint/InterpolationCheck:
  Exclude: ["bench/sweep/*.rb", "bench/harness/sweep.rb"]

# Test programs do these things on purpose: they redefine methods, reach locals through bindings, compare NaN and so on.
Lint/AmbiguousBlockAssociation:
  Exclude: ["specs/programs/**/*.rb", "tests/tools/*.rb"]
Lint/BinaryOperatorWithIdenticalOperands:
  Exclude: ["specs/programs/**/*.rb"]
Lint/DuplicateMethods:
  Exclude: ["specs/programs/**/*.rb"]
Lint/EnsureReturn:
  Exclude: ["specs/programs/**/*.rb"]
Lint/FloatComparison:
  Exclude: ["specs/programs/**/*.rb"]
Lint/ParenthesesAsGroupedExpression:
  Exclude: ["specs/programs/**/*.rb"]
Lint/StructNewOverride:
  Exclude: ["specs/programs/**/*.rb"]
Lint/UnreachableLoop:
  Exclude: ["specs/programs/**/*.rb"]
Lint/UnusedBlockArgument:
  Exclude: ["specs/programs/**/*.rb"]
Lint/UnusedMethodArgument:
  Exclude: ["specs/programs/**/*.rb"]
Lint/UselessAssignment:
  Exclude: ["specs/programs/**/*.rb"]
Lint/UselessTimes:
  Exclude: ["specs/programs/**/*.rb"]
