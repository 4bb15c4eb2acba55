// Package reader reads uploaded tables in a child process, so that one too large for memory cannot take the server down.
package reader

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"podium/server/setup"
	"podium/store"
)

// Command is the argument with which the program must call Serve.
const Command = "read"

// An order is what a child is given on its standard input.
type order struct {
	Job     string
	Request json.RawMessage
	Folders folders
}

// An answer is what it leaves on its standard output.
type answer struct {
	Result  json.RawMessage
	Error   string
	Refused bool
}

// folders are where a child finds the store's files, and where it leaves those that it makes. Both name them by hash.
type folders struct{ Stored, Made string }

func (f folders) Path(hash string) string {
	if made := filepath.Join(f.Made, hash); exists(made) {
		return made
	}
	return filepath.Join(f.Stored, hash)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (f folders) Put(content io.Reader) (hash string, size int64, err error) {
	file, err := os.CreateTemp(f.Made, "")
	if err != nil {
		return "", 0, err
	}
	digest := sha256.New()
	size, err = io.Copy(io.MultiWriter(file, digest), content)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", 0, err
	}
	hash = hex.EncodeToString(digest.Sum(nil))
	return hash, size, os.Rename(file.Name(), filepath.Join(f.Made, hash))
}

// Serve is the child: it does one job. It ends early if its input closes, as that does even when the server is killed.
func Serve() error {
	var o order
	if err := json.NewDecoder(os.Stdin).Decode(&o); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	// Linux then picks this process when memory runs out.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	work, known := jobs[o.Job]
	if !known {
		return fmt.Errorf("there is no job %q; restart the server if the program was replaced", o.Job)
	}
	var a answer
	var err error
	if a.Result, err = work(o.Folders, o.Request); err != nil {
		a = answer{Error: err.Error(), Refused: errors.As(err, new(setup.Refusal))}
	}
	return json.NewEncoder(os.Stdout).Encode(a)
}

// call has a child do a job, and puts the files that it made into a batch, which is nil for a job that makes none.
func call(ctx context.Context, records *store.Store, batch *store.Batch, job string, request, result any) (err error) {
	o := order{Job: job, Folders: folders{Stored: filepath.Dir(records.Path("any"))}}
	if o.Request, err = json.Marshal(request); err != nil {
		return err
	}
	if o.Folders.Made, err = os.MkdirTemp(records.Scratch(), "read"); err != nil {
		return err
	}
	defer os.RemoveAll(o.Folders.Made)
	a, err := run(ctx, o)
	switch {
	case err != nil:
		return err
	case a.Refused:
		return setup.Refusal{Cause: errors.New(a.Error)}
	case a.Error != "":
		return errors.New(a.Error)
	}
	made, err := os.ReadDir(o.Folders.Made)
	for _, entry := range made {
		err = cmp.Or(err, keep(batch, filepath.Join(o.Folders.Made, entry.Name())))
	}
	return cmp.Or(err, json.Unmarshal(a.Result, result))
}

func keep(batch *store.Batch, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, _, err = batch.Put(file)
	return err
}

func run(ctx context.Context, o order) (a answer, err error) {
	program, err := os.Executable()
	if err != nil {
		return a, err
	}
	var output, complaints bytes.Buffer
	command := exec.CommandContext(ctx, program, Command)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), "TMPDIR="+filepath.Dir(o.Folders.Made)), &output, &complaints
	input, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return a, err
	}
	// A child that does not take its order has died, which Wait reports.
	_ = json.NewEncoder(input).Encode(o)
	if err = command.Wait(); err == nil {
		return a, json.Unmarshal(output.Bytes(), &a)
	}
	status, _ := command.ProcessState.Sys().(syscall.WaitStatus)
	switch lastWords, _, _ := strings.Cut(complaints.String(), "\n"); {
	case ctx.Err() != nil:
		return a, ctx.Err()
	case status.Signal() == syscall.SIGKILL || strings.Contains(lastWords, "out of memory") || strings.Contains(lastWords, "cannot allocate memory"):
		return a, setup.Refusal{Cause: errors.New("memory ran out while the tables were read, and nothing was changed; " +
			"leave a large side table unused, or use fewer rows or columns")}
	default:
		return a, fmt.Errorf("the process that reads the tables died: %.300s", cmp.Or(lastWords, err.Error()))
	}
}
