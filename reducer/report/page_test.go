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

// shown is JavaScript for the elements of the leaderboard on show that a selector finds.
func shown(selector string) string { return `$$("article:not([hidden]) ` + selector + `")` }

// text is JavaScript for the text of the first such element.
func text(selector string) string { return shown(selector) + "[0]?.innerText" }

// texts is JavaScript for the texts in a column of the table of settings.
func texts(name string) string {
	return shown(".settings td[data-column="+name+"]") + `.map(td => td.firstChild?.textContent ?? "").join()`
}

// choose sets one of the page's choosers.
func choose(tab browser.Tab, name, value string) {
	tab.Helper()
	tab.Holds(`(s => (s.value = args[0], s.dispatchEvent(new Event("change"))))(`+shown("select[name="+name+"]")+`[0])`, value)
}

// filter types into the table's filter, and waits for a status that has want.
func filter(tab browser.Tab, typed, want string) {
	tab.Helper()
	tab.Holds(`(i => (i.value = args[0], i.dispatchEvent(new Event("input"))))(`+shown(".settings input")+`[0])`, typed)
	tab.Holds(text(".settings [role=status]")+".includes(args[0])", want)
}

func joined(rows []map[string]string, name string, format func(string) string) string {
	var all []string
	for _, row := range rows {
		all = append(all, format(row[name]))
	}
	return strings.Join(all, ",")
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

// openPage is the page of twoDatasets in a browser, with the rows of its metrics table.
type openPage struct {
	browser.Tab
	table []map[string]string
}

// ranked returns the rows of the first data set, the best by a metric first.
func (p openPage) ranked(split, k, metric string) []map[string]string {
	rows := slices.DeleteFunc(slices.Clone(p.table), func(row map[string]string) bool {
		return row["dataset"] != "plain" || row["split"] != split || row["k"] != k || row["group"] != "all"
	})
	slices.SortStableFunc(rows, func(a, b map[string]string) int { return cmp.Compare(number(b[metric]), number(a[metric])) })
	return rows
}

// lists waits until the table of settings has these rows, with their figures rounded once.
func (p openPage) lists(rows []map[string]string) {
	p.Helper()
	p.Holds(texts("cell")+" === args[0]", joined(rows, "cell", strings.Clone))
	for _, name := range []string{"ndcg", "precision", "recall", "gini", "entropy"} {
		p.Holds(texts(name)+" === args[0]", joined(rows, name, func(text string) string { return Figure(number(text)) }))
	}
}

func TestPage(t *testing.T) {
	t.Parallel()
	tab := browser.New(t)
	run, printed := swept(t, "--users 200 --items 150 --interactions 5000", twoDatasets)
	page := openPage{tab, records(t, testenv.ReadFile(t, run, MetricsCSV))}
	if !strings.Contains(printed, awkward) || page.table[len(page.table)-1]["dataset"] != "'"+awkward ||
		!strings.Contains(testenv.ReadFile(t, run, Markdown), `## =1+1 \</script\>\<img src=x onerror=alert(1)\> \| \*b\*`) {
		t.Error("the name is not kept as text on the terminal, in the CSV file or in Markdown")
	}
	tab.Do() // starts the browser, which then outlives each part
	for name, part := range map[string]func(openPage){
		"answer": openPage.answer, "state": openPage.state, "filter": openPage.filter,
		"mouse": openPage.mouse, "touch": openPage.touch, "resize": openPage.resize, "print": openPage.print,
	} {
		t.Run(name, func(t *testing.T) {
			page.T = t
			page.Do(chromedp.Navigate("about:blank"), chromedp.EmulateViewport(1300, 900), chromedp.Navigate("file://"+run+"/"+Page))
			part(page)
		})
	}
}

func (p openPage) answer() {
	validation, test := p.ranked("validation", "10", "ndcg"), p.ranked("test", "10", "ndcg")
	best := test[slices.IndexFunc(test, func(row map[string]string) bool { return row["cell"] == validation[0]["cell"] })]
	p.Holds(shown(".verdict")+`.length === 1 && /--store \/.*runs --cell (\w+)/.exec($(".verdict code").innerText)[1] === args[0]`, best["cell"])
	p.Holds(`$(".verdict dd").firstChild.data.trim() === args[0]`, Figure(number(best["ndcg"])))
	p.Holds(`$(".verdict .basis").innerText.startsWith("Picked on the validation set") && $(".spelled").innerText.includes("recency=0")`)
	p.Holds(`$(".pareto .front").dataset.points === args[0]`, fmt.Sprint(front(validation)))
	p.Holds(`$(".pareto").getBoundingClientRect().bottom < innerHeight && $$(".pareto .ring").length === 2`)

	p.Log("There are curves, the exact level, and groups.")
	p.Holds(`$$(".curves figure").map(f => f.dataset.parameter).sort().join() === "beta,engine,walks"`)
	p.Holds(`$$(".walks .level").length === 1 && $(".walks .dots").getAttribute("d").split("M").length === 4`)
	p.Holds(`$$(".groups .dots").length === 2 && $(".groups").checkVisibility()`)

	p.Log("Every figure names its data set, split and k.")
	choose(p.Tab, "k", "5")
	p.Holds(shown(":is(.scope, .picks caption)") + `.filter(e => e.innerText.includes("plain, test set, k = 10")).length === 2`)
	p.Holds(shown(":is(.pareto, figure, .groups .card, .settings .card)") + `.every(e => e.innerText.includes("plain, validation set, k = 5"))`)
	p.Holds(shown(":is(.verdict, .picks, .pareto, .settings)") + `.every(e => e.innerText.includes("A higher gini is more even"))`)

	p.Log("The other data set admits to its choice on the test set, and its name stays text.")
	p.Do(chromedp.Click(chromedp.CSS("#boards button:last-child")))
	p.Holds(text(".warning") + `.startsWith("Picked on the test set")`)
	p.Holds(`$(".dataset:not([hidden]) h2").innerText === "Data: " + args[0] && !$("img")`, awkward)
	p.Holds(`performance.getEntriesByType("resource").length === 0`)
}

func (p openPage) state() {
	p.lists(p.ranked("validation", "10", "ndcg"))
	choose(p.Tab, "Split", "test")
	p.Do(chromedp.Click(chromedp.CSS(".settings th[data-column=gini] button")))
	choose(p.Tab, "k", "5")
	p.lists(p.ranked("test", "5", "gini"))

	p.Log("Another data set drops the filter, and a reload keeps everything.")
	filter(p.Tab, p.table[0]["cell"], "1 of 13")
	p.Do(chromedp.Click(chromedp.CSS("#boards button:last-child")), chromedp.Reload())
	p.Holds(text("[role=status]")+".startsWith(args[0])", "13 of 13 settings: "+awkward+", test set, k = 5")
	p.Do(chromedp.Click(chromedp.CSS("#boards button:first-child")))
	p.lists(p.ranked("test", "5", "gini"))
	p.Do(chromedp.Evaluate[chromedp.Void]("history.go(-2)"))
	p.Holds(texts("cell")+" === args[0]", p.table[0]["cell"])
}

func (p openPage) filter() {
	p.Do(chromedp.SendKeys(chromedp.CSS(".settings input"), "TRW beta > 0.4 engine=exact"))
	p.Holds(`$$(".settings tbody tr").length === 2`)
	even := slices.DeleteFunc(p.ranked("validation", "10", "gini"), func(row map[string]string) bool { return number(row["gini"]) <= 0.4 })
	for typed, want := range map[string]string{
		"model=trw": "12 of 13", "model!=trw": "1 of 13", "diversify=none": "13 of 13", "segment=iwbuckets": "13 of 13",
		"Gini>0.4":       fmt.Sprint(len(even), " of 13"),
		"gene>0.2":       `no column or parameter "gene"`,
		"gini>high":      "needs a number",
		"model=ease":     `No setting matches "model=ease".`,
		"popular beta=0": "together with the words before it",
	} {
		filter(p.Tab, typed, want)
	}
}

const bestDot = `$$(".pareto .ring").at(-1)`

func (p openPage) mouse() {
	x, y := p.Centre(bestDot)
	p.Do(chromedp.MouseEvent("mouseMoved", x, y))
	p.Holds(`$("#tip").checkVisibility() && /^trw .*\nndcg 0\.\d+ ±/.test(window.told = $("#tip").textContent)`)
	p.Do(chromedp.MouseClickXY(x, y))
	p.Holds(`told.endsWith("cell " + ` + texts("cell") + `)`)
}

func (p openPage) touch() {
	p.Do(chromedp.EmulateViewport(375, 1600, chromedp.EmulateTouch, chromedp.EmulateMobile))
	p.Holds(`$(".pareto .plot").viewBox.baseVal.width < 375`)
	x, y := p.Centre(bestDot)
	p.Do(chromedp.TapXY(x, y))
	p.Holds(`$("#tip").checkVisibility() && (window.told = $("#tip").textContent) && $("#tip").getBoundingClientRect().right <= 375`)
	p.Do(chromedp.TapXY(x, y))
	p.Holds(`told.endsWith("cell " + ` + texts("cell") + `)`)
}

func (p openPage) resize() {
	for _, width := range []int64{375, 768, 1024, 1920} {
		p.Do(chromedp.EmulateViewport(width, 900))
		p.Holds(`innerWidth === args[0] && document.documentElement.scrollWidth <= args[0]`, width)
		p.Holds(shown(":is(.pareto, .groups) .plot") + `.every(svg => Math.abs(svg.viewBox.baseVal.width - svg.clientWidth) < 2)`)
		p.Holds(shown("td[data-column=cell]") + `.every(td => td.getBoundingClientRect().right <= td.closest(".scroll").getBoundingClientRect().right)`)
	}
}

func (p openPage) print() {
	const everything = `$$("article, .dataset").every(e => e.checkVisibility()) && $$(".pareto .plot").length === 2 &&
		$$(".settings th[data-column=coverage]").length === 2 && $$(".settings tbody").every(body => body.rows.length === 13)`
	p.Holds(`(addEventListener("beforeprint", () => window.printed = ` + everything + `), true)`)
	if _, err := chromedp.Run(p.Ctx, chromedp.PrintToPDF()); err != nil {
		p.Fatal(err)
	}
	p.Holds(`printed && ` + shown(".verdict") + `.length === 1`)

	p.Log("Nothing is wider than the paper, and legends have no need of backgrounds.")
	p.Media("print")
	defer p.Media("screen")
	p.Do(chromedp.EmulateViewport(690, 1000))
	p.Holds(everything + ` && $$("table, .plot").every(e => e.getBoundingClientRect().right <= 690)`)
	p.Holds(`$$(".legend > span").every(entry => entry.querySelector("circle").getAttribute("fill").startsWith("#"))`)
}

// The most accurate trw has beta 0, and misses the bound.
func TestPageKeepsToTheBound(t *testing.T) {
	t.Parallel()
	tab := browser.New(t)
	run, _ := swept(t, "--users 200 --items 150 --interactions 5000", `
datasets: [{name: d, path: data}]
models: [{model: trw, engine: [walk, exact], walks: [100, 1000], beta: [0, 1]}, {model: popular}]
segments: [{method: iwbuckets, scope: [all, group]}]
evaluate: {k: [5, 10], select: {metric: ndcg, at_least: {gini: 0.5}}}
`)
	tab.Do(chromedp.Navigate("file://" + run + "/" + Page))
	tab.Holds(text(".verdict") + `.includes("No setting of popular meets the bound at k = 10, test set: gini at least 0.5 (it has 0.")`)
	tab.Holds(`$(".barred") && ` + text(".settings .missed") + ` === "misses the bound: gini at least 0.5"`)
	tab.Holds(`$$(".groups .row").length === 2 && $$(".groups .row, .walks .legend").every(label => label.textContent.includes("beta=1"))`)
	tab.Holds(text(".groups") + `.includes("picks none of their settings: popular")`)
	choose(tab, "k", "5")
	tab.Holds(`!$(".barred") && $(".pareto").innerText.includes("applies at k = 10")`)
}

// Speed is not timed. What keeps the page quick is that its size on screen does not follow the grid's.
func TestPageOfFiveThousandCells(t *testing.T) {
	t.Parallel()
	tab := browser.New(t)
	run, printed := swept(t, "--users 30 --items 60 --interactions 300", `
datasets: [{name: d, path: data}]
models: [{model: [p3, tfidfrw], engine: exact, recency: [0, 1, 2, 3, 4], beta: {from: 0.002, to: 1, step: 0.002}}]
output: {lists: false}
`)
	tab.Do(chromedp.Navigate("file://" + run + "/" + Page))
	tab.Holds(text("[role=status]") + `.startsWith("5,000 of 5,000") && $$("*").length < 2000`)
	filter(tab, "p3 beta=0.5", "5 of 5,000")
	if page := testenv.ReadFile(t, run, Page); len(page) > 4<<20 || strings.Count(printed, "\n") > 30 {
		t.Errorf("the page has %d bytes, and the terminal shows\n%s", len(page), printed)
	}
}
