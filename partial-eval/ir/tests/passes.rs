//! The passes, the verifier and the printer, on small graphs.

use truby_ir::*;

const LESS: Condition = Condition { test: Test::Less, negated: false };

/// A graph with a block for each frequency, and the parameter of its entry.
fn graph<const N: usize>(frequencies: [f32; N]) -> (Graph, [BlockId; N], ValueId) {
    let mut graph = Graph::default();
    let blocks = frequencies.map(|frequency| graph.add_block(frequency));
    let parameter = graph.add_parameter(blocks[0], Type::Word);
    (graph, blocks, parameter)
}

fn place(graph: &mut Graph, block: BlockId, op: Op, operands: &[ValueId]) -> ValueId {
    let value = graph.define(op, operands, None);
    graph[block].instructions.push(value);
    value
}

fn word(graph: &mut Graph, bits: i64) -> ValueId {
    graph.define(Op::Constant { bits, kind: Type::Word }, &[], None)
}

fn branch(operands: [ValueId; 2], yes: BlockId, no: BlockId) -> Terminator {
    Terminator::Branch(Check { condition: LESS, operands }, yes, no)
}

fn check(mut graph: Graph, expected: &[&str]) {
    optimize(&mut graph);
    assert_eq!(graph.to_string().lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_loop_loses_its_unchanging_and_its_unused_parameters() {
    let (mut g, [entry, header, body, after], x) = graph([1.0, 10.0, 9.0, 1.0]);
    let [same, unused, counter] = [(); 3].map(|()| g.add_parameter(header, Type::Word));
    let one = word(&mut g, 1);
    let next = [unused, counter].map(|value| place(&mut g, body, Op::Add, &[value, one]));
    g[entry].terminator = Terminator::Jump(header, vec![x, x, one]);
    g[header].terminator = branch([counter, same], body, after);
    g[body].terminator = Terminator::Jump(header, vec![same, next[0], next[1]]);
    g[after].terminator = Terminator::Exit(g.add_state(vec![same, one]));
    let expected = [
        "b0(v0): ; frequency 1",
        "  Jump b1(1)",
        "b1(v3): ; frequency 10",
        "  Branch Less v3, v0 ? b2 : b3",
        "b2(): ; frequency 9",
        "  v6 = Add v3, 1",
        "  Jump b1(v6)",
        "b3(): ; frequency 1",
        "  Exit @s0[v0, 1]",
    ];
    check(g, &expected);
}

#[test]
fn a_branch_that_changes_nothing_goes_with_its_operands() {
    let (mut g, [entry, yes, no, merge], x) = graph([1.0, 0.5, 0.5, 1.0]);
    let loaded = place(&mut g, entry, Op::Load { width: Width::Word, offset: 8 }, &[x]);
    g[entry].terminator = branch([loaded, x], yes, no);
    for arm in [yes, no] {
        g[arm].terminator = Terminator::Jump(merge, vec![word(&mut g, 7)]);
    }
    g[merge].terminator = Terminator::Return(g.add_parameter(merge, Type::Word));
    check(g, &["b0(v0): ; frequency 1", "  Return 7"]);
}

#[test]
fn an_allocation_sinks_to_a_cold_use_but_a_load_stays() {
    let (mut g, [entry, cold, hot], x) = graph([1.0, 0.1, 0.9]);
    let loaded = place(&mut g, entry, Op::Load { width: Width::Word, offset: 8 }, &[x]);
    let boxed = place(&mut g, entry, Op::BoxInteger, &[loaded]);
    let object = place(&mut g, entry, Op::Allocate { size: 16, run: 0, interior: 0 }, &[boxed]);
    g[entry].terminator = branch([x, x], cold, hot);
    g[cold].terminator = Terminator::Return(object);
    g[hot].terminator = Terminator::Return(x);
    optimize(&mut g);
    assert_eq!((&g[entry].instructions[..], &g[cold].instructions[..]), (&[loaded][..], &[boxed, object][..]));
}

#[test]
fn nothing_sinks_into_a_loop() {
    let (mut g, [entry, header, body, after], x) = graph([1.0, 1.1, 0.1, 1.0]);
    let object = place(&mut g, entry, Op::Allocate { size: 16, run: 0, interior: 0 }, &[]);
    place(&mut g, body, Op::Store { width: Width::Word, offset: 0 }, &[object, x]);
    g[entry].terminator = Terminator::Jump(header, vec![]);
    g[header].terminator = branch([x, x], body, after);
    g[body].terminator = Terminator::Jump(header, vec![]);
    g[after].terminator = Terminator::Return(x);
    optimize(&mut g);
    assert_eq!(g[entry].instructions, [object]);
}

#[test]
fn the_verifier_names_each_fault() {
    let (mut valid, [entry, yes, no], x) = graph([1.0, 0.5, 0.5]);
    let float = place(&mut valid, yes, Op::IntegerToFloat, &[x]);
    let state = valid.add_state(vec![float]);
    valid[entry].terminator = branch([x, x], yes, no);
    valid[yes].terminator = Terminator::Exit(state);
    valid[no].terminator = Terminator::Return(x);
    assert_eq!(verify(&valid), Ok(()));

    let faults = [
        (no, Terminator::Open, "b2: terminator: the block is still open"),
        (no, Terminator::Exit(state), "b2: terminator: no definition of v1 dominates this use"),
        (yes, Terminator::Return(float), "b1: terminator: v1 is not a Word"),
        (yes, Terminator::Jump(no, vec![]), "b0: terminator: a branch's target has another predecessor"),
        (entry, Terminator::Jump(no, vec![x]), "b0: terminator: has 1 operands, not 0"),
    ];
    for (block, terminator, fault) in faults {
        let mut broken = valid.clone();
        broken[block].terminator = terminator;
        assert_eq!(verify(&broken), Err(fault.to_owned()));
    }
    place(&mut valid, no, Op::Poll, &[]);
    assert_eq!(verify(&valid), Err("b2: `Poll`: needs a state".to_owned()));
}
