package store

import (
	"archive/tar"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/klauspost/compress/zstd"
)

// Contents says what a backup holds.
type Contents struct {
	Files int
	// Bytes is the size of those files and of the records, unpacked.
	Bytes int64
	// Lost counts the files that a record names but the data folder lacked.
	Lost int
}

// Backup writes a workspace as it was at one moment, whether or not a server is using it, and changes nothing in it.
// The backup is a SQLite data folder in a tar archive, packed with Zstandard, also if the records are in PostgreSQL.
func Backup(ctx context.Context, folder, database string, to io.Writer) (Contents, error) {
	readers, err := openForBackup(ctx, folder, database)
	if err != nil {
		return Contents{}, fmt.Errorf("data folder %s: %w", folder, err)
	}
	defer readers.Close()
	packer, err := zstd.NewWriter(to, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		return Contents{}, err
	}
	b := &backup{folder: folder, archive: tar.NewWriter(packer), saved: map[string]bool{}}
	for finished := false; !finished && err == nil; {
		finished, err = b.trySnapshot(ctx, readers)
	}
	if err == nil {
		err = b.archive.Close()
	}
	return b.Contents, cmp.Or(err, packer.Close())
}

func openForBackup(ctx context.Context, folder, database string) (*sql.DB, error) {
	if database != "" && !isPostgres(database) {
		return nil, errNotAURL
	}
	engine := engineOf(cmp.Or(database, filepath.Join(folder, sqliteFile)))
	if err := engine.admit(folder); err != nil {
		return nil, err
	}
	id, unbound := os.ReadFile(filepath.Join(folder, bindingFile))
	if _, err := os.Stat(filepath.Join(folder, sqliteFile)); err != nil && unbound != nil {
		return nil, errors.New("it holds no workspace; name one with --data")
	}
	readers, err := engine.readers()
	if err != nil {
		return nil, err
	}
	if err := readers.PingContext(ctx); err != nil {
		return nil, errors.Join(err, readers.Close())
	}
	if database != "" && readers.QueryRowContext(ctx, "SELECT id FROM data_folder WHERE id = $1", string(id)).Scan(new(string)) != nil {
		return nil, errors.Join(errors.New("it belongs to another database; name that one with --database"), readers.Close())
	}
	return readers, nil
}

type backup struct {
	Contents
	folder  string
	archive *tar.Writer
	// saved has the files that were looked for: true if the archive has them.
	saved map[string]bool
}

// trySnapshot saves the files that the records now name, and then those records. A server may delete a file in between.
// The next try then has only new files to save, so it is quicker. A file that it names and lacks again is lost.
func (b *backup) trySnapshot(ctx context.Context, readers *sql.DB) (finished bool, err error) {
	snapshot, err := begin(ctx, readers)
	if err != nil {
		return false, err
	}
	defer snapshot.end()
	var schema int64
	if err := snapshot.QueryRowContext(ctx, "SELECT max(version_id) FROM goose_db_version").Scan(&schema); err != nil {
		return false, err
	}
	hashes, err := b.neededFiles(ctx, snapshot, schema)
	if err != nil {
		return false, err
	}
	finished, b.Lost = true, 0
	for _, hash := range hashes {
		saved, lookedFor := b.saved[hash]
		if saved {
			continue
		}
		err := cmp.Or(ctx.Err(), b.save("files/"+hash, filepath.Join(b.folder, "files", hash)))
		if b.saved[hash] = err == nil; err == nil {
			b.Files++
		} else if errors.Is(err, fs.ErrNotExist) {
			finished, b.Lost = finished && lookedFor, b.Lost+1
		} else {
			return false, err
		}
	}
	if !finished {
		return false, nil
	}
	return true, b.saveRecords(ctx, snapshot, schema)
}

func (b *backup) neededFiles(ctx context.Context, snapshot *side, schema int64) ([]string, error) {
	switch latest := latestSchema(); {
	case schema > latest:
		return nil, errNewerSchema(schema, latest)
	case schema == latest:
		return snapshot.texts(ctx, "SELECT DISTINCT hash FROM ("+namedFiles+") AS named WHERE hash <> ''")
	}
	// An older schema names its files in other ways, so all are taken, which is only right while none can change.
	lock := flock.New(filepath.Join(b.folder, "lock"))
	if free, err := lock.TryLock(); err != nil || !free {
		return nil, cmp.Or(err, errors.New("an older Podium is serving this folder; stop it first"))
	}
	hashes, err := fs.Glob(os.DirFS(filepath.Join(b.folder, "files")), "*")
	return slices.DeleteFunc(hashes, func(name string) bool { return storedHash("files/"+name) == "" }), errors.Join(err, lock.Unlock())
}

func (b *backup) saveRecords(ctx context.Context, snapshot *side, schema int64) error {
	scratch, err := os.MkdirTemp("", "podium-backup-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	engine := sqliteEngine{path: filepath.Join(scratch, sqliteFile)}
	db, err := engine.connect("_synchronous=OFF", 1)
	if err != nil {
		return err
	}
	fill := func() error {
		provider, err := schemaProvider(engine, db)
		if err != nil {
			return err
		}
		if _, err := provider.UpTo(ctx, schema); err != nil {
			return err
		}
		to, err := begin(ctx, db)
		if err != nil {
			return err
		}
		defer to.end()
		if err := copyRecords(ctx, snapshot, to); err != nil {
			return err
		}
		return to.Commit()
	}
	err = fill()
	if err == nil {
		// Closing would also move the log into the file, but keeps quiet if the disk is full.
		_, err = db.ExecContext(ctx, "PRAGMA journal_mode = DELETE")
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return b.save(sqliteFile, engine.path)
}

func (b *backup) save(name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := b.archive.WriteHeader(&tar.Header{Name: name, Size: info.Size(), Mode: 0o600, ModTime: info.ModTime()}); err != nil {
		return err
	}
	b.Bytes += info.Size()
	_, err = io.Copy(b.archive, file)
	return err
}
