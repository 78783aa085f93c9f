// Command direc remakes DiRec's figures in docs/papers.md.
//
//	direc series < movies.dat > series.csv
//	direc curves FOLDER < metrics.csv
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == "series":
		err = writeSeries(os.Stdout, os.Stdin)
	case len(args) == 2 && args[0] == "curves":
		err = writeCurves(args[1], os.Stdin)
	default:
		err = errors.New("usage: direc series < movies.dat > series.csv, or direc curves FOLDER < metrics.csv")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
