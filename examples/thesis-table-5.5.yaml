# Table 5.5 in Brenner (2015): the walks and the baselines on MovieLens 1M.
#   meander fetch ml-1m
datasets:
  - name: ml-1m
    path: ../data/ml-1m
    filter: {min_user: 67}
    window: {skip: 15, take: 50}
    split: {by: time, test: 0.3}
models:
  - {model: [nrrw, tfidfrw, anp3, trw, p3, userknn, itemknn, bprmf]}
evaluate: {k: 20, candidates: overlap}
