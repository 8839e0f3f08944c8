// Shows the frames that the kernel draws, and reports pointer and keys back, one message in flight at a time.
const REST_AFTER_MS = 160;

function element(tag, className, parent) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function render({ model, el }) {
  const [width, height] = model.get("size");
  el.classList.add("knn-screen");
  el.style.setProperty("--knn-width", `${width}px`);
  const holder = element("div", "knn-holder", el);
  const canvas = Object.assign(element("canvas", "knn-picture", holder), { width, height });
  const caption = element("div", "knn-caption mathjax_ignore tex2jax_ignore", el);
  canvas.style.aspectRatio = `${width} / ${height}`;
  canvas.setAttribute("role", "img");
  caption.setAttribute("aria-live", "polite");

  const queue = [];
  let waiting = false;
  let pressed = false;
  let restTimer;
  let received = 0;
  let shown = 0;

  function flush() {
    if (waiting || !queue.length) return;
    waiting = true;
    model.send(queue.shift());
  }

  // While the kernel is busy, a newer move or a held key replaces the one that is still waiting.
  function post(message, replaces) {
    if (replaces && queue.at(-1)?.kind === message.kind) queue.pop();
    queue.push(message);
    flush();
  }

  function restSoon(delay) {
    clearTimeout(restTimer);
    canvas.dataset.settled = false;
    restTimer = setTimeout(() => {
      restTimer = undefined;
      if (pressed || !canvas.clientWidth) return;
      post({ kind: "rest", density: (canvas.clientWidth * devicePixelRatio) / width }, true);
    }, delay);
  }

  async function show() {
    const { image, caption: words, title, failed, sharp } = model.get("frame");
    const number = ++received;
    if (!sharp) restSoon(REST_AFTER_MS);
    const bitmap = await createImageBitmap(new Blob([image]));
    if (number > shown) {
      shown = number;
      if (canvas.width !== bitmap.width) Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
      canvas.getContext("2d").drawImage(bitmap, 0, 0);
      canvas.setAttribute("aria-label", `${title} ${words}`);
      if (caption.textContent !== words) caption.textContent = words;
      caption.classList.toggle("knn-failed", failed);
      canvas.dispatchEvent(new CustomEvent("knn-frame", { bubbles: true, detail: { sharp } }));
    }
    bitmap.close();
  }

  function answered({ more }) {
    waiting = false;
    flush();
    if (more === undefined || restTimer) return;
    canvas.dataset.settled = !more;
    if (more) restSoon(0);
  }

  function pointer(kind, event) {
    const box = canvas.getBoundingClientRect();
    const at = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    post({ kind, at, reach: (event.pointerType === "touch" ? 22 : 11) / box.width }, kind === "move");
  }

  function release(event) {
    if (!pressed || !event.isPrimary) return;
    pressed = false;
    pointer("up", event);
    restSoon(REST_AFTER_MS);
  }

  if (model.get("help")) {
    holder.tabIndex = 0;
    holder.classList.add("knn-touchable");
    holder.setAttribute("role", "application");
    holder.setAttribute("aria-label", model.get("help"));
    holder.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      pressed = true;
      holder.setPointerCapture(event.pointerId);
      pointer("down", event);
    });
    holder.addEventListener("pointermove", (event) => pressed && event.isPrimary && pointer("move", event));
    holder.addEventListener("pointerup", release);
    holder.addEventListener("pointercancel", release);
    // JupyterLab would take the focus back to the cell, or start selecting cells.
    holder.addEventListener("mousedown", (event) => {
      event.preventDefault();
      holder.focus({ preventScroll: true });
    });
    holder.addEventListener("keydown", (event) => {
      const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
      const runsCell = key === "Enter" && event.shiftKey;
      if (!model.get("keys_used").includes(key) || runsCell || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation();
      post({ kind: "key", key, shift: event.shiftKey }, event.repeat);
    });
  }

  const resized = new ResizeObserver(() => restSoon(0));
  resized.observe(canvas);
  model.on("change:frame", show);
  model.on("msg:custom", answered);
  show();
  return () => {
    clearTimeout(restTimer);
    resized.disconnect();
    model.off("change:frame", show);
    model.off("msg:custom", answered);
  };
}

export default { render };
