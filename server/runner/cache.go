package runner

import (
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

const (
	cacheBytes    = 2 << 30
	cachePatience = 5 * time.Minute
	// tidyDelay is how long a worker idles before it hands its garbage back to the system.
	tidyDelay = 2 * time.Second
)

// A cache keeps what jobs have loaded for the jobs that follow. Past its budget it drops the least recently used
// entries that no job holds, and it drops them all once it has been idle for its patience.
type cache struct {
	budget   int64
	patience time.Duration

	mutex sync.Mutex
	// entries starts with the least recently used.
	entries    []*entry
	leases     int
	idleTimers []*time.Timer
}

type entry struct {
	key     string
	holders int
	bytes   int64

	loading sync.Mutex
	value   any
}

// A lease is a job's hold on the entries that it uses.
type lease struct {
	cache *cache
	held  []*entry
}

func (c *cache) lease() *lease {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, timer := range c.idleTimers {
		timer.Stop()
	}
	c.leases++
	return &lease{cache: c}
}

func (l *lease) end() {
	c := l.cache
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, e := range l.held {
		e.holders--
	}
	if c.leases--; c.leases == 0 {
		c.idleTimers = []*time.Timer{
			time.AfterFunc(tidyDelay, debug.FreeOSMemory),
			time.AfterFunc(c.patience, func() {
				c.shrink(-1)
				debug.FreeOSMemory()
			}),
		}
	}
}

// cached returns the value under a key. Only one job loads it, and an error is not kept.
func cached[Value any](l *lease, key string, load func() (value Value, bytes int64, err error)) (Value, error) {
	e := l.hold(key)
	e.loading.Lock()
	defer e.loading.Unlock()
	if value, ok := e.value.(Value); ok {
		return value, nil
	}
	// Room is made first, so that two large tables need not fit side by side.
	l.cache.shrink(l.cache.budget)
	value, bytes, err := load()
	if err == nil {
		l.cache.mutex.Lock()
		e.value, e.bytes = value, bytes
		l.cache.mutex.Unlock()
	}
	return value, err
}

func (l *lease) hold(key string) *entry {
	c := l.cache
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e := &entry{key: key}
	if i := slices.IndexFunc(c.entries, func(e *entry) bool { return e.key == key }); i >= 0 {
		e = c.entries[i]
		c.entries = slices.Delete(c.entries, i, i+1)
	}
	e.holders++
	c.entries, l.held = append(c.entries, e), append(l.held, e)
	return e
}

// shrink drops entries until those that no job holds fit a budget. What is in use would be in memory anyway.
func (c *cache) shrink(budget int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var spare int64
	for _, e := range c.entries {
		if e.holders == 0 {
			spare += e.bytes
		}
	}
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool {
		if e.holders > 0 || spare <= budget {
			return false
		}
		spare -= e.bytes
		return true
	})
}
