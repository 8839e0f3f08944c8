// The speaker's window. It runs on its own, so that it and its clock outlast a reload of the slides.
const part = (id) => document.getElementById(id);
let started;

document.title = "Speaker's notes";
document.documentElement.className = "speaker";

window.follow = (parts) => Object.entries(parts).forEach(([id, html]) => (part(id).innerHTML = html));

function tick() {
  if (!opener || opener.closed) return close();
  if (started) part("clock").textContent = `${Math.floor((Date.now() - started) / 60000)} min gone`;
  opener.meetSpeaker?.(window);
}

// A new window may open on the projector, so it shows nothing until the speaker asks.
document.querySelector("button").addEventListener("click", () => {
  part("cover").remove();
  part("desk").hidden = false;
  started = Date.now();
  tick();
});
addEventListener("keydown", (event) => opener.pressed?.(event));
setInterval(tick, 1000);
tick();
