package shard

import (
	"context"
	"fmt"
	"time"
)

const (
	triesFolder    = "tries"
	failuresFolder = "failures"
)

func triesFile(id string) string   { return triesFolder + "/" + id + ".json" }
func failureFile(id string) string { return failuresFolder + "/" + id + ".json" }

// Try is one attempt at a task.
type Try struct {
	Worker  string    `json:"worker"`
	Started time.Time `json:"started"`
	// Error is empty while the try lasts, and stays so if its worker is lost.
	Error string `json:"error,omitempty"`
}

// Cause says why a try that is over did not succeed.
func (t Try) Cause() string {
	if t.Error == "" {
		return fmt.Sprintf("lost: the worker %s fell silent; it was killed (for memory, perhaps), frozen or cut off", t.Worker)
	}
	return t.Error
}

// ledger is tries/ID.json.
type ledger struct {
	record
	Tries []Try `json:"tries"`
}

// Tries returns the tries that a task has had since its coordinator started.
func (r *Run) Tries(ctx context.Context, id string) ([]Try, error) {
	var found ledger
	if err := r.get(ctx, triesFile(id), &found); err != nil && !unreadable(err) {
		return nil, err
	}
	return found.Tries, nil
}

// SetTries replaces a task's tries. It does not wait for the disk: the mark
// outlives a killed process, and a crashed machine at worst grants one more round.
func (r *Run) SetTries(ctx context.Context, id string, tries []Try) error {
	return r.putUnsynced(ctx, triesFile(id), &ledger{Tries: tries})
}

// Failure is failures/ID.json. Cause and Worker are the last try's.
type Failure struct {
	record
	ID      string `json:"id"`
	Cause   string `json:"cause"`
	Worker  string `json:"worker"`
	Tries   int    `json:"tries"`
	History []Try  `json:"history"`
}

// Fail records that a task has used up its tries, of which there is at least one.
func (r *Run) Fail(ctx context.Context, id string, tries []Try) error {
	last := tries[len(tries)-1]
	return r.put(ctx, failureFile(id), &Failure{
		ID: id, Cause: last.Cause(), Worker: last.Worker, Tries: len(tries), History: tries,
	})
}

// TryKeys returns the keys whose deletion gives a task fresh tries.
func (r *Run) TryKeys(id string) []string {
	return []string{r.Key(triesFile(id)), r.Key(failureFile(id))}
}
