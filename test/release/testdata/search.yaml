datasets:
  - {name: synthetic, path: data}
models: [itemknn, p3, popular]
search: {effort: 0.1}
evaluate: {k: 5}
