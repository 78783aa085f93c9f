#!/bin/sh
# Stores a small run and a small search, on synthetic data, in a new folder beside this script, for stored_test.go.
# Use it when a stored format gets a new version, and leave the older folders as they are.
#
#   make.sh MEANDER FOLDER
set -eu
meander=$(realpath "${1:?give the meander binary}")
target=$(realpath "$(dirname "$0")")/${2:?give the name of the new folder, such as v2}
mkdir "$target"
scratch=$(realpath "$(mktemp -d)")
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

"$meander" generate --out data --users 40 --items 50 --interactions 560
cat >stored.yaml <<'END'
datasets: [{name: synthetic, path: data, split: {by: time, test: 0.2, validation: 0.2}}]
models: [{model: nrrw, walks: 200, beta: [0, 0.5]}, {model: itemknn, neighbors: 5}, {model: blend, parts: [slim, p3], candidates: 10}]
segments: [{method: iwbuckets}]
diversify: [{method: [none, pct-r], candidates: 10}]
evaluate: {k: 3}
END
"$meander" run stored.yaml --store runs --run stored --shards 2
"$meander" export stored --store runs --cell best --as-evaluated --out best.csv
"$meander" accept stored --store runs

cat >search.yaml <<'END'
datasets: [{name: synthetic, path: data, split: {by: time, test: 0.2}}]
models: [p3, itemknn]
search: {effort: 0.05}
evaluate: {k: 3, distance: cosine}
END
"$meander" tune search.yaml --store runs --run search
"$meander" export search --store runs --cell best --as-evaluated --out search.csv

for run in runs/stored runs/search; do
	# Nothing reads these back.
	rm -rf $run/report/report.html $run/report/report.md $run/report/edges $run/report/groups
	# The scratch folder is no part of the run.
	grep -rlF "$scratch" $run --include '*.json' --include '*.yaml' | while read -r file; do
		sed "s#$scratch#/synthetic#g" "$file" >edited && mv edited "$file"
	done
done
mv runs/stored best.csv runs/search search.csv "$target"
