// Shows the frames that the kernel draws, and reports pointer and keys back without building a backlog.
const REST_AFTER_MS = 160;
const SLIDER_EVENTS = "change:value change:index";

function element(tag, className, parent) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function decode(image) {
  return createImageBitmap(new Blob([image]));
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

  let held;
  let unanswered = 0;
  let waiting = false; // for a frame or an answer, whichever comes first
  let pressed = false;
  let restTimer;
  let unfinished = true; // the kernel has work left for the next pause
  let requested = 0;
  let shown = 0;
  // Frames drawn ahead for one slider, by its position. They hold for one epoch: until anything else changes.
  const ahead = new Map();
  let epoch;
  let slider;

  function send(message) {
    unanswered += 1;
    waiting = true;
    model.send(message);
  }

  function flush() {
    waiting = false;
    if (held) send(held);
    held = undefined;
  }

  // While the kernel is busy, a move waits and the next move replaces it. A click or a key press goes at once,
  // so that it keeps its place among the messages of the controls.
  function post(message, replaceable) {
    if (held && (held.kind !== message.kind || !replaceable)) flush();
    if (replaceable && waiting) held = message;
    else send(message);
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

  async function show(frame) {
    const number = ++requested;
    const bitmap = await (frame.bitmap ?? decode(frame.image));
    if (number < shown) return;
    shown = number;
    if (canvas.width !== bitmap.width) Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    canvas.getContext("2d", { alpha: false }).drawImage(bitmap, 0, 0);
    canvas.setAttribute("aria-label", `${frame.title} ${frame.caption}`);
    if (caption.textContent !== frame.caption) caption.textContent = frame.caption;
    caption.classList.toggle("knn-failed", Boolean(frame.failed));
    canvas.dispatchEvent(new CustomEvent("knn-frame", { bubbles: true, detail: { sharp: frame.sharp } }));
    if (!frame.bitmap) bitmap.close();
  }

  function position() {
    return slider?.get("index") ?? Math.round((slider?.get("value") - slider?.get("min")) / slider?.get("step"));
  }

  // Decoded frames are large, so only those next to the slider's handle are kept decoded.
  function decodeNearby() {
    for (const [place, frame] of ahead) {
      if (Math.abs(place - position()) > 2) frame.bitmap = undefined;
      else frame.bitmap ??= decode(frame.image);
    }
  }

  function sliderMoved() {
    restSoon(REST_AFTER_MS);
    const frame = ahead.get(position());
    if (frame) show(frame).then(() => setTimeout(decodeNearby, 30));
  }

  async function follow(id) {
    const found = await model.widget_manager.get_model(id);
    slider?.off(SLIDER_EVENTS, sliderMoved);
    slider = found.on(SLIDER_EVENTS, sliderMoved);
  }

  function frameArrived() {
    const frame = model.get("frame");
    if (frame.epoch !== epoch) ahead.clear();
    epoch = frame.epoch;
    if (frame.slider !== slider?.model_id) follow(frame.slider);
    if (!frame.sharp) restSoon(REST_AFTER_MS);
    // The slider may have shown this frame already, or have moved past it.
    const outrun = ahead.has(position()) && !(frame.sharp && frame.position === position());
    if (!outrun) show(frame);
    flush();
  }

  function answered({ more, frames = [] }, images) {
    unanswered = Math.max(0, unanswered - 1);
    if (!unanswered) flush();
    frames.forEach((frame, i) => frame.epoch === epoch && ahead.set(frame.position, { ...frame, image: images[i] }));
    unfinished = more ?? unfinished;
    if (unanswered || restTimer || pressed) return;
    if (unfinished) return restSoon(0);
    canvas.dataset.settled = true;
    decodeNearby();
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
      holder.focus({ preventScroll: true, focusVisible: false });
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
  model.on("change:frame", frameArrived);
  model.on("msg:custom", answered);
  frameArrived();
  return () => {
    clearTimeout(restTimer);
    resized.disconnect();
    slider?.off(SLIDER_EVENTS, sliderMoved);
    model.off("change:frame", frameArrived);
    model.off("msg:custom", answered);
  };
}

export default { render };
