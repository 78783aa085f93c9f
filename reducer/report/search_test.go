package report

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/meander/meander/test/testenv/browser"
)

func TestPageShowsTheSearch(t *testing.T) {
	t.Parallel()
	tab := browser.New(t)
	run, _ := swept(t, "--users 200 --items 150 --interactions 5000", `
datasets: [{name: d, path: data}]
models: [p3, ease]
search: {effort: 0.1}
evaluate: {select: {metric: ndcg, at_least: {gini: 0.3}}}
`)
	tab.Do(chromedp.Navigate("file://" + run + "/" + Page))
	tab.Holds(`$(".trials > svg .dots") && $(".trials").innerText.includes("A hollow dot misses the bound")`)
	tab.Holds(`$$(".trials details").length === 2 && $$(".trials details .title").some(title => title.textContent === "l2")`)
	tab.Holds(text(".search") + `.includes("whom the blend was not fitted on") && ` + text(".search table") + `.includes("ln popularity")`)
}
