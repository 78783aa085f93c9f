# Table 5.4 in Brenner (2015): eight models for each group. The table shows one
# of these seven segmentations for each model and group.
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
  - {method: [buckets, iwbuckets, shannon], distance: [cosine, euclidean, jaccard], scope: group}
models:
  - {model: [nrrw, tfidfrw, anp3, trw, p3, userknn, itemknn, bprmf]}
evaluate: {k: 20, candidates: overlap}
