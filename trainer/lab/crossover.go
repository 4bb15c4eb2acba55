package lab

import (
	"math"
	"slices"
)

// A Crossover holds the sizes from which a GPU beats a CPU in one series. Zero means at no size that was measured.
type Crossover struct {
	Device       string `json:"device"`
	Series       string `json:"series"`
	Size         int    `json:"size"`
	WithTransfer int    `json:"with_transfer"`
}

// Standings are some devices' reports, and where each GPU overtakes the first CPU.
type Standings struct {
	Reports    []*Report   `json:"reports"`
	Crossovers []Crossover `json:"crossovers"`
}

// Compare finds the crossovers.
func Compare(reports []*Report) Standings {
	c := Standings{Reports: reports, Crossovers: []Crossover{}}
	cpu := slices.IndexFunc(reports, func(r *Report) bool { return r.Device.Kind == "cpu" })
	if cpu < 0 {
		return c
	}
	for _, gpu := range reports {
		for _, series := range reports[cpu].Series {
			if own := gpu.Points(series.Name); gpu.Device.Kind == "gpu" && len(own) == len(series.Points) {
				c.Crossovers = append(c.Crossovers, Crossover{
					Device: gpu.Device.ID, Series: series.Name,
					Size:         winsFrom(own, series.Points, func(p Point) float64 { return p.Seconds }),
					WithTransfer: winsFrom(own, series.Points, func(p Point) float64 { return p.WithTransfer }),
				})
			}
		}
	}
	return c
}

// winsFrom returns where the lines last cross on logarithmic axes.
func winsFrom(gpu, cpu []Point, seconds func(Point) float64) int {
	lead := func(i int) float64 { return math.Log(seconds(cpu[i]) / seconds(gpu[i])) }
	first := len(gpu)
	for first > 0 && lead(first-1) > 0 {
		first--
	}
	switch first {
	case len(gpu):
		return 0
	case 0:
		return gpu[0].Size
	}
	below, above := float64(gpu[first-1].Size), float64(gpu[first].Size)
	return int(math.Round(below * math.Pow(above/below, lead(first-1)/(lead(first-1)-lead(first)))))
}
