# Table 5.3 in Brenner (2015): anp3 (AN-P3) for each group, under seven segmentations.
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
  - {model: anp3}
evaluate: {k: 20, candidates: overlap}
