package store

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// A Tracker saves what clients log. Changes that arrive while one commit is on its way to the disk share the next,
// and wake nobody who waits on Changed.
type Tracker struct {
	store *Store

	mutex      sync.Mutex
	waiting    []*pendingChange
	committing bool
	committed  Signal
}

// NewTracker returns a tracker that all of a server's requests should share.
func (s *Store) NewTracker() *Tracker { return &Tracker{store: s} }

type pendingChange struct {
	apply func(*transaction) error
	done  bool
	err   error
}

// together returns once a change is durable or refused. The first caller to find no commit going leads the next one.
func (t *Tracker) together(apply func(*transaction) error) error {
	change := &pendingChange{apply: apply}
	t.mutex.Lock()
	t.waiting = append(t.waiting, change)
	for t.committing && !change.done {
		committed := t.committed.Next()
		t.mutex.Unlock()
		<-committed
		t.mutex.Lock()
	}
	var group []*pendingChange
	if !change.done {
		group, t.waiting, t.committing = t.waiting, nil, true
	}
	t.mutex.Unlock()
	if group != nil {
		t.lead(group)
	}
	return change.err
}

func (t *Tracker) lead(group []*pendingChange) {
	// What the others get if a change panics.
	err := errors.New("the commit broke off")
	defer func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		for _, change := range group {
			if change.done = true; change.err == nil {
				change.err = err
			}
		}
		t.committing = false
		t.committed.Raise()
	}()
	// No request's context: one client's leaving must not undo the others' changes.
	err = t.store.commit(context.Background(), func(tx *transaction) error {
		if len(group) == 1 {
			return group[0].apply(tx)
		}
		for _, change := range group {
			if err := tx.Exec("SAVEPOINT change").Error; err != nil {
				return err
			}
			end := "RELEASE change"
			if change.err = change.apply(tx); change.err != nil {
				end = "ROLLBACK TO change"
			}
			if err := tx.Exec(end).Error; err != nil {
				return err
			}
		}
		return nil
	})
}

// A Key is how clients know a run or a model. The salt keeps an id that a notebook remembers from another
// workspace from reaching a record of this one. Runs that were not logged have NoSalt.
type Key struct {
	Salt string
	ID   int64
}

// NoSalt is the salt of Podium's own runs, whose keys are thus their ids after some zeros.
const NoSalt = "0000000000000000"

// String gives 32 hexadecimal digits, as MLflow's ids have. The last 16 are the id in decimal.
func (k Key) String() string { return fmt.Sprintf("%s%016d", k.Salt, k.ID) }

// ParseKey undoes String. Any other text gives a key that names nothing.
func ParseKey(text string) Key {
	if len(text) != 2*len(NoSalt) || strings.Trim(text, "0123456789abcdef") != "" {
		return Key{}
	}
	id, _ := strconv.ParseInt(text[len(NoSalt):], 10, 64)
	return Key{Salt: text[:len(NoSalt)], ID: id}
}

// among is a condition that a column holds one of some ids. Several are spelt out, since a query takes only so many
// arguments. One is an argument, so that its statement is prepared once.
func among(column string, ids []int64) clause.Expr {
	if len(ids) == 1 {
		return gorm.Expr(column+" = ?", ids[0])
	}
	text := []byte(column + " IN (NULL")
	for _, id := range ids {
		text = strconv.AppendInt(append(text, ','), id, 10)
	}
	return gorm.Expr(string(text) + ")")
}

// eachRow scans a query's rows into some variables, one row after another. It is several times as fast as gorm's Find.
func eachRow(query *gorm.DB, into []any, visit func()) error {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}
