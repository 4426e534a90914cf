"""Time every feature beside its peers. `--write` puts the tables and the chart in docs/benchmarks.md."""

import argparse
import platform
import random
import re
import warnings
from importlib.metadata import version
from pathlib import Path

import incomplete
import inference
import interfaces
import model_files
import scale
import scoring
import searching
import validating
from timing import Row

from pyscore._files import write_text
from pyscore._work import thread_count

DOCS = Path(__file__).resolve().parent.parent / "docs"
RATIO_ROW = r"^\| (.*?) \| (.*?) \|(?:[^|]*\|){3} \**([\d,.]+)×"  # its feature, input and ratio
GROUPS = {
    "Reading and scoring": scoring,
    "Searching": searching,
    "Validating": validating,
    "Missing values": incomplete,
    "Queries and imputation": inference,
    "Model files": model_files,
    "Command line, R and the explorer": interfaces,
    "Scale": scale,
}


def duration(seconds):
    unit, factor = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * factor:.{0 if seconds * factor >= 10 else 1}f} {unit}"


def cells(item):
    if not isinstance(item, Row):
        return list(item)
    ratio = f"{item.ratio:,.{0 if item.ratio >= 20 else 1}f}×"
    feature = item.feature if item.interface == "Python" else f"{item.interface}: {item.feature}"
    verdict = ratio if item.ratio >= item.target else f"**{ratio}, missed**"
    return [
        feature,
        item.input,
        duration(item.seconds),
        item.peer,
        duration(item.peer_seconds),
        verdict,
        f"{item.target:g}×",
        item.note,
    ]


def table(header, items):
    rows = [header, ["---"] * len(header), *(cells(item)[: len(header)] for item in items)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n" if items else ""


def section(title, items, method):
    rows = [item for item in items if isinstance(item, Row)]
    header = ["Feature", "Input", "pyscore", "Peer", "Peer's time", "Ratio", "Aim"]
    header += ["Score and SHD: ours against the peer's"] * any(row.note for row in rows)
    return (
        f"### {title}\n\n{method}"
        + table(header, rows)
        + table(["Measure", "Result", "Aim"], [item for item in items if item not in rows])
    )


def chart(rows, path):
    """One line a feature, and on it one dot an input: the ratio to the fastest peer on that input."""
    from matplotlib.figure import Figure

    worst = {}
    for feature, name, shown in rows:
        inputs, ratio = worst.setdefault(feature, {}), max(float(shown.replace(",", "")), 0.05)
        inputs[name] = min(ratio, inputs.get(name, ratio))
    features = sorted(worst, key=lambda feature: min(worst[feature].values()))
    figure = Figure(figsize=(8, 1 + 0.19 * len(features)), layout="constrained")
    axes = figure.subplots()
    for line, feature in enumerate(features):
        ratios = list(worst[feature].values())
        axes.scatter(
            ratios,
            [line] * len(ratios),
            s=22,
            zorder=3,
            c=["#2166ac" if r >= 2 else "#d6604d" for r in ratios],
        )
    axes.set_yticks(range(len(features)), features, fontsize=8)
    axes.set(
        xscale="log",
        xlabel="Times as fast as the fastest peer. One dot an input; red is under 2×.",
        ylim=(-1, len(features)),
    )
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.grid(color="#e4e4e4")
    figure.savefig(path, dpi=110)


def hardware(seed):
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    packages = ", ".join(
        f"{name} {version(name)}"
        for name in ("numba", "numpy", "polars", "pybnesian", "flopsearch", "tetrad-port", "pyagrum")
    )
    bnlearn = interfaces.run("Rscript", "-e", 'cat(format(packageVersion("bnlearn")))')
    return (
        f"Seed {seed}, on {thread_count()} cores ({processor[1] if processor else platform.machine()}), "
        f"with Python {platform.python_version()}, {packages} and bnlearn {bnlearn}.\n\n"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the largest inputs")
    parser.add_argument("--write", action="store_true")
    parser.add_argument(
        "--seed", type=int, default=random.randrange(10**4, 10**6), help="default: a fresh one"
    )
    parser.add_argument("only", nargs="*", help="some modules or cases, such as searching or discrete_hc")
    arguments = parser.parse_args()
    if arguments.write and (
        arguments.quick or set(arguments.only) - {one.__name__ for one in GROUPS.values()}
    ):
        parser.error("--write needs whole modules")
    warnings.simplefilter("ignore")
    for title, module in GROUPS.items():
        items = []
        for case in module.CASES:
            if not arguments.only or {module.__name__, case.__name__} & set(arguments.only):
                for item in case(arguments.seed, arguments.quick):
                    print(" | ".join(cells(item)), flush=True)
                    items.append(item)
        if arguments.write and items:
            write(title, section(title, items, hardware(arguments.seed)))


def write(title, text):
    """Replace one section of the page, and draw the chart of all."""
    page, mark = DOCS / "benchmarks.md", "<!-- Written by `make bench` from here on. -->\n\n"
    head, results = page.read_text(encoding="utf-8").split(mark)
    sections = {part.split("\n")[0]: f"### {part.rstrip()}\n\n" for part in results.split("### ")[1:]}
    results = "".join((sections | {title: text}).get(name, "") for name in GROUPS)
    write_text(page, (head + mark + results).rstrip() + "\n")
    chart(re.findall(RATIO_ROW, results, re.MULTILINE), DOCS / "images" / "benchmarks.png")


if __name__ == "__main__":
    main()
