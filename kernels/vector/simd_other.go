//go:build !amd64

package vector

var simd = Plain
