// Sliders over pre-rendered frames. Frames are numbered with the last slider changing fastest.

/** @param {HTMLElement} figure */
function connectSliders(figure) {
  const sliders = [...figure.querySelectorAll("input")];
  /** @type {string[]} */
  const readouts = JSON.parse(figure.dataset.readouts ?? "[]");
  /** @param {number} frame */
  const address = (frame) => `${figure.dataset.frames}/${frame}.webp`;
  /** @type {(moved: HTMLInputElement, value: number) => number} */
  const frameWith = (moved, value) =>
    sliders.reduce((n, s) => n * (+s.max + 1) + (s === moved ? value : +s.value), 0);

  for (const slider of sliders) {
    /** @type {string[]} */
    const captions = JSON.parse(slider.dataset.captions ?? "[]");

    // Nothing is fetched until a slider is touched; then its whole range is, so dragging is smooth.
    const prefetch = () => {
      for (const value of captions.keys()) new Image().src = address(frameWith(slider, value));
    };
    slider.addEventListener("pointerdown", prefetch);
    slider.addEventListener("focus", prefetch);

    slider.addEventListener("input", () => {
      const frame = frameWith(slider, +slider.value);
      const caption = captions[+slider.value] ?? "";
      figure.querySelector("img")?.setAttribute("src", address(frame));
      slider.setAttribute("aria-valuetext", caption);
      slider.nextElementSibling?.replaceChildren(caption);
      figure.querySelector(".readout")?.replaceChildren(readouts[frame] ?? "");
    });
  }
}

document.addEventListener("DOMContentLoaded", () => {
  for (const figure of document.querySelectorAll("figure")) {
    if (figure.matches(".linlab-figure")) connectSliders(figure);
  }
});
