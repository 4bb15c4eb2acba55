package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"podium/server/access"
	"podium/server/client"
)

// serverFlag gives a command --server, and returns a way to reach that server once flags are parsed.
func serverFlag(command *cobra.Command) func() *client.Client {
	url := command.Flags().String("server", "", "the server's URL (default $PODIUM_SERVER, or else http://"+defaultAddress+"); its token, if it needs one, goes in $"+client.TokenVariable)
	return func() *client.Client {
		return client.New(cmp.Or(*url, os.Getenv("PODIUM_SERVER"), defaultAddress)).WithToken(os.Getenv(client.TokenVariable))
	}
}

// accessFlags gives the serve command its flags for the token and TLS.
func accessFlags(command *cobra.Command, options *access.Options) {
	flags := command.Flags()
	flags.BoolVar(&options.RequireToken, "require-token", false, "ask for the token on loopback too, as behind a proxy or on a shared machine")
	flags.StringVar(&options.Certificate, "tls-cert", "", "PEM file with the certificate chain, to serve https")
	flags.StringVar(&options.Key, "tls-key", "", "PEM file with that certificate's private key")
}
