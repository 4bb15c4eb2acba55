package kernels

import "errors"

// ErrNoMemory marks work that did not fit into a device's memory. It may fit once other work has ended.
var ErrNoMemory = errors.New("has too little memory free")
