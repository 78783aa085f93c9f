package dataset

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/split"
)

// settled reads a data set. If it is asked, it pastes the line that it is given, and returns that too.
func settled(t *testing.T, path string) (data *Data, line string) {
	t.Helper()
	data, err := Read(t.Context(), Source{Path: path}, 2)
	if err == nil {
		return data, ""
	}
	refused(t, err, "column  name*first values*put the line*\n\n    ")
	if strings.Contains(err.Error(), "skip_bad_rows") {
		t.Errorf("advises skipping: %v", err)
	}
	line = strings.TrimSpace(err.Error()[strings.LastIndex(err.Error(), "\n"):])
	var pasted struct {
		Columns    naming
		Encoding   string
		TimeFormat string `yaml:"time_format"`
		Header     *bool
		Adjacency  bool
	}
	if err := yaml.Unmarshal([]byte(line), &pasted); err != nil {
		t.Fatalf("%q: %v", line, err)
	}
	d := dialect{Columns: pasted.Columns, Encoding: pasted.Encoding, TimeFormat: pasted.TimeFormat, Header: pasted.Header, Adjacency: pasted.Adjacency}
	return read(t, Source{Path: path, Dialect: d}), line
}

func sizes(log *interaction.Log) string {
	return fmt.Sprintf("%d rows, %d users, %d items", log.Rows(), log.Users.Len(), log.Items.Len())
}

const thirty = "30 rows, 6 users, 10 items"

// samples has the files of testdata: the line that each asks for, if any, its sizes, and one of its rows.
var samples = map[string]struct{ line, sizes, row string }{
	"adjacency-ragged.txt":       {"", "29 rows, 6 users, 13 items", "3 13"},
	"all-times-equal.csv":        {"", thirty, "1 4 4 2017-07-14T02:40:00Z"},
	"timestamp-typed-dt.parquet": {"", thirty, "1 4*2021-04-30T18:02:02Z"},
	"hm-transactions.csv":        {"", thirty, "6b86b* 0100000004 2021-04-30T00:00:00Z"},
	"hive-dt":                    {"", thirty, "1 4 4 2021-04-01T00:00:00Z"},
	"snowflake-z.csv":            {"", thirty, "1 4 2021-04-30T18:02:02Z"},
	"tianchi.csv":                {"", thirty, "1 4 2021-04-30T18:00:00Z"},
	"train-test-folders":         {"", "24 rows, 6 users, 10 items", "1 4 4 2021-04-30T18:02:02Z"},
	"athena-no-extension":        {"", thirty, "1 4"},
	"clicks-label.csv":           {"", "16 rows*", "1 4 2021-04-30T18:02:02Z"},
	"online-retail-returns.csv":  {"", "26 rows*", "17001 85004A 2021-04-30T18:02:02Z"},
	"amazon2014.csv":             {"", thirty, "A6B86B273FF34 B00E5E0093 4 2021-04-30T18:02:02Z"},
	"amazon2023-parent-asin.csv": {"", thirty, "A6B86B273FF34 B00E5E0093 4 2021-04-30T18:02:02.123Z"},
	"ga4-pseudo.csv":             {"", thirty, "10001.1610000 4 2021-04-30T18:02:02.123456Z"},
	"matrix-market.mtx":          {"", thirty, "1 4 4"},
	"pandas-numeric-header.csv":  {"", thirty, "u1 i4 4"},
	"r-sci.csv":                  {"", thirty, "100000 4 4"},
	"mixed-spelling":             {"", "30 rows, 6 users*", "1 7 2023-11-17T22:13:21Z"},
	"kuairand.csv":               {"", "*6 users*", "1 4 2021-04-30T18:02:02Z"},
	"hetrec-ml.dat":              {"", thirty, "1 4 4 2021-04-30T18:02:02Z"},
	"mongo.json":                 {"", thirty, "u1 i4 2021-04-30T18:02:02Z"},
	"ratings.csv.bz2":            {"", thirty, "1 4 4"},

	"movies-latin1":             {"encoding: latin-1", thirty, "1 4 4 2021-04-30T18:02:02Z"},
	"amazon2018-item-first.csv": {"columns: {user: 2, item: 1, rating: 3, time: 4}", thirty, "A6B86B273FF34 B00E5E0093 4 2021-04-30T18:02:02Z"},
	"amazon2023-variants.jsonl": {"columns: {user: user_id, item: parent_asin, rating: rating, time: timestamp}", thirty, "A6B86B273FF34 B00D5C534F 5"},
	"session-client.csv":        {"columns: {user: session_id, item: item_id, rating: none, time: none}", thirty, "s1 i4"},
	"ga4.csv":                   {"columns: {user: user_pseudo_id, item: item_id, rating: none, time: event_timestamp}", thirty, "10001.1610000 4"},
	"taobao.csv":                {"columns: {user: 1, item: 2, rating: none, time: 5}", thirty, "1 2200004 2021-04-30T18:02:02Z"},
	"gowalla-checkins.txt":      {"columns: {user: 1, item: 5, rating: none, time: 2}", thirty, "1 9004 2021-04-30T18:02:02Z"},
	"lastfm1k.tsv":              {"columns: {user: 1, item: 3, rating: none, time: 2}", thirty, "user_000001 4b227777-* 2021-04-30T18:02:02Z"},
	"foursquare-tsmc.txt":       {"columns: {user: 1, item: 2, rating: none, time: 8}", thirty, "1 4b227777d4dd1fc61c6f884f 2021-04-30T18:02:02Z"},
	"cornac-usit.txt":           {"columns: {user: 1, item: 3, rating: none, time: 4}", thirty, "1 4 2021-04-30T18:02:02Z"},
	"pandas-index-noheader.csv": {"columns: {user: 2, item: 3, rating: 4, time: none}", thirty, "1 4 4"},
}

func TestSamplesAreReadOrAsked(t *testing.T) {
	for name, want := range samples {
		t.Run(name, func(t *testing.T) {
			data, line := settled(t, filepath.Join("testdata", name))
			same(t, line, want.line)
			got := rows(data.Log)
			if !holds(sizes(data.Log), want.sizes) || !slices.ContainsFunc(got, func(row string) bool { return holds(row, want.row) }) {
				t.Errorf("got %s: %q", sizes(data.Log), got)
			}
			if name == "movies-latin1" {
				same(t, data.Catalog.Titles.String(0), "Café 1 (1999)")
			}
			text, err := os.ReadFile(filepath.Join("testdata", name))
			if err != nil || strings.HasSuffix(name, ".parquet") || strings.HasSuffix(name, ".bz2") {
				return
			}
			crlf := strings.ReplaceAll(string(text), "\n", "\r\n")
			for _, saved := range []string{"\ufeff" + crlf, utf16(unicode.LittleEndian, unicode.UseBOM, crlf), strings.TrimSpace(crlf), gzipped(crlf + "\r\n\r\n")} {
				again, line := settled(t, file(t, saved))
				same(t, append(rows(again.Log), line), append(got, want.line))
			}
		})
	}
}

func TestSamplesThatAreNoInteractionsSayWhatTheyAre(t *testing.T) {
	for name, want := range map[string]string{
		"hudi": "in the Hudi format", "urm.npz": "no data file in a format that is read*.npy",
		"pivot.csv": "first values*not a table with a row for each interaction", "mind-behaviors.tsv": "first values*not a table with a row for each interaction",
		"steam-python-dicts.json": "neither JSON nor CSV", "steam-python-dicts-text.json": "neither JSON nor CSV",
	} {
		_, err := Read(t.Context(), Source{Path: filepath.Join("testdata", name)}, 1)
		refused(t, err, want)
	}
}

func TestNamingUserItemAndTimeIsEnough(t *testing.T) {
	for name, columns := range map[string]naming{
		"foursquare-tsmc.txt": {"user": "1", "item": "2", "time": "8"}, "cornac-usit.txt": {"user": "1", "item": "3", "time": "4"},
	} {
		log := read(t, Source{Path: filepath.Join("testdata", name), Columns: columns}).Log
		same(t, []any{sizes(log), log.Rated, log.Timed}, []any{thirty, false, true})
	}
}

// TestOtherFilesOfEachKind gives the line that a file asks for, if any, and then its rows.
func TestOtherFilesOfEachKind(t *testing.T) {
	const jan1, jan2 = " 2024-01-01T00:00:00Z", " 2024-01-02T00:00:00Z"
	twelve := "1,1,3\n1,2,3\n1,3,3\n2,1,3\n2,2,3\n2,3,3\n3,1,3\n3,2,3\n3,3,3\n4,1,3\n4,2,3\n4,3,3\n"
	for text, want := range map[string]string{
		"user,item,when\na,x,1704067200\na,y,1704153600\n":                                                       "|a x" + jan1 + "|a y" + jan2,
		"user,item,when\na,x,2024-01-01 10:00 GMT+2\na,y,2024-01-02 10:00 EST\n":                                 "columns: {*time: none}|a x|a y",
		"user,item,order_no\na,x,1704067200\n":                                                                   "|a x",
		"user,item,date,click_ts\na,x,2024-01-01,1704067201\n":                                                   "|a x 2024-01-01T00:00:01Z",
		"user,item,date,shipped\na,x,2024-01-01,2024-01-09\n":                                                    "|a x" + jan1,
		"user,item,signup\na,x,2024-01-01\na,y,2024-01-01\nb,x,2024-01-02\n":                                     "columns: {user: user, item: item, rating: none, time: none}|a x|a y|b x",
		"user,item,released\na,x,2024-01-01\nb,x,2024-01-01\na,y,2024-01-02\n":                                   "columns: {user: user, item: item, rating: none, time: none}|a x|a y|b x",
		"user,item,born,seen\na,x,2001-01-01,2024-01-01\na,y,2001-01-01,2024-01-02\nb,x,2002-01-01,2024-01-02\n": "columns: {*time: seen}|a x" + jan1 + "*",
		"user,item,date,time\na,x,2024-01-01,10:00\n":                                                            "columns: {*time: date+time}|a x 2024-01-01T10:00:00Z",
		"1 2 2024-01-01 10:00:00\n":                                                                              "|1 2 2024-01-01T10:00:00Z",
		"user,item,date\na,x,01/02/2024\n":                                                                       "time_format: day-first|a x 2024-02-01T00:00:00Z",
		"user,item,is_recommended\na,x,True\na,y,False\na,z,\n":                                                  "|a x|a z",
		"user,item,rating\na,x,0\na,y,1\n":                                                                       "|a x 0|a y 1",
		"user,item,label\n" + strings.Repeat("a,x,1\n", 300) + "a,y,0\na,z,2\n":                                  "*|a x|a y|a z",
		"user,item,qty\na,x,0\na,y,-2\n":                                                                         "|a x",
		"user,item,rating\na,x,PG\na,y,R\n":                                                                      "columns: {*rating: none*}|a x|a y",
		"wer,was,wann\nu1,i1,2024-01-01\n":                                                                       "columns: {user: wer, item: was, rating: none, time: wann}|u1 i1" + jan1,
		"# Directed graph\n# From To\n1 2\n# more below\n1 3\n":                                                  "|1 2|1 3",
		"# item user\n7 1\n8 1\n":                                                                                "|1 7|1 8",
		"#a,comment\n1,2\n":                                                                                      "|1 2",
		"user,item\n1,2\n# total, 1\n":                                                                           "|1 2",
		"user,item\n1,85123A\n2,22423\nNA,POST\n":                                                                "|1 85123A|2 22423|NA POST",
		"user,item\n1,Crest\n2,Total\n":                                                                          "|1 Crest|2 Total",
		"user,item,by\na,x,train\na,y,train\na,z,bus\n":                                                          "|a x|a y|a z",
		"user,item,set\na,x,train\na,y,test\na,z,spare\n":                                                        "columns: {*split: none}|a x|a y|a z",
		"user,item,set\na,x,train\na,y,valid\n":                                                                  "columns: {*split: none}|a x|a y",
		"V1,V2\nu1,i1\n":                                                                                         "|u1 i1",
		"0,1,2\n1,4,4\n":                                                                                         "|1 4 4",
		"0,1\n0,2\n":                                                                                             "|0 1|0 2",
		"0,1,2\n0,4,4\n":                                                                                         "header: true|0 4 4",
		"4,3,12\n" + twelve:                                                                                      "|1 1 3|*",
		"4,3\n" + twelve:                                                                                         "|1 1 3|*",
		"u1 i7 i8 i9\nu2 i7\nu3 i7 i9\nu4 i7\n":                                                                  "|u1 i7|u1 i8|u1 i9|u2 i7|u3 i7|u3 i9|u4 i7",
		"0 1 2\n1 7\n2 7 9\n3 7 8 9\n":                                                                           "|0 1|0 2|1 7|2 7|2 9|3 7|3 8|3 9",
		"0.0,1.0,2.0\nu1,i1,4\n":                                                                                 "|u1 i1 4",
		"1: 7 8 9\n2: 7\n3: 7 9\n":                                                                               "|1 7|1 8|1 9|2 7|3 7|3 9",
		"0,1,2,\nu1,i1,4,\n":                                                                                     "|u1 i1 4",
		"1.2345678E7,4E+00\n":                                                                                    "|12345678 4",
		"user,item,qty\na,x,1\na,y,(2)\na,z,2-\n":                                                                "|a x",
		"user,item,t_dat\na,x,45292\n":                                                                           "|a x" + jan1,
		"user,item,seen\na,x,1/13/24\n":                                                                          "time_format: month-first|a x 2024-01-13T00:00:00Z",
		`{"user":{"id":1},"item":{"$oid":"a"},"at":{"seconds":1704067200,"nanos":0}}`:                            "|1 a" + jan1,
		"userId,sessionId,item\nNA,1,x\n":                                                                        "columns: {user: sessionId*|1 x",
		"device_id,member,item\n" + strings.Repeat("1,yes,x\n", 9):                                               "columns: {user: device_id*",
		"1 11 12 13 14 15\n2 21 22 23 24 25\n":                                                                   "adjacency: true|1 11|1 12*2 25",
		"1 7 8 9\n2\n3 7\n4 7 9 \n":                                                                              "|1 7|1 8|1 9|3 7|4 7|4 9",
		"i1,user_1\ni2,user_1\n":                                                                                 "columns: {user: 2, item: 1*|user_1 i1|user_1 i2",
		"1.000000000000000000e+00 1.200000000000000000e+01\n":                                                    "|1 12",
	} {
		data, line := settled(t, file(t, text))
		got := strings.Join(append([]string{line}, rows(data.Log)...), "|")
		if got != want && (!strings.Contains(want, "*") || !holds(got, want)) {
			t.Errorf("%.80q gave %.200q, not %q", text, got, want)
		}
	}
}

func TestDroppedRowsAreCountedAndAKeyKeepsThem(t *testing.T) {
	path := filepath.Join("testdata", "clicks-label.csv")
	report := read(t, Source{Path: path}).Files[0]
	same(t, []any{report.Dropped, report.Notices}, []any{14, []string{`dropped 14 rows of 30, in which "label" says no (columns: {label: none} keeps them)`}})
	same(t, sizes(read(t, Source{Path: path, Columns: naming{"label": "none"}}).Log), thirty)
}

func TestUsersWithOnlyDroppedRowsAreKeptButNotThoseOfBadRows(t *testing.T) {
	path := file(t, "user,item,rating,label\na,x,1,1\nb,y,1,0\n7,y,bad,0\nc,z,bad,1\nd,z,1,1\n")
	log := read(t, Source{Path: path, SkipBadRows: true}).Log
	same(t, []any{sizes(log), log.Dropped}, []any{"2 rows, 4 users, 2 items", 2})
}

func TestEventsAndWeights(t *testing.T) {
	path := file(t, "user,item,type,quantity\na,x,view,1\na,y,buy,2.5\nb,z,return,-1\nb,x,view,0\n")
	log := read(t, Source{Path: path, Columns: naming{"event": "type", "weight": "quantity"}}).Log
	block := log.Blocks[0]
	same(t, []any{sizes(log), log.Events.Len(), log.Events.String(block.Event[1]), block.Weight}, []any{"2 rows, 2 users, 2 items", 2, "buy", []float32{1, 2.5}})
	data := read(t, Source{Path: path})
	if block = data.Log.Blocks[0]; block.Event != nil || block.Weight != nil || !holds(fmt.Sprint(data.Files[0].Notices), "{event: type}*{weight: quantity}") {
		t.Errorf("got %+v with the notices %q", block, data.Files[0].Notices)
	}
}

func TestGivenSplits(t *testing.T) {
	const one, two = "user,item\na,x\n", "user,item\na,y\na,z\n"
	for _, files := range []folder{
		{"train.csv": one, "test.csv": two, "valid.csv": two, "item_list.txt": "x"},
		{"split=train/part-0.csv": one, "split=test/part-0.csv": two, "split=val/part-0.csv": two},
		{"train/ratings.csv": one, "test/ratings.csv": two, "dev/ratings.csv": two},
		{"shop.train.inter": one, "shop.test.inter": two, "shop.valid.inter": two},
		{"train.tsv": "1\t2\n", "test.tsv": "item\tuser\n7\t1\n8\t1\n", "valid.tsv": "1\t5\n1\t6\n"},
		{"train.txt": "1 7\n2\n", "test.txt": two, "valid.txt": two},
		{"train.txt": "1\n2 7\n3 \n# 2\n", "test.txt": "1 7 8\n", "validation.txt": "2 8 9\n"},
	} {
		_, adjacency := files["train.txt"]
		for _, path := range []string{files.write(t), file(t, files.zip()), files.write(t) + "/*"} {
			data := read(t, Source{Path: path, Adjacency: adjacency})
			same(t, []int{data.Log.Rows(), data.Held[split.Validation].Rows(), data.Held[split.Test].Rows()}, []int{1, 2, 2})
			same(t, data.Held[split.Test].Users.Len(), 1)
		}
	}
}

func TestAColumnGivesASplit(t *testing.T) {
	for _, header := range []string{"user,item,fold\n", ""} {
		path := file(t, header+strings.Repeat("1,7,train\n", 3000)+"1,8,Test\n2,8,test\n1,9,val\n")
		data := read(t, Source{Path: path})
		same(t, [][]string{slices.Compact(rows(data.Log)), rows(data.Held[split.Validation]), rows(data.Held[split.Test])}, [][]string{{"1 7"}, {"1 9"}, {"1 8", "2 8"}})
		same(t, []int{data.Files[0].Rows, data.Files[0].Dropped, data.Files[2].Rows}, []int{3000, 0, 2})
		pooled := read(t, Source{Path: path, Columns: naming{"split": "none"}})
		same(t, []int{pooled.Log.Rows(), len(pooled.Held)}, []int{3003, 0})
	}
}

func TestGlobsListsAndPartitionKeys(t *testing.T) {
	dir := folder{"eu/year=2024/month=1/day=2/item=a%20b/p.csv": "user,rating\n1,4\n", "us/year=2024/month=1/day=1/item=c/p.csv": "rating,user\n5,2\n"}.write(t)
	for _, source := range []Source{{Path: dir + "/*"}, {Path: dir + "/**/*.csv"}, {Path: dir + "/eu", More: []string{dir + "/us", dir + "/eu"}}} {
		same(t, rows(read(t, source).Log), []string{"1 a b 4 2024-01-02T00:00:00Z", "2 c 5 2024-01-01T00:00:00Z"})
	}
	_, err := Read(t.Context(), Source{Path: dir + "/*.tsv"}, 1)
	refused(t, err, "no file matches")
}

func TestAnEmptyFirstPartSettlesNothing(t *testing.T) {
	dir := folder{"part-0.csv": "user,item,at\n", "part-1.csv": "user,item,at\na,x,2024-01-01\n"}.write(t)
	same(t, rows(read(t, Source{Path: dir}).Log), []string{"a x 2024-01-01T00:00:00Z"})
}

func TestStatedAdjacencyListsMayHoldWords(t *testing.T) {
	same(t, rows(read(t, Source{Path: file(t, "ann mug pen\nbo ink\n"), Adjacency: true}).Log), []string{"ann mug", "ann pen", "bo ink"})
}

func TestOldPartitionsAreSkippedOnlyIfTheirKeysBoundTheTimes(t *testing.T) {
	for key, c := range map[string]struct{ late, want int }{"day": {0, 4}, "signup": {0, 9}, "dt": {3, 9}} {
		files := folder{}
		for day := 1; day <= 9; day++ {
			files[fmt.Sprintf("%s=2024-01-%02d/part-0.csv", key, day)] = fmt.Sprintf("user,item,time\na,%d,2024-01-%02d 10:00\n", day, day+c.late)
		}
		since := func(*interaction.Log) (int64, bool) {
			return time.Date(2024, 1, 7, 10, 0, 0, 0, time.UTC).UnixMicro(), true
		}
		same(t, len(read(t, Source{Path: files.write(t), Since: since}).Files), c.want)
	}
}

func TestAnyTableOfItems(t *testing.T) {
	type row struct {
		ID     int64    `parquet:"id"`
		Name   string   `parquet:"name"`
		Genres []string `parquet:"genres,list"`
	}
	for _, text := range []string{
		"sku;title;category\n10;Mug;a, b\n30;Pen;\n20;Ink;b\n", parquetOf(row{10, "Mug", []string{"a", "b"}}, row{30, "Pen", nil}, row{20, "Ink", []string{"b"}}),
		`{"item":10,"title":"Mug","genres":["a","b"]}` + "\n" + `{"item":20,"title":"Ink","genres":"b"}` + "\n" + `{"item":30,"title":"Pen"}`,
	} {
		c := read(t, Source{Path: file(t, clean), Items: file(t, text)}).Catalog
		same(t, described(c, c.Genres), naming{"10": "Mug; a=1; b=1", "20": "Ink; b=1", "30": "Pen"})
	}
	for _, text := range []string{"10\n20\n", "sku\r\n10\r\n20", "sku,\n10,\n20,\n", "10;\n20;\n", "title,item_id\nA b,10.0\nc,20.0\n", parquetOf(row{ID: 10}, row{ID: 20})} {
		ids, _, err := ReadItemIDs(t.Context(), file(t, text))
		same(t, fmt.Sprintf("%d %s %v", ids.Len(), ids.Bytes, err), "2 1020 <nil>")
	}
}

func TestAFileThatChangesWhileItIsReadIsATemporaryFailure(t *testing.T) {
	for _, change := range []func(path string) error{
		func(path string) error { return os.Truncate(path, int64(len(clean)-14)) }, // which leaves a bad row
		func(path string) error { return os.WriteFile(path, []byte(clean+"3,30,1,1700000000\n"), 0o600) },
		func(path string) error { return os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)) }, // as when overwritten at the same size
		os.Remove,
	} {
		path := file(t, clean)
		err := bundle.With(t.Context(), []string{path}, func(files []bundle.File) error {
			must(0, change(path))
			_, err := readLog(t.Context(), files, interactions, dialect{}, 1)
			return err
		})
		if err == nil || errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), "changed while it was read") {
			t.Errorf("got %v", err)
		}
	}
}
