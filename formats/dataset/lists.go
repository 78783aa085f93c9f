package dataset

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strconv"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/science/interaction"
)

// Lists is another system's recommendations.
type Lists struct {
	// Log has scores, the higher the better. A rank r comes as -r.
	Log   *interaction.Log
	Files []File
}

// ReadLists reads rows of a user, an item, and a score or a rank.
func ReadLists(ctx context.Context, path string, threads int) (read *Lists, _ error) {
	err := withTable(ctx, path, nil, func(parts []bundle.File) error {
		r, err := readLog(ctx, parts, lists, interaction.Dialect{}, threads)
		if err == nil {
			read = &Lists{r.log, r.files}
		}
		return err
	})
	return read, err
}

// byListShape knows two layouts without a header: a TREC run, and Elliot's user, item and score.
func (c *columns) byListShape() error {
	width := c.table.Stored
	if width == 6 && c.distinct(1) == 1 {
		return inOrder(0, 2, 4)(c)
	}
	if width != 3 {
		return errors.New("there is no header, and the columns are neither a TREC run nor a user, an item and a score")
	}
	if sample := c.table.Sample(2); c.share(2, func(text string) bool { return asWhole([]byte(text)) != nil }) == 1 &&
		(len(sample) < 2 || len(sample[0]) <= len(sample[1]) && sample[0] < sample[1]) {
		return errors.New("there is no header, and the third column could hold ranks or scores")
	}
	return inOrder(0, 1, 2)(c)
}

// readScores drops the rows whose score is -inf or NaN, which is how programs say that there is none.
func readScores(b *table.Batch, c *columns, scores []float64) {
	sign := 1.0
	if len(scores) > 0 && isAmong(normalize(c.table.Names[c.at[ratingPart]]), rankNames) {
		sign = -1
	}
	for row := range scores {
		score, err := readNumber(b, ratingPart, row, c.table.DecimalComma)
		if err != nil {
			if score, err = strconv.ParseFloat(cmp.Or(string(b.Text(ratingPart, row)), "NaN"), 64); err != nil {
				rejectValue(b, ratingPart, row, c.parts[ratingPart].name, "is not a number")
			}
		}
		if scores[row] = sign * score; !(scores[row] > math.Inf(-1)) {
			b.Drop(row)
		}
	}
}
