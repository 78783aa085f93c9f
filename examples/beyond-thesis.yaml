# Beyond the thesis: on its MovieLens 1M protocol, let the first step of a walk favour
# recent items (recency), and trade accuracy for spread with beta.
#
# The choice is made on a validation split alone: the most precise setting whose Gini is
# at least 0.3. The report then shows that setting's test figures. The floor is above the
# 0.25 that we want, because lists spread more widely on the sparser validation graph.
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
