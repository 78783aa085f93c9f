package main

import (
	"log"
	"log/slog"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/fault"
)

var logFlag = &cli.StringFlag{
	Name: "log-format", Sources: cli.EnvVars("MEANDER_LOG_FORMAT"), DefaultText: "text, or json with --json",
	Usage: "log to standard error in this `FORMAT`: text or json",
}

func logsJSON(c *cli.Command) bool {
	return c.String("log-format") == "json" || c.String("log-format") == "" && c.Bool("json")
}

// setUpLog makes slog's default logger the one that the flags ask for.
func setUpLog(c *cli.Command) error {
	if format := c.String("log-format"); format != "" && format != "text" && format != "json" {
		return fault.Inputf("--log-format is %q, but must be text or json", format)
	}
	log.SetFlags(log.Ltime)
	if logsJSON(c) {
		slog.SetDefault(slog.New(slog.NewJSONHandler(c.ErrWriter, nil)))
	}
	return nil
}
