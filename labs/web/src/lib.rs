//! The four labs as one WebAssembly module. `cargo site` builds it; `docs/web.md` says how.

/// Runs the lab called `name` in the page.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start(name: &str) -> Result<(), String> {
    let labs = [
        (bead::LAB, bead::tools()),
        (springs::LAB, springs::tools()),
        (cloth::LAB, cloth::tools()),
        (linkage::LAB, linkage::tools()),
    ];
    let found = labs.into_iter().find(|(lab, _)| lab.name == name);
    let (lab, tools) = found.ok_or_else(|| format!("there is no lab called {name}"))?;
    wasm_bindgen_futures::spawn_local(viewer::in_page(lab, tools));
    Ok(())
}
