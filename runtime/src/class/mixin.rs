//! `include` and `prepend`: putting modules into chains of ancestors.

use super::{constant, lookup};
use crate::{Class, Result, error};

impl Class {
    pub fn include(self, module: Class) -> Result<()> {
        self.mix_in(module, false)
    }

    pub fn prepend(self, module: Class) -> Result<()> {
        self.mix_in(module, true)
    }

    fn mix_in(self, module: Class, in_front: bool) -> Result<()> {
        let verb = if in_front { "prepend" } else { "include" };
        if module.inherits(self) {
            return Err(error::argument_error(format!("cyclic {verb} detected")));
        }
        let users = if self.is_module() { self.dependents.borrow().clone() } else { Vec::new() };
        let own_chain = self.chain.read().clone();
        for target in [self].into_iter().chain(users) {
            let added = target.splice_chain(&own_chain, self, module, in_front);
            let cause = || format!("{self} got {module} by {verb}");
            for &new in &added {
                new.dependents.borrow_mut().push(target);
                new.own_methods().iter().for_each(|method| lookup::recheck_below(target, method.name, &cause));
                new.constant_names().into_iter().for_each(|name| constant::changed(name, cause));
            }
            let mut changed = if added.is_empty() { Vec::new() } else { vec![target] };
            while let Some(class) = changed.pop() {
                class.ancestry.invalidate(cause);
                changed.extend(class.subclasses());
            }
        }
        Ok(())
    }

    /// Puts the chain of `module` next to `host`, whose own chain was `host_chain`. Gives the modules that were new.
    fn splice_chain(self, host_chain: &[Class], host: Class, module: Class, in_front: bool) -> Vec<Class> {
        let modules = module.chain.read().clone();
        let mut chain = self.chain.write(self);
        let position = |chain: &[Class], class| chain.iter().position(|&other| other == class);
        let anchor = position(&chain, host).unwrap_or_default();
        let prepended = position(host_chain, host).unwrap_or_default();
        let mut place = if in_front { anchor.saturating_sub(prepended) } else { anchor + 1 };
        let mut added = Vec::new();
        for module in modules {
            let searched = if in_front { anchor + added.len() } else { chain.len() };
            match position(&chain[..searched], module) {
                Some(present) => place = place.max(present + 1),
                None if !in_front && self.superclass().is_some_and(|superclass| superclass.inherits(module)) => {}
                None => {
                    chain.insert(place, module);
                    added.push(module);
                    place += 1;
                }
            }
        }
        added
    }
}
