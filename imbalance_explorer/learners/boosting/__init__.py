"""Second-order gradient boosting on binned columns."""
