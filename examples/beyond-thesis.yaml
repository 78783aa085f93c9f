# Looks for accurate lists that also reach beyond the best sellers, on MovieLens 1M as
# Brenner (2015) splits it. recency favours a user's latest items, and beta favours rare ones.
#
# It picks the most precise setting whose gini is at least 0.3 on the validation set (a higher
# gini is more even). We want 0.25, and leave room because gini is often lower on the test set.
#
#   meander fetch ml-1m
#   meander run examples/beyond-thesis.yaml
name: beyond-thesis
datasets:
  - name: ml-1m
    path: ../data/ml-1m
    filter: {min_user: 67}
    window: {skip: 15, take: 50}
    split: {by: time, test: 0.3, validation: 0.15}
models:
  - model: [p3, nrrw, tfidfrw]
    engine: exact
    recency: [0, 1, 2, 3, 6]
    beta: {from: 0, to: 0.8, step: 0.1}
  - {model: [itemknn, userknn], neighbors: [20, 40, 80, 160]}
  - {model: rp3beta, beta: [0.2, 0.4, 0.6, 0.8]}
evaluate:
  k: 20
  candidates: overlap
  select: {metric: precision, at_least: {gini: 0.3}}
