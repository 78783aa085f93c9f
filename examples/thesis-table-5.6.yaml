# Table 5.6 in Brenner (2015), on Yelp's restaurants, with the item kNN that the
# thesis left out. Put the review and business files of the Yelp Open Dataset in
# data/yelp. Today's release is not the one of 2015, so the figures differ.
datasets:
  - name: yelp
    path: ../data/yelp
    filter: {category: Restaurants, min_user: 20}
    split: {by: time, test: 0.3}
models:
  - {model: [nrrw, tfidfrw, anp3, trw, p3, userknn, itemknn, bprmf]}
evaluate: {k: 20, candidates: overlap}
