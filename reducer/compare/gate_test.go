package compare

import (
	"errors"
	"math"
	"testing"

	"github.com/meander/meander/internal/base/fault"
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
		gate, err := ParseGate(test.rule)
		if err != nil {
			t.Fatal(err)
		}
		breaches, err := gate.Check(&Comparison{Rows: []Row{{Changes: map[string]Change{"precision": test.change}}}})
		if err != nil || len(breaches) > 0 != test.fails {
			t.Errorf("%s on %v: %v, %v", test.rule, test.change, breaches, err)
		}
	}
}

func TestWrongRules(t *testing.T) {
	for _, rule := range []string{
		"", "precision", "precison<-5%", "<-5%", "precision<", "precision<=-5%", "precision<-5,5%", "precision<NaN",
		"precision<-inf", "precision<5%", "precision<0.1", "precision>-1",
	} {
		if _, err := ParseGate(rule); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%q: got %v", rule, err)
		}
	}
}
