package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/dustin/go-humanize"

	"podium/server/api"
	"podium/server/reader"
	"podium/server/setup"
	"podium/store"
	"podium/trainer/metric"
	"podium/trainer/table"
)

const maxFieldBytes = 1 << 20

func (s *server) uploadRoutes(routes huma.API) {
	route(routes, "POST /competitions", "Create a competition from files", s.createCompetition, created)
	route(routes, "POST /competitions/{id}/files", "Add files to a competition", s.addFiles)
	route(routes, "POST /competitions/sample", "Create the sample competition and queue its first runs", s.createSample, created)
	// Described after they are registered, since huma reads into memory any body that it knows of.
	for _, path := range []string{"/competitions", "/competitions/{id}/files"} {
		routes.OpenAPI().Paths[path].Post.RequestBody = uploadBody()
	}
}

// An Upload is the input of a route that streams its multipart body.
type Upload struct{ request *http.Request }

// Resolve keeps the request.
func (u *Upload) Resolve(ctx huma.Context) []error {
	c := humagin.Unwrap(ctx)
	c.Request.Body = http.MaxBytesReader(c.Writer, c.Request.Body, limits.UploadBytes)
	u.request = c.Request
	return nil
}

func uploadBody() *huma.RequestBody {
	text := func(description string) *huma.Schema {
		return &huma.Schema{Type: huma.TypeString, Description: description}
	}
	file := &huma.Schema{Type: huma.TypeString, Format: "binary"}
	fields := map[string]*huma.Schema{
		"files":       {Type: huma.TypeArray, Items: file, Description: "Tables or zip archives, whose roles are inferred."},
		"name":        text("The default comes from the files' names. With a name and no files, the competition waits for its data."),
		"id_column":   text("The id column, or an empty string for none."),
		"target":      text("The column to predict, or several separated by commas."),
		"task":        text("binary, multiclass or regression."),
		"metric":      text("A metric's name, or a formula."),
		"categorical": text("Columns to read as categories, separated by commas."),
		"text":        text("Columns to read as text, separated by commas."),
		"roles":       text("A JSON object of roles by file name."),
		"renames":     text("A JSON object: by a column's name in test, its name in train."),
		"joins":       text("A JSON object: by file name, its keys, order and before, as in a correction."),
	}
	for _, role := range setup.Roles {
		fields[string(role)] = file
	}
	return formBody(fields)
}

// formBody describes a multipart body.
func formBody(fields map[string]*huma.Schema) *huma.RequestBody {
	form := &huma.Schema{Type: huma.TypeObject, Properties: fields}
	return &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"multipart/form-data": {Schema: form}}}
}

func errUploadTooLarge() huma.StatusError {
	return newError(http.StatusRequestEntityTooLarge,
		fmt.Sprintf("an upload can be at most %s; Parquet or gzip makes tables smaller", humanize.IBytes(uint64(limits.UploadBytes))))
}

// receive stores an upload's files as they arrive, and applies its other fields to a competition.
func (s *server) receive(ctx context.Context, upload *Upload, intake *setup.Intake, c *store.Competition) error {
	if upload.request.ContentLength > limits.UploadBytes {
		return errUploadTooLarge()
	}
	var change api.CompetitionChange
	err := eachPart(upload.request, func(part *multipart.Part) error {
		if part.FileName() == "" {
			return s.receiveField(ctx, part.FormName(), part, c, &change)
		}
		return intake.Add(part.FileName(), store.FileRole(part.FormName()), part)
	})
	if err != nil {
		return err
	}
	setup.Choose(c, change.Choices)
	// A competition that has a name can be made, or corrected, without files.
	if !intake.Empty() || c.Name == "" {
		err = intake.Finish()
	}
	return cmp.Or(err, setup.ChangeRoles(c.Files, change.Roles))
}

func (s *server) receiveField(ctx context.Context, field string, content io.Reader, c *store.Competition, choices *api.CompetitionChange) error {
	text, err := io.ReadAll(io.LimitReader(content, maxFieldBytes+1))
	if err != nil {
		return err
	}
	if len(text) > maxFieldBytes {
		return invalid("the field %q is longer than %s; send a file with its file name", field, humanize.IBytes(maxFieldBytes))
	}
	switch value := string(text); field {
	case "name":
		if value != "" {
			// Refused here, a taken name does not cost the whole upload.
			return s.claimName(ctx, c, value)
		}
	case "id_column":
		choices.IDColumn = &value
	case "target":
		choices.Target = value
	case "task":
		choices.Task = metric.Task(value)
	case "metric":
		choices.Metric = value
		// Refused here, a wrong metric does not cost the whole upload either.
		return setup.CheckChoices(choices.Choices)
	case "roles", "renames", "joins":
		decoder := json.NewDecoder(strings.NewReader(value))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(map[string]any{"roles": &choices.Roles, "renames": &choices.Renames, "joins": &choices.Joins}[field]); err != nil {
			return invalid("the field %q is not the JSON object that it should be: %w", field, err)
		}
	case string(table.Categorical), string(table.Text):
		if choices.Kinds == nil {
			choices.Kinds = map[string]table.Kind{}
		}
		for column := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' }) {
			choices.Kinds[strings.TrimSpace(column)] = table.Kind(field)
		}
	default:
		return invalid("unknown field %q; there are name, id_column, target, task, metric, categorical, text, roles, renames and joins, and files need a file name", field)
	}
	return nil
}

func (s *server) claimName(ctx context.Context, c *store.Competition, name string) error {
	name, err := checkName(name)
	if err != nil {
		return err
	}
	free, err := s.freeName(ctx, name)
	if err == nil && free != name && name != c.Name {
		return store.NameTaken("competition", name)
	}
	c.Name = name
	return err
}

// freeName numbers a competition's name if it is taken.
func (s *server) freeName(ctx context.Context, wanted string) (string, error) {
	competitions, err := s.store.Competitions(ctx)
	name := wanted
	for number := 2; slices.ContainsFunc(competitions, func(c store.Competition) bool { return c.Name == name }); number++ {
		name = fmt.Sprintf("%s %d", wanted, number)
	}
	return name, err
}

func (s *server) createCompetition(ctx context.Context, input *struct {
	Ready bool `query:"ready" doc:"Refuse a competition that would need a correction, instead of keeping it."`
	Upload
}) (*api.CompetitionDetail, error) {
	return s.newCompetition(ctx, input.Ready, func(intake *setup.Intake, c *store.Competition) error {
		return s.receive(ctx, &input.Upload, intake, c)
	})
}

// newCompetition saves a competition whose files and choices come from gather.
func (s *server) newCompetition(ctx context.Context, ready bool, gather func(*setup.Intake, *store.Competition) error) (*api.CompetitionDetail, error) {
	batch := s.store.NewBatch()
	defer batch.Close()
	c := new(store.Competition)
	intake := setup.NewIntake(s.store, batch, c)
	if err := gather(intake, c); err != nil {
		return nil, err
	}
	if err := reader.Configure(ctx, s.store, batch, c); err != nil {
		return nil, err
	}
	if ready && c.Problem != "" {
		return nil, invalid("%s (a target, id, task, metric or role that is given overrules what is inferred)", c.Problem)
	}
	if c.Name == "" {
		suggestion, _ := checkName(cmp.Or(intake.Title, strings.Join(c.Data.Targets, ", ")))
		var err error
		if c.Name, err = s.freeName(ctx, cmp.Or(suggestion, "Competition")); err != nil {
			return nil, err
		}
	}
	return s.saveCompetition(ctx, c)
}

func (s *server) addFiles(ctx context.Context, input *uploadTo) (*api.CompetitionDetail, error) {
	defer s.lock(input.ID)()
	c, err := s.store.Competition(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	batch := s.store.NewBatch()
	defer batch.Close()
	if err := s.receive(ctx, &input.Upload, setup.NewIntake(s.store, batch, c), c); err != nil {
		return nil, err
	}
	if err := s.reconfigure(ctx, batch, c); err != nil {
		return nil, err
	}
	return s.saveCompetition(ctx, c)
}

func (s *server) createSample(ctx context.Context, _ *struct{}) (*api.CompetitionDetail, error) {
	c, err := s.newCompetition(ctx, false, setup.AddSample)
	if err != nil {
		return nil, err
	}
	request := api.NewRuns{Grid: map[string][]any{"border_count": {8, 32, 254}}}
	for _, device := range s.workers.Pools() {
		request.Devices = append(request.Devices, device.ID)
	}
	if _, err := s.queueRuns(ctx, c.ID, request); err != nil {
		return nil, err
	}
	return s.competitionDetail(ctx, c.ID)
}
