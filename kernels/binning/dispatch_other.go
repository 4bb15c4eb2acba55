//go:build !amd64

package binning

func prepareFast[B bin, F float]([]F) func([]B, []F) int {
	return func([]B, []F) int { return 0 }
}
