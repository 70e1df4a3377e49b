//! `$~` and `$_`, which belong to a frame and are kept in an Array in its environment.

use crate::backtrace::Subject;
use crate::env::PARENT;
use crate::frame::{Access, walk};
use crate::{Array, Code, Cx, Value, vm};

/// The index of `$~` and of `$_` in the Array that holds a frame's special variables.
pub const LAST_MATCH: usize = 0;
pub const LAST_LINE: usize = 1;

impl Cx {
    /// The special variables of the innermost frame that is the program's own, or that has some.
    #[inline]
    pub fn special_variables(self) -> Option<Array> {
        let top = vm().top.get();
        let is_compiled = top != 0 && top & 1 == 0;
        is_compiled.then(|| (vm().hooks.special_variables)(top)).flatten().or_else(|| self.walk_to_variables())
    }

    fn walk_to_variables(self) -> Option<Array> {
        walk(vm().top.get(), |location, access| {
            let Subject::Code(code) = location.subject else { return None };
            let declared = code.declared_place().and_then(|(depth, slot)| access.read_slot(depth, slot).0.cast());
            declared.or_else(|| (!code.source.is_core).then(|| self.undeclared_variables(code, access)))
        })
    }

    /// Code that never reads its special variables still has them, for a binding. They are made on demand, in the
    /// slot for the parent of its outermost environment.
    fn undeclared_variables(self, code: &'static Code, access: Access) -> Array {
        let (depth, home) = code.nesting().enumerate().last().unwrap_or((0, code));
        let (held, env) = access.read_slot(depth, PARENT);
        held.cast().unwrap_or_else(|| {
            home.sets_special_variables.set(true);
            let variables = Array::from_slice(&[Value::NIL; 2]);
            env.unwrap_or_else(|| access.capture(self)).home().set(PARENT, variables.into());
            variables
        })
    }
}

impl Code {
    fn declared_place(&self) -> Option<(usize, usize)> {
        self.nesting().enumerate().find_map(|(depth, code)| Some((depth, code.special_variables?)))
    }

    /// The depth and the slot where a frame of this code first looks for special variables, unless it has none.
    pub fn special_place(&self) -> Option<(usize, usize)> {
        self.declared_place().or_else(|| (!self.source.is_core).then(|| (self.nesting().count() - 1, PARENT)))
    }
}
