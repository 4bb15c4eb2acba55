package server

import (
	"context"
	"encoding/json"
	"errors"
	"mime/multipart"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"podium/kernels/devices"
	"podium/server/api"
	"podium/store"
	"podium/trainer/lab"
)

// workerRoutes serve the workers, which read and write everything but the queue through them.
func (s *server) workerRoutes(routes *gin.RouterGroup) {
	routes.GET("/files/:hash", func(c *gin.Context) { c.File(s.store.Path(c.Param("hash"))) })

	routes.POST("/presence", withJSON(func(c *gin.Context, presence api.Presence) error {
		if err := s.greet(presence); err != nil {
			return err
		}
		c.JSON(http.StatusOK, api.Welcome{Workspace: s.store.Workspace})
		return nil
	}))
	routes.POST("/presence/:id/end", withJSON(func(c *gin.Context, departure api.Departure) error {
		return s.workers.Depart(c.Param("id"), departure)
	}))
	routes.POST("/reports", withJSON(func(_ *gin.Context, report lab.Report) error { return report.Save() }))

	job := routes.Group("/jobs/:job/:attempt")
	job.POST("/claim", withMessage(func(c *gin.Context, ticket store.Ticket, presence api.Presence) error {
		if err := s.greet(presence); err != nil {
			return err
		}
		assignment, err := s.assign(c.Request.Context(), ticket)
		if err == nil {
			s.workers.Claim(ticket, presence.ID)
			c.JSON(http.StatusOK, assignment)
		}
		return err
	}))
	job.POST("/start", withMessage(func(c *gin.Context, ticket store.Ticket, presence api.Presence) error {
		device := presence.Device
		if presence.Machine != api.OwnMachine {
			device.ID = presence.Name()
		}
		return s.store.StartJob(c.Request.Context(), ticket, device, presence.Version)
	}))
	job.POST("/heartbeat", withMessage(func(c *gin.Context, ticket store.Ticket, heartbeat api.Heartbeat) error {
		// The worker is alive, whatever the database has to say.
		s.workers.Hear(ticket, heartbeat)
		_, err := s.store.Job(c.Request.Context(), ticket)
		return err
	}))
	job.POST("/checkpoint", withTicket(s.saveCheckpoint))
	job.POST("/fail", withMessage(func(c *gin.Context, ticket store.Ticket, failure api.JobFailure) error {
		return s.store.FailJob(c.Request.Context(), ticket, failure.Cause)
	}))
	job.POST("/finish", withTicket(s.finishJob))
}

func (s *server) greet(presence api.Presence) error {
	if err := s.workers.Greet(presence); err != nil {
		return huma.Error412PreconditionFailed(err.Error())
	}
	return nil
}

func answering(handle func(*gin.Context) error) gin.HandlerFunc {
	return func(c *gin.Context) {
		if err := handle(c); err != nil {
			abort(c, err)
		}
	}
}

func withJSON[Message any](handle func(*gin.Context, Message) error) gin.HandlerFunc {
	return answering(func(c *gin.Context) error {
		var message Message
		if err := json.NewDecoder(c.Request.Body).Decode(&message); err != nil {
			return invalid("%w", err)
		}
		return handle(c, message)
	})
}

func ticketOf(c *gin.Context) store.Ticket {
	// What is not a number gives a ticket that no job has.
	job, _ := strconv.ParseInt(c.Param("job"), 10, 64)
	attempt, _ := strconv.Atoi(c.Param("attempt"))
	return store.Ticket{Job: job, Attempt: attempt}
}

func withTicket(handle func(*gin.Context, store.Ticket) error) gin.HandlerFunc {
	return answering(func(c *gin.Context) error { return handle(c, ticketOf(c)) })
}

func withMessage[Message any](handle func(*gin.Context, store.Ticket, Message) error) gin.HandlerFunc {
	return withJSON(func(c *gin.Context, message Message) error { return handle(c, ticketOf(c), message) })
}

func (s *server) assign(ctx context.Context, ticket store.Ticket) (*api.Assignment, error) {
	job, err := s.store.Job(ctx, ticket)
	if err != nil {
		return nil, err
	}
	if job.Kind == store.MeasureJob {
		return &api.Assignment{Kind: job.Kind, Alone: true}, nil
	}
	if job.Kind == store.TaskJob {
		task, err := s.store.Task(ctx, job.TaskID)
		return &api.Assignment{Kind: job.Kind, Task: task.Kind, Request: task.Request, Data: task.Data, Folds: task.Folds}, err
	}
	run, err := s.store.Run(ctx, job.RunID)
	if err != nil {
		return nil, err
	}
	assignment := api.Assignment{
		Kind: job.Kind, Fold: job.Fold, Title: job.Title(), Alone: job.Deaths > 0,
		// A fit that keeps being interrupted saves ever sooner, so that it gets further all the same.
		Checkpoint: job.CheckpointFor(devices.Version()), CheckpointInterval: s.checkpointInterval >> job.Deaths,
		Data: run.Data, Params: run.Params, Folds: run.FoldScheme.Hash, Scheme: run.FoldScheme.Scheme, Notices: run.Report.Notices,
		Blend: run.Report.Blend, Files: map[string]string{},
	}
	for _, file := range run.Files {
		assignment.Files[file.Role] = file.Hash
	}
	if job.Kind != store.FoldJob {
		jobs, err := s.store.Jobs(ctx, run.ID)
		if err != nil {
			return nil, err
		}
		for _, earlier := range jobs {
			if earlier.Result != nil {
				assignment.Fits = append(assignment.Fits, api.FinishedFit{FitResult: *earlier.Result, Output: earlier.Output})
			}
		}
	}
	return &assignment, nil
}

func (s *server) saveCheckpoint(c *gin.Context, ticket store.Ticket) (err error) {
	checkpoint := store.Checkpoint{Version: devices.Version()}
	if checkpoint.Trees, err = strconv.Atoi(c.Query("trees")); err != nil {
		return invalid("%w", err)
	}
	batch := s.store.NewBatch()
	defer batch.Close()
	err = eachPart(c.Request, func(part *multipart.Part) (err error) {
		checkpoint.Hash, _, err = batch.Put(part)
		return err
	})
	if err != nil {
		return err
	}
	return s.store.SaveCheckpoint(c.Request.Context(), ticket, checkpoint)
}

func (s *server) finishJob(c *gin.Context, ticket store.Ticket) error {
	batch := s.store.NewBatch()
	defer batch.Close()
	delivery := &store.Delivery{Files: map[string]string{}}
	err := eachPart(c.Request, func(part *multipart.Part) (err error) {
		if part.FormName() == api.DeliveryPart {
			return json.NewDecoder(part).Decode(delivery)
		}
		delivery.Files[part.FormName()], _, err = batch.Put(part)
		return err
	})
	if err == nil {
		err = s.store.FinishJob(c.Request.Context(), ticket, delivery)
	}
	if store.DiskFull(err) {
		// The worker may never read an answer that comes before it has sent all.
		return errors.Join(s.store.FailJob(c.Request.Context(), ticket, "the server's disk is full; free some space, and retry the run"), store.ErrStale)
	}
	if err == nil {
		c.JSON(http.StatusOK, api.Receipt{Next: delivery.Next})
	}
	return err
}
