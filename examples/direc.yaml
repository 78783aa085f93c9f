# The experiment of Boim, Milo and Novgorodov 2011 ("DiRec"), on MovieLens 1M in place
# of Netflix: lists of 5, chosen from an item-based recommender's 10 to 1,000 best.
# docs/papers.md has the results.
#
#   meander fetch ml-1m
#   meander run examples/direc.yaml
#   meander explore direc@latest
datasets:
  - name: ml-1m
    path: ../data/ml-1m
    split: {by: time, test: 0.2}
    # sequel_diversity needs this file, which `go run ./examples/direc series` makes:
    # series: ../data/ml-1m-series.csv
models:
  - {model: itemknn}
diversify:
  - {method: none}
  - {method: [pct-r, pct-d, pct-c, ct, greedy, mmr], candidates: [10, 20, 50, 100, 200, 500, 1000]}
  - {method: swap, slack: [0.1, 0.25, 0.5], candidates: [10, 20, 50, 100, 200, 500, 1000]}
  # The exact search stops at 100 candidates, as in the paper.
  - {method: optd, candidates: [10, 20, 50, 100]}
evaluate: {k: 5, distance: pearson}
output: {lists: false}
