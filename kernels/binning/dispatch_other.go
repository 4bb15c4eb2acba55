//go:build !amd64

package binning

func searchFast[B bin, F float]([]B, []F, []F) int { return 0 }
