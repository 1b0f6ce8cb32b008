//! Plain words for the compile errors that newcomers from Python, MATLAB or C make most.

/// What the compiler says, and what that most likely means.
const SLIPS: &[(&[&str], &str)] = &[
    (
        &["unknown start of token", "curly quotes"],
        "A character was pasted in that Rust does not know, such as − or ·. Type - and * instead.",
    ),
    (
        &[
            " ^ {integer}`",
            " ^ {float}`",
            "`f64 ^",
            "`{float} ^",
            "BitXor",
            "named `pow`",
            "cannot be dereferenced",
        ],
        "Rust has no ^ or ** for powers. Write x * x, or x.powi(2).",
    ),
    (
        &["found doc comment", "expected one of `!` or `[`"],
        "A comment starts with //, and not with # or %.",
    ),
    (
        &["| double ", "  double ", "  float "],
        "A variable is declared with let, whatever its type: let a = 1.0;",
    ),
    (
        &["expected `;`"],
        "A statement ends with a semicolon. Look at the end of the line that is marked.",
    ),
    (
        &["{integer}", "found integer"],
        "A whole number is mixed with real ones. Give it a point: 2.0, not 2.",
    ),
    (
        &["cannot multiply `Vec3` by `Vec3`", "`Vec3 * Vec3`", "ShapeConstraint"],
        "Two vectors are multiplied with a.dot(&b) or a.cross(&b).",
    ),
    (
        &["`Vec3 + f64`", "`Vec3 - f64`", "`f64 + Vec3`", "`f64 - Vec3`", "`f64 / Vec3`"],
        "A number and a vector can only be multiplied, or the vector divided by the number.",
    ),
    (
        &["expected `&Vec3`, found `Vec3`", "expected `&Matrix<f64, _, _, _>`, found `Vec3`"],
        "Products need an &: a.dot(&b) and a.cross(&b).",
    ),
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
        &["cannot find value"],
        "This name is unknown here. Check its spelling. A new variable starts with let: let x = 1.0;",
    ),
    (
        &["file not found for module"],
        "A module is one file beside this one, as drag.rs is for `mod drag;`, and must be handed in with it.",
    ),
];

/// The first error in all that the compiler `printed`, without its notes on traits. A vector is called
/// by the name that students know.
pub fn first_error(printed: &str) -> String {
    let first = printed.split("\nerror").next().unwrap_or_default().replace("nalgebra::", "");
    let long_names = ["ArrayStorage<f64, 3, 1>>", "...>"]
        .map(|end| format!("Matrix<f64, Const<3>, Const<1>, {end}"));
    let first = long_names.iter().fold(first, |text, name| text.replace(name, "Vec3"));
    let (mut lines, mut is_wanted) = (Vec::new(), true);
    for line in first.lines() {
        if ["= ", "note:", "help:"].iter().any(|start| line.trim_start().starts_with(start)) {
            is_wanted = line.starts_with("help:")
                && !line.contains("other types")
                && !line.contains("trait");
        }
        lines.extend(is_wanted.then_some(line));
    }
    let others = printed.matches("\nerror").count().saturating_sub(1);
    let more = (others > 0).then(|| format!("\n({others} more may follow from this one.)"));
    lines.join("\n").trim_end_matches([' ', '|', '\n']).to_string() + &more.unwrap_or_default()
}

/// What to say about that error. An exercise that is not a lab `has_only_kit`.
pub fn advice(printed: &str, has_only_kit: bool) -> &'static str {
    let first = first_error(printed);
    let has = |signs: &[&str]| signs.iter().any(|sign| first.contains(sign));
    if has_only_kit
        && has(&["crate `nalgebra`", "crate `physics`", "import `nalgebra", "import `physics"])
    {
        return "An exercise has only the standard library and `use kit::Vec3;`.";
    }
    let slip = SLIPS.iter().find(|slip| has(slip.0));
    slip.map_or("Mend the first error first: the others often follow from it.", |slip| slip.1)
}
