// Jupyter drops a message of more than 10 MB without a word, so a file travels in pieces.
const PIECE = 2 ** 22;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function upload(model, el) {
  const input = element("input", { type: "file", hidden: true });
  const button = element("button", { className: "jupyter-button", onclick: () => input.click() }, "Upload");
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    button.disabled = true;
    try {
      for (let start = 0; start === 0 || start < file.size; start += PIECE) {
        const fits = file.size <= model.get("limit");
        const piece = await file.slice(start, fits ? start + PIECE : 0).arrayBuffer();
        model.send({ name: file.name, size: file.size, start }, undefined, [piece]);
        if (!fits) break;
      }
    } finally {
      button.disabled = false;
      input.value = "";
    }
  };
  el.append(input, button, ` up to ${model.get("limit") / 1e6} MB`);
  // Jupyter would take a plain key on a menu or a tick for a command, such as "insert a cell".
  const keep = (event) => {
    const plain = !(event.ctrlKey || event.metaKey || ["Enter", "Escape"].includes(event.key));
    const app = event.target.closest(".knn-own");
    if (!app || !event.target.toggleAttribute("data-lm-suppress-shortcuts", plain)) return;
    app.addEventListener("keydown", (later) => later === event && event.stopPropagation(), { once: true });
  };
  addEventListener("keydown", keep, true);
  return () => removeEventListener("keydown", keep, true);
}

function ticks(model, el) {
  const boxes = () => [...el.querySelectorAll("input")];
  const mark = () => {
    const ticked = new Set(model.get("value"));
    for (const box of boxes()) box.checked = ticked.has(box.value);
  };
  const draw = () => {
    const line = ([name, remark]) =>
      element("label", {}, element("input", { type: "checkbox", value: name }), name, element("i", {}, remark));
    el.replaceChildren(...model.get("choices").map(line));
    mark();
  };
  el.onchange = () => {
    model.set("value", boxes().filter((box) => box.checked).map((box) => box.value));
    model.save_changes();
  };
  model.on("change:choices", draw);
  model.on("change:value", mark);
  draw();
}

export default { render: ({ model, el }) => (model.get("limit") ? upload : ticks)(model, el) };
