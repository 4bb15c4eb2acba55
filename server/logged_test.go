package server

import (
	"testing"
	"time"

	"podium/server/api"
	"podium/store"
)

func TestOnlyAnOpenRunGoesSilent(t *testing.T) {
	for _, one := range []struct {
		state  store.State
		quiet  time.Duration
		silent bool
	}{{store.Running, 0, false}, {store.Running, 2 * silence, true}, {store.Finished, 2 * silence, false}} {
		run := api.Run{State: one.state}
		if describeLogged(&run, &store.Logbook{HeardAt: time.Now().Add(-one.quiet)}); run.Logged.Silent != one.silent {
			t.Errorf("%+v gives %+v", one, run.Logged)
		}
	}
}
