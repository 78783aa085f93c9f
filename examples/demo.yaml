# A small sweep on synthetic data. `make demo` runs it, after
#   meander generate --out demo/data
datasets:
  - name: synthetic
    path: ../demo/data
    split: {by: time, test: 0.2, validation: 0.15}
models:
  - {model: [trw, nrrw, tfidfrw], beta: {from: 0, to: 0.8, step: 0.2}}
  - {model: p3, beta: {from: 0, to: 0.8, step: 0.2}}
  - {model: itemknn, neighbors: [20, 80]}
  - {model: popular}
evaluate: {k: [10, 20], select: ndcg}
