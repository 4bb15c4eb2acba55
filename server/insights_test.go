package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"podium/server/api"
	"podium/trainer/insight"
)

func inquiry[Found any](s *site, path string, body any) (task int64, found *Found) {
	s.t.Helper()
	reply := call[api.TaskOf[api.Insight[Found]]](s, "POST "+path+"?wait=60", body)
	if reply.Result == nil || reply.Result.Device != "cpu" || reply.Result.Seconds.Total <= 0 {
		s.t.Fatalf("%s gives %+v", path, reply)
	}
	return reply.ID, reply.Result.Found
}

func TestInsightsOnSeveralTargets(t *testing.T) {
	s := newSite(t)
	// Only x tells the targets, but for region C, where the second is noise.
	train, test := "id,x,region,first,second\n", "id,x,region\n"
	for row := range 1200 {
		x, region := float64(row*37%101), string(rune('A'+row%4))
		second := -x
		if region == "C" {
			second += float64(row*row%89) - 44
		}
		train += fmt.Sprintf("%d,%v,%s,%v,%v\n", row, x+float64(row)/1e4, region, x+0.5, second+0.5)
	}
	test += "a,37.0001,B\nb,500,A\n"
	c := s.create(form{"train.csv": train, "test.csv": test, "sample_submission.csv": "id,first,second\na,0,0\nb,0,0\n"})
	competition := fmt.Sprint("/competitions/", c.ID)
	cpu := api.OnDevice{Device: "cpu"}
	good := s.train(c.ID, quick())
	s.refused(s.try("POST "+competition+"/map", cpu, nil), http.StatusConflict, "two scored runs")
	blind := s.train(c.ID, quick("ignored_features", "x"))
	run := fmt.Sprint("/runs/", good.ID)

	task, failures := inquiry[insight.Failures](s, run+"/failures", cpu)
	if len(failures.Slices) == 0 || failures.Slices[0].Conditions[0].String() != "region = C" || failures.Slices[0].Rows != 300 {
		t.Errorf("failures: %+v", failures)
	}
	if times := call[[]insight.Timing](s, fmt.Sprintf("GET /tasks/%d/times", task), nil); len(times) != 1 || times[0].Seconds.Compute <= 0 {
		t.Errorf("times: %+v", times)
	}
	_, clusters := inquiry[insight.ClusterErrors](s, run+"/clusters", api.NewClusters{OnDevice: cpu, Clusters: 4, Columns: []string{"region"}})
	for _, cluster := range clusters.Clusters {
		if cluster.Rows != 300 || (cluster.Loss > clusters.Mean) != (cluster.Marks[0].Test == "= C") {
			t.Errorf("cluster: %+v", cluster)
		}
	}
	_, contrast := inquiry[insight.Contrast](s, run+"/contrast", api.NewContrast{OnDevice: cpu, Against: blind.ID})
	if len(contrast.First) == 0 || contrast.First[0].Conditions[0].Column != "x" || contrast.Losses[0] >= contrast.Losses[1] {
		t.Errorf("contrast: %+v", contrast)
	}
	for _, on := range []string{"oof", "test"} {
		_, m := inquiry[api.PredictionMap](s, competition+"/map", api.NewPredictionMap{OnDevice: cpu, On: on})
		if len(m.Points) != 2 || m.Points[0].Run != good.ID || m.Distances[0][1] <= 0 || m.Stress > 1e-3 {
			t.Errorf("map on %s: %+v", on, m)
		}
	}
	_, rows := inquiry[insight.RowMap](s, competition+"/row-map", api.NewRowMap{NewClusters: api.NewClusters{OnDevice: cpu}, Rows: 50, Run: good.ID})
	if len(rows.Rows) != 50 || rows.Rows[0].Loss == nil || !strings.Contains(rows.Rows[0].Target, ", ") || rows.Rows[49].Name != "b" {
		t.Errorf("rows: %+v", rows)
	}
	_, duplicates := inquiry[insight.Duplicates](s, competition+"/duplicates", api.NewDuplicates{OnDevice: cpu})
	if duplicates.Exact != 1 || duplicates.Near != 0 || duplicates.ExactPairs[0].Train != "1" {
		t.Errorf("duplicates: %+v", duplicates)
	}

	s.refused(s.try("POST "+run+"/failures", api.OnDevice{Device: "tpu"}, nil), http.StatusUnprocessableEntity, "tpu")
	unfinished := s.queue(c.ID, endless())[0]
	s.refused(s.try(fmt.Sprintf("POST /runs/%d/failures", unfinished.ID), cpu, nil), http.StatusConflict, "no out-of-fold predictions")
}
