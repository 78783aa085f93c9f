name: search-best
seed: 1
base: /synthetic
datasets:
  - name: synthetic
    path: data
    split: {by: time, test: 0.2, validation: 0.2}
models:
  - model: blend
    candidates: 200
    popularity: -0.168
    parts:
      - {model: itemknn, neighbors: 80, power: 1, recency: 0, shortlist: true, shrink: 0, strength: 0, weight: 0.603}
      - {model: p3, beta: -0.12, engine: exact, forward: 0, recency: 0, shortlist: true, strength: 0, weight: 0.768}
evaluate:
  k: [3]
  candidates: train
  distance: cosine
  select: {metric: ndcg, k: 3}
output: {lists: true}
