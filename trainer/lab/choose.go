package lab

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"podium/kernels"
)

// An Offer is a device that could take some work.
type Offer struct {
	Device kernels.Info
	// Workers is the number of such devices that share work. Zero means one.
	Workers int
	// Starting and Waiting are the seconds before it would begin: to start the device, and for the work ahead.
	Starting, Waiting float64

	// report is read once, however much work is weighed.
	report   *Report
	measured bool
}

// Queue puts some work ahead of the next.
func (o *Offer) Queue(work Work) {
	seconds, _ := o.seconds(work)
	o.Waiting += seconds
}

func (o *Offer) seconds(work Work) (seconds float64, measured bool) {
	if o.report == nil {
		o.report, o.measured = reportOf(o.Device)
	}
	return work.seconds(o.report) / float64(max(o.Workers, 1)), o.measured
}

// Choose returns the offer that will finish first, and a sentence that says why. Of equal ones it takes the earliest.
func Choose(offers []Offer, work Work) (index int, reason string) {
	if len(offers) == 1 {
		return 0, fmt.Sprintf("%s is the only device that can be used.", offers[0].Device.ID)
	}
	totals, phrases, allMeasured := make([]float64, len(offers)), make([]string, len(offers)), true
	for i := range offers {
		offer := &offers[i]
		seconds, measured := offer.seconds(work)
		totals[i], allMeasured = offer.Starting+offer.Waiting+seconds, allMeasured && measured
		phrases[i] = fmt.Sprintf("%s in about %s", offer.Device.ID, duration(totals[i]))
		if offer.Waiting > 0 {
			phrases[i] += fmt.Sprintf(" (%s of it in the queue)", duration(offer.Waiting))
		} else if offer.Starting > 0 {
			phrases[i] += fmt.Sprintf(" (%s of it to start)", duration(offer.Starting))
		}
	}
	order := make([]int, len(offers))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(totals[a], totals[b]) })
	basis := "by their measurements"
	if !allMeasured {
		basis = "by typical speeds, until `podium bench` or the Devices page measures them"
	}
	first := strings.Replace(phrases[order[0]], " in ", " should finish first, in ", 1)
	return order[0], fmt.Sprintf("%s, against %s, %s.", first, phrases[order[1]], basis)
}

func duration(seconds float64) string {
	switch {
	case seconds < 10:
		return fmt.Sprintf("%.2g s", max(seconds, 0.001))
	case seconds < 200:
		return fmt.Sprintf("%.0f s", seconds)
	}
	return fmt.Sprintf("%.0f min", seconds/60)
}
