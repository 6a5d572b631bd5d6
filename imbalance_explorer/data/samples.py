"""The sample tables that ship with the package."""

from dataclasses import dataclass, replace
from pathlib import Path

from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.reading.files import read_table
from imbalance_explorer.data.table import Table
from imbalance_explorer.errors import quoted


@dataclass(frozen=True)
class Sample:
    title: str
    alias: str | None  # in the thesis's tables
    positive_means: str
    smote_percent: int | None  # as the thesis sets it
    leak: str | None = None  # a column known to be recorded after the outcome


SAMPLES = {
    "ionosphere": Sample("Ionosphere", "iono", "bad radar return", 100),
    "german_credit": Sample("German credit", "gmn", "bad credit", 100),
    "breast_cancer_prognosis": Sample("Breast cancer prognosis", "wpbc", "recurrence", 200, leak="time"),
    "vehicle": Sample("Vehicle silhouettes", "veh", "van", 200),
    "spectf_heart": Sample("SPECTF heart", "hrt", "diagnosis 0", 300),
    "segmentation": Sample("Image segmentation", "seg", "image class 1", 500),
    "glass": Sample("Glass", "gls7", "headlamp", 500),
    "satimage": Sample("Satellite image", "sat", "class 4", 800),
    "vowel": Sample("Vowel", "vow", "first vowel", 900),
    "abalone_18_vs_9": Sample("Abalone, 18 rings against 9", "a18-9", "18 rings", 1000),
    "yeast_pox_vs_cyt": Sample("Yeast, POX against CYT", "y9-1", "POX", 2000),
    "car": Sample("Car evaluation", "car", "good", 2500),
    "yeast_me2": Sample("Yeast, ME2", "y5", "ME2", 2000),
    "abalone_19": Sample("Abalone, 19 rings", "a19", "19 rings", 10000),
    "credit_card_default": Sample("Credit card default", None, "default next month", None),
    "flights": Sample("Flights from New York, 2013", None, "disrupted", None),
}
THESIS_SAMPLES = tuple(name for name, sample in SAMPLES.items() if sample.alias)


def sample_path(name: str) -> Path:
    """Find a sample's file: inside the package when installed from a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    for folder in (package, package.parent):
        for path in (folder / "sample_data").glob(f"{name}.csv*"):
            return path
    raise FileNotFoundError(f"The sample {quoted(name)} is missing from this installation.")


def sample_table(name: str) -> Table:
    table = replace(read_table(sample_path(name), name), target="class")
    if leak := SAMPLES[name].leak:
        message = f"Column {quoted(leak)} is known only after the outcome, so it is a leak; the thesis keeps it."
        return replace(table, findings=(*table.findings, Finding("leak", message, leak)))
    return table
