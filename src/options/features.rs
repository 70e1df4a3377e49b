//! What is switched on and off by name: `--enable`, `--disable` and `-W:category`.

const NAMES: [&str; 10] = [
    "gems",
    "error_highlight",
    "did_you_mean",
    "syntax_suggest",
    "rubyopt",
    "frozen_string_literal",
    "all",
    "jit",
    "yjit",
    "zjit",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Features {
    pub gems: bool,
    pub did_you_mean: bool,
    pub rubyopt: bool,
    /// `None` leaves literals chilled.
    pub frozen_string_literal: Option<bool>,
}

impl Default for Features {
    fn default() -> Self {
        Self::all(true, None)
    }
}

impl Features {
    fn all(on: bool, frozen_string_literal: Option<bool>) -> Self {
        Self { gems: on, did_you_mean: on, rubyopt: on, frozen_string_literal }
    }

    /// Returns whether the name is known. As in ruby, any prefix of a name will do.
    pub(super) fn set(&mut self, name: &str, on: bool) -> bool {
        let name = name.to_ascii_lowercase().replace('-', "_");
        let Some(feature) = NAMES.into_iter().find(|feature| !name.is_empty() && feature.starts_with(&name)) else {
            return false;
        };
        match feature {
            "gems" => self.gems = on,
            "did_you_mean" => self.did_you_mean = on,
            "rubyopt" => self.rubyopt = on,
            "frozen_string_literal" => self.frozen_string_literal = Some(on),
            "all" => *self = Self::all(on, Some(on)),
            // What only CRuby has is accepted, so that its command lines work unchanged.
            _ => {}
        }
        true
    }
}

/// The first values of `Warning[category]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WarningCategories {
    pub deprecated: bool,
    pub experimental: bool,
    pub performance: bool,
    pub strict_unused_block: bool,
}

impl Default for WarningCategories {
    fn default() -> Self {
        Self { deprecated: false, experimental: true, performance: false, strict_unused_block: false }
    }
}

impl WarningCategories {
    /// Returns whether the name is known.
    pub(super) fn set(&mut self, name: &str, on: bool) -> bool {
        match name {
            "deprecated" => self.deprecated = on,
            "experimental" => self.experimental = on,
            "performance" => self.performance = on,
            "strict_unused_block" => self.strict_unused_block = on,
            _ => return false,
        }
        true
    }
}
