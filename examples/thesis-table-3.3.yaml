# Table 3.3 in Brenner (2015): how many users seek diversity under iwbuckets.
# `meander plan` prints the group sizes, and so does the report of a run.
#   meander fetch ml-1m
#   meander fetch ml-25m    # for its tag genome
datasets:
  - name: ml-1m
    path: ../data/ml-1m
    genome: ../data/ml-25m/genome-scores.csv
    filter: {min_user: 67}
    window: {skip: 15, take: 50}
    split: {by: time, test: 0.3}
segments:
  - {method: iwbuckets, buckets: [3, 4, 5, 8, 15, 30], gamma: [1, 1.05, 1.1, 1.2, 1.3, 1.5]}
models:
  - {model: popular}
evaluate: {k: 20, candidates: overlap}
output: {lists: false}
