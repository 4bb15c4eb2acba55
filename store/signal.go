package store

import "sync"

// A Signal wakes everyone who waits for something to change. The zero value is ready.
type Signal struct {
	mutex sync.Mutex
	next  chan struct{}
}

// Next returns a channel that the next Raise closes. Call it before looking at what may change.
func (s *Signal) Next() <-chan struct{} {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// Raise announces a change.
func (s *Signal) Raise() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}
