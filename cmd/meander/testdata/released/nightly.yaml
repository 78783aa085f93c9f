datasets: [{name: films, path: ratings.csv, split: {test: 0.2}}]
models: [{model: p3, recency: 2}, {model: ease, l2: 5}, {model: external, path: scores.csv}]
evaluate: {k: 3}
output: {lists: false}
