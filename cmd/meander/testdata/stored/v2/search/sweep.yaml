name: search
seed: 1
base: /synthetic
datasets:
  - name: synthetic
    path: data
    split: {by: time, test: 0.2, validation: 0.2}
models:
  - {model: p3}
  - {model: itemknn}
search: {blend: true, effort: 0.05, memory: 2.0 GiB}
evaluate:
  k: [3]
  candidates: train
  distance: cosine
  select: {metric: ndcg, k: 3}
output: {lists: true}
