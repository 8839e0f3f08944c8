// One view of a live figure: its picture, its sentence, and the pointer and keys on it. Follows link.js.
const ON_SLIDES = "voila" in document.body.dataset;
const NOTICES = {
  live: "",
  busy: "Waiting for Python, which is busy. This picture is out of date.",
  disconnected: "This picture is no longer live: the server does not answer. Start it again, and reload the page.",
  ended: `This picture is no longer live: its kernel has ended. ${ON_SLIDES ? "Reload the page." : "Run the cells again, down to this one."}`,
};

function element(tag, className, parent) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function isForJupyter(event) {
  const runsCell = event.key === "Enter" && (event.shiftKey || event.altKey);
  return runsCell || event.ctrlKey || event.metaKey || event.key === "Escape";
}

// Jupyter takes a key on any control but a text box for a command: B inserts a cell, and R makes this one raw.
// Notebook 7 hears a key before the control does, but heeds this attribute. Set key by key, it lets Ctrl + S save.
// On the key's way back up, the notebook would also take the focus from the control.
function keepKeyInWidget(event) {
  const box = event.target.closest(".knn-live");
  const ours = box && event.target.toggleAttribute("data-lm-suppress-shortcuts", !isForJupyter(event));
  if (ours) box.addEventListener("keydown", (later) => later === event && event.stopPropagation(), { once: true });
}

class View {
  constructor(link, el) {
    [this.width, this.height] = link.model.get("size");
    this.link = link;
    el.classList.add("knn-screen");
    el.style.setProperty("--knn-width", `${this.width}px`);
    this.holder = element("div", "knn-holder", el);
    this.canvas = element("canvas", "knn-picture", this.holder);
    this.notice = element("div", "knn-notice", this.holder);
    this.caption = element("div", "knn-caption mathjax_ignore tex2jax_ignore", el);
    this.canvas.style.aspectRatio = `${this.width} / ${this.height}`;
    this.canvas.setAttribute("role", "img");
    this.notice.setAttribute("role", "status");
    this.caption.setAttribute("aria-live", "polite");
    if (link.model.get("help")) this.takeInput();
    this.showState();
  }

  get density() {
    return (this.canvas.clientWidth * devicePixelRatio) / this.width;
  }

  show(frame, bitmap) {
    const { canvas, caption } = this;
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
      Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    }
    canvas.getContext("2d", { alpha: false }).drawImage(bitmap, 0, 0);
    canvas.setAttribute("aria-label", `${frame.title} ${frame.caption}`);
    if (caption.textContent !== frame.caption) caption.textContent = frame.caption;
    caption.classList.toggle("knn-failed", Boolean(frame.failed));
    canvas.dispatchEvent(new CustomEvent("knn-frame", { bubbles: true, detail: { sharp: frame.sharp } }));
  }

  showState() {
    const words = NOTICES[this.link.state];
    if (this.notice.textContent !== words) this.notice.textContent = words;
  }

  // The sentence's box grows with it and keeps the room, so that the page does not bob as a slider moves.
  keepRoom() {
    const { caption } = this;
    const sameWidth = caption.offsetWidth === this.captionWidth;
    this.captionWidth = caption.offsetWidth;
    caption.style.minHeight = sameWidth ? getComputedStyle(caption).height : "";
  }

  // A figure whose cell has just been run, and whose top is in view, scrolls just far enough to be whole.
  reveal() {
    const box = this.canvas.closest(".knn-live");
    if (this.revealed || !this.density) return;
    this.revealed = true;
    const cell = box.closest(".jp-Cell");
    const justRun = [cell, cell?.nextElementSibling].some((node) => node?.matches(".jp-mod-active"));
    const { top } = box.getBoundingClientRect();
    if (justRun && top > 0 && top < innerHeight) box.scrollIntoView({ block: "nearest" });
  }

  takeInput() {
    const { holder, link } = this;
    const pointer = (kind, event) => {
      const box = this.canvas.getBoundingClientRect();
      const at = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
      link.post({ kind, at, reach: (event.pointerType === "touch" ? 22 : 11) / box.width }, kind === "move");
    };
    const release = (event) => {
      if (!link.pressed || !event.isPrimary) return;
      link.pressed = false;
      pointer("up", event);
      link.restSoon();
    };
    holder.tabIndex = 0;
    holder.classList.add("knn-touchable");
    holder.setAttribute("role", "application");
    holder.setAttribute("aria-label", link.model.get("help"));
    holder.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      link.pressed = true;
      holder.setPointerCapture(event.pointerId);
      pointer("down", event);
    });
    holder.addEventListener("pointermove", (event) => link.pressed && event.isPrimary && pointer("move", event));
    holder.addEventListener("pointerup", release);
    holder.addEventListener("pointercancel", release);
    // JupyterLab would take the focus back to the cell, or start selecting cells.
    holder.addEventListener("mousedown", (event) => {
      event.preventDefault();
      holder.focus({ preventScroll: true, focusVisible: false });
    });
    holder.addEventListener("keydown", (event) => {
      const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
      const held = event.ctrlKey || event.metaKey || event.altKey || (key === "Enter" && event.shiftKey);
      if (!link.model.get("keys_used").includes(key) || held) return;
      event.preventDefault();
      event.stopPropagation();
      link.post({ kind: "key", key, shift: event.shiftKey }, event.repeat);
    });
  }
}

export default () => {
  let link;
  return {
    initialize({ model }) {
      link = new Link(model);
      return () => link.close();
    },
    render({ el }) {
      const view = new View(link, el);
      const canvasWatcher = new ResizeObserver(() => {
        link.restSoon(0);
        requestAnimationFrame(() => view.reveal());
      });
      const captionWatcher = new ResizeObserver(() => requestAnimationFrame(() => view.keepRoom()));
      const guard = (event) => keepKeyInWidget(event);
      link.views.add(view);
      link.show(link.model.get("frame"));
      canvasWatcher.observe(view.canvas);
      captionWatcher.observe(view.caption);
      addEventListener("keydown", guard, true);
      return () => {
        link.views.delete(view);
        for (const watcher of [canvasWatcher, captionWatcher]) watcher.disconnect();
        removeEventListener("keydown", guard, true);
      };
    },
  };
};
