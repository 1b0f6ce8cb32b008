//! Plain words for the compile errors that newcomers from Python, MATLAB or C make most.

/// What the compiler says, and what that most likely means.
const SLIPS: &[(&[&str], &str)] = &[
    (
        &["unknown start of token", "curly quotes"],
        "A character was pasted in that Rust does not know, such as − or ·. Type - and * instead.",
    ),
    (
        &["`f64 ^", "`{float} ^", "cannot be dereferenced"],
        "Rust has no ^ or ** for powers. Write x * x, or x.powi(2).",
    ),
    (
        &["{integer}", "found integer"],
        "A whole number is mixed with real ones. Give it a point: 2.0, not 2.",
    ),
    (
        &["cannot multiply `Vec3` by `Vec3`", "`Vec3 * Vec3`"],
        "Two vectors are multiplied with a.dot(&b) or a.cross(&b).",
    ),
    (
        &["`Vec3 + f64`", "`Vec3 - f64`", "`f64 + Vec3`", "`f64 - Vec3`", "`f64 / Vec3`"],
        "A number and a vector can only be multiplied, or the vector divided by the number.",
    ),
    (&["expected `&Vec3`, found `Vec3`"], "Products need an &: a.dot(&b) and a.cross(&b)."),
    (
        &["implicitly returns `()`"],
        "The function returns nothing. End it with its result, and no semicolon.",
    ),
    (
        &["cannot assign twice", "cannot assign to immutable", "not declared as mutable"],
        "A variable can change only if it is declared with mut: let mut x = x;",
    ),
    (
        &["ambiguous numeric type"],
        "Rust needs to be told which kind of number this is: write 2.0_f64.",
    ),
    (
        &[
            "function `sqrt`",
            "function `abs`",
            "function `sin`",
            "function `cos`",
            "function `max`",
        ],
        "Functions of a number come after it: x.sqrt(), x.abs(), x.sin(), x.max(0.0).",
    ),
    (
        &[
            "named `length",
            "named `len`",
            "named `normalized`",
            "function `dot`",
            "function `norm`",
        ],
        "A Vec3 has a.norm(), a.norm_squared(), a.normalize(), a.dot(&b) and a.cross(&b).",
    ),
    (
        &["crate `nalgebra`", "crate `physics`", "import `nalgebra", "import `physics"],
        "An exercise has only the standard library and `use kit::Vec3;`.",
    ),
];

/// What to say about the first error in all that the compiler `printed`.
pub fn advice(printed: &str) -> &'static str {
    let first = printed.split("\nerror").next().unwrap_or_default();
    let slip = SLIPS.iter().find(|(signs, _)| signs.iter().any(|sign| first.contains(sign)));
    slip.map_or("Mend the first error first: the others often follow from it.", |slip| slip.1)
}
