package mlflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/gin-gonic/gin"

	"podium/store"
)

const (
	// artifactScheme makes the client send artifacts to the tracking server, under artifactPrefix.
	artifactScheme = "mlflow-artifacts:/"
	artifactPrefix = "/api/2.0/mlflow-artifacts/artifacts"
	maxPathBytes   = 1024
)

// imageTypes lists the artifacts that a page may show as images. In an image, an SVG's scripts do not run.
var imageTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp", ".svg": "image/svg+xml",
}

// ownArtifacts are the results of Podium's own runs, by role.
var ownArtifacts = []store.Pair{
	{Key: store.ModelFile, Value: "model.podium"}, {Key: store.OutOfFoldFile, Value: "oof.csv"},
	{Key: store.SubmissionFile, Value: "submission.csv"}, {Key: store.TestFile, Value: "test.csv"},
}

// IsImage says whether an artifact is served as an image.
func IsImage(name string) bool { return imageTypes[strings.ToLower(path.Ext(name))] != "" }

// ArtifactURL returns the path on the server from which an artifact downloads.
func ArtifactURL(competition int64, folder store.Folder, name string) string {
	return (&url.URL{Path: artifactPrefix + "/" + rootOf(competition, folder) + "/" + name}).EscapedPath()
}

func rootOf(competition int64, folder store.Folder) string {
	if folder.OfModel {
		return fmt.Sprintf("%d/models/%s/artifacts", competition, modelID(folder.Key))
	}
	return fmt.Sprintf("%d/%s/artifacts", competition, folder.Key)
}

// A place is a path in the folder of a run or model that exists.
type place struct {
	store.Folder
	path string
}

// locate undoes rootOf, for a path that may go on below the root.
func (s *service) locate(ctx context.Context, full string) (at place, err error) {
	names := slices.DeleteFunc(strings.Split(full, "/"), func(name string) bool { return name == "" || name == "." })
	if len(full) > maxPathBytes || !utf8.ValidString(full) || slices.Contains(names, "..") ||
		strings.ContainsFunc(full, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		return at, invalid("the artifact path %.100q must be one line of at most %d bytes, without .. or a backslash", full, maxPathBytes)
	}
	if at.OfModel = len(names) > 1 && names[1] == "models"; at.OfModel {
		names = slices.Delete(names, 1, 2)
	}
	if len(names) < 3 || names[2] != "artifacts" {
		return at, invalid("the artifact path %.100q is not in the folder of a run or a model", full)
	}
	at.Key, at.path = modelKey(names[1]), strings.Join(names[3:], "/")
	competition, err := s.competitionHolding(ctx, at.Folder)
	if err == nil && names[0] != strconv.FormatInt(competition, 10) {
		err = fmt.Errorf("the folder %.100q %w", full, store.ErrNotFound)
	}
	return at, err
}

func (s *service) competitionHolding(ctx context.Context, folder store.Folder) (int64, error) {
	if folder.OfModel {
		m, err := s.store.LoggedModel(ctx, folder.Key, true)
		if err != nil {
			return 0, err
		}
		return m.CompetitionID, nil
	}
	r, err := s.store.TrackedRun(ctx, folder.Key, store.RunParts{})
	if err != nil {
		return 0, err
	}
	return r.CompetitionID, nil
}

// artifactsAt lists by path the artifacts at a place or below it.
func (s *service) artifactsAt(ctx context.Context, at place) (artifacts []store.Artifact, err error) {
	if at.Salt != store.NoSalt {
		return s.store.Artifacts(ctx, at.Folder, at.path)
	}
	r, err := s.store.Run(ctx, at.ID)
	if err != nil {
		return nil, err
	}
	for _, own := range ownArtifacts {
		if hash := r.File(own.Key); hash != "" && (at.path == "" || at.path == own.Value) {
			info, err := os.Stat(s.store.Path(hash))
			if err != nil {
				return nil, err
			}
			artifacts = append(artifacts, store.Artifact{Path: own.Value, Hash: hash, Bytes: info.Size()})
		}
	}
	return artifacts, nil
}

func (s *service) artifactRoutes(engine *gin.Engine, tracking gin.IRoutes) {
	atPath := func(handle func(*gin.Context, place) error) gin.HandlerFunc {
		return func(c *gin.Context) {
			at, err := s.locate(c.Request.Context(), c.Param("path"))
			if err == nil {
				err = handle(c, at)
			}
			if err != nil {
				fail(c, err)
			}
		}
	}
	engine.PUT(artifactPrefix+"/*path", atPath(s.upload))
	engine.Match([]string{http.MethodGet, http.MethodHead}, artifactPrefix+"/*path", atPath(s.download))
	engine.DELETE(artifactPrefix+"/*path", atPath(func(c *gin.Context, at place) error {
		return acknowledge(c, s.tracker.DeleteArtifacts(at.Folder, at.path))
	}))
	route(engine, "GET "+artifactPrefix, func(ctx context.Context, request *struct{ Path string }) (object, error) {
		return s.list(ctx, request.Path, "")
	})
	route(tracking, "GET artifacts/list", func(ctx context.Context, request *struct {
		OfRun
		Path string
	}) (object, error) {
		return s.listFrom(ctx, store.Folder{Key: request.key()}, request.Path)
	})
	route(tracking, "GET logged-models/:model_id/artifacts/directories", func(ctx context.Context, request *struct {
		ID   string `json:"model_id"`
		Path string `json:"artifact_directory_path"`
	}) (object, error) {
		return s.listFrom(ctx, store.Folder{Key: modelKey(request.ID), OfModel: true}, request.Path)
	})
	// On these very words the client sends the file whole.
	engine.POST("/api/2.0/mlflow-artifacts/mpu/*path", func(c *gin.Context) {
		fail(c, &refusal{http.StatusNotImplemented, "NOT_IMPLEMENTED", "Multipart upload is not supported for the current artifact repository"})
	})
}

func acknowledge(c *gin.Context, err error) error {
	if err == nil {
		c.JSON(http.StatusOK, object{})
	}
	return err
}

type fileInfo struct {
	Path  string `json:"path"`
	IsDir bool   `json:"is_dir"`
	Size  *int64 `json:"file_size,omitempty"`
}

// list names what lies directly in a folder, each after a prefix. A file, or a path with nothing, has an empty list.
func (s *service) list(ctx context.Context, full, prefix string) (object, error) {
	at, err := s.locate(ctx, full)
	if err != nil {
		return nil, err
	}
	artifacts, err := s.artifactsAt(ctx, at)
	var files []fileInfo
	for _, artifact := range artifacts {
		name, _, isDir := strings.Cut(strings.TrimPrefix(artifact.Path[len(at.path):], "/"), "/")
		if file := (fileInfo{Path: path.Join(prefix, name), IsDir: isDir}); isDir {
			files = append(files, file)
		} else if file.Size = &artifact.Bytes; name != "" {
			files = append(files, file)
		}
	}
	return withList(object{}, "files", slices.Compact(files)), err
}

// listFrom lists with paths from the root of a folder.
func (s *service) listFrom(ctx context.Context, folder store.Folder, below string) (object, error) {
	competition, err := s.competitionHolding(ctx, folder)
	if err != nil {
		return nil, err
	}
	root := rootOf(competition, folder)
	reply, err := s.list(ctx, root+"/"+below, below)
	if err == nil {
		reply["root_uri"] = artifactScheme + root
	}
	return reply, err
}

func (s *service) upload(c *gin.Context, at place) error {
	tooLarge := invalid("an artifact can be at most %s", humanize.IBytes(uint64(s.maxArtifactBytes)))
	if c.Request.ContentLength > s.maxArtifactBytes {
		return tooLarge
	}
	if at.path == "" {
		return invalid("an artifact needs a name")
	}
	files := s.store.NewBatch()
	defer files.Close()
	hash, size, err := files.Put(http.MaxBytesReader(c.Writer, c.Request.Body, s.maxArtifactBytes))
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return tooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return invalid("the upload of %q broke off", at.path)
	case err != nil:
		return err
	}
	return acknowledge(c, s.tracker.PutArtifact(at.Folder, store.Artifact{Path: at.path, Hash: hash, Bytes: size}))
}

// download never lets a browser open an artifact as a page, which would have the dashboard's origin.
func (s *service) download(c *gin.Context, at place) error {
	artifacts, err := s.artifactsAt(c.Request.Context(), at)
	if err != nil {
		return err
	}
	if len(artifacts) == 0 || artifacts[0].Path != at.path {
		return fmt.Errorf("the artifact %q %w", at.path, store.ErrNotFound)
	}
	file, err := os.Open(s.store.Path(artifacts[0].Hash))
	if err != nil {
		return err
	}
	defer file.Close()
	c.Header("Content-Type", cmp.Or(imageTypes[strings.ToLower(path.Ext(at.path))], "application/octet-stream"))
	c.Header("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(at.path)}))
	c.Header("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	c.Header("Cache-Control", "no-cache")
	c.Header("ETag", `"`+artifacts[0].Hash+`"`)
	http.ServeContent(c.Writer, c.Request, "", time.Time{}, file)
	return nil
}
