"""What to call the two classes in sentences."""

from imbalance_explorer.data.checks.target import TARGET_NAMES, is_affirmative, is_negative
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.samples import SAMPLES


def class_names(data: Dataset) -> tuple[str, str]:
    """The user's own words, or else the labels. A mere "yes" or 1 gives way to the question that it answers."""
    if data.choices.class_names:
        return data.choices.class_names
    labels = data.positive_name, data.negative_name
    sample = SAMPLES.get(data.name) if data.target == "class" else None
    subject = sample.positive_means if sample else None if data.target.casefold() in TARGET_NAMES else data.target
    if subject and is_affirmative(labels[0]) and is_negative(labels[1]):
        return subject, f"not {subject}"
    if subject and is_negative(labels[0]) and is_affirmative(labels[1]):
        return f"not {subject}", subject
    return labels
