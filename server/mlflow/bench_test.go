package mlflow

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/tidwall/gjson"

	"podium/store"
)

// BenchmarkCalls times calls from the handler down to the disk, without a network.
func BenchmarkCalls(b *testing.B) {
	gin.SetMode(gin.ReleaseMode)
	records, err := store.Open(b.Context(), b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	defer records.Close()
	if err := records.SaveCompetition(b.Context(), store.WithoutData("bench")); err != nil {
		b.Fatal(err)
	}
	handler := Handler(records, nil, 0)
	post := func(call, format string, arguments ...any) string {
		reply := httptest.NewRecorder()
		handler.ServeHTTP(reply, httptest.NewRequestWithContext(b.Context(), http.MethodPost, trackingPrefix+call, strings.NewReader(fmt.Sprintf(format, arguments...))))
		if reply.Code != http.StatusOK {
			b.Fatal(reply.Body)
		}
		return reply.Body.String()
	}
	start := func() string { return gjson.Get(post("runs/create", `{"experiment_id": "1"}`), "run.info.run_id").Str }
	list := func(count int, format string) string {
		items := make([]string, count)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, ",")
	}

	params, points := list(20, `{"key": "p%d", "value": "1"}`), list(10, `{"key": "m%d", "value": 0.123}`)
	logRun := func() {
		run := start()
		post("runs/log-batch", `{"run_id": %q, "params": [%s], "metrics": [%s]}`, run, params, points)
		post("runs/update", `{"run_id": %q, "status": "FINISHED", "end_time": 1}`, run)
	}
	for range 1000 {
		logRun()
	}

	b.Run("all", func(b *testing.B) {
		for b.Loop() {
			post("runs/search", `{"experiment_ids": ["1"]}`)
		}
	})
	b.Run("top", func(b *testing.B) {
		for b.Loop() {
			post("runs/search", `{"experiment_ids": ["1"], "filter": "params.p0 = '1' and metrics.m1 > 0", "order_by": ["metrics.m0"], "max_results": 100}`)
		}
	})
	b.Run("point", func(b *testing.B) {
		for run, step := start(), 0; b.Loop(); step++ {
			post("runs/log-metric", `{"run_id": %q, "key": "loss", "value": 0.5, "step": %d}`, run, step)
		}
	})
	b.Run("batch", func(b *testing.B) {
		for points := list(maxBatch, `{"key": "loss", "value": 0.123456789, "step": %d}`); b.Loop(); {
			post("runs/log-batch", `{"run_id": %q, "metrics": [%s]}`, start(), points)
		}
	})
	b.Run("run", func(b *testing.B) {
		for b.Loop() {
			logRun()
		}
	})
}
