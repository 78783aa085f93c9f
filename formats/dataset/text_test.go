package dataset

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/meander/meander/test/testenv"
)

func cleanWith(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(clean) }

func cleanTimes(a, b, c string) string {
	return cleanWith("1700000000", a, "1700086400", b, "1700172800", c)
}

func utf16(order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	return must(unicode.UTF16(order, mark).NewEncoder().String(text))
}

const (
	header     = "user,item,rating,timestamp\n"
	cleanLines = `{"user":1,"item":10,"rating":4.5,"timestamp":1700000000}
{"timestamp": "2023-11-15T22:13:20Z", "rating": "3", "item": "2\u0030", "user": "2", "more": {"user": [9, "}\""]}}

{"note":"a\\","user":2,"item":10,"rating":1e0,"timestamp":1700172800000}`
)

// spellings are files that must give cleanRows.
var spellings = map[string]struct {
	text string
	dialect
}{
	"clean":             {text: clean},
	"byte order mark":   {text: "\ufeff" + clean},
	"UTF-16LE":          {text: utf16(unicode.LittleEndian, unicode.UseBOM, cleanWith(",", "\t", "\n", "\r\n"))},
	"UTF-16BE":          {text: utf16(unicode.BigEndian, unicode.UseBOM, clean)},
	"UTF-16, no mark":   {utf16(unicode.LittleEndian, unicode.IgnoreBOM, clean), dialect{Encoding: "utf-16le"}},
	"CRLF":              {text: cleanWith("\n", "\r\n")},
	"CR":                {text: cleanWith("\n", "\r")},
	"CR CR LF":          {text: cleanWith("\n", "\r\r\n")},
	"no final newline":  {text: strings.TrimSpace(clean)},
	"tabs":              {text: cleanWith(",", "\t")},
	"spaces":            {text: cleanWith(",", "   ", "\n", " \n ")},
	"bars":              {text: cleanWith(",", "|")},
	"double colons":     {text: cleanWith(",", "::")},
	"decimal commas":    {text: cleanWith(",", ";", ".", ",")},
	"tabs and commas":   {text: cleanWith(header, "", ",", "\t", ".", ",")},
	"quoted decimals":   {text: cleanWith("4.5", `"4,5"`)},
	"sep line":          {text: "sep=;\n" + cleanWith(",", ";")},
	"own delimiter":     {cleanWith(",", "~~"), dialect{Delimiter: "~~"}},
	"quotes":            {text: strings.TrimSuffix(`"`+cleanWith(",", `","`, "\n", "\"\r\n\""), `"`)},
	"spaces round":      {text: cleanWith(",", " , ", "4.5", `"4.5"`)},
	"empty rows":        {text: "\n" + cleanWith("\n", "\n\n , ,,\n \n")},
	"ending delimiters": {text: cleanWith("\n", ",\n")},
	"title":             {text: "Ratings by user and item, March 2024\n,,,\nExported,2024-03-01\n" + clean},
	"no header":         {text: cleanWith(header, "")},
	"title, no header":  {text: cleanWith(header, "Ratings of 2023\n# made by us\n")},
	"no header, commas": {text: cleanWith(header, "", ",", ";", ".", ",")},
	"pandas' header":    {text: cleanWith(header, "0,1,2,3\n")},
	"pandas' index":     {text: "," + strings.TrimSuffix(cleanWith("\n", "\n7,"), "7,")},
	"pandas' floats":    {text: header + "1.0,10.0,4.5,1700000000.0\n2.0,20.0,3.0,1.7000864e9\n2.0,10.0,1.0,1700172800.0\n"},
	"RecBole":           {text: cleanWith(header, "user_id:token\titem_id:token\trating:float\ttimestamp:float\n", ",", "\t")},
	"usual names":       {text: cleanWith(header, " Customer ID,Product-Id,STARS (1-5),created_at\n")},
	"other order":       {text: "Date,User,Rating,User ID,movieId\n1700000000,a,4.5,1,10\n1700086400,b,3,2,20\n1700172800,b,1,2,10\n"},
	"named columns": {cleanWith(header, "Title\nwho,what,how,when\n"),
		dialect{Columns: naming{"user": "Who", "item": "what", "rating": "how", "time": "when"}}},
	"numbered columns": {cleanWith(header, "who,what,how,when\n"),
		dialect{Columns: naming{"user": "1", "item": "2", "rating": "3", "time": "4"}}},
	"item first": {"10,1,4.5,1700000000\n20,2,3,1700086400\n10,2,1,1700172800\n", dialect{Columns: naming{"user": "2", "item": "1"}}},
	"time third": {text: "1,10,1700000000,4.5\n2,20,1700086400,3\n2,10,1700172800,1\n"},
	"any bytes in other columns": {text: "note,user,item,rating,timestamp\n\"a,\"\"b\"\"\n3,3,3,3\",1,10,4.5,1700000000\n" +
		"\xff\x00 12\" pizza,2,20,3,1700086400\n\"Weird Al\" live,2,10,1,1700172800\n"},
	"stray quotes between tabs": {text: "user\titem\trating\ttime\tnote\n1\t10\t4.5\t1700000000\t\"so\n2\t20\t3\t1700086400\t\n2\t10\t1\t1700172800\t12\"\n"},

	"milliseconds":     {text: cleanTimes("1700000000000", "1700086400000", "1700172800000")},
	"ISO with zones":   {text: cleanTimes("2023-11-14T22:13:20Z", "2023-11-16T00:13:20+02:00", "2023-11-16 22:13:20")},
	"day first":        {text: cleanTimes("14/11/2023 22:13:20", "15.11.2023 22:13:20", "16-11-2023 22:13:20")},
	"month first":      {text: cleanTimes("11/14/2023 10:13:20 PM", "11/15/2023 22:13:20", "11/16/2023 22:13:20")},
	"time_format":      {cleanTimes("23.318 221320", "23.319 221320", "23.320 221320"), dialect{TimeFormat: "%y.%j %H%M%S"}},
	"JSON lines":       {text: cleanLines},
	"JSON lines, CRLF": {text: "\ufeff" + strings.ReplaceAll(cleanLines, "\n", "\r\n")},
	"Netflix":          {text: "10:\n1,4.5,1700000000\n2,1,1700172800\n30:\n20:\r\n2,3,1700086400\n"},
	"gzip":             {text: gzipped(clean)},
	"joined gzips":     {text: gzipped(clean[:40]) + gzipped(clean[40:])},
	"zstd":             {text: zstandard(cleanLines)},
	"zip":              {text: folder{"export.csv": clean, "__MACOSX/._export.csv": "x", "README.txt": "x"}.zip()},
}

func TestEverySpellingGivesTheSameRows(t *testing.T) {
	for name, c := range spellings {
		t.Run(name, func(t *testing.T) {
			same(t, rows(read(t, Source{Path: file(t, c.text), Dialect: c.dialect}).Log), cleanRows)
		})
	}
}

func TestWhatIsAssumedIsSaid(t *testing.T) {
	for _, c := range []struct {
		text string
		dialect
		row, notice string
	}{
		{clean, dialect{}, cleanRows[0], ""},
		{"user,item\n1,2\n", dialect{}, "1 2", ""},
		{"user,item,count\n1,2,9\n", dialect{}, "1 2", `"count" is not read*{weight: count}`},
		{"user,item,rating,date\n1,2,like,\n", dialect{Columns: naming{"rating": "none", "time": "none"}}, "1 2", ""},
		{"user,item\nZo\xeb,2\n", dialect{Encoding: "latin-1"}, "Zoë 2", ""},
		{"1 2\n", dialect{}, "1 2", "no header*user = column 1, item = column 2, no rating, no time"},
		{"a1,b1,1700000000\n", dialect{}, "a1 b1 2023-11-14T22:13:20Z", "no rating, time = column 3"},
		{"alice,book\nbob,pen\n", dialect{Columns: naming{"user": "1", "item": "2"}}, "bob pen", `"alice,book" was taken as the header`},
		{"user,item,seen\n1,2,2024-01-31\n", dialect{}, "1 2 2024-01-31T00:00:00Z", `"seen" holds times, and was taken as the time`},
		{"user,item,time\n1,2,7\n", dialect{}, "1 2 1970-01-01T00:00:07Z", "too small for dates"},
		{"user,item,time\n1,2,20240102\n", dialect{}, "1 2 2024-01-02T00:00:00Z", `time_format: "%Y%m%d"`},
		{"user,item,time\n1,2,45293.5\n", dialect{}, "1 2 2024-01-02T12:00:00Z", `time_format: "excel"`},
		{"user,item,time\n1,2,01/02/2024\n3,4,01/13/2024\n", dialect{}, "1 2 2024-01-02T00:00:00Z", `time_format: "month-first"`},
		{"user,item,time\n1,2,01/02/2024\n3,4,13/01/2024\n", dialect{}, "1 2 2024-02-01T00:00:00Z", ""},
		{"user,item,time\n1,2,1/2/24\n", dialect{TimeFormat: "month-first"}, "1 2 2024-01-02T00:00:00Z", ""},
		{"user,item\nNULL,2\nann,2\n", dialect{}, "NULL 2", `"NULL" counted among the users' ids`},
		{"user,item\n1,1\n2,2\n3,3\n4,4\n5,5\n6,6\n7,7\n8,8\n9,9\n90,1\nguest,46\n", dialect{}, "1 1", `"guest" counted among`},
	} {
		data := read(t, Source{Path: file(t, c.text), Dialect: c.dialect})
		notices := strings.Join(data.Files[0].Notices, "\n")
		if got := rows(data.Log)[0]; got != c.row || !holds(notices, c.notice) || c.notice == "" && notices != "" {
			t.Errorf("%q gave %q with the notices %q", c.text, got, notices)
		}
	}
}

var refusals = []struct {
	text string
	dialect
	want string
}{
	{"", dialect{}, "data is empty"},
	{header, dialect{}, "data has no rows"},
	{"user,item\n1,2\n3,4\nTotal,6\n", dialect{}, `data:4: the user "Total" marks a row of totals`},
	{"u1,i2\nu3,i4\n2,Grand total:\nu5,i6\n", dialect{}, "data:3: the item*row of totals"},
	{"user,item\n1,2\n3,4\nUserID,Movie ID\n5,6\n", dialect{}, "data:4: the header is repeated"},
	{strings.Repeat("1,2\n", 300) + "user,item\n", dialect{}, "data:301: the header is repeated"},
	{"a~b\n1~2\n", dialect{}, "one column*set delimiter"},
	{cleanWith(header, "who,what,how,when\n"), dialect{}, `no column is known to be the user*who*columns: {user: who,`},
	{"who,what\nu1,i1\nu2,i2\n", dialect{}, "no column is known to be the user"},
	{"user_id,customer_id,item\n1,2,3\n", dialect{}, `both "user_id" and "customer_id" could be the user*columns`},
	{"user,item,date,time\n1,2,2024-01-31,10:00\n", dialect{}, `both "time" and "date"`},
	{"1,2024-01-31,2\n", dialect{}, "not both ids*columns: {user: 1, item: 3"},
	{"1,4.5,2\n", dialect{}, "not both ids*columns: {user: 1, item: 3"},
	{clean, dialect{Columns: naming{"time": "when"}}, `time from "when", but no column has that name*time: timestamp`},
	{clean, dialect{Columns: naming{"time": "5"}}, "only 4"},
	{clean, dialect{Columns: naming{"user": "item", "item": "2"}}, "that is the user's column too"},
	{clean, dialect{Columns: naming{"who": "1"}}, `columns: there is no column for "who"`},
	{clean, dialect{Columns: naming{"user": "0"}}, "position from 1"},
	{clean, dialect{Encoding: "klingon"}, "encoding: "},
	{clean, dialect{Delimiter: "tabs"}, "delimiter: "},
	{clean, dialect{TimeFormat: "DD/MM"}, "time_format: "},
	{utf16(unicode.LittleEndian, unicode.IgnoreBOM, clean), dialect{}, "set encoding: utf-16le"},
	{"[\n {\n  \"user\": 1\n }\n]", dialect{}, "not one whole object a line"},
	{folder{"[Content_Types].xml": ""}.zip(), dialect{}, "save the sheet as CSV"},
	{gzipped(clean)[:40], dialect{}, "damaged or cut short"},
	{zstandard(clean)[:40], dialect{}, "damaged or cut short"},
	{folder{"a.csv": clean}.zip()[:90], dialect{}, "damaged or cut short"},
	{folder{"a.csv": clean}.tar()[:540], dialect{}, "damaged or cut short"},

	{clean + ",30,2,1700000000\n", dialect{}, "data:5: the user is missing*skip_bad_rows"},
	{cleanWith("4.5", "good"), dialect{}, `data:2: the rating "good" is not a number`},
	{cleanWith(header, "", "4.5", "good"), dialect{}, `data:1: the rating "good" is not a number`},
	{cleanWith("4.5", "NaN"), dialect{}, "data:2: the rating"},
	{cleanWith("4.5", ""), dialect{}, "data:2: the rating is missing*{rating: none}"},
	{cleanWith("4.5", `"1,234"`), dialect{}, "data:2:*thousands separator"},
	{cleanWith("4.5", "4,5"), dialect{}, "data:2: the row has 5 fields, not 4"},
	{clean + "3,30", dialect{}, "data:5: the row ends after field 2 of 4: it is cut off"},
	{"3,30\n" + cleanWith(header, ""), dialect{}, "data:1: the row ends after field 2"},
	{clean + "3,30,2,170000", dialect{}, "data:5: the last line is cut off"},
	{"user,item,time\n1,2,2024-01-31 10:00:00\n3,4,2024-01-31 10:00", dialect{}, "data:3: the last line is cut off"},
	{"user,item\n\"1\",\"2\"\n\"3\",\"4", dialect{}, "data:3: the quote*never closed"},
	{"user,item,note\n1,2,\"a\nb\"\n\n,3,c\n", dialect{}, "data:5: the user is missing"},
	{"user,item\n1,2\n\ufeffuser,item\n3,4\n", dialect{}, "data:3: the header is repeated"},
	{cleanWith(header, "") + clean, dialect{}, "data:4: the header is below rows of data"},
	{"0,1,10,4,1700000000\n", dialect{}, "more columns than"},
	{"user item rating\n1 1 10 4\n2 2 20 3\n", dialect{}, "data:2: the row has 4 fields, not 3"},
	{"user,item\nZo\xeb,2\n", dialect{}, "data:2:*not UTF-8*encoding"},
	{"user,item\n1.23457E+18,2\n", dialect{}, "data:2:*a spreadsheet has rounded"},
	{cleanLines[:len(cleanLines)-1], dialect{}, "data:4: the line is not one whole JSON object"},
	{`{"user":1,"item":2}` + "\n" + `{"user":null,"item":2}`, dialect{}, "data:2: the user is missing"},
	{`{"user":[1],"item":2}`, dialect{}, `data:1: "user" holds an array or an object`},
	{"1:\n5,3,2005-01-01\n6,3\n", dialect{}, "data:3: the row ends after field 2 of 3"},
	{cleanTimes("01/02/2024", "03/04/2024", "05/05/2024"), dialect{}, `data:2: the date "01/02/2024" could have the day or the month first*time_format`},
	{cleanTimes("13/02/2024", "02/13/2024", "05/05/2024"), dialect{}, "data:3:*month first, but*day first*time_format"},
	{cleanTimes("1700000000", "2024-02-30", "1700000000"), dialect{}, "data:3: the time*time_format"},
	{header + "1,2,x,4\n", dialect{SkipBadRows: true}, `no rows*data:2: the rating "x"`},
}

func TestWrongFilesAreRefusedWithTheCause(t *testing.T) {
	for _, c := range refusals {
		_, err := Read(t.Context(), Source{Path: file(t, c.text), Dialect: c.dialect}, 2)
		refused(t, err, c.want)
	}
}

func TestSkippedRowsAreCountedAndLeaveNoIDs(t *testing.T) {
	text := cleanWith("2,20,", "ghost,77,bad,1\n2,20,") + "78,79\n"
	data := read(t, Source{Path: file(t, text), SkipBadRows: true})
	same(t, rows(data.Log), cleanRows)
	report := data.Files[0]
	same(t, []int{report.Rows, report.Skipped, data.Log.Users.Len(), data.Log.Items.Len()}, []int{3, 2, 2, 2})
	if !holds(strings.Join(report.Notices, ""), "skipped 2 bad rows of 5*data:3: the rating") {
		t.Errorf("the notices are %q", report.Notices)
	}
}

// A file of many chunks is read alike by any number of threads, and its first
// bad row is the one that is reported.
func TestLargeFiles(t *testing.T) {
	const count = 40_000
	for name, line := range map[string]func(user, item int) string{
		"user,item,rating,note\n": func(user, item int) string { return fmt.Sprintf("u%d,%d,1,\"a\n\"\"b,\n\"\n", user, item) },
		"": func(user, item int) string {
			return fmt.Sprintf(`{"user":"u%d","item":%d,"rating":1}`+"\n", user, item)
		},
	} {
		var want []string
		lines := []string{name}
		for row := range count {
			lines, want = append(lines, line(row%9000, row*997)), append(want, fmt.Sprintf("u%d %d 1", row%9000, row*997))
		}
		slices.Sort(want)
		data := read(t, Source{Path: file(t, strings.Join(lines, ""))})
		same(t, rows(data.Log), want)
		same(t, data.Log.Users.Len(), 9000)

		for row := 30_000; row < count; row += 3000 {
			lines[row] = "{\n"
		}
		_, err := Read(t.Context(), Source{Path: file(t, strings.Join(lines, ""))}, 8)
		refused(t, err, fmt.Sprintf("data:%d: ", 1+strings.Count(strings.Join(lines[:30_000], ""), "\n")))
	}
}

func TestNetflixMoviesSpanChunks(t *testing.T) {
	var text strings.Builder
	var want []string
	for movie, customers := range []int{5, 40_000, 0, 1, 20_000} {
		fmt.Fprintf(&text, "%d:\n", movie)
		for customer := range customers {
			fmt.Fprintf(&text, "%d,3,2005-09-06\n", customer)
			want = append(want, fmt.Sprintf("%d %d 3 2005-09-06T00:00:00Z", customer, movie))
		}
	}
	slices.Sort(want)
	same(t, rows(read(t, Source{Path: file(t, text.String())}).Log), want)
	_, err := Read(t.Context(), Source{Path: file(t, text.String()+"1,x,2005-09-06\n")}, 2)
	refused(t, err, "data:60012: the rating")
}

// Whatever the standard library writes comes back, byte for byte.
func TestIDsSurvive(t *testing.T) {
	id := rapid.OneOf(
		rapid.SampledFrom([]string{"0", "7", "007", "7.0", "-7", "+7", "1e5", "16777215", "16777216", "9223372036854775807", "9223372036854775808",
			"123e4567-e89b-12d3-a456-426614174000", "-x_Y", "NA", "null", "用户", "مستخدم", "é", "e\u0301"}),
		rapid.StringMatching(`[a-c][a-c,;|"\\: \n\t]{0,6}[a-c"]`))
	testenv.Property(t, func(rt *rapid.T) {
		pairs := append(rapid.SliceOf(rapid.SliceOfN(id, 2, 2)).Draw(rt, "pairs"), []string{"u", "i"})
		var commas, objects strings.Builder
		var want []string
		for _, pair := range pairs {
			want = append(want, pair[0]+" "+pair[1])
			must(0, json.NewEncoder(&objects).Encode(map[string]string{"user": pair[0], "item": pair[1]}))
		}
		slices.Sort(want)
		w := csv.NewWriter(&commas)
		w.Comma = rapid.SampledFrom([]rune(",;|")).Draw(rt, "delimiter")
		must(0, w.WriteAll(append([][]string{{"user", "item"}}, pairs...)))
		for _, text := range []string{commas.String(), objects.String()} {
			if got := rows(read(t, Source{Path: file(t, text)}).Log); !slices.Equal(got, want) {
				rt.Fatalf("%q gave %q", text, got)
			}
		}
	})
}
