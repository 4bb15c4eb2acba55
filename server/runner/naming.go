package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/server/api"
)

// rejoinPatience is how long a new server gives other machines' workers to find it.
const rejoinPatience = 3 * presenceInterval

func hasID(id string) func(kernels.Info) bool {
	return func(device kernels.Info) bool { return device.ID == id }
}

func isOwnGPU(name string) bool {
	return strings.HasPrefix(name, "gpu:") && !strings.Contains(name, "@")
}

// ownDevices lists the devices of the server's machine, once they have been discovered.
func (s *Supervisor) ownDevices() []kernels.Info {
	<-s.discovered
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.devices)
}

// Devices lists the devices of the server's machine, and then those that other machines' workers offer.
// Where "cpu" or "gpu" means any of several, that name has an entry too.
func (s *Supervisor) Devices() []kernels.Info {
	all := s.ownDevices()
	for _, worker := range s.Workers() {
		if worker.Machine != api.OwnMachine && !slices.ContainsFunc(all, hasID(worker.Device.ID)) {
			all = append(all, worker.Device)
		}
	}
	for _, pool := range s.Pools() {
		own, others := s.answering(pool.ID)
		if !slices.ContainsFunc(all, hasID(pool.ID)) && (len(own) > 1 || len(others) > 0) {
			first := slices.IndexFunc(all, func(device kernels.Info) bool { return device.Kind == pool.Kind })
			all = slices.Insert(all, max(first, 0), pool)
		}
	}
	return all
}

// Pools lists devices that between them reach every worker once: "cpu", and what "gpu" means if there is a GPU.
func (s *Supervisor) Pools() (pools []kernels.Info) {
	<-s.discovered
	for _, kind := range []string{"cpu", "gpu"} {
		if pool, found := s.find(kind); found {
			pools = append(pools, pool)
		}
	}
	return pools
}

// answering lists the devices that answer to a name. The server's own count even while their workers restart.
func (s *Supervisor) answering(name string) (own, others []kernels.Info) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, device := range s.kept {
		if slices.Contains(api.Presence{Machine: api.OwnMachine, Device: device}.Names(), name) {
			own = append(own, device)
		}
	}
	for _, m := range s.members {
		if m.Machine != api.OwnMachine && m.answersTo(name) {
			others = append(others, m.Device)
		}
	}
	slices.SortFunc(others, func(a, b kernels.Info) int { return strings.Compare(a.Name, b.Name) })
	return own, others
}

func (m *member) answersTo(name string) bool { return m.left == "" && slices.Contains(m.Names(), name) }

// Count returns how many workers take the jobs that ask for a device.
func (s *Supervisor) Count(name string) int {
	own, others := s.answering(name)
	return len(own) + len(others)
}

// countLive is Count without those of the server's own workers that are not up.
func (s *Supervisor) countLive(name string) (count int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, m := range s.members {
		if m.answersTo(name) {
			count++
		}
	}
	return count
}

// find describes a name by the first device that answers to it.
func (s *Supervisor) find(name string) (device kernels.Info, found bool) {
	own, others := s.answering(name)
	if len(own)+len(others) == 0 {
		// A server without workers takes work for the CPU all the same, which then waits for one.
		return kernels.Info{ID: name, Kind: name}, name == "cpu"
	}
	device = slices.Concat(own, others)[0]
	// On SQLite no other machine can join, so that the only GPU is all that "gpu" can come to mean.
	if onlyGPU := name == "gpu" && len(own) == 1 && len(others) == 0 && !s.store.IsShared(); !onlyGPU {
		device.ID = name
	}
	return device, true
}

// findMissed describes a name by a worker that has died or fallen silent, so that work can be queued for its return.
func (s *Supervisor) findMissed(name string) (device kernels.Info, found bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, m := range s.members {
		if m.missed && slices.Contains(m.Names(), name) {
			device, found = m.Device, true
		}
	}
	device.ID = name
	return device, found
}

// Resolve returns the device that a name means, with the ID that its jobs ask for: "cpu" and "gpu" for any worker of that
// kind, "gpu:N" for one of the server's own, a name such as "gpu:0@box" for another machine's, or "auto" for a GPU if there is one.
func (s *Supervisor) Resolve(ctx context.Context, name string) (kernels.Info, error) {
	name = strings.ToLower(name)
	if own, ok := strings.CutSuffix(name, "@"+api.OwnMachine); ok && isOwnGPU(own) {
		name = own
	}
	if name != "cpu" {
		<-s.discovered
	}
	if name == "auto" {
		if name = "gpu"; s.Count(name) == 0 {
			name = "cpu"
		}
	}
	if device, found := s.awaitDevice(ctx, name); found {
		return device, nil
	}
	if device, found := s.findMissed(name); found {
		return device, nil
	}
	if s.crew == nil || strings.Contains(name, "@") {
		return kernels.Info{}, fmt.Errorf("cannot use %s: no worker offers it; start one with podium worker", name)
	}
	// The user may have mended what the last refusal named.
	s.adopt(devices.List(ctx))
	if device, found := s.find(name); found {
		return device, nil
	}
	return devices.Choose(s.ownDevices(), name)
}

// awaitDevice is find, and waits if the server is so new that a worker may not have found it yet.
func (s *Supervisor) awaitDevice(ctx context.Context, name string) (kernels.Info, bool) {
	for {
		joined := s.joined.Next()
		device, found := s.find(name)
		if found || !s.store.IsShared() && s.crew != nil {
			return device, found
		}
		select {
		case <-joined:
			continue
		case <-time.After(time.Until(s.began.Add(rejoinPatience))):
		case <-ctx.Done():
		}
		return device, false
	}
}
