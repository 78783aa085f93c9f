# Replace the path and the grid with your own. SWEEP_NAME must match the name.
name: nightly
datasets:
  - name: ratings
    path: /shared/data/ratings
    split: {by: time, test: 0.2, validation: 0.1}
models:
  - {model: [trw, nrrw], beta: [0, 0.5]}
  - {model: popular}
evaluate: {k: [10], select: ndcg}
output: {lists: false}
