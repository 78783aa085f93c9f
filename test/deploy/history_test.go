package deploy

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/meander/meander/test/testenv"
)

// history is a ratings file, by line, that gains users every night.
type history []string

func usersBy(night int) int { return 900 + 10*night }

func newHistory(t *testing.T) history { return eventLog(t, usersBy(10), 400) }

// eventLog generates a shop's log, as the lines of one file.
func eventLog(t *testing.T, users, items int) (lines []string) {
	dir := t.TempDir()
	meander(t, "generate", "--out", dir, "--layout", "events", "--days", "35", "--users", fmt.Sprint(users), "--items", fmt.Sprint(items))
	days, _ := filepath.Glob(filepath.Join(dir, "events", "*", "*.csv"))
	for n, day := range days {
		lines = append(lines, slices.Collect(strings.Lines(testenv.ReadFile(t, day)))[min(n, 1):]...)
	}
	return lines
}

func (h history) until(night int) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(h), func(line string) bool {
		id, _, _ := strings.Cut(line, ",")
		user, _ := strconv.Atoi(strings.TrimPrefix(id, "c")) // 0 for the header
		return user > usersBy(night)
	}), "")
}

// scramble gives every rating a random item, as a broken upstream job might.
func scramble(ratings string) string {
	random, lines := rand.New(rand.NewPCG(1, 2)), slices.Collect(strings.Lines(ratings))
	for n := 1; n < len(lines); n++ {
		fields := strings.Split(lines[n], ",")
		fields[1] = fmt.Sprint(1 + random.IntN(400))
		lines[n] = strings.Join(fields, ",")
	}
	return strings.Join(lines, "")
}

// halve keeps the first half of the lines, as an upload that broke off might.
func halve(ratings string) string {
	lines := slices.Collect(strings.Lines(ratings))
	return strings.Join(lines[:len(lines)/2], "")
}
