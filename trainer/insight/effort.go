package insight

import (
	"podium/trainer/lab"
	"podium/trainer/table"
)

// These estimate the algorithms' work, for choosing a device.

const bytesOfValue = 4

// MapEffort is that of a spring map of so many points.
func MapEffort(points int) lab.Arithmetic {
	const steps, termsOfSpring = 150, 10
	pairs := float64(points) * float64(points)
	return lab.Arithmetic{Terms: pairs * steps * termsOfSpring, Bytes: pairs * bytesOfValue, Launches: steps}
}

// ClusterEffort is that of k-means on so many cells of a table.
func ClusterEffort(cells, k int) lab.Arithmetic {
	const iterations = 30
	return lab.Arithmetic{Terms: float64(cells) * float64(k) * iterations, Bytes: float64(cells) * bytesOfValue, Launches: float64(2*iterations + k)}
}

// DuplicatesEffort is that of the search for duplicates among so many cells of train.
func DuplicatesEffort(cells, testRows int, all bool) lab.Arithmetic {
	if !all {
		testRows = min(testRows, max(leastSearched, searchBudget/max(cells, 1)))
	}
	return lab.Arithmetic{Terms: float64(cells) * float64(testRows), Bytes: float64(cells) * bytesOfValue}
}

// SliceEffort is that of the search for slices among so many cells of a table.
func SliceEffort(cells int) lab.Arithmetic {
	const sets, usualColumns = mostItems * mostItems * mostItems / 6, 20
	finding := float64(min(cells/usualColumns/2, mostFindingRows))
	return lab.Arithmetic{Terms: sets * finding, Bytes: mostSlices * mostItems * finding, Launches: mostSlices * mostConditions}
}

// RulesEffort counts the pairs of frequent items, as nothing tells how many longer sets there will be.
func RulesEffort(baskets *table.Baskets, support float64) lab.Arithmetic {
	const basketsOfTerm = 8
	counts, all, frequent := make([]int32, len(baskets.Items)), float64(len(baskets.Starts)-1), 0.0
	for _, code := range baskets.Codes {
		counts[code]++
	}
	for _, count := range counts {
		if float64(count) >= support*all {
			frequent++
		}
	}
	return lab.Arithmetic{Terms: frequent * frequent / 2 * all / basketsOfTerm, Bytes: frequent * all / 8}
}
