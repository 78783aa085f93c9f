name: stored
seed: 1
base: /synthetic
datasets:
  - name: synthetic
    path: data
    split: {by: time, test: 0.2, validation: 0.2}
models:
  - {model: nrrw, beta: 0, engine: walk, forward: 0, recency: 0, seed: 1, strength: 0, variant: auto, walks: 200}
  - {model: nrrw, beta: 0.5, engine: walk, forward: 0, recency: 0, seed: 1, strength: 0, variant: auto, walks: 200}
  - {model: itemknn, neighbors: 5, power: 1, recency: 0, shrink: 0, strength: 0}
  - model: blend
    candidates: 10
    popularity: 0
    parts:
      - {model: slim, l1: 1, l2: 500, neighbors: 500, recency: 0, shortlist: true, strength: 0, weight: 1}
      - {model: p3, beta: 0, engine: exact, forward: 0, recency: 0, shortlist: true, strength: 0, weight: 1}
segments:
  - {method: iwbuckets, buckets: 20, distance: euclidean, first: 10, gamma: 1, scope: all, threshold: 0.1}
diversify:
  - {method: none}
  - {method: pct-r, candidates: 10}
evaluate:
  k: [3]
  candidates: train
  distance: cosine
  select: {metric: ndcg, k: 3}
output: {lists: true}
