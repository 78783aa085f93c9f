# coarse.csv has its times rounded, so that many of them tie.
datasets:
  - {name: time, path: coarse.csv, split: {by: time, test: 0.3, validation: 2}}
  - {name: random, path: coarse.csv, split: {by: random, repeats: 2}}
  - {name: date, path: coarse.csv, split: {by: date, at: 2017-06-01, validation: 2016-01-01}}
  - {name: given, path: coarse.csv, split: {by: given, test: held.csv, validation: 0.2}}
  - {name: none, path: coarse.csv, split: {by: none}}
  - {name: window, path: coarse.csv, filter: {min_rating: 3, min_user: 8, min_item: 3}, window: {skip: 1, take: 7}}
models: [popular]
evaluate: {k: 5}
