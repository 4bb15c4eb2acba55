package server_test

import (
	"net/http"
	"strings"
	"testing"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/server/api"
	"podium/server/client"
)

func TestAutoAvoidsTheLongerQueue(t *testing.T) {
	s := newSite(t)
	competition := s.create(shop())
	worker := client.NewForWorker(s.url, "")
	gpu := api.Presence{ID: "idle", Machine: "box", Version: devices.Version(), Device: kernels.Info{ID: "gpu:0", Kind: "gpu", Name: "a GPU"}}

	for i, devices := range [][2]string{{"cpu", "gpu"}, {"gpu", "cpu"}} {
		s.must(worker.Call(t.Context(), http.MethodPost, "/presence", gpu, nil))
		long, short := endless(), quick()
		long.Devices, long.Params["seed_count"], short.Devices = devices[:1], 1+30*i, []string{"auto"}
		s.queue(competition.ID, long)
		run := s.queue(competition.ID, short)[0]
		if reason := s.log(run.ID); run.Device != devices[1] || !strings.Contains(reason, "in the queue") {
			t.Errorf("with %s busy, the run went to %s: %s", devices[0], run.Device, reason)
		}
	}
}
