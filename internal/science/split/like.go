package split

// LikeTest is the Rule.ValidationBy that leaves the choice to a given test set's times.
const LikeTest = "like_test"

// settleValidation replaces LikeTest, and drops a ValidationBy that has no effect.
// Settings that are best at guessing what comes next are not those best at
// filling in gaps, so a validation set must be cut as the test set was.
func (d *Data) settleValidation() {
	switch rule := &d.Rule; {
	case rule.By != ByGiven || !IsNumber(rule.Validation) || !d.Ordered:
		rule.ValidationBy = ""
	case rule.ValidationBy != LikeTest:
	case d.testComesLast():
		rule.ValidationBy = ByTime
	default:
		rule.ValidationBy = ByRandom
	}
}

// testComesLast reports whether most given test interactions are no older than all
// of their user's training. It looks at their times only, never at their items.
func (d *Data) testComesLast() bool {
	h, lead := d.History, 0
	for user := range uint32(h.Rows.Len()) {
		trained, latest := false, uint64(0)
		for edge := h.Rows.Start[user+1]; edge > h.Rows.Start[user]; {
			edge--
			switch tick := h.Time.Tick(edge); {
			case fileOf(&h.Events, edge) != Test:
				trained, latest = true, max(latest, tick)
			case trained && tick < latest:
				lead--
			default:
				lead++
			}
		}
	}
	return lead >= 0
}
