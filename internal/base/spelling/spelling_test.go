package spelling

import (
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestNumbers(t *testing.T) {
	for text, want := range map[string]float64{
		"4": 4, "4.5": 4.5, "4,5": 4.5, "-0,25": -0.25, "+1": 1, ".5": 0.5, "5.": 5, "4.0E+00": 4, "3\u00a0": 3, "0,125": 0.125, "1.234": 1.234,
		"1,234,567": 1234567, "1.234.567": 1234567, "1\u00a0234\u00a0567": 1234567, "0.12345678901234567": 0.12345678901234567,
	} {
		if got, err := Number([]byte(text), false); got != want || err != nil {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", ".", "NaN", "inf", "1e999", "4 stars", "1_0", "1,234", "1,2,3", "1.234,5", "--1"} {
		if got, err := Number([]byte(text), false); err == nil {
			t.Errorf("%q gave %v", text, got)
		}
	}
	if got, _ := Number([]byte("1,234"), true); got != 1.234 {
		t.Errorf("a decimal comma gave %v", got)
	}
}

func TestTimes(t *testing.T) {
	for want, texts := range map[string][]string{ // each after its time_format and a bar, if it has one
		"2023-11-14T22:13:20Z": {
			"1700000000", "1700000000000", "1700000000000000", "1700000000000000000", "1.7e9", "1,700,000,000", "20231114221320",
			"2023-11-14T22:13:20", "2023-11-14 22:13:20Z", "2023/11/14 22:13:20 UTC", "2023-11-15T00:13:20+02:00", "2023-11-14 17:13:20-05",
			"2023-11-15 03:43:20 +0530", "2023-11-14 23:13:20 +0100 CET", "14.11.2023 22:13:20", "11/14/2023, 10:13:20\u202fPM",
			"14 Nov 2023 22:13:20", "November 14, 2023, 10:13:20 pm", "Tue, 14 Nov 2023 22:13:20 GMT", "Tue Nov 14 22:13:20 +0000 2023",
			"Tue Nov 14 2023 23:13:20 GMT+0100 (Central European Time)", "Tue Nov 14 22:13:20 UTC 2023",
			"20231114T221320Z", "2023-11-14 22:13:20.000 Z", "seconds|1700000000", "milliseconds|1700000000000", "nanoseconds|1700000000000000999",
			"day-first|14/11/23 22:13:20", "%d%m%Y %I.%M.%S %p %z|14112023 11.13.20 PM +0100", "02 01 2006 15h04m05|14 11 2023 22h13m20",
		},
		"2023-11-14T22:13:20.25Z": {"1700000000.25", "1700000000250", "2023-11-14T22:13:20.250000999Z", "2023-11-14 22:13:20,25"},
		"2024-02-29T00:00:00Z":    {"2024-02-29", "2024.2.29", "2024-02-29 00", "29-Feb-2024", "29-FEB-24", "Feb 29, 2024", "2/29/2024 12:00 AM", "excel|45351"},
		"1970-01-01T00:00:01Z":    {"1", "milliseconds|1000"},
		"1960-01-01T00:00:00Z":    {"-315619200"},
	} {
		for _, text := range texts {
			bar := strings.Index(text, "|")
			format, err := NewTimeFormat(text[:max(0, bar)])
			if err != nil {
				t.Fatal(err)
			}
			micros, _, err := format.Text([]byte(text[bar+1:]), false)
			if got := time.UnixMicro(micros).UTC().Format(time.RFC3339Nano); got != want || err != nil {
				t.Errorf("%q gave %s, %v", text, got, err)
			}
		}
	}
	for _, text := range []string{
		"", "yesterday", "2023-02-29", "2023-13-01", "13/13/2023", "14/11/23", "2023-11-14 24:00", "2023-11-14 22:1", "2023-11-14 2",
		"2023-11-14 13:00 PM", "2023-11-14 22:13:20 EST", "Tue Nov 14 22:13:20 EST 2023", "50000000000", "1e300", "10:00:00",
	} {
		if got, _, err := new(TimeFormat).Text([]byte(text), false); err == nil {
			t.Errorf("%q gave %v", text, time.UnixMicro(got))
		}
	}
}

// FuzzSpelling holds the fast readers to the standard library.
func FuzzSpelling(f *testing.F) {
	for _, seed := range []string{
		"0", "12345678", "1234567890123456", "0.029", "4,5", "2023-11-14T22:13:20.5+02:00", "1/2/2024 1:05 PM", "2 Jan 2006",
		"2024-02-29", "2023-11-14 22:13:20", "2023-11-14T22:13:20Z", "22:13", "22:13:20.25 UTC",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := strconv.ParseUint(text, 10, 64)
		if got, ok := Digits([]byte(text + "99999999")[:len(text)]); ok != (err == nil && len(text) <= 16) || ok && got != want {
			t.Errorf("Digits gave %v, %v", got, ok)
		}
		got, ours := Number([]byte(text), false)
		if want, err := strconv.ParseFloat(text, 64); err == nil && ours == nil && got != want {
			t.Errorf("Number gave %v", got)
		}
		if fast, ok := plainClock([]byte(" " + text)); ok && len(text) > 2 && !strings.HasSuffix(strings.TrimRight(text, "Z UTC"), ".") {
			if want, ok := parseAny(clocks, new(int), text); !ok || fast != want-new(time.Time).AddDate(-1, 0, 0).UnixMicro() {
				t.Errorf("plainClock gave %v", fast)
			}
		}
		micros, _, ours := new(TimeFormat).Text([]byte(text), false)
		if want, err := time.Parse(time.RFC3339Nano, text); err == nil && ours == nil && micros != want.UnixMicro() {
			t.Errorf("Text gave %v", time.UnixMicro(micros))
		}
	})
}

func TestCivilAgreesWithPackageTime(t *testing.T) {
	for _, year := range []int{0, 1, 1900, 1969, 1970, 2000, 2023, 2024, 2100, 9999} {
		for i := range 14 * 33 {
			month, dayOfMonth := i/33, i%33
			want := time.Date(year, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC)
			exists := int(want.Month()) == month && want.Day() == dayOfMonth
			if got, ok := civil(year, month, dayOfMonth); ok != exists || ok && got != want.UnixMicro() {
				t.Errorf("%d-%d-%d gave %v, %v", year, month, dayOfMonth, time.UnixMicro(got).UTC(), ok)
			}
		}
	}
}
