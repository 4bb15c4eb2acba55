package params

import "maps"

// Overlaid returns some settings with others on top. Either may be nil.
func Overlaid(under, over map[string]any) map[string]any {
	both := map[string]any{}
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
}
