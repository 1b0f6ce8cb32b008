//! A cut takes all that it crosses and nothing is left to bridge the gap.

use crate::scenes::*;
use physics::cloth::{Kind, Model};
use physics::{Integrator, Simulation, Stroke, System, Vec3};

fn cut(system: System, stroke: &Stroke) -> Simulation {
    let mut simulation = start(weightless(system), xpbd(1));
    simulation.cut(stroke);
    simulation
}

fn links(simulation: &Simulation) -> Vec<[usize; 2]> {
    Kind::ALL.iter().flat_map(|&kind| cloth(simulation).links(kind)).map(|l| l.ends()).collect()
}

/// The links of every kind, on or off, and the sides of every face.
fn spans(simulation: &Simulation) -> Vec<[usize; 2]> {
    let faces = cloth(simulation).triangles().iter().map(|t| t.map(|i| i as usize));
    faces.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).chain(links(simulation)).collect()
}

#[track_caller]
fn assert_parted(simulation: &Simulation, side: impl Fn(usize) -> bool) {
    assert_eq!(spans(simulation).into_iter().find(|&[a, b]| side(a) != side(b)), None);
}

#[test]
fn a_grid_has_the_links_that_counting_gives() {
    for [m, n] in [[2, 2], [2, 7], [3, 2], [10, 10], [5, 8]] {
        let simulation = start(upright([m, n], Model::Links), xpbd(1));
        let counts = Kind::ALL.map(|kind| cloth(&simulation).links(kind).count());
        let wanted = [2 * m * n - m - n, 2 * (m - 1) * (n - 1), 2 * m * n - 2 * m - 2 * n];
        assert_eq!(counts, wanted);
        assert_eq!(cloth(&simulation).triangles().len(), wanted[1]);
        assert!(simulation.constraint_error() < 1e-15);
    }
}

#[test]
fn a_cut_between_two_columns_takes_48_of_502_links() {
    let halves = cut(upright([10, 10], Model::Links), &slash(&[[0.5, 2.0], [0.5, -1.0]]));
    assert_eq!((cloth(&halves).link_count(), cloth(&halves).pieces()), (454, 2));
    assert_eq!(cloth(&halves).triangles().len(), 2 * 8 * 9);
    assert_parted(&halves, |i| i % 10 < 5);
}

#[test]
fn the_same_cut_comes_from_any_direction_and_any_eye() {
    let path = [v(0.31, 0.0, 1.2), v(0.62, 0.0, 0.48), v(0.13, 0.0, -0.2)];
    let square = || upright([14, 11], Model::Links);
    let head_on = cut(square(), &Stroke::along(&path, Vec3::y()));
    assert_eq!(cloth(&head_on).pieces(), 2);
    let mut random = Random(1);
    for _ in 0..100 {
        let mut direction = random.vector();
        direction.y += 0.05_f64.copysign(direction.y);
        let moved = path.map(|point| point + 3.0 * random.signed() * direction);
        assert_eq!(links(&cut(square(), &Stroke::along(&moved, direction))), links(&head_on));
        // Some of these eyes are so near that part of the cloth is behind them.
        let eye = v(0.5, 0.0, 0.5) + direction * 10_f64.powf(random.signed());
        let moved = path.map(|point| eye.lerp(&point, 1.0 + 0.9 * random.signed()));
        assert_eq!(links(&cut(square(), &Stroke::from_eye(&moved, eye))), links(&head_on), "{eye}");
    }
}

#[test]
fn what_is_behind_the_eye_is_not_cut() {
    let stroke = Stroke::from_eye(&[v(0.5, 2.0, 9.0), v(0.5, 2.0, -9.0)], v(0.5, 1.0, 0.5));
    assert_eq!(cloth(&cut(upright([10, 10], Model::Links), &stroke)).link_count(), 502);
}

#[test]
fn a_cloth_seen_edge_on_is_cut_right_across() {
    let stroke = Stroke::along(&[v(0.0, -1.0, 0.5), v(0.0, 1.0, 0.5)], Vec3::x());
    assert_parted(&cut(upright([10, 10], Model::Links), &stroke), |i| i < 50);
}

#[test]
fn a_stroke_through_particles_still_parts_the_cloth() {
    let strokes: [&[[f64; 2]]; 5] = [
        &[[0.3, 2.0], [0.3, -1.0]],
        &[[-1.0, 0.7], [2.0, 0.7]],
        &[[-0.1, -0.1], [1.1, 1.1]],
        &[[0.3, 1.1], [0.3, 0.7], [0.6, 0.4], [0.3, 0.1], [0.3, -0.1]],
        &[[0.0, 1.2], [0.1, 1.0], [0.3, 0.6], [0.4, 0.4], [0.7, -0.2]],
    ];
    let mut random = Random(2);
    for points in strokes {
        for _ in 0..20 {
            let path: Vec<_> = points.iter().map(|&[x, z]| v(x, 0.0, z)).collect();
            let stroke = Stroke::along(&path, Vec3::y() + 0.9 * random.vector());
            let parted = cut(upright([11, 11], Model::Links), &stroke);
            assert_eq!(cloth(&parted).pieces(), 2, "{points:?}");
        }
    }
}

#[test]
fn a_stroke_with_nothing_to_it_cuts_nothing() {
    let far = [[f64::NAN, 0.0], [f64::INFINITY, 1.0]];
    for points in [&[][..], &[[0.5, 0.5]], &[[0.4, 0.5], [0.4, 0.5]], &far] {
        assert_eq!(cloth(&cut(upright([10, 10], Model::Links), &slash(points))).link_count(), 502);
    }
}

#[test]
fn scribbles_over_a_crumpled_cloth_leave_nothing_that_they_cross() {
    let mut random = Random(3);
    for round in 0..40 {
        let mut system = match round % 2 {
            0 => upright([17, 13], Model::Links),
            _ => mesh(15, -Vec3::z(), Model::Links),
        };
        system.particles.x.iter_mut().for_each(|x| *x += 0.05 * random.vector());
        let mut path = vec![v(0.5, 0.0, 0.5)];
        (0..3 * round + 2).for_each(|k| path.push(path[k] + 0.2 * random.vector()));
        let stroke = Stroke::from_eye(&path, v(0.5, -3.0, 0.5) + 2.0 * random.vector());
        let (whole, torn) = (start(system.clone(), xpbd(1)), cut(system, &stroke));
        let crossed = |&[a, b]: &[usize; 2]| stroke.crosses(x(&torn)[a], x(&torn)[b]);
        assert!(spans(&whole).iter().any(crossed) && !spans(&torn).iter().any(crossed));
        // And no structural link goes that was not crossed.
        let structural = cloth(&whole).links(Kind::Structural).filter(|l| !crossed(&l.ends()));
        assert!(structural.eq(cloth(&torn).links(Kind::Structural)));
    }
}

#[test]
fn cutting_off_the_tip_of_a_fold_takes_the_bend_links_under_it() {
    let mut system = upright([5, 4], Model::Links);
    (0..4).for_each(|j| system.particles.x[2 + 5 * j].y = 0.3);
    let stroke = Stroke::along(&[v(-1.0, 0.2, 0.0), v(2.0, 0.2, 0.0)], Vec3::z());
    let parted = cut(system, &stroke);
    assert_eq!(cloth(&parted).pieces(), 3);
    assert_parted(&parted, |i| i % 5 < 2);
}

#[test]
fn a_mesh_is_cut_in_two() {
    let parted = cut(mesh(12, -Vec3::z(), Model::Links), &slash(&[[-0.5, -0.2], [1.5, 1.0]]));
    assert_eq!(cloth(&parted).pieces(), 2);
    assert_parted(&parted, |i| x(&parted)[i].z > 0.1 + 0.6 * x(&parted)[i].x);
}

#[test]
fn links_switched_on_after_a_cut_do_not_mend_it() {
    let threads = only(curtain([10, 10], Model::Links), &[Kind::Structural]);
    let mut simulation = start(threads, xpbd(10));
    simulation.cut(&slash(&[[-1.0, 0.5], [2.0, 0.5]]));
    simulation.retune(curtain([10, 10], Model::Links), xpbd(10)).unwrap();
    assert_eq!((cloth(&simulation).link_count(), cloth(&simulation).pieces()), (454, 2));
    run(&mut simulation, 0.5);
    assert_near(simulation.system().particles.v[99].z, -G * 0.5, 1e-9);
}

#[test]
fn links_snap_at_the_set_strain_and_not_before() {
    // The top links carry 4/5 of the weight, and stretch by that over 5 springs of 20 N/m.
    let strain = 0.8 * MASS * G / (5.0 * 20.0) / 0.25;
    for (limit, pieces) in [(1.02 * strain, 1), (0.98 * strain, 2)] {
        let threads = only(curtain([5, 5], Model::Springs), &[Kind::Structural]);
        let mut system = damped(springy(threads, 20.0, 0.0), 60.0);
        edit(&mut system).snap_strain = Some(limit);
        let simulation = after(system, forces(Integrator::Rk4, 1e-3), 2.0);
        assert_eq!(cloth(&simulation).pieces(), pieces);
        assert_near(simulation.accounts().error(), 0.0, 1e-8);
        if pieces == 2 {
            assert_parted(&simulation, |i| i < 5);
        }
    }
}
