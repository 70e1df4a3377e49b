//! Joining paths. What they agree on stays known, and what they do not becomes a block parameter.

use crate::evaluator::{Edge, Evaluator, Path};
use crate::facts::{FLOAT_KEY, INTEGER_KEY};
use crate::memory::{Memory, Part};
use crate::range::Range;
use std::rc::Rc;
use truby_deopt::state::{Object, Objects, Val, Virtual};
use truby_ir::{BlockId, Terminator, Type, ValueId};
use truby_runtime::Value;

/// How a block parameter holds its value.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Form {
    Integer(Range),
    Float,
    Tagged,
}

impl Form {
    pub fn join(self, other: Form) -> Form {
        match (self, other) {
            (Form::Integer(a), Form::Integer(b)) => Form::Integer(a.union(b)),
            (Form::Float, Form::Float) => Form::Float,
            _ => Form::Tagged,
        }
    }
}

/// Paths being joined into `block`.
struct Join {
    paths: Vec<Path>,
    block: BlockId,
    arguments: Vec<Vec<ValueId>>,
    /// The parameters so far, by their inputs.
    made: Vec<(Vec<Val>, Val)>,
    classes: Vec<(ValueId, u32)>,
}

fn all_equal<T: PartialEq>(items: &[T]) -> bool {
    items.iter().all(|item| *item == items[0])
}

impl Evaluator {
    /// Runs `work` with `path` as the present one.
    pub fn on_path<T>(&mut self, path: &mut Path, work: impl FnOnce(&mut Evaluator) -> T) -> T {
        let outer = self.current.replace(path.clone());
        let result = work(self);
        *path = std::mem::replace(&mut self.current, outer).expect("the work does not end the path");
        result
    }

    /// The narrowest form that holds `value` with no further guard.
    pub fn form_of(&mut self, value: Val) -> Form {
        match (value, self.known_class(value)) {
            (Val::Integer(id), _) => Form::Integer(self.range(id)),
            (_, Some(INTEGER_KEY)) => {
                Form::Integer(self.as_constant(value).and_then(Value::as_fixnum).map_or(Range::FIXNUM, Range::of))
            }
            // A float that is already an object stays that object, which matters for NaN.
            (Val::Tagged(_), _) => Form::Tagged,
            (Val::Constant(constant), _) if constant.is_pointer() => Form::Tagged,
            (_, Some(FLOAT_KEY)) => Form::Float,
            _ => Form::Tagged,
        }
    }

    pub fn in_form(&mut self, value: Val, form: Form) -> ValueId {
        match form {
            Form::Integer(_) => self.known_int(value).expect("the value has this form"),
            Form::Float => self.known_float(value).expect("the value has this form"),
            Form::Tagged => self.tagged(value),
        }
    }

    pub fn add_parameter(&mut self, block: BlockId, form: Form) -> Val {
        let id = self.builder.add_parameter(block, if form == Form::Float { Type::Float } else { Type::Word });
        match form {
            Form::Integer(range) => {
                self.info(id).range = range;
                Val::Integer(id)
            }
            Form::Float => Val::Float(id),
            Form::Tagged => Val::Tagged(id),
        }
    }

    /// The keys of the objects that the trail holds.
    fn roots(&self) -> Vec<u32> {
        let mut keys = Vec::new();
        self.trail.for_each_value(|value| keys.extend(key_of(value)));
        keys
    }

    /// Drops the objects that nothing can use any more.
    pub fn prune(&mut self) {
        let (mut pending, objects) = (self.roots(), self.path().objects.clone());
        let mut live = vec![false; objects.0.len()];
        while let Some(position) = pending.pop().and_then(|key| objects.position(key)) {
            if let (false, Object::Virtual(object)) =
                (std::mem::replace(&mut live[position], true), &objects.0[position].1)
            {
                pending.extend(object.fields.iter().copied().filter_map(key_of));
            }
        }
        if live.contains(&false) {
            let kept = objects.0.iter().zip(live).filter(|(_, is_live)| *is_live).map(|(entry, _)| entry.clone());
            self.path().objects = Objects(Rc::new(kept.collect()));
        }
    }

    /// Goes on from where `edges` meet, between two actions, and gives the value that they bring.
    pub fn merge(&mut self, mut edges: Vec<Edge>) -> Option<Val> {
        if edges.len() > 1 {
            return Some(self.join(edges, self.roots()));
        }
        let Edge { path, value } = edges.pop()?;
        self.current = Some(path);
        Some(value)
    }

    /// As [`Evaluator::merge`], while an action may still hold objects that the trail does not.
    pub fn merge_within_action(&mut self, edges: Vec<Edge>) -> Option<Val> {
        if edges.len() < 2 {
            return self.merge(edges);
        }
        let everywhere = |key: &u32| edges.iter().all(|edge| edge.path.objects.position(*key).is_some());
        let roots = edges[0].path.objects.0.iter().map(|entry| entry.0).filter(everywhere).collect();
        Some(self.join(edges, roots))
    }

    fn join(&mut self, edges: Vec<Edge>, roots: Vec<u32>) -> Val {
        let (mut paths, mut values): (Vec<Path>, Vec<Val>) =
            edges.into_iter().map(|edge| (edge.path, edge.value)).unzip();
        let live = loop {
            if let Some(live) = self.settle(&mut paths, &mut values, &roots) {
                break live;
            }
        };
        let dominator = paths.iter().map(|path| path.block).reduce(|a, b| self.builder.common_dominator(a, b));
        let frequency = paths.iter().map(|path| path.frequency).sum();
        let block = self.builder.add_block(dominator, frequency);
        let mut join =
            Join { arguments: vec![Vec::new(); paths.len()], paths, block, made: Vec::new(), classes: Vec::new() };

        let objects = Objects(Rc::new(live.into_iter().map(|key| (key, self.join_object(&mut join, key))).collect()));
        let value = self.join_values(&mut join, values);
        let memory = self.join_memory(&mut join);
        for (path, arguments) in join.paths.iter().zip(join.arguments) {
            self.builder.graph[path.block].terminator = Terminator::Jump(block, arguments);
        }
        self.current = Some(Path { block, objects, memory, frequency });
        join.classes.into_iter().for_each(|(id, key)| self.learn_class(id, key));
        value
    }

    /// Gives the keys of the objects that live on, once each is virtual in the same way on all paths or on none.
    /// Until then it takes a step towards that, and gives `None`.
    fn settle(&mut self, paths: &mut [Path], values: &mut [Val], roots: &[u32]) -> Option<Vec<u32>> {
        let (mut pending, mut live) = (roots.to_vec(), Vec::new());
        if all_equal(values) {
            pending.extend(key_of(values[0]));
        } else if self.reconcile(paths, &Vec::from(&*values), values) {
            return None;
        }
        while let Some(key) = pending.pop() {
            if live.contains(&key) {
                continue;
            }
            live.push(key);
            let Some(objects) = alike(paths, &vec![Val::Virtual(key); paths.len()]) else {
                if self.allocate_all(paths, &vec![Val::Virtual(key); paths.len()]) {
                    return None;
                }
                continue;
            };
            for index in 0..objects[0].fields.len() {
                if objects.iter().all(|object| object.fields[index] == objects[0].fields[index]) {
                    pending.extend(key_of(objects[0].fields[index]));
                    continue;
                }
                let fields: Vec<Val> = objects.iter().map(|object| object.fields[index]).collect();
                if self.reconcile(paths, &fields, values) {
                    return None;
                }
            }
        }
        live.sort_unstable();
        Some(live)
    }

    /// Readies values that differ by path for joining, and says whether that changed anything. Virtual objects that
    /// are alike, and that each exist on their own path only, become one object. Others are allocated.
    fn reconcile(&mut self, paths: &mut [Path], values: &[Val], results: &mut [Val]) -> bool {
        let is_private = |(index, value): (usize, &Val)| {
            key_of(*value).is_some_and(|key| {
                paths.iter().zip(values).enumerate().all(|(other, (path, held))| {
                    other == index || held == value || path.objects.position(key).is_none()
                })
            })
        };
        if alike(paths, values).is_none() || !values.iter().enumerate().all(is_private) {
            return self.allocate_all(paths, values);
        }
        let common = self.next_object;
        self.next_object += 1;
        for ((path, &value), result) in paths.iter_mut().zip(values).zip(results) {
            rename(&mut path.objects, value, common);
            if *result == value {
                *result = Val::Virtual(common);
            }
        }
        true
    }

    fn allocate_all(&mut self, paths: &mut [Path], values: &[Val]) -> bool {
        let mut changed = false;
        for (path, &value) in paths.iter_mut().zip(values) {
            if key_of(value).is_some_and(|key| matches!(path.objects.get(key), Object::Virtual(_))) {
                self.on_path(path, |this| this.tagged(value));
                changed = true;
            }
        }
        changed
    }

    fn join_object(&mut self, join: &mut Join, key: u32) -> Object {
        let each = vec![Val::Virtual(key); join.paths.len()];
        match alike(&join.paths, &each) {
            Some(objects) if objects.iter().all(|object| Rc::ptr_eq(object, &objects[0])) => {
                Object::Virtual(objects[0].clone())
            }
            Some(objects) => {
                let field = |index| self.join_values(join, objects.iter().map(|object| object.fields[index]).collect());
                Object::Virtual(Rc::new(Virtual {
                    fields: (0..objects[0].fields.len()).map(field).collect(),
                    ..*objects[0]
                }))
            }
            None => {
                let words =
                    join.paths.iter_mut().map(|path| self.on_path(path, |this| this.resolve(each[0]))).collect();
                let Val::Tagged(id) = self.join_values(join, words) else {
                    unreachable!("allocated objects are words")
                };
                Object::Allocated(id)
            }
        }
    }

    fn common_form(&mut self, join: &mut Join, values: &[Val]) -> Form {
        let forms =
            join.paths.iter_mut().zip(values).map(|(path, &value)| self.on_path(path, |this| this.form_of(value)));
        let form = forms.reduce(Form::join).unwrap_or(Form::Tagged);
        if values.iter().all(|value| matches!(value, Val::Tagged(_))) { Form::Tagged } else { form }
    }

    fn join_values(&mut self, join: &mut Join, values: Vec<Val>) -> Val {
        if all_equal(&values) {
            return values[0];
        }
        if let Some((_, made)) = join.made.iter().find(|made| made.0 == values) {
            return *made;
        }
        let form = self.common_form(join, &values);
        let mut classes = Vec::new();
        for ((path, arguments), &value) in join.paths.iter_mut().zip(&mut join.arguments).zip(&values) {
            self.on_path(path, |this| {
                let word = this.in_form(value, form);
                classes.push(if form == Form::Tagged { this.known_class(Val::Tagged(word)) } else { None });
                arguments.push(word);
            });
        }
        let parameter = self.add_parameter(join.block, form);
        if let (Val::Tagged(id), Some(key), true) = (parameter, classes[0], all_equal(&classes)) {
            join.classes.push((id, key));
        }
        join.made.push((values, parameter));
        parameter
    }

    /// Keeps what all paths remember. Where the values differ, only variables are worth a parameter.
    fn join_memory(&mut self, join: &mut Join) -> Memory {
        let first = join.paths[0].memory.clone();
        if join.paths.iter().all(|path| Rc::ptr_eq(&path.memory.0, &first.0)) {
            return first;
        }
        let entry = |&(object, part, _): &(ValueId, Part, Val)| {
            let values: Vec<Val> =
                join.paths.iter().map(|path| path.memory.recall(object, part)).collect::<Option<_>>()?;
            let is_worthwhile = all_equal(&values)
                || matches!(part, Part::Local(_) | Part::Field(_)) && self.common_form(join, &values) != Form::Tagged;
            is_worthwhile.then(|| (object, part, self.join_values(join, values)))
        };
        Memory(Rc::new(first.0.iter().filter_map(entry).collect()))
    }
}

pub fn key_of(value: Val) -> Option<u32> {
    if let Val::Virtual(key) = value { Some(key) } else { None }
}

/// The objects that `values` are on their paths, if all are virtual and have one layout.
fn alike(paths: &[Path], values: &[Val]) -> Option<Vec<Rc<Virtual>>> {
    let object = |(path, &value): (&Path, &Val)| match path.objects.get(key_of(value)?) {
        Object::Virtual(object) => Some(object.clone()),
        Object::Allocated(_) => None,
    };
    let objects: Vec<_> = paths.iter().zip(values).map(object).collect::<Option<_>>()?;
    objects
        .iter()
        .all(|object| object.layout == objects[0].layout && object.fields.len() == objects[0].fields.len())
        .then_some(objects)
}

/// Gives the object `old` the key `new`, which is higher than any other.
fn rename(objects: &mut Objects, old: Val, new: u32) {
    let entries = Rc::make_mut(&mut objects.0);
    let position = entries.iter().position(|entry| Val::Virtual(entry.0) == old).expect("the object is in the table");
    let (_, object) = entries.remove(position);
    entries.push((new, object));
    for (_, object) in entries {
        if let Object::Virtual(object) = object
            && object.fields.contains(&old)
        {
            Rc::make_mut(object)
                .fields
                .iter_mut()
                .filter(|field| **field == old)
                .for_each(|field| *field = Val::Virtual(new));
        }
    }
}
