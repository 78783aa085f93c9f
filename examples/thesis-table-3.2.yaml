# Table 3.2 in Brenner (2015): how many users seek diversity under buckets.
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
  - {method: buckets, buckets: [3, 4], ends: 1, psi: &psi [1, 1.5, 2]}
  - {method: buckets, buckets: [5, 15], ends: 2, psi: *psi}
  - {method: buckets, buckets: 8, ends: 3, psi: *psi}
  - {method: buckets, buckets: 20, ends: 7, psi: *psi}
models:
  - {model: popular}
evaluate: {k: 20, candidates: overlap}
output: {lists: false}
