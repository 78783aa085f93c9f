package dataset

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/meander/meander/internal/support/synthetic"
	"github.com/meander/meander/test/testenv"
)

const yelpReviews = `{"votes": {"cool": 1}, "user_id": "1", "stars": 4.5, "date": "2023-11-14 22:13:20", "text": "\"a\"\n", "business_id": "10"}
{"review_id":"r","user_id":"2","business_id":"20","stars":3.0,"text":"\"user_id\":\"9\"","date":"2023-11-15 22:13:20"}
{"review_id":"s","user_id":"2","business_id":"10","stars":1,"text":"","date":"2023-11-16 22:13:20"}
`

func TestPublishedLayouts(t *testing.T) {
	dat := cleanWith(header, "", ",", "::")
	movies := map[string]string{"10": "Café, Le; Action=1; Comedy=1", "30": "Unrated"}
	places := map[string]string{"10": "Café; Bars=1; Beer, Wine & Spirits=1", "30": "Shut"}
	for name, c := range map[string]struct {
		folder
		want map[string]string
	}{
		"100K": {folder{
			"u.data": cleanWith(header, "", ",", "\t"), "u1.base": "x", "u.genre": "x",
			"u.item": "10|Caf\xe9, Le|01-Jan-1995||url|0|1|0|0|0|1" + strings.Repeat("|0", 13) + "\n30|Unrated||||1" + strings.Repeat("|0", 18),
		}, movies},
		"1M":  {folder{"ratings.dat": dat, "users.dat": "x", "movies.dat": "10::Caf\xe9, Le::Comedy|Action\n30::Unrated::\n"}, movies},
		"10M": {folder{"ratings.dat": dat, "tags.dat": "x", "movies.dat": "10::Café, Le::Action|Comedy\n30::Unrated::(no genres listed)\n"}, movies},
		"CSV": {folder{
			"ratings.csv.gz": gzipped(clean), "tags.csv": clean, "links.csv": "x",
			"movies.csv": "movieId,title,genres\r\n10,\"Café, Le\",Action|Comedy\r\n30,Unrated,(no genres listed)\r\n",
		}, movies},
		"RecBole": {folder{
			"x.inter": clean, "x.user": "x",
			"x.item": "item_id:token\tmovie_title:token_seq\tclass:token_seq\n10\tCafé, Le\tAction Comedy\n30\tUnrated\t\n",
		}, movies},
		"Yelp 2015": {folder{
			"yelp_academic_dataset_review.json": yelpReviews, "yelp_academic_dataset_tip.json": yelpReviews,
			"yelp_academic_dataset_business.json": `{"business_id": "10", "hours": {}, "name": "Caf\u00e9", "categories": ["Bars", "Beer, Wine & Spirits"]}
				{"business_id": "30", "name": "Shut", "categories": []}`,
		}, places},
		"Yelp now": {folder{
			"yelp_academic_dataset_review.json": yelpReviews,
			"yelp_academic_dataset_business.json": `{"business_id":"10","name":"Café","categories":"Beer, Wine & Spirits, Bars"}
				{"business_id":"30","name":"Shut","categories":null}`,
		}, places},
		"Netflix": {folder{
			"training_set/mv_0000010.txt": "10:\n1,4.5,1700000000\n2,1,1700172800\n", "training_set/mv_0000020.txt": "20:\n2,3,1700086400\n",
			"probe.txt": "10:\n1\n", "movie_titles.txt": "10,1999,Caf\xe9, Le\n30,NULL,Unrated\n",
		}, map[string]string{"10": "Café, Le", "30": "Unrated"}},
		"parts": {folder{
			"day=1/part-0-ab.csv": header + "1,10,4.5,1700000000\n", "day=2/part-1-cd.csv": cleanWith("1,10,4.5,1700000000\n", ""),
			"day=3/part-2.csv": "", "day=4/part-3.csv": header, "_SUCCESS": "", ".part-0.csv.crc": "x",
		}, map[string]string{}},
		"foreign movies.csv": {folder{"ratings.csv": clean, "movies.csv": "year,budget\n1,2\n"}, map[string]string{}},
	} {
		nested := folder{}
		for name, text := range c.folder {
			nested["test-set/"+name] = text
		}
		for form, path := range map[string]string{
			"folder": c.write(t), "zip": file(t, nested.zip()), "tar": file(t, c.tar()), "tar.gz": file(t, gzipped(nested.tar())),
			"tar in zip":    file(t, folder{"terms.pdf": "x", "inner.tar": gzipped(c.tar())}.zip()),
			"tar in folder": folder{"terms.pdf": "x", "inner.tar": c.tar()}.write(t),
		} {
			t.Run(name+"/"+form, func(t *testing.T) {
				data := read(t, Source{Path: path})
				same(t, rows(data.Log), cleanRows)
				same(t, described(data.Catalog, data.Catalog.Genres), c.want)
				for _, file := range data.Files {
					for name, text := range c.folder {
						if strings.HasSuffix(file.Path, "/"+name) {
							same(t, fmt.Sprint(file.Size, file.XXH64), fmt.Sprintf("%d%016x", len(text), xxhash.Sum64String(text)))
						}
					}
				}
			})
		}
	}
}

func TestFoldersThatAreNotOneTableAreRefused(t *testing.T) {
	for want, files := range map[string]folder{
		"not numbered parts*fold1/train.csv": {"fold1/train.csv": clean, "fold1/test.csv": clean, "fold2/train.csv": clean, "fold2/test.csv": clean},
		"not numbered parts*split=a":         {"split=a/part-0.csv": clean, "split=b/part-0.csv": clean},
		"not numbered parts*train/*valid/":   {"train/part-0.csv": clean, "valid/part-0.csv": clean},
		"not numbered parts*buys/*views/":    {"views/part-0.csv": clean, "buys/part-0.csv": clean},
		"in the Iceberg format":              {"metadata/v1.metadata.json": "", "data/part-0.csv": clean},
		"not numbered parts*a.csv*b.csv":     {"a.csv": clean, "b.csv": clean},
		"not numbered parts*a/ratings.csv":   {"a/ratings.csv": clean, "b/ratings.csv": clean},
		"holds no data file":                 {"README.txt": "x"},
		"must have the same columns":         {"2023.csv": clean, "2024.csv": "user,item\n1,2\n"},
		"in the Delta format":                {"_delta_log/0.json": "", "part-0.parquet": ""},
		"movies.csv:3: the item is missing":  {"ratings.csv": clean, "movies.csv": "movieId,title\n1,a\n,b\n"},
	} {
		_, err := Read(t.Context(), Source{Path: files.write(t)}, 1)
		refused(t, err, want)
	}
	_, err := Read(t.Context(), Source{Path: folder{"metadata/v1.metadata.json": "", "data/part-0.csv": clean}.write(t) + "/data"}, 1)
	refused(t, err, "in the Iceberg format")
	_, err = Read(t.Context(), Source{Path: filepath.Join(t.TempDir(), "absent")}, 1)
	refused(t, err, "absent: no such file")
}

func TestGenomes(t *testing.T) {
	want := map[string]string{"10": "2=0.5; 10=-0.25", "99": "2=1"}
	for name, text := range map[string]string{
		"genome-scores.csv": "movieId,tagId,relevance\n99,2,1\n10,10,-0.25\n10,2,0.5\n",
		"tag_relevance.dat": "10\t2\t0.5\n10\t10\t-0.25\n99\t2\t1.000\n",
		"tagdl.csv":         "tag,item_id,score\n2,10,0.5\n2,99,1\n10,10,-2.5E-1\n",
	} {
		dir := folder{name: text, "other.csv": "x"}.write(t)
		for _, path := range []string{dir, filepath.Join(dir, name)} {
			c := read(t, Source{Path: file(t, clean), Genome: path}).Catalog
			same(t, described(c, c.Genome), want)
		}
	}
	_, err := Read(t.Context(), Source{Path: file(t, clean), Genome: file(t, "item,tag,score\n1,a,1\n1,a,0\n")}, 1)
	refused(t, err, `item "1" the tag "a" twice`)
	_, err = Read(t.Context(), Source{Path: folder{"u.data": clean}.write(t), Genome: file(t, "1,2,0.5\n")}, 1)
	refused(t, err, "MovieLens 100K, which numbers its movies differently")
}

func TestSeries(t *testing.T) {
	dir := folder{"ratings.csv": clean, "movies.csv": "movieId,title\n1,a\n2,b\n3,c\n4,d\n"}.write(t)
	for _, text := range []string{"Series,Item\nSaga,2\n,3\nTale,5\nSaga,4\n", "2.0\tSaga\n5.0\tTale\n4.0\tSaga\n"} {
		same(t, read(t, Source{Path: dir, Series: file(t, text)}).Catalog.Series, []uint32{0, 1, 2, 1, 4})
	}
	_, err := Read(t.Context(), Source{Path: dir, Series: file(t, "item,series\n1,a\n1,b\n")}, 1)
	refused(t, err, `data:3: item "1" is in the series "a" and also in "b"`)
	_, err = Read(t.Context(), Source{Path: dir, Series: file(t, "item,series\n")}, 1)
	refused(t, err, "puts no item into a series")
}

func TestAFileAboutOtherItemsIsNoticed(t *testing.T) {
	files := read(t, Source{Path: file(t, clean), Series: file(t, "tt10,Saga\n"), Genome: file(t, "10,1,0.5\n")}).Files
	if !holds(strings.Join(files[1].Notices, ""), "none of its items") || files[2].Notices != nil {
		t.Errorf("the series has the notices %q, and the genome %q", files[1].Notices, files[2].Notices)
	}
}

func TestLists(t *testing.T) {
	for text, want := range map[string]string{
		"item,user,score\nb,a,0.25\n":                  "a b 0.25",
		"user_id\titem_id\trank\na\tb\t2\n":            "a b -2",
		`{"user":"a","rank":1,"item":"b","score":0.5}`: "a b -1",
		"a Q0 b 1 0.5 run\n":                           "a b 0.5",
		"a\tb\t0.999999999\n":                          "a b 0.999999999",
		"user,item,score\na,b,1e-60\na,c,-inf\na,d,\n": "a b 1e-60",
	} {
		got := must(ReadLists(t.Context(), file(t, text), 1))
		same(t, rows(got.Log), []string{want})
	}
	for text, want := range map[string]string{"1,2,3\n": "no header*ranks or scores*score or rank", "user,item\n1,2\n": "no column is known to be the score or rank"} {
		_, err := ReadLists(t.Context(), file(t, text), 1)
		refused(t, err, want)
	}
}

func TestGeneratedDataIsReadBack(t *testing.T) {
	world := must(synthetic.New(synthetic.Shape{Users: 300, Items: 200, Interactions: 9000, Seed: 1}))
	for _, layout := range []string{synthetic.MovieLens, synthetic.Yelp} {
		dir := t.TempDir()
		must(0, world.Write(t.Context(), dir, synthetic.Options{Layout: layout, Genome: true, Series: true}))
		data := read(t, Source{Path: dir, Genome: dir, Series: dir})
		c := data.Catalog
		same(t, []int{data.Log.Rows(), data.Log.Users.Len(), c.Titles.Len(), c.Genres.Rows.Len(), len(c.Series), len(c.Genome.Value)},
			[]int{9000, 300, 200, 200, 200, 200 * synthetic.GenomeTags})
	}
}

func TestRealData(t *testing.T) {
	for name, want := range map[string][]int{ // rows, users, items, and items with titles
		"ml-1m": {1_000_209, 6040, 3706, 3883}, "ml-100k": {100_000, 943, 1682, 1682}, "ml-latest-small": {100_836, 610, 9724, 9742},
		"yelp-2015": {300, 260, 33, 226}, "yelp-current": {5000, 4843, 2663, 5000}, "yelp-interactions/yelp_poi.csv": {283_291, 7135, 15_575, 0},
		"samples/ml-10m": {5000, 40, 2081, 10_681}, "samples/netflix": {8033, 8017, 3, 17_770}, "samples/recbole": {2000, 296, 780, 0},
		"samples/kaggle_rating_sample.csv": {10_000, 8990, 3370, 0},
	} {
		data := read(t, Source{Path: testenv.Shared(t, "data/"+name)})
		same(t, []int{data.Log.Rows(), data.Log.Users.Len(), data.Log.Items.Len(), data.Catalog.Titles.Len()}, want)
		if titles := string(data.Catalog.Titles.Bytes); strings.Contains(titles, "\ufffd") || strings.Contains(titles, "Ã©") {
			t.Errorf("%s: the titles were decoded wrongly", name)
		}
	}
	renamed := file(t, string(must(os.ReadFile(testenv.Shared(t, "data/ml-100k/u.data")))))
	_, err := Read(t.Context(), Source{Path: renamed, Genome: testenv.Shared(t, "data/samples/tagdl.csv")}, 2)
	refused(t, err, "is MovieLens 100K")
}
