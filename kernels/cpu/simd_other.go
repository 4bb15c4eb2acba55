//go:build !amd64

package cpu

var simdLoops = plainLoops
