// Package browser drives headless Chromium in tests. It is apart from package
// testenv so that other tests need not link its library.
package browser

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/meander/meander/test/testenv"
)

// Tab is a tab that reaches files and 127.0.0.1, and no other host.
type Tab struct {
	*testing.T
	Ctx context.Context
}

// New starts a browser that lasts until the test ends.
func New(t *testing.T) Tab {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Tool(t, "chromium")), chromedp.DisableGPU, chromedp.StartTimeout(time.Minute),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return Tab{t, ctx}
}

// Do takes the steps, and fails the test if one does.
func (tab Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.Helper()
	if err := chromedp.Do(tab.Ctx, steps...); err != nil {
		tab.Fatal(err)
	}
}

// Centre returns where the middle of an element is in the window. element is JavaScript, as for [Tab.Holds].
func (tab Tab) Centre(element string) (x, y float64) {
	tab.Helper()
	tab.Holds(`(window.box = (` + element + `).getBoundingClientRect())`)
	at, err := chromedp.Run(tab.Ctx, chromedp.Evaluate[[]float64](`[box.x + box.width / 2, box.y + box.height / 2]`))
	if err != nil {
		tab.Fatal(err)
	}
	return at[0], at[1]
}

// Media lays the page out for "print" or "screen".
func (tab Tab) Media(medium string) {
	tab.Helper()
	tab.Do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: medium})
		return err
	}))
}

// Holds waits until a JavaScript expression is true of the page. In it, $ and $$
// find one element and all, and args has the arguments.
func (tab Tab) Holds(expression string, args ...any) {
	tab.Helper()
	function := `(...args) => {
		const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];
		return Boolean(` + expression + `);
	}`
	var err error
	testenv.Eventually(tab, "the library knows of the page that has just loaded", func() bool {
		_, err = chromedp.Run(tab.Ctx, chromedp.PollFunction[bool](function, chromedp.WithPollingArgs(args...)))
		return err == nil || !strings.Contains(err.Error(), "Cannot find context")
	})
	if err != nil {
		text, _ := chromedp.Run(tab.Ctx, chromedp.Evaluate[string]("location.href + document.body.innerText"))
		tab.Fatalf("%s with %q: %v\n%s", expression, args, err, text)
	}
}
