// Package cuda boosts on an NVIDIA GPU. It is built only with the tag "cuda".
//
// The kernels in src are compiled to the embedded kernels.ptx by scripts/generate-ptx. The host here only
// lays out memory and launches them: every decision about a tree is made, and stays, on the device.
package cuda
