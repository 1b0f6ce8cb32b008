/** What bindings.js defines, which `cargo site` generates. `start` is in ../src/lib.rs. */
declare const wasm_bindgen: {
  (options: { module_or_path: BufferSource }): Promise<unknown>;
  start(lab: string): void;
};
