package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"sync/atomic"
	"time"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/server/api"
	"podium/server/client"
	"podium/store"
)

// The largest grid. Each run is five folds, and an assembly that does not go through the queue and is not counted.
const runs, jobs = 500, 5 * 500

// measureQueue times simulated workers from the moment that a paused queue full of runs is resumed.
func (f *fleet) measureQueue(ctx context.Context) error {
	// As processes, the workers would each keep their own connections.
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = 2 * *simulated
	http.DefaultTransport.(*http.Transport).MaxIdleConns = 0
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	var done atomic.Int32
	finished := func(err error) {
		if err != nil || done.Add(1) == jobs+runs {
			end(err)
		}
	}
	for i := range *simulated {
		if err := f.simulate(ctx, fmt.Sprint("simulated", i), finished); err != nil {
			return err
		}
	}
	seeds := make([]any, runs)
	for i := range seeds {
		seeds[i] = i
	}
	if err := f.PauseQueue(ctx, true); err != nil {
		return err
	}
	if _, err := f.QueueRuns(ctx, f.competition, api.NewRuns{Grid: map[string][]any{"random_seed": seeds}, Devices: []string{"cpu"}}); err != nil {
		return err
	}
	if err := f.PauseQueue(ctx, false); err != nil {
		return err
	}
	start := time.Now()
	if <-ctx.Done(); !errors.Is(context.Cause(ctx), context.Canceled) {
		return context.Cause(ctx)
	}
	seconds := time.Since(start).Seconds()
	fmt.Printf("%d simulated workers: %d jobs in %.1f s, %.0f a second\n", *simulated, jobs, seconds, jobs/seconds)
	return f.await(context.Background(), func(queue *api.Queue) bool { return len(queue.Entries) == 0 })
}

// simulate starts a worker that does all that a real one does but train. It has its own connections to the database
// and all its queues, says every second that it is there, and claims, starts and delivers each job, with a file.
func (f *fleet) simulate(ctx context.Context, name string, finished func(error)) error {
	server := client.NewForWorker(f.url, "")
	presence := api.Presence{ID: name, Machine: name, Device: kernels.Info{ID: "cpu", Kind: "cpu"}, Version: devices.Version()}
	go func() {
		for server.Call(ctx, http.MethodPost, "/presence", presence, nil) == nil {
			time.Sleep(time.Second)
		}
	}()
	queue, err := store.OpenQueue(f.database)
	if err != nil {
		return err
	}
	var do func(store.Ticket)
	do = func(ticket store.Ticket) {
		path := api.JobPath(ticket)
		var receipt api.Receipt
		finished(errors.Join(
			server.Call(ctx, http.MethodPost, path+"/claim", presence, new(api.Assignment)),
			server.Call(ctx, http.MethodPost, path+"/start", presence, nil),
			server.Upload(ctx, path+"/finish", func(form *multipart.Writer) error {
				delivery, err := json.Marshal(store.Delivery{Log: []string{"Simulated."}, Result: new(store.FitResult), Assembles: true})
				return errors.Join(err, form.WriteField(api.DeliveryPart, string(delivery)), form.WriteField(store.OutputFile, path))
			}, &receipt),
		))
		if receipt.Next != nil {
			do(*receipt.Next)
		}
	}
	return queue.Take(ctx, presence.Names(), do)
}
