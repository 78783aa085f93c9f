datasets:
  - {name: synthetic, path: data, genome: data/genome-scores.csv}
models:
  - {model: routed, seeking: {model: anp3, walks: 500}, others: {model: nrrw, walks: 500}}
  - {model: adaptive, base: {model: trw, walks: 500}, beta_min: 0, beta_max: 0.8}
segments:
  - {method: [buckets, iwbuckets], distance: [euclidean, jaccard, cosine]}
  - {method: iwbuckets, features: [genres, ratings]}
  - {method: shannon, scope: [all, group]}
evaluate: {distance: genome}
