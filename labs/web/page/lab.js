// Fetches the labs, starts this page's, and keeps it from taking over the page. The rest is Rust.
"use strict";

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The file at `address`, which should be `total` bytes long.
 * @param {string} address
 * @param {number} total
 * @returns {Promise<Blob>}
 */
async function download(address, total) {
  const response = await fetch(address);
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const reader = response.body.getReader();
  const pieces = [];
  let received = 0;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    pieces.push(piece.value);
    received += piece.value.length;
    const [now, all] = [received, total].map((bytes) => (bytes / 1e6).toFixed(1));
    element("load").setAttribute("value", String(received / total));
    element("loaded").textContent = `Loading the labs: ${now} of ${all} MB.`;
  }
  if (received !== total) throw new Error("the download is incomplete, or from another build");
  return new Blob(pieces);
}

/** @returns {Promise<void>} */
async function start() {
  if (location.protocol === "file:") {
    throw new Error(
      "Browsers run the labs only from a web server. To try them here, run: cargo site --serve",
    );
  }
  if (typeof WebAssembly === "undefined" || typeof DecompressionStream === "undefined") {
    throw new Error("This browser is too old for the labs, or has WebAssembly switched off.");
  }
  element("loading").hidden = false;
  const { lab = "", download: address = "", bytes } = element("lab").dataset;
  const packed = await download(address, Number(bytes)).catch((fault) => {
    throw new Error(`The labs could not be loaded (${fault.message}). Reload the page.`);
  });
  try {
    const module = new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
    await wasm_bindgen({ module_or_path: await module.arrayBuffer() });
    wasm_bindgen.start(lab);
  } catch (cause) {
    const fix = "Reload the page, or try a current browser.";
    throw new Error(`The labs could not be started (${cause}). ${fix}`, { cause });
  }
}

/** In a frame of another page, it takes no keys, wheel or swipes until it is clicked. */
function embed() {
  const cover = /** @type {HTMLElement} */ (document.querySelector(".cover"));
  /** @param {boolean} inUse */
  const use = (inUse) => {
    cover.hidden = inUse;
    element("stage").inert = !inUse;
    document.documentElement.className = inUse ? "embedded" : "embedded waiting";
  };
  use(false);
  cover.addEventListener("click", () => {
    use(true);
    element("canvas").focus({ preventScroll: true });
  });
  addEventListener("focus", () => document.documentElement.classList.remove("waiting"));
  addEventListener("blur", () => use(false));
  new IntersectionObserver((seen) => {
    element("lab").toggleAttribute("data-out-of-sight", !seen[seen.length - 1].isIntersecting);
  }).observe(document.body);
}

/**
 * Tab leads out of the canvas, and the window's own shortcuts do nothing else.
 * @param {KeyboardEvent} event
 */
function shareKeys(event) {
  const withControl = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (event.key === "Tab") event.stopPropagation();
  else if (withControl ? "edyig".includes(event.key) : event.key.startsWith("Page")) event.preventDefault();
}

if (window.top !== window) embed();
element("stage").addEventListener("keydown", shareKeys, { capture: true });
element("text").addEventListener("scroll", () => {
  element("lines").scrollTop = element("text").scrollTop;
});
start().catch((fault) => {
  element("loading").hidden = true;
  element("fault").textContent = fault.message;
});
