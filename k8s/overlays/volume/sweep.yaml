# Replace the path and the grid with your own. SWEEP_NAME must match the name.
name: nightly
datasets:
  - name: ratings
    path: /shared/data/ratings
    # Test on the last week of the data, and pick the best setting on the week before.
    split: {by: date, at: -7d, validation: -14d}
models:
  - {model: [trw, nrrw], beta: [0, 0.5]}
  - {model: popular}
evaluate: {k: [10], select: ndcg}
output: {lists: false}
