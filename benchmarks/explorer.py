"""Seconds from a key press on a slider, or a click on a level, to the repainted page, in Firefox."""

import statistics
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))

from tests.widgets.lab import open_lab  # noqa: E402

CHANGES = 20
DATA = {
    "alarm, 20,000 rows": "networks.discrete('alarm', 20_000, {seed})",
    "100 Gaussian variables": "networks.gaussian(100, 4, 2_000, {seed})",
}
# Each press goes on to a penalty that has not been seen. A task queued from a frame runs after its paint.
PRESS = """
await new Promise((done) => setTimeout(done, 150 + 17 * Math.random()));
const shown = () => document.querySelector(".ps-total").dataset.score;
const before = shown(), handle = document.querySelector(".ps-field-penalty_discount .noUi-handle");
const drawn = new Promise((done) =>
  new MutationObserver((_, observer) => shown() !== before && done(observer.disconnect()))
    .observe(document.querySelector(".ps-headline"), { childList: true }));
const start = performance.now();
handle.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
await drawn;
await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
return (performance.now() - start) / 1000;
"""
# Each click sets a level of another node, beside the evidence so far.
OBSERVE = """
await new Promise((done) => setTimeout(done, 150 + 17 * Math.random()));
const count = () => document.querySelectorAll(".ps-evidence .ps-rule").length;
const before = count(), level = document.querySelectorAll(".ps-tile")[before].querySelector(".ps-level");
const drawn = new Promise((done) =>
  new MutationObserver((_, observer) => count() > before && done(observer.disconnect()))
    .observe(document.querySelector(".ps-panel"), { childList: true }));
const start = performance.now();
level.click();
await drawn;
await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
return (performance.now() - start) / 1000;
"""


def measure(seed):
    """The median over `CHANGES` presses, for each data set with its true graph and with none.

    A search is timed to its first answer. `"auto"` goes on to improve that.
    """
    seconds = {}
    with open_lab() as lab:
        lab.run(f"import sys\nsys.path.append({str(HERE)!r})\nimport networks")
        for name, source in DATA.items():
            lab.run(f"data, truth = {source.format(seed=seed)}")
            for task, arguments in (("re-score", "data, truth"), ("learn again", "data")):
                lab.explore(arguments)
                lab.value("w.wait() and None")
                seconds[f"{task}: {name}"] = statistics.median(lab.script(PRESS) for _ in range(CHANGES))
            if "alarm" in name:
                lab.explore("data, truth")
                lab.press("Ask")
                lab.find(".ps-level")
                seconds[f"set evidence: {name}"] = statistics.median(
                    lab.script(OBSERVE) for _ in range(CHANGES)
                )
    return seconds


if __name__ == "__main__":
    for case, taken in measure(seed=0).items():
        print(f"{case:<40}{1000 * taken:6.0f} ms")
