// Package setup turns uploaded files into a competition that can be trained on.
package setup

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode"

	"podium/store"
	"podium/trainer/table"
)

// Limits on what one competition brings.
const (
	MaxFiles         = 200
	MaxUnpackedBytes = table.MaxUnpackedBytes

	// Kaggle's archives may hold one more level of them.
	maxArchiveDepth = 2
	mostSkipped     = 8
	maxNameBytes    = 255
)

// A Refusal is an error that the user's files or choices caused, and not the machine.
type Refusal struct{ Cause error }

func (r Refusal) Error() string { return r.Cause.Error() }
func (r Refusal) Unwrap() error { return r.Cause }

func refuse(format string, arguments ...any) error { return Refusal{fmt.Errorf(format, arguments...)} }

// An Intake adds the files of one upload to a competition.
type Intake struct {
	// Title is the name of the first archive that held several tables.
	Title string

	store       *store.Store
	batch       *store.Batch
	competition *store.Competition
	added       []store.CompetitionFile
	skipped     []string
	offered     int
	// unpacked is what the archives hold, and received the size of the upload.
	unpacked, received int64
}

// NewIntake stores files in a batch, for a competition that is not changed until Finish.
func NewIntake(records *store.Store, batch *store.Batch, competition *store.Competition) *Intake {
	return &Intake{store: records, batch: batch, competition: competition}
}

// Add stores a file, or the tables in it if it is a zip archive. Anything but a role means "infer it".
func (in *Intake) Add(name string, role store.FileRole, content io.Reader) error {
	if in.offered++; !slices.Contains(Roles, role) {
		role = ""
	}
	return in.add(name, role, content, 0)
}

func (in *Intake) add(name string, role store.FileRole, content io.Reader, depth int) error {
	if name = FlatName(name); len(name) > maxNameBytes {
		return refuse("a file's name can have at most %d bytes: %.40q...", maxNameBytes, name)
	}
	if len(in.competition.Files)+len(in.added) >= MaxFiles {
		return refuse("a competition can have at most %d files", MaxFiles)
	}
	hash, size, err := in.batch.Put(content)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if depth == 0 {
		in.received += size
	}
	// With a role, an archive is one table, which the reader unpacks.
	if role == "" && depth < maxArchiveDepth && strings.EqualFold(path.Ext(name), ".zip") {
		return in.unpack(name, hash, depth+1)
	}
	in.added = append(in.added, store.CompetitionFile{Name: name, Role: role, Hash: hash, Bytes: size})
	return nil
}

// unpack stores an archive's tables by hash, so their paths in it are never used.
func (in *Intake) unpack(name, hash string, depth int) error {
	archive, err := zip.OpenReader(in.store.Path(hash))
	if err != nil {
		return refuse("%s is damaged or is not a zip archive: %w", name, err)
	}
	defer archive.Close()
	entries := slices.DeleteFunc(slices.Clone(archive.File), func(entry *zip.File) bool { return !IsTable(baseName(entry.Name)) })
	for _, entry := range archive.File {
		if base := baseName(entry.Name); IsSkipped(base) && len(in.skipped) < mostSkipped {
			in.skipped = append(in.skipped, fmt.Sprintf("%.60s", base))
		}
	}
	if len(entries) > MaxFiles {
		return refuse("%s holds %d tables, and a competition can have at most %d files", name, len(entries), MaxFiles)
	}
	for _, entry := range entries {
		// The zip reader fails an entry that outgrows the size it declared.
		in.unpacked += int64(min(entry.UncompressedSize64, MaxUnpackedBytes+1))
		if err := table.CheckUnpacked(in.unpacked, in.received); err != nil {
			return refuse("%s: %w", name, err)
		}
	}
	if len(entries) > 1 {
		in.Title = cmp.Or(in.Title, strings.TrimSuffix(name, path.Ext(name)))
	}
	for _, entry := range entries {
		content, err := entry.Open()
		if err != nil {
			return refuse("%s: %q: %w", name, entry.Name, err)
		}
		err = in.add(entry.Name, "", entryReader{content}, depth)
		content.Close()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// entryReader blames the archive for its errors, so that they are told apart from the disk's.
type entryReader struct{ io.Reader }

func (r entryReader) Read(buffer []byte) (int, error) {
	n, err := r.Reader.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		err = refuse("the archive is damaged: %w", err)
	}
	return n, err
}

// Empty says whether no file has been added.
func (in *Intake) Empty() bool { return in.offered == 0 }

// Finish hands the new files to the competition. Each takes the place of any older file with its name or its chosen role.
func (in *Intake) Finish() error {
	if len(in.added) == 0 {
		return refuse("the upload has no table; add CSV or Parquet files, or a zip archive of them")
	}
	c := in.competition
	older := len(c.Files)
	c.Survey.Skipped = append(c.Survey.Skipped, in.skipped[:min(len(in.skipped), mostSkipped-len(c.Survey.Skipped))]...)
	for _, f := range in.added {
		f.Inferred = f.Role == ""
		for i := range c.Files[:older] {
			if old := &c.Files[i]; old.Name == f.Name {
				if f.Role == "" && old.Role != store.Unused {
					f.Role, f.Inferred = old.Role, old.Inferred
				}
				old.Role, old.Inferred = store.Unused, false
			}
		}
		assign(c.Files, &f, cmp.Or(f.Role, store.Unused))
		c.Files = append(c.Files, f)
	}
	return nil
}

// FlatName drops a path's folders, but keeps what they say of the file: train/features.csv becomes train_features.csv.
func FlatName(name string) string {
	base, folder := baseName(name), baseName(strings.TrimRight(name[:strings.LastIndexAny(name, `/\`)+1], `/\`))
	if partOfName(base) == "" && partOfName(folder) != "" && subject(folder) == "" && roleOfName(base) != store.SampleSubmission {
		return string(partOfName(folder)) + "_" + base
	}
	return base
}

// baseName drops a name's folders, and whatever would not stay plain text in a message.
func baseName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, name[strings.LastIndexAny(name, `/\`)+1:])
}

// IsTable says whether a file in a folder or an archive may hold tables, by its name.
func IsTable(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	return !strings.HasPrefix(name, ".") && slices.Contains([]string{".csv", ".tsv", ".txt", ".parquet", ".pq", ".zip"}, path.Ext(name))
}

// IsSkipped says whether a file in a folder or an archive is no table, and yet one that its user can see.
func IsSkipped(name string) bool {
	return name != "" && !strings.HasPrefix(name, ".") && !IsTable(name)
}

// SuggestsTrain says whether a file is, by its name, likely to be or to hold the train table.
func SuggestsTrain(name string) bool {
	return roleOfName(name) == store.Train || roleOfName(name) == "" && strings.EqualFold(path.Ext(name), ".zip")
}
