package explore

import (
	"net/url"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/test/testenv/browser"
)

const twoDatasets = `
datasets:
  - {name: films, path: data}
  - {name: shop, path: data, split: {by: random, repeats: 2}}
models: [{model: [p3, nrrw], engine: exact, beta: [0, 0.5], recency: 3}, {model: bprmf, epochs: 1}]
diversify: [{method: mmr, candidates: 60, lambda: [0.3, 0.7]}]
evaluate: {k: [4, 8, 20]}
`

// visit is the page of twoDatasets in a browser.
type visit struct {
	tab
	*Explorer
	address string
}

// cell returns the id of a data set's nth cell, counting on through its folds.
func (v visit) cell(dataset string, n int) string {
	return v.run.Cells[n+slices.IndexFunc(v.run.Cells, func(c sweep.Cell) bool { return c.Dataset == dataset })].ID
}

func (v visit) open(query url.Values) {
	v.Helper()
	v.Do(chromedp.Navigate(v.address + "?" + query.Encode()))
	v.holds("true")
}

func (v visit) list(q Query) *List {
	q.K = max(q.K, 8)
	return must(v.List(v.Context(), q))
}

func TestPageOfTwoDataSets(t *testing.T) {
	b, folder := tab{browser.New(t)}, generated(t, "--users 100 --items 200")
	v := visit{b, explorerOf(t, folder, twoDatasets), startServer(t, folder)}
	b.Do() // starts the browser, which then outlives each part
	for name, part := range map[string]func(visit){
		"names": visit.names, "picker": visit.picker, "ids": visit.ids, "switching": visit.switching,
		"back": visit.back, "stale links": visit.staleLinks, "basket": visit.basket,
	} {
		t.Run(name, func(t *testing.T) {
			v.T = t
			v.Do(chromedp.EmulateViewport(1280, 600))
			part(v)
		})
	}
}

func (v visit) names() {
	v.open(url.Values{"a": {v.cell("films", 0)}, "b": {v.cell("films", 1)}})
	for _, width := range []int64{375, 768, 1280} {
		v.Do(chromedp.EmulateViewport(width, 700))
		v.holds(`innerWidth === args[0] && document.documentElement.scrollWidth <= args[0] &&
			$$(".cell").every((cell) => cell.scrollWidth <= cell.clientWidth && cell.scrollHeight <= cell.clientHeight)`, width)
	}
	v.holds(`$$(".cell b").map((word) => word.innerText).join() === "lambda=0.3,lambda=0.7"`)
}

func (v visit) picker() {
	v.open(url.Values{"user": {"7"}, "k": {"8"}})
	v.holds(`(window.before = history.length) && $("#a .mark").innerText === "best"`)
	v.Do(chromedp.EmulateViewport(375, 900, chromedp.EmulateTouch, chromedp.EmulateMobile))
	v.Do(chromedp.TapXY(v.Centre(`$("#a .cell")`)))
	v.holds(`$("#picker").open && $$(".choices button").length === 10 && $(".choices .mark").innerText === "best"`)
	v.Do(chromedp.KeyEvent("P3 beta=0.5"))
	v.holds(`$$(".choices code").map((id) => id.innerText).sort().join() === [args[0], args[1]].sort().join()`, v.cell("films", 2), v.cell("films", 3))
	v.Do(chromedp.KeyEvent(" 0.7" + kb.ArrowDown + kb.ArrowUp + kb.ArrowDown + kb.Enter))
	v.shows("a", v.list(Query{Cell: v.cell("films", 3), User: "7"}))

	v.Log("A run of arrow keys is one step.")
	v.Do(chromedp.Focus(chromedp.CSS("#k")), chromedp.KeyEvent(kb.ArrowUp+kb.ArrowDown+kb.ArrowDown))
	v.holds(`$$("#a .list li").length === 20 && history.length === before + 2`)
}

func (v visit) ids() {
	v.Log("A shortened id brings its own data set, and spaces around ids are dropped.")
	v.open(url.Values{"user": {" 48 "}, "k": {"8"}, "a": {" " + v.cell("shop", 0)[:7]}})
	v.shows("a", v.list(Query{Cell: v.cell("shop", 0), User: "48"}))
	v.holds(`$("#dataset").value === "shop, fold 0" && $("#user").value === "48" && $("#b .list li") && location.search.includes(args[0])`, v.cell("shop", 0))

	v.Log("A cell of another data set gets no list.")
	v.open(url.Values{"user": {"48"}, "a": {v.cell("shop", 0)}, "b": {v.cell("films", 0)}})
	v.holds(`!$("#b .list li") && $("#b .problem").innerText.includes("is of films, and this page shows shop")`)

	v.Log("An unknown cell can be replaced.")
	v.open(url.Values{"a": {"nothing"}, "b": {v.cell("shop", 0)}})
	v.holds(`$$(".cell").every((cell) => cell.checkVisibility()) && $("#a .problem").innerText.includes('no cell "nothing"') && $("#b .list li")`)
}

func (v visit) switching() {
	const folded = 10 // cells
	v.open(url.Values{"user": {"48"}, "k": {"8"}, "a": {v.cell("films", 5)}, "b": {v.cell("films", 2)}})
	v.Do(chromedp.Focus(chromedp.CSS("#dataset")), chromedp.KeyEvent(kb.ArrowDown))
	v.holds(`$$(".cell code").map((id) => id.innerText).join() === args.join() && $("#user").value === "1"`, v.cell("shop", 5), v.cell("shop", 2))
	v.Do(chromedp.Click(chromedp.CSS("#next")))
	v.holds(`$("#user").value === "2"`)
	v.Do(chromedp.Focus(chromedp.CSS("#dataset")), chromedp.KeyEvent(kb.ArrowDown))
	v.shows("a", v.list(Query{Cell: v.cell("shop", folded+5), User: "2"}))
	v.shows("b", v.list(Query{Cell: v.cell("shop", folded+2), User: "2"}))
}

const lastZoom = `$$("#a .zoom:not([hidden])").at(-1)`

func (v visit) back() {
	v.open(url.Values{"user": {"7"}, "a": {v.cell("films", 0)}})
	v.holds(`(` + lastZoom + `.scrollIntoView({block: "center"}), window.item = ` + lastZoom + `.closest("li").dataset.item, window.scrolled = scrollY)`)
	v.Do(chromedp.MouseClickXY(v.Centre(lastZoom)))
	v.holds(`$$("#a .trail li").length === 2`)
	v.Do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	v.holds(`$$("#a .list li").length === 20 && scrollY === scrolled && document.activeElement.closest("li")?.dataset.item === item`)

	v.Log("The second half of a double click does nothing.")
	x, y := v.Centre(lastZoom)
	v.Do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	v.holds(`!location.search.includes("zoom")`)
}

func (v visit) staleLinks() {
	const live = `$$("a[href*='?']").filter((link) => link.checkVisibility()).length`
	v.open(url.Values{"user": {"7"}})
	v.holds(live + ` > 2`)
	v.Log("No link is left while an answer is on its way, or after an error.")
	v.Holds(`($("#user").value = "nobody", $("#find").requestSubmit(), $("main").ariaBusy === "true" && ` + live + ` === 0)`)
	v.holds(`$("#problem").innerText.includes('no user "nobody"') && ` + live + ` === 0 && $("#a .cell").checkVisibility()`)
}

func (v visit) basket() {
	walk := v.cell("films", 0)
	v.open(url.Values{"user": {"7"}, "k": {"8"}, "a": {walk}, "b": {v.cell("films", 8)}})
	own := must(v.User(v.Context(), walk, "7")).History
	v.Do(chromedp.SendKeys(chromedp.CSS("#item"), own[0].Title))
	v.holds(`[...$("#item").list.options].some((option) => option.value === args[0])`, own[0].ID)
	v.holds(`($("#item").value = args[0], $("#add").requestSubmit(), true)`, own[0].ID+", nothing, "+own[1].ID)
	v.shows("a", v.list(Query{Cell: walk, Items: []string{own[0].ID, "nothing", own[1].ID}}))
	v.holds(`$("#basket li bdi").innerText === args[0] && $("#basket").innerText.includes("nothing (not in the training data")`, own[1].Title)
	v.holds(`$("#b .problem").innerText.includes("bprmf") && !$("#profile").checkVisibility()`)
	v.Do(chromedp.Click(chromedp.CSS("#basket li a")))
	v.shows("a", v.list(Query{Cell: walk, Items: []string{own[0].ID, "nothing"}}))
	v.Do(chromedp.Click(chromedp.CSS("#empty")))
	v.shows("a", v.list(Query{Cell: walk, User: "7"}))
}
