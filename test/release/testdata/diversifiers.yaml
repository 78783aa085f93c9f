datasets:
  - {name: synthetic, path: data, series: data/series.csv}
models:
  - {model: p3}
diversify:
  - {method: [none, pct-r, pct-d, pct-c, ct, swap, greedy, optd, mmr], candidates: 14}
evaluate: {k: 5, distance: pearson}
