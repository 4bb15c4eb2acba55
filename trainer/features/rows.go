package features

// Sequence returns the numbers below n.
func Sequence(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// Pick returns the values at some places, or nil if there are no values.
func Pick[T any](values []T, rows []int32) []T {
	if len(values) == 0 {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}
