datasets:
  - {name: synthetic, path: data, split: {by: random}}
models:
  - {model: [trw, nrrw, tfidfrw], engine: [walk, exact], walks: 2000, beta: [0, 0.3], recency: [0, 3]}
  - {model: [nrrw, tfidfrw], engine: [walk, exact], walks: 2000, variant: diverse}
  - {model: [trw, nrrw], engine: [walk, exact], walks: 2000, forward: 6, beta: -0.2}
  - {model: itemknn, shrink: [0, 2.5]}
  - {model: rp3beta, alpha: [1, 0.7]}
  - {model: [itemknn, userknn], neighbors: 20, power: 2.5}
  - {model: [gfcf, bspm, chebycf], factors: 12, recency: 3}
  - {model: svd, factors: 12, item_power: 0.2, cosine: [false, true]}
  - {model: slim, l2: 20}
  - {model: popular, half_life: 30}
  - {model: bprmf, factors: [10, 37], epochs: 5}
  - {model: [ials, ssm], factors: 20, epochs: 3}
  - {model: ease, l2: [0.01, 20], recency: 3}
  - {model: external, path: scores.csv}
  - {model: blend, parts: [ease, {model: p3, weight: -0.5, shortlist: false}], popularity: 0.1}
evaluate: {k: [5, 20], distance: cosine}
