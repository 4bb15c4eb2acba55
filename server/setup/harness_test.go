package setup_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"podium/server/setup"
	"podium/store"
	"podium/trainer/folds"
	"podium/trainer/table"
)

// A folder keeps files by hash, as the store does.
type folder string

func (f folder) Path(hash string) string { return filepath.Join(string(f), hash) }

func (f folder) Put(content io.Reader) (string, int64, error) {
	all, err := io.ReadAll(content)
	if err != nil {
		return "", 0, err
	}
	hash := fmt.Sprintf("%x", sha256.Sum256(all))
	return hash, int64(len(all)), os.WriteFile(f.Path(hash), all, 0o600)
}

// files has contents by name.
type files map[string]string

type competition struct {
	store.Competition
	t      *testing.T
	folder folder
}

func newCompetition(t *testing.T) *competition {
	return &competition{t: t, folder: folder(t.TempDir())}
}

// add uploads files and configures the competition, which then counts as saved.
func (c *competition) add(added files) error {
	for _, name := range slices.Sorted(maps.Keys(added)) {
		hash, size, err := c.folder.Put(strings.NewReader(added[name]))
		c.must(err)
		c.Files = append(c.Files, store.CompetitionFile{Name: name, Role: store.Unused, Inferred: true, Hash: hash, Bytes: size})
	}
	err := setup.Configure(c.folder, c.folder, &c.Competition)
	c.ID = 1
	for i := range c.Files {
		c.Files[i].ID = int64(i + 1)
	}
	return err
}

func imported(t *testing.T, all files) *competition {
	t.Helper()
	c := newCompetition(t)
	if c.must(c.add(all)); c.Problem != "" {
		t.Fatalf("problem: %s; roles: %s", c.Problem, c.roles())
	}
	return c
}

func (c *competition) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// roles lists the files in order of upload, each with its role and any keys, order and time limit.
func (c *competition) roles() string {
	var roles []string
	for _, file := range c.Files {
		name, _, _ := strings.Cut(file.Name, ".")
		role := name + "=" + string(file.Role)
		if link := file.Survey.Join; link != nil {
			for _, key := range link.Keys {
				role += ":" + key.Side
			}
			if link.Order != nil && *link.Order != "" {
				role += "/" + *link.Order
			}
			if link.Before != nil && *link.Before != "" {
				role += "<" + *link.Before
			}
		}
		roles = append(roles, role)
	}
	return strings.Join(roles, " ")
}

func (c *competition) tables() (train, test *table.Table) {
	train, err := setup.ReadTrain(c.folder.Path(c.Data.Train), "train", c.Data)
	c.must(err)
	test, err = setup.ReadTest(c.folder.Path(c.Data.Test), "test", c.Data, train)
	c.must(err)
	return train, test
}

func (c *competition) features() (names []string) {
	for _, column := range c.Survey.Columns {
		if column.Role == "feature" {
			names = append(names, column.Name)
		}
	}
	return names
}

func (c *competition) wantNotice(part string) {
	c.t.Helper()
	if all := strings.Join(c.Survey.Notices, "\n"); !strings.Contains(all, part) {
		c.t.Errorf("no notice has %q:\n%s", part, all)
	}
}

// csv has a header, and a line of cells for each number from first up to end.
func csv(header string, first, end int, cells func(i int) []any) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	for i := first; i < end; i++ {
		text.WriteString(strings.ReplaceAll(fmt.Sprintln(cells(i)...), " ", ","))
	}
	return text.String()
}

// cells returns some rows of a column as text.
func cells(t *table.Table, name string, rows ...int) string {
	var all []string
	for _, row := range rows {
		all = append(all, t.Column(name).String(row))
	}
	return strings.Join(all, "|")
}

func (c *competition) splits() []folds.Split {
	frozen, err := os.ReadFile(c.folder.Path(c.FoldSchemes[0].Hash))
	c.must(err)
	splits, err := folds.Decode(frozen)
	c.must(err)
	return splits
}
