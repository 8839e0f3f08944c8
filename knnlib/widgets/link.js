// One widget's talk with the kernel, shared by all its views: frames come in, and input goes out without a backlog.
const REST_AFTER_MS = 160;
const BUSY_AFTER_MS = 2500;
const CONTROL_EVENTS = "change:value change:index";

function decode(image) {
  return createImageBitmap(new Blob([image]));
}

// The same number as `position` in controls.py.
function position(control) {
  const [index, value, min = 0, step = 1] = ["index", "value", "min", "step"].map((name) => control.get(name));
  return index ?? Math.round((value - min) / step);
}

class Link {
  views = new Set();
  pressed = false;
  #controls = [];
  #ahead = new Map(); // frames by the positions of the controls. They hold until anything else changes: one epoch.
  #epoch;
  #held;
  #unanswered = 0;
  #waiting = false; // for a frame or an answer, whichever comes first
  #unfinished = true; // the kernel has work left for the next pause
  #density;
  #restTimer;
  #busyTimer;
  #busy = false;
  #ended = false;
  #latest;
  #requested = 0;
  #shown = 0;

  constructor(model) {
    this.model = model;
    this.kernel = model.widget_manager.kernel; // not every front end tells
    this.#epoch = model.get("frame").epoch;
    model.on("change:frame", () => this.#frameArrived());
    model.on("msg:custom", (answer, images) => this.#answered(answer, images));
    for (const signal of this.#signals) signal.connect(this.#kernelChanged, this);
    Promise.all(model.get("control_ids").map((id) => model.widget_manager.get_model(id))).then((controls) => {
      this.#controls = controls.map((control) => control.on(CONTROL_EVENTS, () => this.#controlMoved()));
    });
  }

  close() {
    this.#ended = true;
    this.#ahead.clear();
    for (const signal of this.#signals) signal.disconnect(this.#kernelChanged, this);
  }

  get #signals() {
    return ["statusChanged", "connectionStatusChanged", "disposed"].flatMap((name) => this.kernel?.[name] ?? []);
  }

  get #positions() {
    return this.#controls.map(position);
  }

  get state() {
    if (this.#ended) return "ended";
    if ((this.kernel?.connectionStatus ?? "connected") !== "connected") return "disconnected";
    return this.#busy ? "busy" : "live";
  }

  #kernelChanged() {
    this.#ended ||= this.kernel.isDisposed || /restarting|terminating|dead/.test(this.kernel.status);
    if (this.state === "disconnected") this.#unanswered = 0; // the answers may be lost
    for (const view of this.views) view.showState();
  }

  #expectAnswer(expected) {
    const mark = (busy) => {
      this.#busy = busy;
      for (const view of this.views) view.showState();
    };
    if (expected) return void (this.#busyTimer ??= setTimeout(mark, BUSY_AFTER_MS, true));
    this.#busyTimer = clearTimeout(this.#busyTimer);
    if (this.#busy) mark(false);
  }

  #send(message) {
    this.#unanswered += 1;
    this.#waiting = true;
    this.model.send(message);
  }

  #flush() {
    this.#waiting = false;
    if (this.#held) this.#send(this.#held);
    this.#held = undefined;
  }

  // While the kernel is busy, a move waits and the next move replaces it. A click or a key press goes at once,
  // so that it keeps its place among the messages of the controls.
  post(message, replaceable) {
    if (["ended", "disconnected"].includes(this.state)) return;
    if (message.kind !== "rest") this.#expectAnswer(true);
    if (this.#held && (this.#held.kind !== message.kind || !replaceable)) this.#flush();
    if (replaceable && this.#waiting) this.#held = { ...this.#held, ...message };
    else this.#send(message);
  }

  restSoon(delay = REST_AFTER_MS) {
    clearTimeout(this.#restTimer);
    for (const view of this.views) view.canvas.dataset.settled = false;
    this.#restTimer = setTimeout(() => {
      this.#restTimer = undefined;
      const density = Math.max(...[...this.views].map((view) => view.density));
      if (this.pressed || !(density > 0)) return;
      // Told only when it changes, or two windows on different screens would undo each other's wish for ever.
      this.post(density === this.#density ? { kind: "rest" } : { kind: "rest", density }, true);
      this.#density = density;
    }, delay);
  }

  async show(frame) {
    const number = ++this.#requested;
    this.#latest = frame;
    const kept = frame.bitmap;
    const bitmap = await (kept ?? decode(frame.image));
    if (number > this.#shown) for (const view of this.views) view.show(frame, bitmap);
    this.#shown = Math.max(number, this.#shown);
    if (!kept) bitmap.close();
  }

  // Decoded frames are large, so only those a step or two away are kept decoded.
  #decodeNearby() {
    const now = this.#positions;
    for (const frame of this.#ahead.values()) {
      if (frame.positions.some((at, i) => Math.abs(at - now[i]) > 2)) frame.bitmap = undefined;
      else frame.bitmap ??= decode(frame.image);
    }
  }

  #controlMoved() {
    if (["ended", "disconnected"].includes(this.state)) return;
    this.restSoon();
    const frame = this.#ahead.get(`${this.#positions}`);
    if (frame) this.show(frame).then(() => setTimeout(() => this.#decodeNearby(), 30));
    else this.#expectAnswer(true);
  }

  #frameArrived() {
    const frame = this.model.get("frame");
    for (const [key, { positions }] of this.#ahead) {
      const far = positions.filter((at, i) => at !== frame.positions[i]).length > 1;
      if (far || frame.epoch !== this.#epoch) this.#ahead.delete(key);
    }
    this.#epoch = frame.epoch;
    this.#expectAnswer(false);
    if (!frame.sharp) this.restSoon();
    // The controls may have shown this frame already, or have moved past it.
    const now = `${this.#positions}`;
    const best = frame.sharp && `${frame.positions}` === now ? frame : (this.#ahead.get(now) ?? frame);
    if (best !== this.#latest) this.show(best);
    this.#flush();
  }

  #answered({ more, frames }, images) {
    this.#expectAnswer(false);
    this.#unanswered = Math.max(0, this.#unanswered - 1);
    if (!this.#unanswered) this.#flush();
    frames.forEach((frame, i) => {
      if (frame.epoch === this.#epoch) this.#ahead.set(`${frame.positions}`, { ...frame, image: images[i] });
    });
    this.#unfinished = more ?? this.#unfinished;
    if (this.#unanswered || this.#restTimer || this.pressed) return;
    if (this.#unfinished) return this.restSoon(0);
    for (const view of this.views) view.canvas.dataset.settled = true;
    this.#decodeNearby();
  }
}

