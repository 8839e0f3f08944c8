// Groups the cells into slides, turns them, and keeps the speaker's window in step.
const CLICKER = { PageDown: 1, PageUp: -1 };
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const USES_KEYS = "[role=slider], [role=application], [contenteditable], select, textarea, input:not([type=checkbox])";

const deck = document.querySelector("main");
const steps = []; // one for each press of the clicker: a slide, or a fragment of one
const slides = [];
let at = 0;
let speaker;

for (const cell of deck.querySelectorAll(".cell")) {
  const kind = cell.dataset.kind;
  if (kind === "skip" && !cell.querySelector(".error")) {
    cell.remove();
    continue;
  }
  if (kind === "slide" || kind === "subslide" || !slides.length) {
    const node = deck.appendChild(Object.assign(document.createElement("section"), { className: "slide" }));
    node.dataset.tags = cell.dataset.tags;
    slides.push({ node, notes: Object.assign(document.createElement("aside"), { className: "notes" }), minutes: 0 });
    steps.push({ slide: slides.at(-1), cells: [] });
  } else if (kind === "fragment") {
    steps.push({ slide: slides.at(-1), cells: [] });
  }
  const slide = slides.at(-1);
  if (kind === "notes") {
    slide.notes.append(cell);
    slide.minutes += Number(cell.textContent.match(/^\s*([\d.]+) min\b/)?.[1] ?? 0);
  } else {
    slide.node.append(cell);
    steps.at(-1).cells.push(cell);
  }
}

// A live picture gets all the room that its controls and its sentence leave.
function fit() {
  for (const room of deck.querySelectorAll(".current .live")) {
    const [live, canvas] = [room.querySelector(".knn-live"), room.querySelector("canvas")];
    if (!live || !canvas) continue;
    const [width, height] = canvas.style.aspectRatio.split("/").map(Number);
    const spare = room.clientHeight - (live.offsetHeight - canvas.offsetHeight);
    const fitted = Math.floor(Math.min(live.clientWidth, (spare * width) / height));
    // Rounding must not resize it, or each frame would ask for another.
    if (Math.abs(fitted - canvas.clientWidth) > 4) room.style.setProperty("--fitted", `${fitted}px`);
  }
}

function go(step) {
  at = Math.max(0, Math.min(step, steps.length - 1));
  const { slide } = steps[at];
  const number = slides.indexOf(slide) + 1;
  document.activeElement?.blur();
  document.body.classList.remove("blank");
  slides.forEach((other) => other.node.classList.toggle("current", other === slide));
  steps.forEach(({ cells }, i) => cells.forEach((cell) => cell.classList.toggle("waiting", i > at)));
  document.querySelector("#place").textContent = `${number} / ${slides.length}`;
  document.querySelector("#keys").hidden = at > 0;
  history.replaceState(null, "", `#${number}`);
  fit();
  tellSpeaker();
}

function goToAddress() {
  go(steps.findIndex(({ slide }) => slide === slides[Number(location.hash.slice(1)) - 1]));
}

function heading(slide) {
  return slide.node.querySelector("h1, h2");
}

function tellSpeaker() {
  const [{ slide }, next] = [steps[at], steps[at + 1]];
  const number = slides.indexOf(slide);
  const start = slides.slice(0, number).reduce((sum, { minutes }) => sum + minutes, 0);
  const coming = next?.slide === slide ? next.cells[0].querySelector(".words") : next && heading(next.slide);
  if (!speaker?.follow) return;
  speaker.follow({
    plan: `Slide ${number + 1} of ${slides.length}: minutes ${start} to ${start + slide.minutes}`,
    title: heading(slide)?.innerHTML ?? "",
    notes: slide.notes.innerHTML,
    next: next ? `Next: ${coming?.innerHTML ?? "a picture"}` : "This is the end.",
    maths: Array.from(document.querySelector("#MJX-CHTML-styles")?.sheet.cssRules ?? [], (rule) => rule.cssText).join(""),
  });
}

function openSpeaker() {
  if (speaker?.follow && !speaker.closed) return speaker.focus();
  const page = window.open("", "", "popup,width=760,height=620")?.document;
  page?.head.append(page.importNode(document.querySelector("#slide-style"), true));
  page?.body.append(page.importNode(document.querySelector("#speaker").content, true));
}

// The speaker's window calls this every second, and so finds the slides again after they are reloaded.
window.meetSpeaker = (other) => {
  if (other === speaker) return;
  speaker = other;
  tellSpeaker();
};
window.pressed = pressed;

// The notes join the page only while it is being printed.
function printHandout(withNotes) {
  if (withNotes) slides.forEach(({ node, notes }) => node.after(notes));
  addEventListener("afterprint", () => slides.forEach(({ notes }) => notes.remove()), { once: true });
  print();
}

// Voila sets the maths on the page, but the notes are not on it.
async function typesetNotes() {
  while (!window.jupyterapp?.widgetManager) await new Promise((later) => setTimeout(later, 200));
  for (const { notes } of slides) await jupyterapp.widgetManager.rendermime.latexTypesetter.typeset(notes);
  tellSpeaker();
}

const COMMANDS = {
  Home: () => go(0),
  End: () => go(steps.length - 1),
  n: openSpeaker,
  p: (event) => printHandout(event.shiftKey),
  b: () => document.body.classList.toggle("blank"),
  f: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
};

function pressed(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (key === "Escape") return event.target.blur();
  if (!(key in CLICKER) && event.target.closest(USES_KEYS)) return;
  const turn = CLICKER[key] ?? ARROWS[key] ?? (key === " " && !event.target.closest("button, input") ? 1 : 0);
  if (!turn && !COMMANDS[key]) return;
  event.preventDefault();
  event.stopPropagation(); // a slider would take the clicker's keys for itself
  if (turn) go(at + turn);
  else COMMANDS[key](event);
}

addEventListener("keydown", pressed, { capture: true });
addEventListener("hashchange", goToAddress);
addEventListener("resize", fit);
deck.addEventListener("knn-frame", fit);
// After a click on a slider's track, the arrows should move that slider.
deck.addEventListener("click", (event) => event.target.closest(".slider-container")?.querySelector("[role=slider]").focus());
document.querySelector("#back").addEventListener("click", () => go(at - 1));
document.querySelector("#on").addEventListener("click", () => go(at + 1));
document.querySelector("#starting").remove();
typesetNotes();

// Open on a cell that failed, so that it is found before the lecture and not during it.
const failed = steps.findIndex(({ cells }) => cells.some((cell) => cell.querySelector(".error")));
if (failed < 0) goToAddress();
else go(failed);
