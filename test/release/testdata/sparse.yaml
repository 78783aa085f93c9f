# On a sparse graph, sums are taken in other ways than on a dense one.
datasets: [{path: sparse}]
models: [itemknn, userknn, rp3beta, p3, paths, {model: slim, l1: 0.1}]
