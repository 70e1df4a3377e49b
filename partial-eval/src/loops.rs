//! Loops.
//!
//! The first iteration of an innermost loop is evaluated by itself, so that what does not change has been loaded and
//! guarded before the loop. A loop over a virtual array is unrolled the same way. The header is then optimistic: it
//! assumes that nothing changes but what is known to. When the back edge disagrees, that is noted and the loop is
//! evaluated again.

use crate::builder::Extent;
use crate::control::likelihood;
use crate::evaluator::{Edge, Evaluator, Path};
use crate::memory::Part;
use crate::merge::Form;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use truby_ast_nodes::node::Loop;
use truby_deopt::state::{Object, Val};
use truby_ir::{BlockId, Terminator, ValueId};
use truby_runtime::Value;
use truby_specializer::trail::Step;

const MOST_UNROLLED: usize = 8;
/// In instructions: for one peeled iteration, and for all the unrolled ones.
const LARGEST_PEELED: usize = 350;
const LARGEST_UNROLLED: usize = 700;

/// What is known to change in one loop. Objects go by their origins, which outlast a second evaluation.
#[derive(Clone, Default)]
struct Changes {
    is_too_large_to_peel: bool,
    fields: FxHashMap<(u64, usize), Form>,
    escaping: FxHashSet<u64>,
    /// By family: the form in which the loop carries what memory holds, or `None` if it must be forgotten.
    memory: FxHashMap<Part, Option<Form>>,
}

#[derive(Default)]
pub struct Loops {
    /// By position.
    changes: FxHashMap<u64, Changes>,
    /// An iteration is being peeled, and whether it has turned out to hold a loop.
    peeling: Option<bool>,
    pub saw_virtual_length: bool,
}

impl Loops {
    /// Whether what is being evaluated is certain to be taken back.
    pub fn is_abandoned(&self) -> bool {
        self.peeling == Some(true)
    }
}

/// What a header parameter stands for.
#[derive(Clone, Copy)]
enum Carried {
    Field(u32, usize),
    Memory(ValueId, Part),
}

/// How far evaluation had got, for taking back what came after.
struct Checkpoint {
    path: Path,
    endings: usize,
    handlers: Vec<(usize, usize)>,
    decisions: usize,
    graph: Extent,
}

fn widened(form: Form) -> Form {
    if let Form::Integer(range) = form { Form::Integer(range.widened()) } else { form }
}

impl Evaluator {
    fn checkpoint(&mut self) -> Checkpoint {
        self.prune();
        let handlers = self.handlers.iter().map(|handler| (handler.unwinding.len(), handler.jumps.len())).collect();
        Checkpoint {
            path: self.take_path(),
            endings: self.endings.len(),
            handlers,

            decisions: self.decisions.len(),
            graph: self.builder.extent(),
        }
    }

    /// Goes on from the checkpoint in a new block. Whatever was built from there before can no longer be reached.
    fn restart(&mut self, checkpoint: &Checkpoint) {
        self.endings.truncate(checkpoint.endings);
        for (handler, &(unwinding, jumps)) in self.handlers.iter_mut().zip(&checkpoint.handlers) {
            handler.unwinding.truncate(unwinding);
            handler.jumps.truncate(jumps);
        }
        self.builder.take_back(checkpoint.graph);
        self.states.truncate(self.builder.graph.states.len());
        self.decisions.truncate(checkpoint.decisions);
        let block = self.builder.add_block(Some(checkpoint.path.block), checkpoint.path.frequency);
        self.builder.graph[checkpoint.path.block].terminator = Terminator::Jump(block, Vec::new());
        self.current = Some(Path { block, ..checkpoint.path.clone() });
    }

    /// Evaluates the test and the body. Says whether the test was known from the length of a virtual array.
    fn iterate(&mut self, repeat: &'static Loop) -> bool {
        self.loops.saw_virtual_length = false;
        let [done, again] = self.decide(&repeat.profile, repeat.test, repeat.profile.count(true) == 0);
        let is_counted = self.loops.saw_virtual_length && (done.is_empty() || again.is_empty());
        self.endings.extend(done.into_iter().map(|edge| Edge { value: Val::Constant(Value::NIL), ..edge }));
        self.merge_paths(again).and_then(|()| self.statement(Step::Took(true), repeat.body));
        is_counted
    }

    pub fn looping(&mut self, repeat: &'static Loop) {
        // A loop of the root's own code may be running now, and then needs its own compilation at once.
        self.inlined.extend(self.frame.caller.is_some().then_some(&repeat.tier));
        let mut changes = self.loops.changes.remove(&self.position).unwrap_or_default();
        if !changes.is_too_large_to_peel {
            self.peel(repeat, &mut changes);
        }
        if self.current.is_some() {
            if let Some(holds_loop) = &mut self.loops.peeling {
                // The iteration that is being peeled around this loop will be taken back.
                *holds_loop = true;
                self.current = None;
            } else {
                self.close(repeat, &mut changes);
            }
        }
        self.loops.changes.insert(self.position, changes);
    }

    fn peel(&mut self, repeat: &'static Loop, changes: &mut Changes) {
        let start = self.builder.size;
        for round in 0..=MOST_UNROLLED {
            let checkpoint = self.checkpoint();
            self.restart(&checkpoint);
            let outer = self.loops.peeling.replace(false);
            let is_counted = self.iterate(repeat);
            let holds_loop = std::mem::replace(&mut self.loops.peeling, outer) == Some(true);
            let limit = if is_counted { LARGEST_UNROLLED } else { LARGEST_PEELED };
            let is_too_large = holds_loop || self.current.is_some() && self.builder.size - start > limit;
            if self.current.is_some() && !holds_loop {
                self.note_changes(&checkpoint.path, None, changes);
            }
            if is_too_large {
                changes.is_too_large_to_peel = round == 0;
                return self.restart(&checkpoint);
            }
            if self.current.is_none() || !is_counted {
                return;
            }
        }
    }

    /// Builds the loop proper, as often as it takes for `changes` to be complete.
    fn close(&mut self, repeat: &'static Loop, changes: &mut Changes) {
        let checkpoint = self.checkpoint();
        let iterations = (1.0 / (1.0 - likelihood(&repeat.profile))).clamp(2.0, 30.0);
        loop {
            self.restart(&checkpoint);
            let carried = self.open_header(changes, iterations);
            let header = self.path().clone();
            self.iterate(repeat);
            if self.current.is_none() {
                return self.balance_exits(&checkpoint);
            }
            self.poll(Step::Poll);
            // Passing an object round the loop allocates it, and perhaps others that the header takes to be virtual.
            for &(what, _, _) in &carried {
                self.carried_value(what).and_then(|value| self.virtual_key(value)).map(|key| self.allocate(key));
            }
            if !self.note_changes(&header, Some(&carried), changes) {
                let argument = |&(what, form, parameter): &(Carried, Form, Val)| {
                    let value = self.carried_value(what).unwrap_or(parameter);
                    self.in_form(value, form)
                };
                let arguments = carried.iter().map(argument).collect();
                self.balance_exits(&checkpoint);
                return self.terminate(Terminator::Jump(header.block, arguments));
            }
        }
    }

    /// Makes the loop be left as often as it is entered, whatever the estimate of its iterations.
    fn balance_exits(&mut self, entry: &Checkpoint) {
        let jumps = self
            .handlers
            .iter_mut()
            .zip(&entry.handlers)
            .flat_map(|(handler, earlier)| &mut handler.jumps[earlier.1..]);
        let exits: Vec<&mut Edge> =
            self.endings[entry.endings..].iter_mut().chain(jumps.map(|(_, edge)| edge)).collect();
        let total: f32 = exits.iter().map(|edge| edge.path.frequency).sum();
        for Edge { path, .. } in exits {
            path.frequency *= entry.path.frequency / total.max(f32::MIN_POSITIVE);
            self.builder.graph[path.block].frequency = path.frequency;
        }
    }

    fn carried_value(&mut self, what: Carried) -> Option<Val> {
        match what {
            Carried::Memory(object, part) => self.path().memory.recall(object, part),
            Carried::Field(key, index) => {
                self.path().objects.position(key)?;
                let key = self.virtual_key(Val::Virtual(key))?;
                self.virtual_object(key).fields.get(index).copied()
            }
        }
    }

    /// The virtual objects' keys, origins and numbers of fields.
    fn virtual_objects(&mut self) -> Vec<(u32, u64, usize)> {
        let describe = |(key, object): &(u32, Object)| {
            if let Object::Virtual(object) = object { Some((*key, object.origin, object.fields.len())) } else { None }
        };
        self.path().objects.0.iter().filter_map(describe).collect()
    }

    /// Ends the present block in a new header that has a parameter for each thing that changes.
    fn open_header(&mut self, changes: &Changes, iterations: f32) -> Vec<(Carried, Form, Val)> {
        let mut wanted = Vec::new();
        for (key, origin, count) in self.virtual_objects() {
            if changes.escaping.contains(&origin) {
                self.tagged(Val::Virtual(key));
            }
            wanted.extend(
                (0..count)
                    .filter_map(|index| Some((Carried::Field(key, index), *changes.fields.get(&(origin, index))?))),
            );
        }
        for &(what, _) in &wanted {
            self.carried_value(what).and_then(|value| self.virtual_key(value)).map(|key| self.allocate(key));
        }
        self.path().memory.forget(|part, _| changes.memory.get(&part.family()) == Some(&None));
        let remembered = self.path().memory.0.clone();
        wanted.extend(remembered.iter().filter_map(|&(object, part, _)| {
            Some((Carried::Memory(object, part), (*changes.memory.get(&part.family())?)?))
        }));

        let (before, frequency) = (self.block(), self.path().frequency * iterations);
        let header: BlockId = self.builder.add_block(Some(before), frequency);
        let (mut carried, mut arguments) = (Vec::new(), Vec::new());
        for (what, form) in wanted {
            let Some(value) = self.carried_value(what) else { continue };
            let form = widened(form.join(self.form_of(value)));
            arguments.push(self.in_form(value, form));
            carried.push((what, form, self.add_parameter(header, form)));
        }
        self.builder.graph[before].terminator = Terminator::Jump(header, arguments);
        (self.path().block, self.path().frequency) = (header, frequency);
        for &(what, _, parameter) in &carried {
            match what {
                Carried::Field(key, index) => self.virtual_object_mut(key).fields[index] = parameter,
                Carried::Memory(object, part) => self.path().memory.remember(object, part, parameter),
            }
        }
        carried
    }

    /// Adds to `changes` what differs between `before` and the present path, and says whether the header that has the
    /// parameters `carried` is wrong for it. With no header, this is only a first guess from a peeled iteration.
    fn note_changes(&mut self, before: &Path, carried: Option<&[(Carried, Form, Val)]>, changes: &mut Changes) -> bool {
        let mut is_wrong = false;
        // The form that holds the new value too, unless the header holds it as it is.
        let needed = |this: &mut Evaluator, old: Val, new: Val| {
            let form = (old != new).then(|| widened(this.form_of(new)))?;
            match carried.into_iter().flatten().find(|entry| entry.2 == old) {
                Some(&(_, held, _)) => Some(held.join(form)).filter(|&joined| joined != held),
                None => Some(form),
            }
        };
        for (key, object) in before.objects.0.iter() {
            let (Object::Virtual(old), Some(_)) = (object, self.path().objects.position(*key)) else { continue };
            let new = self.virtual_key(Val::Virtual(*key)).map(|key| Rc::clone(self.virtual_object(key)));
            let Some(new) = new.filter(|new| new.layout == old.layout && new.fields.len() == old.fields.len()) else {
                changes.escaping.insert(old.origin);
                is_wrong = true;
                continue;
            };
            for (index, (&was, &is)) in old.fields.iter().zip(&new.fields).enumerate() {
                if let Some(form) = needed(self, was, is) {
                    changes
                        .fields
                        .entry((old.origin, index))
                        .and_modify(|known| *known = known.join(form))
                        .or_insert(form);
                    is_wrong = true;
                }
            }
        }
        for &(object, part, was) in before.memory.0.iter() {
            let form = match self.path().memory.recall(object, part).map(|is| needed(self, was, is)) {
                Some(None) => continue,
                Some(Some(form)) if matches!(part, Part::Local(_) | Part::Field(_)) => Some(form),
                _ => None,
            };
            let known = changes.memory.entry(part.family()).or_insert(form);
            *known = known.zip(form).map(|(known, form)| known.join(form));
            is_wrong = true;
        }
        is_wrong
    }
}
