"""Reads every Parquet and Arrow file of the run in this folder with pyarrow, and checks
the report against what pandas and SciPy make of the shards. Prints each file and its rows."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import stats

for path in sorted(Path().rglob("*")):
    if path.suffix in (".parquet", ".arrow"):
        table = pq.read_table(path) if path.suffix == ".parquet" else pa.ipc.open_file(path).read_all()
        table.validate(full=True)
        print(path, table.num_rows)

metrics = pd.read_parquet("report/metrics.parquet")
as_csv = pd.read_csv("report/metrics.csv", dtype={"cell": str}, float_precision="round_trip")
assert list(metrics.columns) == list(as_csv.columns)
for name in metrics:
    assert metrics[name].isna().tolist() == as_csv[name].isna().tolist(), name
    assert metrics[name].dropna().tolist() == as_csv[name].dropna().tolist(), name

shards = pd.read_parquet("shards")
everyone = {key: rows for key, rows in shards.groupby(["cell", "split", "k"])}
for row in metrics.itertuples():
    rows = everyone[row.cell, row.split, row.k]
    rows = rows if row.group == "all" else rows[rows["group"] == row.group]
    assert len(rows) == rows["user"].nunique() == row.users
    np.testing.assert_allclose(rows["ndcg"].mean(), row.ndcg, rtol=1e-12)
    np.testing.assert_allclose(stats.entropy(rows["items"].explode().value_counts()), row.entropy, rtol=1e-9)

selected = json.loads(Path("report/selected.json").read_text())
tested = shards[(shards["split"] == "test") & (shards["k"] == selected["select"]["k"])]
best, *others = selected["choices"][0]["picks"]
by_user = lambda pick: tested[tested["cell"].isin(pick["cells"])].groupby("user")["ndcg"].mean()
assert len(others) >= 2
for pick in others:
    pairs = pd.concat([by_user(pick), by_user(best)], axis=1).dropna().to_numpy()
    test = stats.ttest_rel(pairs[:, 0], pairs[:, 1])
    got = pick["against_best"]
    np.testing.assert_allclose(got["p"], test.pvalue, rtol=1e-6)
    np.testing.assert_allclose(got["difference"] + got["margin"], test.confidence_interval().high, atol=1e-9)
