package synthetic

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/meander/meander/internal/numeric/rng"
)

// GenomeTags is the number of tags in a generated genome, as in the real one.
const GenomeTags = 1128

// genres and categories name the tastes.
var (
	genres = [...]string{
		"Action", "Adventure", "Animation", "Children", "Comedy", "Crime", "Documentary", "Drama",
		"Fantasy", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "Western",
	}
	categories = [len(genres)]string{
		"Pizza", "Burgers", "Mexican", "Shopping", "Thai", "Sushi Bars", "Cafes", "Nightlife",
		"Italian", "Indian", "Seafood", "Active Life", "Barbeque", "Vegan", "Diners", "Beauty & Spas",
	}
)

// layout spells a data set as files. Its functions append to line.
type layout struct {
	eventFile, eventHeader string
	itemFile, itemHeader   string

	// days is how many the events cover, where eventFile is a folder with a part for each.
	days int

	appendItemID func(line []byte, item uint32) []byte
	appendItem   func(line []byte, item uint32) []byte
	appendEvent  func(line []byte, e event) []byte
}

func (w *World) movieLens() layout {
	appendID := func(line []byte, n uint32) []byte { return strconv.AppendUint(line, uint64(n)+1, 10) }
	return layout{
		eventFile: "ratings.csv", eventHeader: "userId,movieId,rating,timestamp\n",
		itemFile: "movies.csv", itemHeader: "movieId,title,genres\n",
		appendItemID: appendID,
		appendItem: func(line []byte, item uint32) []byte {
			return fmt.Appendf(line, "%d,Synthetic Movie %[1]d,%s\n", item+1, strings.Join(w.labels(item, genres), "|"))
		},
		appendEvent: func(line []byte, e event) []byte {
			line = append(appendID(line, e.user), ',')
			line = append(appendID(line, e.item), ',', byte('0'+e.stars), '.', '0', ',')
			return append(strconv.AppendInt(line, e.time, 10), '\n')
		},
	}
}

func (w *World) yelp(textBytes int) layout {
	users, items := rng.New("synthetic user ids", w.Seed), rng.New("synthetic item ids", w.Seed)
	reviews, prose := rng.New("synthetic reviews", w.Seed), w.prose()
	appendItemID := func(line []byte, item uint32) []byte { return appendYelpID(line, items.For(uint64(item))) }
	return layout{
		eventFile: "yelp_academic_dataset_review.json", itemFile: "yelp_academic_dataset_business.json",
		appendItemID: appendItemID,
		appendItem: func(line []byte, item uint32) []byte {
			labels := w.labels(item, categories)
			if w.taste[item]%4 != 3 { // every fourth category is not a cuisine
				labels = append(labels, "Restaurants")
			}
			return fmt.Appendf(line, `{"business_id":"%s","name":"Synthetic Place %d","categories":"%s"}`+"\n",
				appendItemID(nil, item), item+1, strings.Join(labels, ", "))
		},
		appendEvent: func(line []byte, e event) []byte {
			random := reviews.For(uint64(e.user)<<32 | uint64(e.item))
			line = appendYelpID(append(line, `{"review_id":"`...), random.For(0))
			line = appendYelpID(append(line, `","user_id":"`...), users.For(uint64(e.user)))
			line = appendItemID(append(line, `","business_id":"`...), e.item)
			line = append(append(line, `","stars":`...), byte('0'+e.stars))
			line = append(line, `.0,"useful":0,"funny":0,"cool":0,"text":"`...)
			for end := len(line) + textBytes; len(line) < end; {
				line = append(line, prose[random.Below(len(prose))]...)
			}
			line = time.Unix(e.time, 0).UTC().AppendFormat(append(line, `","date":"`...), time.DateTime)
			return append(line, "\"}\n"...)
		},
	}
}

// appendYelpID appends 22 characters of URL-safe base64, as Yelp's ids are.
func appendYelpID(line []byte, random rng.Stream) []byte {
	var id [16]byte
	binary.LittleEndian.PutUint64(id[:], random.Uint64())
	binary.LittleEndian.PutUint64(id[8:], random.Uint64())
	return base64.RawURLEncoding.AppendEncode(line, id[:])
}

// prose returns phrases for review text, escaped for JSON. As in real reviews,
// some have quotes, line breaks and accents.
func (w *World) prose() []string {
	words := strings.Fields(`this review is synthetic and the food place service was very good slow
		we had a table with no one here again would order it for lunch but not too busy, café fine.`)
	words = append(words, `\"great\"`, `\n\n`)
	random := rng.New("synthetic prose", w.Seed)
	phrases := make([]string, 1024)
	for i := range phrases {
		for range 4 {
			phrases[i] += words[random.Below(len(words))] + " "
		}
	}
	return phrases
}

// labels returns the name of an item's taste, and up to two others.
func (w *World) labels(item uint32, names [len(genres)]string) []string {
	random := rng.New("synthetic labels", w.Seed).For(uint64(item))
	labels := []string{names[w.taste[item]]}
	for range random.Below(3) {
		labels = append(labels, names[random.Below(len(names))])
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// genome spells an item's relevances: mostly low, and higher for the tags of its taste.
func (w *World) genome(form layout) func([]byte, uint32) []byte {
	items := rng.New("synthetic genome", w.Seed)
	return func(lines []byte, item uint32) []byte {
		random, id := items.For(uint64(item)), form.appendItemID(nil, item)
		for tag := range GenomeTags {
			ceiling := 1000
			if tag%len(genres) != int(w.taste[item]) {
				ceiling = 1 + random.Below(1+random.Below(700))
			}
			lines = strconv.AppendInt(append(append(lines, id...), ','), int64(tag+1), 10)
			lines = strconv.AppendFloat(append(lines, ','), float64(1+random.Below(ceiling))/1000, 'f', -1, 64)
			lines = append(lines, '\n')
		}
		return lines
	}
}

// series puts every fourth item into a series with about three others of its taste.
func (w *World) series(form layout) func([]byte, uint32) []byte {
	return func(line []byte, item uint32) []byte {
		if item%4 != 0 {
			return line
		}
		return fmt.Appendf(form.appendItemID(line, item), ",%s %d\n", genres[w.taste[item]], 1+int(item)/(16*w.tastes))
	}
}
