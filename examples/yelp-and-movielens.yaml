# One grid over two data sets, with the best setting of each picked on validation.
#   meander fetch ml-1m
# Put the review and business files of the Yelp Open Dataset in data/yelp.
datasets:
  - name: ml-1m
    path: ../data/ml-1m
    split: &split {by: time, test: 0.2, validation: 0.15}
  - name: yelp
    path: ../data/yelp
    filter: {category: Restaurants, min_user: 20}
    split: *split
models:
  - {model: [trw, nrrw, tfidfrw], walks: [1000, 15000], beta: {from: 0, to: 1, step: 0.1}}
  - {model: [itemknn, rp3beta], neighbors: [40, 80, 160]}
  - {model: popular}
evaluate: {k: [10, 20], select: ndcg}
output: {lists: false}
