package setup

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"podium/trainer/group"
	"podium/trainer/join"
	"podium/trainer/table"
)

const (
	// nearlyAll forgives a lookup table a few repeated keys, and an id a few strangers.
	nearlyAll = 0.9
	// enough is the share of rows that a key must match, unless its name speaks for it.
	enough = 0.5
	// mostCandidates bounds the search among combinations of shared columns.
	mostCandidates = 6
)

// A match is how well some keys tie a side table to a frame.
type match struct {
	keys []join.Key
	// distinct counts the side table's keys, and unique is their share of its rows.
	distinct int
	unique   float64
	// covered is the share of the frame's training rows that find their key, and used that of the side table's keys that some row finds.
	covered, used float64
}

func (f *frame) match(s *side, keys ...join.Key) match {
	mainKeys, sideKeys := join.Sides(keys)
	// Candidates are columns of both tables.
	theirs, _ := join.Pick(s.train, "", sideKeys...)
	own, _ := join.Pick(f.train, "", mainKeys...)
	groups := group.By(theirs...)
	found := groups.Find(own...)
	m := match{keys: keys, distinct: groups.Count, covered: float64(join.Found(found)) / float64(len(found))}
	if f.test != nil {
		own, _ = join.Pick(f.test, "", mainKeys...)
		found = append(found, groups.Find(own...)...)
	}
	m.unique = float64(groups.Count) / float64(max(1, join.Found(groups.Of)))
	m.used = float64(countDistinct(found, groups.Count)) / float64(max(1, groups.Count))
	return m
}

// inferKeys finds the columns that tie a side table to a frame, or none.
func (f *frame) inferKeys(s *side) []join.Key {
	candidates := f.namesakes(s)
	if len(candidates) == 0 && f.isMain() {
		return f.keyByValues(s)
	}
	if i := slices.IndexFunc(candidates, func(m match) bool { return m.keys[0].Main == f.id }); i >= 0 {
		return candidates[i].keys
	}
	if len(candidates) == 0 {
		return nil
	}
	slices.SortStableFunc(candidates, func(a, b match) int {
		return cmp.Or(cmp.Compare(one(namedLikeKey(b.keys[0].Side)), one(namedLikeKey(a.keys[0].Side))), cmp.Compare(b.distinct, a.distinct))
	})
	candidates = candidates[:min(len(candidates), mostCandidates)]
	if keys := f.uniqueKey(s, candidates); keys != nil {
		return keys
	}
	return f.historyKey(s, candidates)
}

// namesakes lists the columns that both tables name alike, and that have values in common.
func (f *frame) namesakes(s *side) (candidates []match) {
	own, entity := namesOf(f.keyColumns()), singular(plain(subject(s.file.Name)))
	otherKeys := slices.ContainsFunc(s.train.Names(), func(name string) bool { return namedLikeKey(name) && plain(name) != "id" })
	for i, column := range s.train.Columns {
		name := plain(column.Name)
		// The id of stores.csv is store_id elsewhere.
		main := cmp.Or(own.find(entity+name), own.find(column.Name))
		if main == "" && (i == 0 || namedLikeKey(column.Name)) {
			main = cmp.Or(own.find(name+"id"), own.find(strings.TrimSuffix(name, "id")))
		}
		if i == 0 && own.find(entity) != "" && (main == "" || name == "id") {
			main = own.find(entity)
		}
		if main == "" || !canBeKey(column) || !f.isMain() && !namedLikeKey(column.Name) {
			continue
		}
		m := f.match(s, join.Key{Main: main, Side: column.Name})
		// Two tables may each call their own row numbers "id".
		ownRowNumbers := name == "id" && plain(main) == "id" && m.unique == 1 && otherKeys && min(m.used, m.covered) < nearlyAll
		if ownRowNumbers && m.used >= nearlyAll && own.count(keep(s.train.Names(), namedLikeKey)) == 1 {
			ownRowNumbers = false
		}
		if m.used > 0 && !ownRowNumbers && (m.covered >= enough || namedLikeKey(column.Name) || main == f.id || column.Kind == table.Date) {
			candidates = append(candidates, m)
		}
	}
	return candidates
}

func singular(name string) string {
	if root, found := strings.CutSuffix(name, "ies"); found {
		return root + "y"
	}
	return strings.TrimSuffix(name, "s")
}

// canBeKey rules out measurements.
func canBeKey(c *table.Column) bool {
	for row := 0; row < c.Len() && c.Kind == table.Numeric; row++ {
		if value := c.Number(row); value > math.Floor(value) {
			return false
		}
	}
	return true
}

// keyByValues finds a key that the tables name differently: the id under another name, or codes that the side table's first column lists.
func (f *frame) keyByValues(s *side) []join.Key {
	var best match
	try := func(main string, column *table.Column, fits func(match) bool) {
		if m := f.match(s, join.Key{Main: main, Side: column.Name}); fits(m) && m.covered > best.covered {
			best = m
		}
	}
	own := f.keyColumns()
	for _, column := range s.train.Columns {
		// Small numbers agree by chance, so only an id that does not say what it identifies is compared with them.
		if slices.Contains(own, f.id) && namedLikeKey(column.Name) && (column.Codes != nil || plain(f.id) == "id" && canBeKey(column)) {
			try(f.id, column, func(m match) bool { return m.used >= nearlyAll && (m.covered >= enough || column.Codes != nil) })
		}
	}
	for _, name := range own {
		if first := s.train.Columns[0]; first.Codes != nil && len(first.Levels) > 2 && f.train.Column(name).Codes != nil {
			try(name, first, func(m match) bool { return m.unique == 1 && m.covered >= nearlyAll })
		}
	}
	return best.keys
}

// uniqueKey returns the fewest candidates that tell the side table's rows apart and match enough of the frame's, or nil.
func (f *frame) uniqueKey(s *side, candidates []match) []join.Key {
	for size := 1; size <= len(candidates); size++ {
		var best match
		for subset := uint(1); subset < 1<<len(candidates); subset++ {
			var keys []join.Key
			combinations := 1.0
			for i, candidate := range candidates {
				if subset>>i&1 == 1 {
					keys, combinations = append(keys, candidate.keys...), combinations*float64(candidate.distinct)
				}
			}
			if bits.OnesCount(subset) != size || combinations < nearlyAll*float64(s.train.Rows) {
				continue
			}
			if m := f.match(s, keys...); m.unique >= nearlyAll && m.covered >= enough && m.unique*m.covered > best.unique*best.covered {
				best = m
			}
		}
		if best.keys != nil {
			return best.keys
		}
	}
	return nil
}

// historyKey takes the finest candidate that is not a time, with any other ids that cost it few matches.
func (f *frame) historyKey(s *side, candidates []match) []join.Key {
	timeless := keep(candidates, func(m match) bool { return !isTime(s.train.Column(m.keys[0].Side)) })
	if len(timeless) == 0 {
		return candidates[0].keys
	}
	best := timeless[0]
	for _, other := range timeless[1:] {
		if !namedLikeKey(other.keys[0].Side) {
			break
		}
		if m := f.match(s, slices.Concat(best.keys, other.keys)...); m.covered >= nearlyAll*best.covered && m.distinct > best.distinct {
			best = m
		}
	}
	return best.keys
}
