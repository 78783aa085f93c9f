package explore

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/meander/meander/test/testenv"
	"github.com/meander/meander/test/testenv/browser"
)

// awkward ends every id and title, and means something in a page and in an address.
const awkward = ` <img src=x onerror=alert(1)>&a=b#'é%41+`

// toUserField is the shortcut that selects the user's id. Unlike a keyboard,
// chromedp types the slash even so.
const toUserField = "/" + kb.Backspace

// withAwkwardText returns a folder whose data set has awkward ids and titles.
func withAwkwardText(t *testing.T) string {
	folder := generated(t, "--users 100 --items 200")
	for _, name := range []string{"ratings.csv", "movies.csv"} {
		path := filepath.Join(folder, "data", name)
		rows := regexp.MustCompile(`(?m)^(\d+),([^,]+),`).ReplaceAll(must(os.ReadFile(path)), []byte("${1}"+awkward+",${2}"+awkward+","))
		if err := os.WriteFile(path, rows, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// tab is a browser's tab on the page.
type tab struct{ browser.Tab }

// holds waits until the page is at rest, and an expression is true of it.
func (b tab) holds(expression string, args ...any) {
	b.Helper()
	b.Holds(`$("main").ariaBusy === "false" && (`+expression+`)`, args...)
}

// shows waits until a pane has a list's titles, with its hits marked.
func (b tab) shows(side string, list *List) {
	b.Helper()
	var rows []string
	for _, entry := range list.Items {
		rows = append(rows, entry.Title+map[bool]string{true: "hit"}[entry.Hit])
	}
	b.holds(`$$("#"+args[0]+" .list li").map((li) => li.querySelector(".title").innerText +
		(li.querySelector(".hit").checkVisibility() ? "hit" : "")).join("|") === args[1]`, side, strings.Join(rows, "|"))
}

// startServer starts meander explore, and returns the address that it prints.
func startServer(t *testing.T, folder string) string {
	cmd := exec.Command(testenv.Binary(t), "explore", "r", "--store", filepath.Join(folder, "runs"), "--listen", "127.0.0.1:0")
	process, address := testenv.Start(t, cmd), ""
	testenv.Eventually(t, "meander explore prints its address", func() bool {
		address = regexp.MustCompile(`http://127.0.0.1:\d+/`).FindString(process.Output())
		return address != ""
	})
	return address
}

func TestPage(t *testing.T) {
	b, folder := tab{browser.New(t)}, withAwkwardText(t)
	e := explorerOf(t, folder, smallSweep+"segments: [{method: iwbuckets}]\n")
	address := startServer(t, folder)
	varied, plain, user := e.run.Cells[0].ID, e.run.Cells[1].ID, "7"+awkward
	list := func(cell, user string, k int, zoom ...string) *List {
		return must(e.List(t.Context(), Query{Cell: cell, User: user, K: k, Zoom: zoom}))
	}
	zoomable := func(l *List) string {
		return l.Items[slices.IndexFunc(l.Items, func(entry Entry) bool { return entry.Cluster > 1 })].ID
	}

	t.Log("The bare address shows a user and two cells.")
	b.Do(chromedp.EmulateViewport(1400, 900), chromedp.Navigate(address))
	b.holds(`$$("#a .list li").length === 8 && $("#a code").innerText !== $("#b code").innerText && location.search.includes("user=")`)

	t.Log("A user is found by keyboard.")
	b.Do(chromedp.Navigate(address + "?" + url.Values{"a": {varied}, "b": {plain}}.Encode()))
	b.holds("true")
	b.Do(chromedp.KeyEvent(toUserField + "7"))
	b.holds(`$("#user").list.options[0]?.value === args[0]`, user)
	b.Do(chromedp.KeyEvent(awkward + kb.Enter))
	top := list(varied, user, 8)
	if !slices.ContainsFunc(top.Items, func(entry Entry) bool { return entry.Hit }) {
		t.Fatal("the user has no hit to mark")
	}
	b.shows("a", top)
	b.shows("b", list(plain, user, 8))
	known := must(e.User(t.Context(), varied, user))
	b.holds(`$("#who bdi").innerText === args[0] && $("#history li").innerText === args[1] && $("#group").innerText.includes(args[2])`,
		user, known.History[0].Title, top.Group)

	t.Log("Zoom by mouse, then by keyboard; the address keeps both.")
	once := list(varied, user, 8, zoomable(top))
	twice := list(varied, user, 8, zoomable(top), zoomable(once))
	b.Do(chromedp.Click(chromedp.CSS("#a .zoom:not([hidden])")))
	b.shows("a", once)
	b.Do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	b.shows("a", twice)
	b.Do(chromedp.Reload())
	b.shows("a", twice)
	b.shows("b", list(plain, user, 8))
	b.holds(`$$("#a .trail li").length === 3 && $$("main img").length === 0`)

	t.Log("Go back, by the page's button and by the browser's.")
	b.Do(chromedp.Click(chromedp.CSS("#a .back")))
	b.shows("a", once)
	b.holds(`document.activeElement.closest("li").dataset.item === args[0]`, zoomable(once))
	b.Do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	b.shows("a", twice)

	t.Log("Another length, cell and user.")
	b.Do(chromedp.Focus(chromedp.CSS("#k")), chromedp.KeyEvent(kb.ArrowUp))
	b.shows("a", list(varied, user, 4))
	b.Do(chromedp.Focus(chromedp.CSS("#b .cell")), chromedp.KeyEvent(kb.Enter+varied+kb.Enter))
	b.shows("b", list(varied, user, 4))
	b.Do(chromedp.Click(chromedp.CSS("#next")))
	b.shows("a", list(varied, known.Next, 4))

	t.Log("A narrow screen does not scroll sideways, and nothing came from elsewhere.")
	b.Do(chromedp.EmulateViewport(340, 700))
	b.holds(`innerWidth === 340 && document.documentElement.scrollWidth <= 340 && $$(".zoom").every((z) => z.getBoundingClientRect().right < 340)`)
	b.holds(`performance.getEntriesByType("resource").every((entry) => entry.name.startsWith(args[0]))`, address)

	t.Log("An unknown user is named.")
	b.Do(chromedp.KeyEvent(toUserField + "<b>x" + kb.Enter))
	b.holds(`$("#problem").innerText.includes('no user "<b>x"') && !$(".list li")`)
}
