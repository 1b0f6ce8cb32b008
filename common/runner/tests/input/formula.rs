use crate::refused;
use runner::input::formula::{Formula, constant};
use runner::input::limits::{FORMULA_DEPTH, FORMULA_LENGTH};
use std::f64::consts::{E, PI};

fn in_u(text: &str) -> Formula {
    Formula::parse(text, &["u"]).unwrap()
}

#[test]
fn formulas_follow_the_conventions_of_mathematics() {
    for (text, value) in [
        ("-u^2", -9.0),
        ("(-u)^2", 9.0),
        ("2^u^2", 512.0),
        ("2^-u", 0.125),
        ("exp(-u^2)", (-9.0_f64).exp()),
        ("12/u*2", 8.0),
        ("12/u/2", 2.0),
        ("1-u+5", 3.0),
        ("2*-u", -6.0),
        ("1e-3 + .5 + 5. + 1E2", 105.501),
        ("pi + PI + π", 3.0 * PI),
        ("e^2", E * E),
        ("u**2", 9.0),
        ("abs(-u) * sqrt(4)", 6.0),
        ("ln(e) + log(e) + log10(100)", 4.0),
        ("Sin(pi/2) + tanh(0)", 1.0),
        ("min(u,2) + max(1,5)", 7.0),
        ("−2·u²", -18.0),
    ] {
        assert!((in_u(text).eval(&[3.0]) - value).abs() < 1e-12, "{text}");
    }
    assert_eq!(constant("1/60"), Ok(1.0 / 60.0));
    assert_eq!(constant("-pi"), Ok(-PI));
}

#[test]
fn values_and_derivatives_follow_the_order_of_the_variables() {
    let f = Formula::parse("a - z^2", &["z", "unused", "a"]).unwrap();
    let at = [3.0, 100.0, 1.0];
    assert_eq!(f.eval(&at), -8.0);
    assert_eq!([0, 1, 2].map(|which| f.derivative(which).unwrap().eval(&at)), [-6.0, 0.0, 1.0]);
}

#[test]
fn derivatives_match_finite_differences() {
    let functions = "sin cos tan asin acos atan sinh cosh tanh exp ln log10 log2 sqrt cbrt abs \
        sign floor ceil -";
    let calls = functions.split(' ').map(|name| format!("{name}(u^2 + u/4)"));
    let others = "u^u;2^u;1/u;u/(1+u^2);atan2(u,1-u^2);min(u,1-u^2);max(u^3,0.2);u-u;u;3;sin(u)*u";
    for text in calls.chain(others.split(';').map(str::to_owned)) {
        let mut f = in_u(&text);
        for order in 1..=2 {
            let slope = f.derivative(0).unwrap();
            for u in [0.3, 0.7] {
                let estimate = (f.eval(&[u + 1e-6]) - f.eval(&[u - 1e-6])) / 2e-6;
                let error = (slope.eval(&[u]) - estimate).abs();
                assert!(error < 1e-6 * (1.0 + estimate.abs()), "{text}, order {order}, at {u}");
            }
            f = slope;
        }
    }
}

#[test]
fn whole_powers_have_derivatives_at_zero_and_below() {
    for (text, u, slopes) in [
        ("u^2", 0.0, [0.0, 2.0, 0.0]),
        ("u^2", -3.0, [-6.0, 2.0, 0.0]),
        ("u^(6/2)", -1.0, [3.0, -6.0, 6.0]),
        ("u^1 + u^0", 0.0, [1.0, 0.0, 0.0]),
        ("abs(u)", 0.0, [0.0, 0.0, 0.0]),
    ] {
        let mut f = in_u(text);
        for slope in slopes {
            f = f.derivative(0).unwrap();
            assert_eq!(f.eval(&[u]), slope, "{text}");
        }
    }
}

#[test]
fn a_long_series_keeps_its_second_derivative() {
    let terms: Vec<_> = (1..=200).map(|k| format!("sin({k}*u)/{k}")).collect();
    let second = in_u(&terms.join("+")).derivative(0).unwrap().derivative(0).unwrap();
    let exact: f64 = (1..=200).map(f64::from).map(|k| -k * (k * 0.4).sin()).sum();
    assert!((second.eval(&[0.4]) - exact).abs() < 1e-9);
}

#[test]
fn faults_come_with_their_fix() {
    for (text, words) in [
        ("2u", "write 2*u"),
        ("2e", "write 2*e"),
        ("2(u+1)", "write 2*("),
        ("sine(u)", "did you mean `sin`"),
        ("U", "did you mean `u`"),
        ("t", "write the formula in u"),
        ("theta", "write the formula in u"),
        ("sin u", "write sin(u)"),
        ("0,5*u", "write 0.5"),
        ("(u", "never closed"),
        ("u)", "never opened"),
        ("u +", "missing"),
        (" ", "empty"),
        ("1e999", "not a finite number"),
        ("min(u)", "two values"),
    ] {
        refused(Formula::parse(text, &["u"]), words);
    }
    for text in ["1/0", "sqrt(-1)", "min(0/0, 1)"] {
        refused(constant(text), "not a finite number");
    }
    refused(constant("5 kg"), "without units");
}

#[test]
fn length_and_depth_are_limited() {
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(constant(&nested(FORMULA_DEPTH)), Ok(1.0));
    refused(constant(&nested(FORMULA_DEPTH + 1)), "limit");
    refused(constant(&"-".repeat(1000)), "limit");
    refused(constant(&"1+".repeat(FORMULA_LENGTH)), "limit");
}
