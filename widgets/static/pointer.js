// Keeps clicks and redrawing out of each other's way.

// The first click of two changes what is under the pointer, so the second would act on something else.
function ignoreSecondClicks(root) {
  const ignore = (event) => {
    if (event.detail < 2 || event.target.closest("[data-repeats], input[type='text'], select")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  root.addEventListener("click", ignore, { capture: true });
}

// A control that is replaced between press and release loses its click. So painting waits for the release.
function betweenClicks(root, signal) {
  const waiting = new Set();
  let pressed = false;
  const release = () =>
    setTimeout(() => {
      pressed = false;
      waiting.forEach((paint) => paint());
      waiting.clear();
    });
  // An open menu swallows the release.
  root.addEventListener("pointerdown", ({ target }) => (pressed = !target.closest("select")));
  for (const kind of ["pointerup", "pointercancel", "contextmenu"]) {
    window.addEventListener(kind, release, { capture: true, signal });
  }
  return (paint) => (pressed ? waiting.add(paint) : paint());
}
