package runner

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/kernels/parallel"
	"podium/trainer"
)

// lanes shares a device between fits.
type lanes struct {
	info       kernels.Info
	count      int
	smallCells int
	free       *semaphore.Weighted
	device     kernels.Device

	mutex sync.Mutex
	// clock runs at 1/seated of real time, so that fits side by side add up to the time that passed.
	clock  float64
	readAt time.Time
	seated int
}

func openLanes(info kernels.Info) (l *lanes, err error) {
	l = &lanes{info: info}
	l.count, l.smallCells = trainer.SideBySide(info)
	l.free = semaphore.NewWeighted(int64(l.count))
	l.device, err = devices.Open(info, 0)
	return l, err
}

// A seat is one fit's place on the device.
type seat struct {
	lanes *lanes
	// threads is for the work around the device, and 0 means all.
	threads int
	width   int64
	since   float64
}

// take waits for room for a fit on a table of some size.
func (l *lanes) take(ctx context.Context, cells int, alone bool) (*seat, error) {
	s := &seat{lanes: l, threads: max(1, parallel.Threads(0)/l.count), width: 1}
	if alone || cells > l.smallCells {
		s.threads, s.width = 0, int64(l.count)
	}
	if err := l.free.Acquire(ctx, s.width); err != nil {
		return nil, err
	}
	s.since = l.advance(+1)
	return s, nil
}

// awaitRoom returns once a lane is free.
func (l *lanes) awaitRoom(ctx context.Context) {
	if l.free.Acquire(ctx, 1) == nil {
		l.free.Release(1)
	}
}

func (s *seat) leave() {
	s.lanes.advance(-1)
	s.lanes.free.Release(s.width)
}

// seconds is the fit's share of the time since it sat down.
func (s *seat) seconds() float64 { return s.lanes.advance(0) - s.since }

// advance reads the shared clock, and then changes the number of fits that share it.
func (l *lanes) advance(arrivals int) float64 {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	now := time.Now()
	if l.seated > 0 {
		l.clock += now.Sub(l.readAt).Seconds() / float64(l.seated)
	}
	l.readAt, l.seated = now, l.seated+arrivals
	return l.clock
}
