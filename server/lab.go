package server

import (
	"context"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"podium/kernels"
	"podium/server/api"
	"podium/trainer/lab"
)

func (s *server) labRoutes(routes huma.API) {
	route(routes, "GET /lab", "Get the devices' measurements", s.lab)
	route(routes, "POST /lab", "Measure every device", func(ctx context.Context, input *struct{}) (*api.Lab, error) {
		var names []string
		for _, device := range s.measurableDevices() {
			// "cpu" alone would mean any machine's.
			if device.ID == "cpu" {
				device.ID += "@" + api.OwnMachine
			}
			names = append(names, device.ID)
		}
		if err := s.store.QueueMeasurements(ctx, names); err != nil {
			return nil, err
		}
		return s.lab(ctx, input)
	})
}

// measurableDevices leaves out those that cannot be used, and the name that stands for several GPUs.
func (s *server) measurableDevices() (usable []kernels.Info) {
	for _, device := range s.workers.Devices() {
		if device.Problem == "" && device.ID != "gpu" {
			usable = append(usable, device)
		}
	}
	return usable
}

func (s *server) lab(ctx context.Context, _ *struct{}) (*api.Lab, error) {
	// A job's report is saved before the job ends, so jobs are read first.
	jobs, err := s.store.Measurements(ctx)
	var reports []*lab.Report
	for _, device := range s.measurableDevices() {
		if report := lab.Saved(device); report != nil {
			reports = append(reports, report)
		}
	}
	reply := &api.Lab{Standings: lab.Compare(reports)}
	for _, job := range jobs {
		reply.Measurements = append(reply.Measurements, api.Measurement{
			Device: strings.TrimSuffix(job.Device, "@"+api.OwnMachine), State: job.State, Error: job.Error, Progress: s.workers.Progress(job).Done,
		})
	}
	return reply, err
}
