package api

import (
	"podium/store"
	"podium/trainer/lab"
)

// A Lab holds the devices' last measurements, and those that are under way.
type Lab struct {
	lab.Standings
	Measurements []Measurement `json:"measurements"`
}

// A Measurement is the job that measures one device.
type Measurement struct {
	Device   string      `json:"device"`
	State    store.State `json:"state" enum:"queued,running,finished,failed,cancelled"`
	Error    string      `json:"error"`
	Progress float64     `json:"progress" doc:"From 0 to 1."`
}
