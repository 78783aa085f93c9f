package compare

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/shard"
)

func TestGate(t *testing.T) {
	for _, test := range []struct {
		rule   string
		change Change
		fails  bool
	}{
		{"precision<-5%", Change{0.2, 0.189}, true},
		{"precision<-5%", Change{0.2, 0.191}, false},
		{"precision<-5%", Change{0.2, 0.9}, false},
		{"precision<-5%", Change{0, 0}, false},
		{"precision<-5%", Change{0.2, math.NaN()}, true},
		{" precision < -0.05 ", Change{0.2, 0.16}, false},
		{"precision<-0.05", Change{0.2, 0.14}, true},
		{"precision<0", Change{0.2, 0.2}, false},
		{"precision<0", Change{0.2, 0.1999}, true},
		{"precision>+10%", Change{0.2, 0.23}, true},
		{"precision>10%", Change{0, 0.01}, true},
		{"precision>10%", Change{0.2, 0.1}, false},
	} {
		rule, err := ParseRule(test.rule)
		if err != nil {
			t.Fatal(err)
		}
		breaches, err := (&Comparison{Rows: []Row{{Changes: map[string]Change{"precision": test.change}}}}).Gate([]Rule{rule})
		if err != nil || len(breaches) > 0 != test.fails {
			t.Errorf("%s on %v: %v, %v", test.rule, test.change, breaches, err)
		}
	}
}

func TestEveryGateChecksTheSize(t *testing.T) {
	for _, test := range []struct {
		rules               string
		users, interactions int // of 100 and 1000
		fails               string
	}{
		{"ndcg<-10%", 80, 800, ""},
		{"ndcg<-10%", 79, 800, "users<-20%"},
		{"ndcg<-10%", 100, 799, "interactions<-20%"},
		{"users>10%", 50, 500, "users<-20% interactions<-20%"},
		{"users<-50%", 50, 490, ""},
		{"users<-50%", 49, 490, "users<-50%"},
		{"users<-50%", 100, 500, "interactions_per_user<-20%"},
		{"users<-50% interactions<-60%", 100, 500, ""},
		{"interactions<-60%", 70, 500, "users<-20%"},
		{"users<-5", 94, 1000, "users<-5"},
	} {
		var rules []Rule
		for text := range strings.FieldsSeq(test.rules) {
			rule, err := ParseRule(text)
			if err != nil {
				t.Fatal(err)
			}
			rules = append(rules, rule)
		}
		read := func(users, interactions int) map[string]float64 {
			return sizes(shard.Dataset{Steps: []shard.Step{{Users: users, Items: 1, Interactions: interactions}}})
		}
		c := Comparison{Datasets: []Dataset{{Sizes: changes(read(100, 1000), read(test.users, test.interactions))}}, Incomparable: "only the size counts"}
		failures, err := c.Gate(rules)
		var broken []string
		for _, failure := range failures {
			broken = append(broken, failure.Rule)
		}
		if err != nil || strings.Join(broken, " ") != test.fails {
			t.Errorf("%+v breaks %q, %v", test, broken, err)
		}
	}
}

func TestWrongRules(t *testing.T) {
	for _, rule := range []string{
		"", "precision", "precison<-5%", "<-5%", "precision<", "precision<=-5%", "precision<-5,5%", "precision<NaN",
		"precision<-inf", "precision<5%", "precision<0.1", "precision>-1",
	} {
		if _, err := ParseRule(rule); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%q: got %v", rule, err)
		}
	}
}
