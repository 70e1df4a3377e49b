//! Running children, and branching.

use crate::evaluator::{Edge, Evaluator, Path};
use crate::facts::{Bool, with_truth};
use crate::guard::speculation;
use truby_ast_nodes::node::{BranchProfile, Node};
use truby_ast_nodes::{Tree, semantics, unit};
use truby_deopt::state::{Reason, Val};
use truby_ir::Terminator;
use truby_runtime::{Value, stack, vm};
use truby_specializer::trail::Step;

/// The share of runs in which the test was true.
pub fn likelihood(profile: &BranchProfile) -> f32 {
    let [no, yes] = [false, true].map(|way| profile.count(way) as f32 + 0.1);
    yes / (no + yes)
}

impl Evaluator {
    /// Evaluates `node`, whose endings become those of the action that asks. No path goes on afterwards.
    pub fn tail(&mut self, node: Tree) {
        if self.loops.is_abandoned() {
            self.current = None;
            return;
        }
        if stack::pointer() < vm().stack_limit.get().saturating_sub(stack::RESERVE / 2) {
            return self.exit(speculation(Reason::Unreached, "a tree that is not this deep", None));
        }
        let (trail, line, position) = (self.trail.clone(), self.line, self.position);
        self.line = node.line;
        if !unit::has_run(node) {
            self.exit(speculation(Reason::Unreached, "that this is never reached", None));
            self.line = line;
            return;
        }
        self.position = (position.rotate_left(5) ^ node as *const Node as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let _ = semantics::execute(self, node);
        debug_assert!(self.current.is_none());
        (self.trail, self.line, self.position) = (trail, line, position);
    }

    /// Does `work` with `step` on the trail.
    pub fn within<T>(&mut self, step: Step<Val>, work: impl FnOnce(&mut Evaluator) -> T) -> T {
        let outer = self.trail.clone();
        self.trail = outer.with(step);
        let result = work(self);
        self.trail = outer;
        result
    }

    /// The ways in which `work` ends.
    pub fn endings_of(&mut self, work: impl FnOnce(&mut Evaluator)) -> Vec<Edge> {
        let start = self.endings.len();
        work(self);
        self.endings.split_off(start)
    }

    pub fn end(&mut self, value: Val) {
        let path = self.take_path();
        self.endings.push(Edge { path, value });
    }

    /// Goes on from where `edges` meet, without their values.
    pub fn merge_paths(&mut self, mut edges: Vec<Edge>) -> Option<()> {
        edges.iter_mut().for_each(|edge| edge.value = Val::Constant(Value::NIL));
        self.merge(edges).map(drop)
    }

    /// Evaluates `node` for its effect, with `step` on the trail.
    pub fn statement(&mut self, step: Step<Val>, node: Tree) -> Option<()> {
        self.force_exit(self.trail.with(step), None);
        self.within(step, |this| {
            let edges = this.endings_of(|this| this.tail(node));
            this.merge_paths(edges).map(|()| this.prune())
        })
    }

    pub fn operand(&mut self, node: Tree) -> Option<Val> {
        let edges = self.within(Step::Enter, |this| this.endings_of(|this| this.tail(node)));
        let value = self.merge(edges)?;
        self.trail = self.trail.with(Step::Gave(value));
        Some(value)
    }

    /// Ends the present path in the paths on which `test` is false and true, as far as it can be.
    pub fn split(&mut self, test: Bool, likelihood: f32) -> [Option<Path>; 2] {
        let path = self.take_path();
        let check = match test {
            Bool::Known(truth) => return if truth { [None, Some(path)] } else { [Some(path), None] },
            Bool::Check(check) => check,
        };
        let [no, yes] = [(false, 1.0 - likelihood), (true, likelihood)].map(|(truth, share)| {
            let frequency = path.frequency * share;
            let mut side =
                Path { block: self.builder.add_block(Some(path.block), frequency), frequency, ..path.clone() };
            self.on_path(&mut side, |this| this.learn(with_truth(check, truth)));
            side
        });
        self.builder.graph[path.block].terminator = Terminator::Branch(check, yes.block, no.block);
        [Some(no), Some(yes)]
    }

    /// As [`Evaluator::split`], but a way that `profile` has not seen deoptimizes, with the step that `seen` gives.
    pub fn split_as_profiled(
        &mut self,
        test: Bool,
        profile: &BranchProfile,
        step: impl Fn(bool) -> Option<Step<Val>>,
    ) -> [Option<Path>; 2] {
        let unseen = [false, true].into_iter().find(|&way| profile.count(way) == 0);
        let (Some(unseen), Bool::Check(_)) = (unseen, test) else { return self.split(test, likelihood(profile)) };
        let outer = self.trail.clone();
        self.trail = step(unseen).map_or(outer.clone(), |step| outer.with(step));
        let assumed = if unseen { "that the condition is always false" } else { "that the condition is always true" };
        self.require(if unseen { !test } else { test }, speculation(Reason::Branch, assumed, None));
        self.trail = outer;
        self.split(Bool::Known(!unseen), 1.0)
    }

    /// Evaluates a test, and sorts its endings by the way that it comes out. They are not merged first, so the
    /// branches of `a && b` or of an inlined predicate lead straight to the arms.
    pub fn decide(&mut self, profile: &BranchProfile, test: Tree, speculates: bool) -> [Vec<Edge>; 2] {
        let mut ways = [Vec::new(), Vec::new()];
        for Edge { path, value } in self.within(Step::Enter, |this| this.endings_of(|this| this.tail(test))) {
            self.current = Some(path);
            let truthy = self.is_truthy(value);
            let is_boolean = matches!(value, Val::Tagged(id) if self.info(id).test.is_some());
            let value_if = |way: bool| if is_boolean { Val::Constant(way.into()) } else { value };
            let paths = if speculates {
                self.split_as_profiled(truthy, profile, |way| Some(Step::Gave(value_if(way))))
            } else {
                self.split(truthy, likelihood(profile))
            };
            for (way, path) in [false, true].into_iter().zip(paths) {
                ways[usize::from(way)].extend(path.map(|path| Edge { path, value: value_if(way) }));
            }
        }
        ways
    }

    pub fn choose(&mut self, profile: &BranchProfile, test: Tree, arms: [Option<Tree>; 2]) {
        let mut ways = self.decide(profile, test, true);
        // The likelier arm goes first, and so has the first claim on the budget for inlining.
        let likelier = likelihood(profile) >= 0.5;
        for way in [likelier, !likelier] {
            let edges = std::mem::take(&mut ways[usize::from(way)]);
            let Some(arm) = arms[usize::from(way)] else {
                self.endings.extend(edges);
                continue;
            };
            if self.merge_paths(edges).is_some() {
                self.within(Step::Took(way), |this| this.tail(arm));
            }
        }
    }
}
