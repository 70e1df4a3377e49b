# A project's Gemfile lists development tools that its tests do not need, so it is not read.
