// Controls without a kernel: each combination of them shows a frame that was drawn when the site was built.

function read(field) {
  const inputs = [...field.elements];
  if (inputs[0].type === "radio") return inputs.findIndex((input) => input.checked);
  if (inputs[0].type === "checkbox") return Number(inputs[0].checked);
  return inputs[0].selectedIndex ?? inputs[0].valueAsNumber;
}

function write(field, position, option) {
  const [input] = field.elements;
  if (input.type === "radio") field.elements[position].checked = true;
  else if (input.type === "checkbox") input.checked = Boolean(position);
  else if (input.type === "range") {
    input.value = position;
    field.lastElementChild.textContent = input.ariaValueText = option;
  } else input.selectedIndex = position;
}

function smallest(items, cost) {
  return items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
}

function wake(figure) {
  const { controls, frames, layouts } = JSON.parse(figure.querySelector("script").textContent);
  const fields = [...figure.querySelectorAll("fieldset")];
  const sheet = figure.querySelector(".knn-sheet");
  const caption = figure.querySelector(".knn-caption span");
  const recorded = Object.keys(frames).map((key) => key.split(",").map(Number));
  const pictures = {};
  let now = fields.map(read);
  let layout = [];
  let inUse = null;

  // Every sentence lies unseen under the one shown, so that the longest sets the height and the page stays put.
  for (const textContent of new Set(Object.values(frames).map((frame) => frame.caption))) {
    caption.after(Object.assign(document.createElement("span"), { textContent }));
  }

  // Gives the picture once it has come, or null. Firefox's decode() sometimes fails for a picture that loads well.
  function load(positions) {
    const { src, alt } = frames[positions];
    return (pictures[positions] ??= new Promise((resolve) => {
      const picture = new Image();
      for (const { name, value } of sheet.querySelector("img").attributes) {
        if (!["src", "loading", "decoding"].includes(name)) picture.setAttribute(name, value);
      }
      Object.assign(picture, { decoding: "sync", onload: () => resolve(picture), onerror: () => resolve(null), alt, src });
    }));
  }

  // Only when a reader reaches for a control are its frames fetched, the nearest first.
  function loadAhead(control) {
    const away = (position) => Math.abs(position - now[control]);
    const positions = [...controls[control].options.keys()].sort((a, b) => away(a) - away(b));
    positions.map((position) => now.with(control, position)).filter((each) => each in frames).forEach(load);
  }

  function mark(positions) {
    layout = layouts[frames[positions].layout];
    sheet.querySelectorAll(".knn-mark").forEach((ring) => ring.remove());
    for (const { control, spots } of layout.filter((target) => target.marked)) {
      for (const [x, y] of spots.toSpliced(positions[control], 1)) {
        const style = `left: ${100 * x}%; bottom: ${100 * y}%`;
        sheet.append(Object.assign(document.createElement("span"), { className: "knn-mark", style }));
      }
    }
  }

  // The old picture and its sentence stay until the new picture is ready to paint.
  let asked = 0;
  let shown = 0;
  async function show(positions) {
    const turn = ++asked;
    const picture = await load(positions);
    const loaded = picture !== null;
    if (!loaded) delete pictures[positions];
    if (turn < shown) return;
    shown = turn;
    sheet.classList.toggle("knn-failed", !loaded);
    caption.textContent = loaded ? frames[positions].caption : "That picture did not load. Move a control to try again.";
    if (!loaded) return;
    sheet.querySelector("img").replaceWith(picture);
    mark(positions);
  }

  function writeAll() {
    fields.forEach((field, i) => write(field, now[i], controls[i].options[now[i]]));
  }

  // Where a combination was not recorded, as few other controls as possible move to one that was.
  function set(control, position) {
    const wanted = now.with(control, position);
    const differing = (positions) => [...wanted.keys()].filter((i) => positions[i] !== wanted[i]);
    now = smallest(recorded.filter((each) => each[control] === position), (each) => differing(each).length);
    const moved = differing(now).map((i) => `${controls[i].label}: ${controls[i].options[now[i]]}`);
    if (moved.length || control !== inUse) {
      const notice = moved.length ? `The site has no picture of that, so this changed too (${moved.join("; ")}).` : "";
      figure.querySelector(".knn-moved").textContent = notice;
    }
    inUse = control;
    writeAll();
    show(now);
  }

  // A press or a drag in a panel goes to the nearest of its spots.
  function place(event) {
    const box = sheet.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  }
  function targetAt(event) {
    const [x, y] = place(event);
    const margin = 0.03; // a ring may lie on the panel's edge
    return layout.find(({ box: [low, high] }) => x >= low[0] && x <= high[0] && y >= low[1] - margin && y <= high[1]);
  }
  function follow(target, event) {
    const [x, y] = place(event);
    const away = (i) => Math.hypot((target.spots[i][0] - x) * sheet.offsetWidth, (target.spots[i][1] - y) * sheet.offsetHeight);
    const position = smallest([...target.spots.keys()], away);
    if (position !== now[target.control]) set(target.control, position);
  }
  let held = null;
  sheet.addEventListener("pointerdown", (event) => {
    // A finger scrolls or enlarges the picture, unless it is on a ring.
    held = event.pointerType !== "touch" || event.target.matches(".knn-mark") ? targetAt(event) : null;
    if (!held) return;
    sheet.setPointerCapture(event.pointerId);
    follow(held, event);
    loadAhead(held.control);
  });
  sheet.addEventListener("pointermove", (event) => {
    sheet.style.cursor = targetAt(event) ? "pointer" : "";
    if (held && sheet.hasPointerCapture(event.pointerId)) follow(held, event);
  });
  for (const kind of ["click", "dragstart"]) {
    sheet.addEventListener(kind, (event) => held && event.preventDefault());
  }

  fields.forEach((field, control) => {
    field.addEventListener("input", () => (set(control, read(field)), loadAhead(control)));
    field.addEventListener("focusin", () => loadAhead(control));
    field.addEventListener("pointerenter", () => loadAhead(control));
    field.disabled = false;
  });
  figure.querySelector("form").addEventListener("submit", (event) => event.preventDefault());
  writeAll();
  mark(now);
}

document.querySelectorAll(".knn-figure").forEach(wake);
