package queue

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"strings"
)

const (
	// Format is the version of [Task] and [Event]. Every later one keeps the
	// fields of Task, so that any worker can hand any task back to its run.
	Format = 1

	// maxField bounds the names in a task, which go into subjects. A server
	// drops a client whose control line passes 4,096 bytes.
	maxField = 400
)

// Task asks for one shard or fit. It holds no place: a worker looks for the run
// in its own store.
type Task struct {
	Format  int    `json:"format"`
	Results int    `json:"results"`
	Run     string `json:"run"`
	RunID   string `json:"run_id"`
	ID      string `json:"task"`
	// MaxAttempts is how many failures and losses make the task fail for good.
	MaxAttempts int `json:"max_attempts"`
}

// Event is a worker's word to a run's coordinators.
type Event struct {
	Kind   Kind   `json:"kind"`
	Worker string `json:"worker"`
	Task   string `json:"task,omitempty"`
	Cause  string `json:"cause,omitempty"`
	// Percent is how much of the task is done, in an event of the kind Advanced.
	Percent int `json:"percent,omitempty"`
}

// Kind is what an [Event] says.
type Kind string

// The kinds of event.
const (
	Here         Kind = "here"         // the worker answers a roll call
	Advanced     Kind = "advanced"     // a fit has got further
	Done         Kind = "done"         // the task's file is in the store
	Retried      Kind = "retried"      // a try failed, and the task is queued again
	Failed       Kind = "failed"       // the task's last try failed or was lost
	Uncomputable Kind = "uncomputable" // the fit's setting rules it out
	Refused      Kind = "refused"      // the worker cannot do the task, through no fault of the task
)

func parseTask(data []byte) (Task, error) {
	var task Task
	if err := json.Unmarshal(data, &task); err != nil {
		return Task{}, err
	}
	for _, name := range []string{task.Run, task.RunID, task.ID} {
		if !fs.ValidPath(name) || name == "." || len(name) > maxField {
			return Task{}, errors.New("it does not name a run and a task")
		}
	}
	if task.MaxAttempts < 1 {
		return Task{}, errors.New("it allows no attempt")
	}
	return task, nil
}

func encode[T Task | Event](message T) []byte {
	data, _ := json.Marshal(message) // strings and integers cannot fail
	return data
}

// runToken is a run's part of a subject. The id keeps runs of one name apart.
func runToken(name, id string) string { return token(name + "~" + id) }

// token escapes what has a meaning in a subject: dots, wildcards and white space.
func token(text string) string { return strings.ReplaceAll(url.QueryEscape(text), ".", "%2E") }
