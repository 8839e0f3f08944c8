// Small comforts: wide pictures on a phone, and commands that name the wheel by its full address.

for (const picture of document.querySelectorAll(".knn-wide")) {
  const view = picture.querySelector(".knn-window");
  const noteSide = () => {
    picture.dataset.more = view.scrollLeft + view.clientWidth < view.scrollWidth - 20 ? "right" : "left";
  };
  view.addEventListener("scroll", noteSide);
  view.addEventListener("click", (event) => {
    if (event.defaultPrevented) return;
    const share = (event.clientX - view.getBoundingClientRect().left) / view.clientWidth;
    picture.classList.toggle("knn-enlarged");
    view.scrollLeft = share * view.scrollWidth - view.clientWidth / 2; // the tapped part stays in view
    noteSide();
  });
}

const wheel = document.querySelector("a[href$='.whl']");
if (wheel?.protocol.startsWith("http")) {
  const file = `./${wheel.pathname.split("/").pop()}`;
  for (const command of document.querySelectorAll(".knn-start pre")) {
    command.textContent = command.textContent.replace(file, wheel.href);
  }
  document.querySelector(".knn-download-first").hidden = true;
}
