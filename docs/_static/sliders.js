// Sliders without a kernel: each position shows a frame that was drawn when the site was built.

function wake(figure) {
  const frames = JSON.parse(figure.dataset.frames);
  const slider = figure.querySelector("input");
  const readout = slider.nextElementSibling;
  const caption = figure.querySelector(".knn-caption span");
  const pictures = [];

  // Every sentence lies unseen under the one shown, so that the longest sets the height and the page stays put.
  for (const frame of frames) {
    const spare = Object.assign(document.createElement("span"), { textContent: frame.caption });
    caption.after(spare);
  }

  function load(position) {
    const { src, alt } = frames[position];
    pictures[position] ??= Object.assign(figure.querySelector("img").cloneNode(), { loading: "eager", src, alt });
    return pictures[position];
  }

  // The old picture and its sentence stay until the new picture is ready to paint.
  let asked = 0;
  let shown = 0;
  async function show() {
    const turn = ++asked;
    const position = slider.valueAsNumber;
    const frame = frames[position];
    readout.textContent = slider.ariaValueText = frame.label;
    const picture = load(position);
    const loaded = await picture.decode().then(() => true, () => false);
    if (!loaded) delete pictures[position];
    if (turn < shown) return;
    shown = turn;
    if (loaded) figure.querySelector("img").replaceWith(picture);
    caption.textContent = loaded ? frame.caption : "That picture did not load. Move the slider to try again.";
  }

  const near = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    near.disconnect();
    const away = (position) => Math.abs(position - slider.valueAsNumber);
    [...frames.keys()].sort((a, b) => away(a) - away(b)).forEach(load);
  }, { rootMargin: "400px" });
  near.observe(figure);

  slider.addEventListener("input", show);
  slider.ariaValueText = readout.textContent;
  slider.disabled = false;
}

document.querySelectorAll("[data-frames]").forEach(wake);
for (const box of document.querySelectorAll(".knn-wide")) {
  box.addEventListener("click", () => box.classList.toggle("knn-enlarged"));
}
