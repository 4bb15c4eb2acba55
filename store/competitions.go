package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// A Competition is a set of files, how they are read, and the folds that its runs share.
type Competition struct {
	ID        int64
	Name      string
	CreatedAt time.Time
	// Problem says what must be corrected before a run can start.
	Problem             string
	TrainRows, TestRows int
	Data                Data    `gorm:"serializer:json"`
	Choices             Choices `gorm:"serializer:json"`
	Survey              Survey  `gorm:"serializer:json"`
	Files               []CompetitionFile
	// FoldSchemes starts with the default one.
	FoldSchemes []FoldScheme
	// NeverRun is not stored. Whoever sets it, from Store.NeverRun, lets setup replace the first folds.
	NeverRun bool `gorm:"-"`
	Trashable
}

// NoData is the Problem of a competition that has no train table.
const NoData = "it has no data yet; add its train and test files"

// WithoutData returns a competition that is ready to be saved, and gets its files later.
func WithoutData(name string) *Competition {
	return &Competition{Name: name, Problem: NoData, Data: Data{Task: metric.Regression, Metric: metric.Default(metric.Regression).Name}}
}

// Choices holds what the user has decided. The rest is inferred.
type Choices struct {
	IDColumn *string               `json:"id_column,omitempty" doc:"The id column, or an empty string for none."`
	Target   string                `json:"target,omitempty"`
	Targets  []string              `json:"targets,omitempty" doc:"Several targets, in place of target."`
	Task     metric.Task           `json:"task,omitempty" enum:"binary,multiclass,regression"`
	Metric   string                `json:"metric,omitempty"`
	Kinds    map[string]table.Kind `json:"kinds,omitempty" doc:"By column: numeric, categorical, text, date, date_day_first, date_month_first, or an empty string to infer it again."`
	Renames  map[string]string     `json:"renames,omitempty" doc:"By a column's name in test: its name in train, or an empty string to undo that."`
	Joins    map[string]Link       `json:"joins,omitempty" doc:"By file name. An empty object has the join inferred again."`
}

// A FileRole says what a file is to its competition.
type FileRole string

// The roles. A competition has at most one file in each, apart from the side tables and Unused.
const (
	Train            FileRole = "train"
	Test             FileRole = "test"
	SampleSubmission FileRole = "sample_submission"
	Solution         FileRole = "solution"
	Labels           FileRole = "labels"
	ExtraRows        FileRole = "extra_rows"
	Lookup           FileRole = "lookup"   // a side table with one row for each key
	Features         FileRole = "features" // a lookup by id
	History          FileRole = "history"  // a side table with many rows for each key
	Unused           FileRole = "unused"
)

// A CompetitionFile is an uploaded file. Its name is only ever shown.
type CompetitionFile struct {
	ID            int64      `json:"id"`
	CompetitionID int64      `json:"-"`
	Name          string     `json:"name"`
	Role          FileRole   `json:"role" enum:"train,test,sample_submission,solution,labels,extra_rows,lookup,features,history,unused"`
	Hash          string     `json:"hash" doc:"SHA-256 of the content."`
	Bytes         int64      `json:"bytes"`
	Inferred      bool       `json:"inferred" doc:"Whether the role was inferred, and not chosen."`
	Survey        FileSurvey `json:"survey" gorm:"serializer:json"`
}

// File returns the competition's file in a role, or nil.
func (c *Competition) File(role FileRole) *CompetitionFile { return FileWith(c.Files, role) }

// FileWith returns the first of some files that has a role, or nil.
func FileWith(files []CompetitionFile, role FileRole) *CompetitionFile {
	if i := slices.IndexFunc(files, func(file CompetitionFile) bool { return file.Role == role }); i >= 0 {
		return &files[i]
	}
	return nil
}

// A FoldScheme is a named division of train's rows, frozen in the file that Hash names.
type FoldScheme struct {
	ID            int64  `json:"id"`
	CompetitionID int64  `json:"-"`
	Name          string `json:"name"`
	folds.Scheme  `gorm:"embeddedPrefix:scheme_"`
	ValidatedRows int    `json:"validated_rows" doc:"Rows that some fold validates. The others stay out of scores."`
	Hash          string `json:"hash"`
	Trashable
}

// Competitions lists the competitions, newest first, without their surveys, files and fold schemes.
func (s *Store) Competitions(ctx context.Context) ([]Competition, error) {
	var competitions []Competition
	err := s.read(ctx).Omit("survey").Order("id DESC").Find(&competitions).Error
	return competitions, err
}

// Competition returns the whole of a competition.
func (s *Store) Competition(ctx context.Context, id int64) (*Competition, error) {
	inOrder := func(db *gorm.DB) *gorm.DB { return db.Order("id") }
	return find[Competition](s.read(ctx).Preload("Files", inOrder).Preload("FoldSchemes", inOrder), "competition", id)
}

// SaveCompetition creates or updates a competition, together with its files and fold schemes.
func (s *Store) SaveCompetition(ctx context.Context, competition *Competition) error {
	return s.write(ctx, func(tx *transaction) error {
		if err := tx.releaseFilesOf(competition.ID); err != nil {
			return err
		}
		if err := tx.Session(&gorm.Session{FullSaveAssociations: true}).Save(competition).Error; err != nil {
			return explainDuplicate(err, "competition", competition.Name)
		}
		if err := tx.keepDataFiles(competition); err != nil {
			return err
		}
		return tx.rescore("competition_id", competition.ID)
	})
}

// NeverRun says whether a competition has no run of any kind, not even in the trash.
func (s *Store) NeverRun(ctx context.Context, competition int64) (never bool, err error) {
	err = s.read(ctx).Raw("SELECT NOT EXISTS (SELECT 1 FROM runs WHERE competition_id = ?)", competition).Scan(&never).Error
	return never, err
}

// keepDataFiles names a competition's present tables, and lets go of the earlier ones that no run was made from.
func (tx *transaction) keepDataFiles(c *Competition) error {
	err := tx.Exec(`DELETE FROM data_files WHERE competition_id = ? AND NOT EXISTS (
		SELECT 1 FROM runs WHERE runs.competition_id = data_files.competition_id AND runs.data LIKE '%' || data_files.hash || '%')`, c.ID).Error
	for _, hash := range []string{c.Data.Train, c.Data.Test, c.Data.Extra} {
		if err == nil && hash != "" {
			err = tx.Exec("INSERT INTO data_files (competition_id, hash) VALUES (?, ?) ON CONFLICT DO NOTHING", c.ID, hash).Error
		}
	}
	return err
}

// DeleteCompetition moves a competition to the trash, with all that it holds.
func (s *Store) DeleteCompetition(ctx context.Context, id int64) error {
	return s.discard(ctx, TrashedCompetition, id)
}

func (tx *transaction) releaseFilesOf(competition int64) error {
	return tx.release(`SELECT hash FROM competition_files WHERE competition_id = ?
		UNION SELECT hash FROM data_files WHERE competition_id = ?
		UNION SELECT hash FROM fold_schemes WHERE competition_id = ?
		UNION SELECT hash FROM submissions WHERE competition_id = ?`, competition, competition, competition, competition)
}

// release marks the files that a query selects, to be deleted after the commit if nothing names them then.
func (tx *transaction) release(query string, arguments ...any) error {
	var hashes []string
	err := tx.Raw(query, arguments...).Scan(&hashes).Error
	tx.released = append(tx.released, hashes...)
	return err
}

// CreateFoldScheme adds a fold scheme to its competition.
func (s *Store) CreateFoldScheme(ctx context.Context, scheme *FoldScheme) error {
	return s.write(ctx, func(tx *transaction) error {
		if err := tx.Create(scheme).Error; err != nil {
			return explainDuplicate(err, "fold scheme", scheme.Name)
		}
		return tx.rescore("competition_id", scheme.CompetitionID)
	})
}

// DeleteFoldScheme moves a fold scheme to the trash, unless a run uses it or it is its competition's last.
func (s *Store) DeleteFoldScheme(ctx context.Context, id int64) error {
	return s.write(ctx, func(tx *transaction) error {
		scheme, err := find[FoldScheme](tx.DB, "fold scheme", id)
		if err != nil {
			return err
		}
		var runs, schemes int64
		if err := tx.Model(&Run{}).Where("fold_scheme_id = ?", id).Count(&runs).Error; err != nil {
			return err
		}
		if err := tx.Model(&FoldScheme{}).Where("competition_id = ?", scheme.CompetitionID).Count(&schemes).Error; err != nil {
			return err
		}
		switch {
		case runs > 0:
			return Conflict(fmt.Sprintf("fold scheme %q has runs; delete them first", scheme.Name))
		case schemes == 1:
			return Conflict(fmt.Sprintf("%q is the competition's only fold scheme; add another first", scheme.Name))
		}
		return tx.discard(TrashedFoldScheme, id)
	})
}
