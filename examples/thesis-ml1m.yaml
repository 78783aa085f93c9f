# The five walk rows of Table 5.5 in Brenner (2015), on MovieLens 1M.
#   meander fetch ml-1m
#   meander run examples/thesis-ml1m.yaml
datasets:
  - name: ml-1m
    path: ../data/ml-1m
    filter: {min_user: 67}
    window: {skip: 15, take: 50}
    split: {by: time, test: 0.3}
models:
  - {model: [nrrw, tfidfrw, anp3, trw, p3]}
evaluate: {k: 20, candidates: overlap}
