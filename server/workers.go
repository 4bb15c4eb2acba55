package server

import (
	"encoding/json"
	"mime/multipart"
	"net/http"

	"github.com/gin-gonic/gin"

	"podium/server/api"
	"podium/store"
)

// workerRoutes serve the workers, which read and write everything but the queue through them.
func (s *server) workerRoutes(routes *gin.RouterGroup) {
	routes.GET("/files/:hash", func(c *gin.Context) { c.File(s.store.Path(c.Param("hash"))) })

	job := routes.Group("/jobs/:job/:attempt")
	job.GET("", withTicket(s.assign))
	job.POST("/start", withMessage(func(c *gin.Context, ticket store.Ticket, start api.JobStart) error {
		return s.store.StartJob(c.Request.Context(), ticket, start.Device, start.Version)
	}))
	job.POST("/heartbeat", withMessage(func(c *gin.Context, ticket store.Ticket, heartbeat api.Heartbeat) error {
		if _, err := s.store.Job(c.Request.Context(), ticket); err != nil {
			return err
		}
		s.workers.Hear(ticket, heartbeat)
		return nil
	}))
	job.POST("/fail", withMessage(func(c *gin.Context, ticket store.Ticket, failure api.JobFailure) error {
		return s.store.FailJob(c.Request.Context(), ticket, failure.Cause)
	}))
	job.POST("/finish", withTicket(s.finishJob))
}

func withTicket(handle func(*gin.Context, store.Ticket) error) gin.HandlerFunc {
	return func(c *gin.Context) {
		var path struct {
			Job     int64 `uri:"job"`
			Attempt int   `uri:"attempt"`
		}
		if err := c.ShouldBindUri(&path); err != nil {
			abort(c, invalid("%w", err))
		} else if err := handle(c, store.Ticket(path)); err != nil {
			abort(c, err)
		}
	}
}

func withMessage[Message any](handle func(*gin.Context, store.Ticket, Message) error) gin.HandlerFunc {
	return withTicket(func(c *gin.Context, ticket store.Ticket) error {
		var message Message
		if err := json.NewDecoder(c.Request.Body).Decode(&message); err != nil {
			return invalid("%w", err)
		}
		return handle(c, ticket, message)
	})
}

func (s *server) assign(c *gin.Context, ticket store.Ticket) error {
	job, err := s.store.Job(c.Request.Context(), ticket)
	if err != nil {
		return err
	}
	if job.Kind == store.TaskJob {
		task, err := s.store.Task(c.Request.Context(), job.TaskID)
		if err == nil {
			c.JSON(http.StatusOK, api.Assignment{Kind: job.Kind, Task: task.Kind, Request: task.Request, Data: task.Data, Folds: task.Folds})
		}
		return err
	}
	run, err := s.store.Run(c.Request.Context(), job.RunID)
	if err != nil {
		return err
	}
	assignment := api.Assignment{
		Kind: job.Kind, Fold: job.Fold, Title: job.Title(), Alone: job.Deaths > 0,
		Data: run.Data, Params: run.Params, Folds: run.FoldScheme.Hash, Scheme: run.FoldScheme.Scheme, Notices: run.Report.Notices,
		Blend: run.Report.Blend, Files: map[string]string{},
	}
	for _, file := range run.Files {
		assignment.Files[file.Role] = file.Hash
	}
	if job.Kind != store.FoldJob {
		jobs, err := s.store.Jobs(c.Request.Context(), run.ID)
		if err != nil {
			return err
		}
		for _, earlier := range jobs {
			if earlier.Result != nil {
				assignment.Fits = append(assignment.Fits, api.FinishedFit{FitResult: *earlier.Result, Output: earlier.Output})
			}
		}
	}
	c.JSON(http.StatusOK, assignment)
	return nil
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
	if err != nil {
		return err
	}
	return s.store.FinishJob(c.Request.Context(), ticket, delivery)
}
