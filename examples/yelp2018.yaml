# Yelp2018, the split on which graph recommenders are usually compared. Put its train.txt
# and test.txt, from the repository kuandeng/LightGCN, in data/yelp2018. Then:
#
#   meander run examples/yelp2018.yaml
#
# The split has no validation set. The filters' settings are their authors', who tuned them
# on this test set, so the figures are for comparing with papers and are a little flattering.
name: yelp2018
datasets:
  - name: yelp2018
    path: ../data/yelp2018/train.txt
    split: {by: given, test: ../data/yelp2018/test.txt}
models:
  - {model: [popular, itemknn, userknn, rp3beta, slim, gfcf, bspm, chebycf]}
  - {model: ials, factors: 128, unobserved: 0.1, reg: 0.005}
  - {model: ssm, factors: 256}
evaluate: {k: 20}
