name: nightly
seed: 1
base: /synthetic
datasets:
  - name: films
    path: ratings.csv
    split: {by: time, test: 0.2}
models:
  - {model: p3, beta: 0, engine: exact, recency: 2}
  - {model: ease, l2: 5}
  - {model: external, path: scores.csv}
evaluate:
  k: [3]
  candidates: train
  select: {metric: ndcg, k: 3}
output: {lists: false}
