package store

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"gorm.io/gorm"
)

// An Artifact is a file that a client has logged for a run or for a model.
type Artifact struct {
	ID                   int64
	RunID, LoggedModelID *int64
	// Path is only a name, with slashes between folders. The content lies under Hash.
	Path, Hash string
	Bytes      int64
}

// A Folder is the artifacts of a logged run, or of a model.
type Folder struct {
	Key
	OfModel bool
}

// under selects the artifacts at a path or below it. The empty path is the whole folder.
func (f Folder) under(db *gorm.DB, path string) *gorm.DB {
	column := "run_id"
	if f.OfModel {
		column = "logged_model_id"
	}
	db = db.Model(&Artifact{}).Where(column+" = ?", f.ID)
	if path == "" {
		return db
	}
	// Zero is the character after the slash.
	return db.Where("path >= ? AND path < ? AND (path = ? OR path > ?)", path, path+"0", path, path+"/")
}

// open refuses a folder that cannot be changed.
func (tx *transaction) open(folder Folder) error {
	if !folder.OfModel {
		return tx.hear(folder.Key)
	}
	_, err := findModel(tx.Select("id"), folder.Key)
	return err
}

// Artifacts lists by path the artifacts at a path or below it.
func (s *Store) Artifacts(ctx context.Context, folder Folder, path string) (artifacts []Artifact, err error) {
	err = folder.under(s.read(ctx), path).Order("path").Find(&artifacts).Error
	return artifacts, err
}

// PutArtifact names a file of an open batch, in place of any that had its path.
func (t *Tracker) PutArtifact(folder Folder, artifact Artifact) error {
	if folder.OfModel {
		artifact.LoggedModelID = &folder.ID
	} else {
		artifact.RunID = &folder.ID
	}
	return t.replaceArtifacts(folder, artifact.Path, func(tx *transaction, replaced []Artifact) error {
		var folders []string
		for parent := path.Dir(artifact.Path); parent != "."; parent = path.Dir(parent) {
			folders = append(folders, parent)
		}
		var files int64
		if err := folder.under(tx.DB, "").Where("path IN ?", folders).Count(&files).Error; err != nil {
			return err
		}
		if files > 0 || len(replaced) > 0 && replaced[0].Path != artifact.Path {
			return Conflict(fmt.Sprintf("the artifact %q would make one name both a file and a folder", artifact.Path))
		}
		return tx.Create(&artifact).Error
	})
}

// DeleteArtifacts deletes for good the artifacts at a path or below it.
func (t *Tracker) DeleteArtifacts(folder Folder, path string) error {
	return t.replaceArtifacts(folder, path, func(*transaction, []Artifact) error { return nil })
}

func (t *Tracker) replaceArtifacts(folder Folder, path string, add func(tx *transaction, replaced []Artifact) error) error {
	predicts := PredictionRole(path) != ""
	err := t.together(func(tx *transaction) error {
		var replaced []Artifact
		if err := errors.Join(tx.open(folder), folder.under(tx.DB, path).Find(&replaced).Error); err != nil {
			return err
		}
		for _, artifact := range replaced {
			tx.released, predicts = append(tx.released, artifact.Hash), predicts || PredictionRole(artifact.Path) != ""
		}
		err := errors.Join(folder.under(tx.DB, path).Delete(&Artifact{}).Error, add(tx, replaced))
		if predicts = predicts && !folder.OfModel; err != nil || !predicts {
			return err
		}
		return tx.Exec("UPDATE logbooks SET unscored = unscored + 1 WHERE run_id = ?", folder.ID).Error
	})
	if predicts {
		t.store.changes.Raise()
	}
	return err
}

// PredictionRole returns OutOfFoldFile or TestFile for an artifact that is a table of that name, or else an empty string.
func PredictionRole(artifact string) string {
	stem, extension, _ := strings.Cut(strings.TrimSuffix(strings.ToLower(path.Base(artifact)), ".gz"), ".")
	isTable := extension == "" || extension == "csv" || extension == "tsv" || extension == "parquet" || extension == "pq"
	if isTable && (stem == OutOfFoldFile || stem == TestFile) {
		return stem
	}
	return ""
}
