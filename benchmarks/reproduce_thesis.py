"""Run the chapter 4 protocol of Aurelio (2017) once for five metrics, and print it beside the thesis.

    python -m benchmarks.reproduce_thesis --folder results

Each finished dataset is saved in the folder, and the same command goes on from there.
"""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from time import monotonic
from typing import Any

import click
import pandas as pd

from benchmarks.thesis_sets import ALIASES, RESTRICTED_SMOTE_PERCENT, thesis_sets
from imbalance_explorer.metrics.formula import Formula
from imbalance_explorer.metrics.table import SOFT_ADJUSTED_G_MEAN
from imbalance_explorer.studies.comparison import Comparison
from imbalance_explorer.studies.methods import BASELINES, own_loss
from imbalance_explorer.studies.protocol import Protocol, protocol_from
from imbalance_explorer.studies.ranks import rank_methods
from imbalance_explorer.studies.study import Study

TABLES = {"g_mean": "4.7", "balanced_accuracy": "4.5", "f1": "4.9", "adjusted_g_mean": "4.11", "roc_auc": "3.3"}
# How far a mean over the datasets may fall below the published one. The baselines have a bar too, since
# weak ones would manufacture a win.
PROPOSED_MARGIN, BASELINE_MARGIN = 0.015, 0.03


def published(table: str) -> pd.DataFrame:
    """One of the thesis's tables as fractions, datasets × methods."""
    rows = pd.read_csv(Path(__file__).with_name("published_results.csv"), comment="#", dtype={"table": str})
    rows = rows[rows["table"] == table].set_index("dataset")
    return rows[[*BASELINES, "proposed"]].rename(columns={"proposed": rows["proposed_loss"].iloc[0]}) / 100


def saved_runs(folder: Path, aliases: list[str], protocol: Protocol, n_jobs: int) -> pd.DataFrame:
    """Every run of these datasets, computing those that the folder lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    settings, text = folder / "protocol.txt", f"{asdict(protocol)}\n"
    if settings.exists() and settings.read_text() != text:
        raise click.UsageError(f"{folder} holds the results of another protocol. Give another folder.")
    settings.write_text(text)
    paths = {alias: folder / f"{alias}.csv" for alias in aliases}
    missing = thesis_sets(alias for alias in aliases if not paths[alias].exists())
    if missing:
        comparison = Comparison(missing, list(TABLES), protocol, None, n_jobs, 0, RESTRICTED_SMOTE_PERCENT)
        start = monotonic()
        for step in comparison.shown():
            runs = pd.concat(study.runs for study in step.studies.values())
            runs, path = runs[runs["dataset"] == step.dataset], paths[step.dataset]
            if len(runs):
                # Written under another name first, so that an interrupted write is never taken as finished.
                runs.assign(wall_seconds=monotonic() - start).to_csv(path.with_suffix(".part"), index=False)
                path.with_suffix(".part").replace(path)
                start = monotonic()
        for note in step.study.notes[1:]:
            click.echo(note, err=True)
    if not (frames := [pd.read_csv(path) for path in paths.values() if path.exists()]):
        raise click.UsageError("None of these datasets could be run.")
    return pd.concat(frames, ignore_index=True)


def markdown(table: pd.DataFrame) -> str:
    rows = [[table.index.name, *table.columns], ["---"] * (table.shape[1] + 1), *table.itertuples()]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def percent(fraction: float) -> str:
    return "" if pd.isna(fraction) else f"{100 * fraction:.1f}"


def against_bars(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    means = pd.DataFrame({"here": ours.mean(), "thesis": theirs.mean()}).loc[ours.columns]
    means["bar"] = means["thesis"] - [BASELINE_MARGIN if m in BASELINES else PROPOSED_MARGIN for m in ours]
    met = (means["here"] >= means["bar"]).map({True: "yes", False: "NO"}).where(means["bar"].notna(), "")
    return means.map(percent).assign(met=met).rename_axis("mean over datasets")


def section(study: Study) -> Iterator[str]:
    table, ours, proposed = TABLES[study.metric], study.means, own_loss(study.metric)
    theirs = published(table).loc[ours.index]
    beside = theirs.reindex_like(ours).map(lambda score: percent(score) and f" ({percent(score)})")
    cells = ours.map(percent)
    yield f"## {study.metric_label} (table {table})"
    yield "In percent, with the best in bold and the thesis's figure in brackets."
    yield markdown(cells.mask(study.best, "**" + cells + "**") + beside)
    ranks = rank_methods(ours, proposed).ranks.map("{:.2f}".format)
    milliseconds = (1000 * study.times.mean()).map("{:.1f}".format)
    yield markdown(against_bars(ours, theirs).assign(**{"rank": ranks, "ms a fit": milliseconds}))
    rankings = {
        "The thesis's figures": rank_methods(theirs, proposed),
        "The same six methods here": rank_methods(ours[theirs.columns], proposed),
        "All methods here": rank_methods(ours, proposed),
        "Times of the six methods here": rank_methods(study.times[theirs.columns], proposed, False),
    }
    yield "\n".join(f"- {title}: {ranking.conclusion}" for title, ranking in rankings.items())
    if study.metric == "adjusted_g_mean":
        # On a19, the thesis's cross-entropy has a G-mean of 10.5, so it finds no positive in most repeats,
        # and yet an adjusted G-mean of 52.6. That needs the formula without its guard.
        unguarded = Formula(SOFT_ADJUSTED_G_MEAN)(study.runs[["tp", "fp", "fn", "tn"]])
        yield "The same runs, without the rule that finding no positive scores 0:"
        yield markdown(against_bars(replace(study, runs=study.runs.assign(score=unguarded)).means, theirs))
    if study.metric == "g_mean":
        chapter_3 = published("3.2").loc[ours.index]
        yield "Against table 3.2, where weighted cross-entropy is the proposed loss:"
        yield markdown(against_bars(ours[chapter_3.columns], chapter_3))
        yield rank_methods(ours[chapter_3.columns], "weighted_cross_entropy").conclusion


@click.command(help=__doc__)
@click.option("--folder", type=click.Path(file_okay=False, path_type=Path), required=True)
@click.option("--only", type=click.Choice(ALIASES), multiple=True, help="Run only this dataset. Repeat for several.")
@click.option("--repeats", type=click.IntRange(1))
@click.option("--folds", type=click.IntRange(2))
@click.option("--hidden", type=click.IntRange(1), multiple=True)
@click.option("--n-jobs", type=int, default=-1)
def main(folder: Path, only: tuple[str, ...], hidden: tuple[int, ...], n_jobs: int, **changes: Any) -> None:
    protocol = protocol_from("chapter_4", hidden=hidden or None, **changes)
    runs = saved_runs(folder, list(only or ALIASES), protocol, n_jobs)
    for metric in TABLES:
        click.echo("\n\n".join(section(Study(metric, protocol, runs[runs["metric"] == metric]))) + "\n")
    seconds = runs.groupby("dataset")["wall_seconds"].first()
    click.echo(f"Wall time for {len(seconds)} datasets and five metrics: {seconds.sum() / 60:.1f} minutes.")
    click.echo(f"\n`{protocol}`")


if __name__ == "__main__":
    main()
