package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/meander/meander/test/testenv"
	"github.com/meander/meander/test/testenv/browser"
)

// awkward means something in a page, in a script, in Markdown and in a spreadsheet.
const awkward = `=1+1 </script><img src=x onerror=alert(1)> | *b*`

const twoDatasets = `
datasets:
  - {name: plain, path: data, split: {by: time, test: 0.3, validation: 0.2}}
  - {name: "` + awkward + `", path: data}
models:
  - {model: trw, engine: [walk, exact], walks: [100, 1000, 10000], beta: [0, 0.5, 1]}
  - {model: popular}
segments: [{method: iwbuckets}]
evaluate: {k: [5, 10]}
`

// choose sets one of the page's choosers.
func choose(tab browser.Tab, name, value string) {
	tab.Helper()
	tab.Holds(`(s => (s.value = args[1], s.dispatchEvent(new Event("change"))))($("select[name=" + args[0] + "]"))`, name, value)
}

// texts is JavaScript for the texts in a column of the table of settings.
func texts(name string) string {
	return `$$("#settings td[data-column=` + name + `]").map(td => td.firstChild?.textContent ?? "").join()`
}

// front counts the rows that no other beats on both ndcg and gini.
func front(rows []map[string]string) int {
	points := map[[2]float64]bool{}
	for _, row := range rows {
		x, y := number(row["gini"]), number(row["ndcg"])
		if !slices.ContainsFunc(rows, func(other map[string]string) bool {
			ox, oy := number(other["gini"]), number(other["ndcg"])
			return ox >= x && oy >= y && (ox > x || oy > y)
		}) {
			points[[2]float64{x, y}] = true
		}
	}
	return len(points)
}

func TestPage(t *testing.T) {
	t.Parallel()
	tab := browser.New(t)
	run, shown := swept(t, "--users 200 --items 150 --interactions 5000", twoDatasets)
	table := records(t, testenv.ReadFile(t, run, MetricsCSV))
	// ranked returns the rows of the first data set, the best by a metric first.
	ranked := func(split, k, metric string) []map[string]string {
		rows := slices.DeleteFunc(slices.Clone(table), func(row map[string]string) bool {
			return row["dataset"] != "plain" || row["split"] != split || row["k"] != k || row["group"] != "all"
		})
		slices.SortStableFunc(rows, func(a, b map[string]string) int { return cmp.Compare(number(b[metric]), number(a[metric])) })
		return rows
	}
	cells := func(rows []map[string]string) string {
		var ids []string
		for _, row := range rows {
			ids = append(ids, row["cell"])
		}
		return strings.Join(ids, ",")
	}
	validation, test := ranked("validation", "10", "ndcg"), ranked("test", "10", "ndcg")
	best := test[slices.IndexFunc(test, func(row map[string]string) bool { return row["cell"] == validation[0]["cell"] })]

	t.Log("It opens with the pick of the validation set, and that cell's test figures.")
	tab.Do(chromedp.EmulateViewport(1300, 900), chromedp.Navigate("file://"+run+"/"+Page))
	tab.Holds(`$$(".verdict:not([hidden])").length === 1 && $(".verdict code").innerText.includes(args[0])`, best["cell"])
	tab.Holds(`$(".verdict dd").firstChild.data.trim() === args[0]`, Figure(number(best["ndcg"])))
	tab.Holds(`$(".verdict .basis").innerText.startsWith("Picked on the validation set")`)
	tab.Holds(`$("#pareto .front").dataset.points === args[0]`, fmt.Sprint(front(validation)))
	tab.Holds(`$("#pareto").getBoundingClientRect().bottom < innerHeight && $$("#pareto .ring").length === 2`)

	t.Log("There are curves, the exact level, and groups.")
	tab.Holds(`$$("#curves figure").map(f => f.dataset.parameter).sort().join() === "beta,engine,walks"`)
	tab.Holds(`$$("#convergence .level").length === 1 && $("#convergence .dots").getAttribute("d").split("M").length === 4`)
	tab.Holds(`$$("#groups .dots").length === 2 && $("#groups").checkVisibility()`)

	t.Log("The table sorts, follows the choosers, and filters.")
	tab.Holds(texts("cell")+" === args[0]", cells(validation))
	choose(tab, "Split", "test")
	choose(tab, "k", "5")
	tab.Do(chromedp.Click(`#settings th[data-column=gini] button`))
	tab.Holds(texts("cell")+" === args[0]", cells(ranked("test", "5", "gini")))
	tab.Do(chromedp.SendKeys(`#settings input`, "TRW beta > 0.4 engine=exact"))
	tab.Holds(`$$("#settings tbody tr").length === 2 && $("#settings [role=status]").innerText.startsWith("2 of 13")`)

	t.Log("A dot tells its setting, and a click finds it.")
	tab.Holds(`(scrollTo(0, 0), scrollY === 0)`)
	at, err := chromedp.Run(tab.Ctx, chromedp.Evaluate[[]float64](
		`(box => [box.x + box.width / 2, box.y + box.height / 2])([...document.querySelectorAll("#pareto .ring")].at(-1).getBoundingClientRect())`))
	if err != nil {
		t.Fatal(err)
	}
	tab.Do(chromedp.MouseEvent("mouseMoved", at[0], at[1]))
	tab.Holds(`$("#tip").checkVisibility() && /^trw .*\nndcg 0\.\d+ ±/.test(window.told = $("#tip").textContent)`)
	tab.Do(chromedp.MouseClickXY(at[0], at[1]))
	tab.Holds(`told.endsWith("cell " + ` + texts("cell") + `)`)

	t.Log("The other data set admits to its choice on the test set, and its name stays text.")
	tab.Holds(`($("#contests button:last-child").click(), $(".verdict:not([hidden]) .warning").innerText.startsWith("Picked on the test set"))`)
	tab.Holds(`$(".dataset:not([hidden]) h2").innerText === "Data: " + args[0] && !$("img")`, awkward)
	tab.Holds(`performance.getEntriesByType("resource").length === 0`)
	if !strings.Contains(shown, awkward) || table[len(table)-1]["dataset"] != "'"+awkward ||
		!strings.Contains(testenv.ReadFile(t, run, Markdown), `## =1+1 \</script\>\<img src=x onerror=alert(1)\> \| \*b\*`) {
		t.Error("the name is not kept as text on the terminal, in the CSV file or in Markdown")
	}

	t.Log("It fits a narrow screen.")
	tab.Do(chromedp.EmulateViewport(390, 800), chromedp.Reload())
	tab.Holds(`$("#pareto svg") && document.documentElement.scrollWidth <= 390`)
}

// Speed is not timed. What keeps the page quick is that its size on screen does not follow the grid's.
func TestPageOfFiveThousandCells(t *testing.T) {
	t.Parallel()
	tab := browser.New(t)
	run, shown := swept(t, "--users 30 --items 60 --interactions 300", `
datasets: [{name: d, path: data}]
models: [{model: [p3, tfidfrw], engine: exact, recency: [0, 1, 2, 3, 4], beta: {from: 0.002, to: 1, step: 0.002}}]
output: {lists: false}
`)
	tab.Do(chromedp.Navigate("file://" + run + "/" + Page))
	tab.Holds(`$("#settings [role=status]").innerText.startsWith("5,000 of 5,000") && $$("*").length < 2000`)
	tab.Do(chromedp.SendKeys(`#settings input`, "p3 beta=0.5"))
	tab.Holds(`$$("#settings tbody tr").length === 5`)
	if page := testenv.ReadFile(t, run, Page); len(page) > 3<<20 || strings.Count(shown, "\n") > 30 {
		t.Errorf("the page has %d bytes, and the terminal shows\n%s", len(page), shown)
	}
}
