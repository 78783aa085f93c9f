package main

import (
	"os"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/shard/queue"
)

const clusterCategory = "On a cluster:"

var (
	natsFlag = &cli.StringFlag{
		Name: "nats", Sources: cli.EnvVars("MEANDER_NATS"), Category: clusterCategory,
		Usage: "the `URL` of the NATS server that the workers use, or several separated by commas",
	}
	// natsFlags reach a server. Tokens and passwords have no flag, since anyone
	// on a machine can read a command line.
	natsFlags = []cli.Flag{
		natsFlag,
		natsFile("nats-creds", "MEANDER_NATS_CREDS", "log in with this credentials `FILE`"),
		natsFile("nats-ca", "MEANDER_NATS_CA", "trust the certificate authority in this PEM `FILE`"),
		natsFile("nats-cert", "MEANDER_NATS_CERT", "log in with the client certificate in this PEM `FILE`"),
		natsFile("nats-key", "MEANDER_NATS_KEY", "the PEM `FILE` with the client certificate's key"),
	}
)

func natsFile(name, variable, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Sources: cli.EnvVars(variable), Usage: usage, TakesFile: true, Category: clusterCategory}
}

// natsConfig returns how to reach --nats, trying for as long as patience; zero is for ever.
func natsConfig(c *cli.Command, patience time.Duration) queue.Config {
	return queue.Config{
		URL:   c.String("nats"),
		Token: os.Getenv("MEANDER_NATS_TOKEN"), User: os.Getenv("MEANDER_NATS_USER"), Password: os.Getenv("MEANDER_NATS_PASSWORD"),
		Credentials: c.String("nats-creds"), CA: c.String("nats-ca"), Certificate: c.String("nats-cert"), Key: c.String("nats-key"),
		Patience: patience,
	}
}
