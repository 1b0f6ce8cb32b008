//! Once a run has warmed up, its formulas allocate nothing.

use super::*;
use constraint_labs_tests::heap::{Counting, allocations};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_step_allocates_nothing() {
    let text = "particle = [{ name = 'p', path = ['0.1*sin(t)^2', 0, 0] }, { name = 'a', position = [1, 0, 0] }]
        wire = { x = 'u', z = '0.1*sin(t)^2 + u^2', range = [-1, 1] }\nbead = [{ name = 'b', u = 0.2 }]
        force = [{ y = '-vy*abs(vy) + sin(t)' }]\npotential = [{ energy = '(a.x - b.x)^2' }]
        constraint = [{ equation = '(a.x - p.x)^2 + a.y^2 + a.z^2 - 1' }, { equation = 'a.z + 0.5 + 0.1*b.z', one_sided = true }]
        probe = [{ name = 'height', value = 'a.z' }]";
    for method in methods() {
        let mut run = run(text, &format!("run.duration=2 {method}"));
        let before = allocations();
        (0..300).for_each(|_| run.step().unwrap());
        assert_eq!(allocations(), before, "{method}");
    }
}
