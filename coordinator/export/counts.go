package export

// Counts accounts for every user in the input or, for similar items, every item.
// InInput is Full + Short + Without.
type Counts struct {
	Rows    int `json:"rows"` // the listed items
	Filled  int `json:"filled_rows"`
	InInput int `json:"users_in_input"`
	Users   int `json:"users"` // Full + Short
	Full    int `json:"users_with_full_list"`
	Short   int `json:"users_with_short_list"`
	Without int `json:"users_without_list"`
	// ShortBecause and WithoutBecause divide Short and Without by their cause.
	ShortBecause   map[Reason]int `json:"short_because"`
	WithoutBecause map[Reason]int `json:"without_because"`
}

// Reason is why a list is short or missing.
type Reason string

// The reasons.
const (
	Filtered     Reason = "removed_by_filters"
	Idle         Reason = "no_interactions"
	NotEvaluated Reason = "not_evaluated"
	NoHistory    Reason = "no_items_left"
	Stranger     Reason = "model_needs_known_user"
	Unscored     Reason = "model_scored_too_few"
	NoCandidates Reason = "too_few_candidates"
)

// Reasons has every reason in words, in the order in which to show them.
var Reasons = []struct {
	Reason
	Words string
}{
	{Filtered, "the filters removed them"},
	{Idle, "they have only returns or other rows that are no interactions"},
	{NotEvaluated, "they were not evaluated"},
	{NoHistory, "they have no item left to start from"},
	{Stranger, "the model cannot score a user that it was not fitted on"},
	{Unscored, "the model scored no other item"},
	{NoCandidates, "no other item can be listed for them"},
}

// add counts n lists of that length. why is the reason, should they be shorter than k.
func (c *Counts) add(n, length, k int, why Reason) {
	switch {
	case n == 0:
	case length == 0:
		c.Without += n
		c.WithoutBecause[why] += n
	case length < k:
		c.Short += n
		c.ShortBecause[why] += n
	default:
		c.Full += n
	}
	c.InInput, c.Users, c.Rows = c.InInput+n, c.Full+c.Short, c.Rows+n*length
}
