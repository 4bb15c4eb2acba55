//go:build cuda

package cuda

import (
	"errors"
	"regexp"
	"sync"

	"gorgonia.org/cu"
)

// A module is one PTX file, as the driver has compiled it.
type module struct {
	cu.Module
	functions map[string]cu.Function
}

// modules loads each PTX file at its first use, so that boosting never waits for other kernels to compile.
type modules struct {
	mutex  sync.Mutex
	loaded map[*string]*module
}

var entry = regexp.MustCompile(`\.entry (\w+)`)

// load must run in the device's context.
func (m *modules) load(ptx *string) (_ *module, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if known := m.loaded[ptx]; known != nil {
		return known, nil
	}
	made := &module{functions: map[string]cu.Function{}}
	if made.Module, err = cu.LoadData(*ptx); err != nil {
		return nil, err
	}
	for _, match := range entry.FindAllStringSubmatch(*ptx, -1) {
		if made.functions[match[1]], err = made.Function(match[1]); err != nil {
			return nil, errors.Join(err, made.Unload())
		}
	}
	m.loaded[ptx] = made
	return made, nil
}

func (m *modules) unload() (err error) {
	for _, loaded := range m.loaded {
		err = errors.Join(err, loaded.Unload())
	}
	return err
}
