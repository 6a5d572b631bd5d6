"""The lessons run, and what their prose says of their results is true."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.browser import ROOT

CLAIMS = {
    "1_rare_classes": """
accuracy, found = scores["accuracy"], scores["positives found"]
assert round(accuracy["always no"], 2) == 0.95 and abs(accuracy["cross_entropy"] - accuracy["always no"]) < 0.01
assert found["cross_entropy"] < 0.2 and 0.65 < found["weighted_cross_entropy"] < 0.75
assert accuracy.idxmin() == "weighted_cross_entropy"
curves = ie.figures.training(data)[-1].renderers[-1].data_source.data
plain, weighted = curves["error_ratio_0_training"], curves["error_ratio_1_training"]
assert 0.02 < plain[0] < 0.1 and plain[-1] > 1 and 0.02 < weighted[-1] < 0.1
""",
    "2_metric_to_loss": """
assert [round(g_mean(v), 3) for v in (output >= 0.5, nudged >= 0.5, output, nudged)] == [0.707, 0.707, 0.721, 0.735]
misses, alarms = errors["misses"], errors["false alarms"]
assert misses["g_mean"] < 0.6 * misses["cross_entropy"] and alarms["g_mean"] > alarms["cross_entropy"]
assert misses["20*FN + FP"] < misses["5*FN + FP"] and alarms["20*FN + FP"] > 2 * alarms["5*FN + FP"]
""",
    "4_remedies_and_calibration": """
table, rate = result.table, result.true_rate
plain, rest = table.loc["none"], table.drop("none")
rebalanced = ["weights", "undersampling", "smote"]
assert plain["tpr"] < 0.35 and rest["tpr"].min() > 0.6 and rest["fpr"].min() > 10 * plain["fpr"]
assert rest["g_mean"].max() - rest["g_mean"].min() < 0.1 and table["roc_auc"].max() < plain["roc_auc"] + 0.01
assert round(rate, 2) == 0.05 and (table.loc[rebalanced, "mean_score"] > 5 * rate).all()
assert (table.loc[rebalanced, "brier"] > 3 * plain["brier"]).all()
assert table["brier"]["moved_threshold"] == plain["brier"]
assert (abs(mended["mean_score"] - rate) < 0.02).all() and mended["brier"].min() > 0.95 * plain["brier"]
assert mended["brier"].max() < 1.3 * plain["brier"] and mended["roc_auc"].equals(table["roc_auc"])
assert costs.idxmin() in (0.05, 0.1, 0.2) and costs[0.5] > costs[0.1] < costs[0.01]
""",
    "3_pareto_ensembles": """
best, whole, bounded = (pool.select(rule).validation["g_mean"] for rule in ("best", "FS", "TB"))
assert whole < min(best, bounded) - 0.1
assert pool.select("FS", threshold="g_mean").validation["g_mean"] > best - 0.05
assert model.members_ == pool.select("TB").members
""",
    "5_decide_and_save": """
savings, rows = chosen.savings("validation"), capped.validation.rows
assert "11.8%" in chosen.cut_in_words and savings["flag_rate"].iloc[0] > 0.5
assert 0.8 < savings["saving"]["Flag all"] / savings["saving"].iloc[0] < 1
assert rows.query("label == 'positive'")["credit_amount"].median() > 2 * rows["credit_amount"].median()
assert capped.importance().index[0] == "checking_status"
assert model.check(data.X).passed
assert "credit_amount" in model.check(data.X.assign(credit_amount=data.X.credit_amount / 1000)).columns
""",
}


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_lesson_runs_and_its_prose_holds(path, tmp_path):
    notebook = nbformat.read(path, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    assert notebook.cells[-1].source.endswith("?")
    notebook.cells.append(nbformat.v4.new_code_cell(CLAIMS[path.stem]))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert [out.text for cell in notebook.cells for out in cell.get("outputs", []) if out.get("name") == "stderr"] == []
