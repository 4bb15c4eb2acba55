package devices

// version changes with every release, and with any change that gives other trees for the same input.
const version = "0.2.1"

// Version returns Podium's version, which podium and podium-cuda must share.
func Version() string { return version }
