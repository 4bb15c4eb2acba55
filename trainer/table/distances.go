package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"podium/kernels/parallel"
)

// Distances are a symmetric matrix with a name for each row.
type Distances struct {
	Names []string
	// Values holds the matrix row after row.
	Values  []float32
	Notices []string
}

// ReadDistances reads a square table of at most so many points, whose first row and column hold their names.
// Either triangle may be left empty, and the rows may come in another order than the columns.
func ReadDistances(path string, most int, options Options) (*Distances, error) {
	name := options.nameFor(path)
	var t *Table
	err := withSource(path, options, func(src source, names []string) (err error) {
		if len(names) > most+1 {
			return fmt.Errorf("it has %d points, and a map can have at most %d", len(names)-1, most)
		}
		options.Verbatim, options.Kinds, options.Strict = names[:1], map[string]Kind{}, true
		for _, column := range names[1:] {
			options.Kinds[column] = Numeric
		}
		t, err = read(src, names, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	d, err := squareOf(t, options.Threads)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, notice := range slices.Concat(t.Notices[:min(len(t.Notices), maxNotices)], d.symmetrize(options.Threads)) {
		d.Notices = append(d.Notices, name+": "+notice)
	}
	if err := d.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return d, nil
}

// squareOf lays the columns out in the order of the rows.
func squareOf(t *Table, threads int) (*Distances, error) {
	// Saving may have put empty columns after the distances.
	columns := slices.DeleteFunc(slices.Clone(t.Columns[1:]), func(c *Column) bool { return strings.HasPrefix(c.Name, "Unnamed: ") && c.isEmpty() })
	if len(columns) != t.Rows {
		return nil, fmt.Errorf("it has %d rows and %d columns of distances: it must be square, with the names in its first row and column", t.Rows, len(columns))
	}
	n := t.Rows
	d, byName, headers := &Distances{Names: make([]string, n), Values: make([]float32, n*n)}, map[string]*Column{}, make([]string, n)
	for i, c := range columns {
		byName[Canonical(c.Name)], headers[i] = c, c.Name
	}
	ordered, taken := make([]*Column, n), map[*Column]bool{}
	for row := range n {
		d.Names[row] = tidy(t.Columns[0].String(row))
		c := byName[Canonical(d.Names[row])]
		if c == nil {
			if i := Find(headers, d.Names[row]); i >= 0 {
				c = columns[i]
			}
		}
		switch {
		case c == nil:
			return nil, fmt.Errorf("row %d is named %s, and no column is", row+1, quote(d.Names[row]))
		case taken[c]:
			return nil, fmt.Errorf("two rows are named %s: rename one", quote(d.Names[row]))
		}
		ordered[row], taken[c] = c, true
	}
	parallel.For(threads, n, func(i int) {
		for j := range n {
			d.Values[i*n+j] = float32(ordered[i].Number(j))
		}
	})
	return d, nil
}

// symmetrize fills each cell from its mirror image. Two springs between the same points rest at their mean length.
func (d *Distances) symmetrize(threads int) (notices []string) {
	const tile, rounding = 64, 1e-3
	n := len(d.Names)
	uneven := make([]string, (n+tile-1)/tile)
	parallel.For(threads, len(uneven), func(band int) {
		for left := 0; left <= band*tile; left += tile {
			for i := band * tile; i < min((band+1)*tile, n); i++ {
				for j := left; j < min(left+tile, i); j++ {
					a, b := &d.Values[i*n+j], &d.Values[j*n+i]
					switch {
					case *a == *b:
					case math.IsNaN(float64(*a)) || *b < 0:
						*a = *b
					case math.IsNaN(float64(*b)) || *a < 0:
						*b = *a
					default:
						if uneven[band] == "" && max(*a, *b)-min(*a, *b) > rounding*max(*a, *b) {
							uneven[band] = fmt.Sprintf("%s is %v one way and %v the other; such pairs take their mean", d.pair(i, j), *a, *b)
						}
						*a = *a/2 + *b/2
						*b = *a
					}
				}
			}
		}
	})
	if first := cmp.Or(uneven...); first != "" {
		return []string{first}
	}
	return nil
}

func (d *Distances) pair(i, j int) string {
	return fmt.Sprintf("the distance between %s and %s", quote(d.Names[i]), quote(d.Names[j]))
}

func (d *Distances) check() error {
	const rounding = 1e-4
	n, longest := len(d.Names), float32(0)
	for i := range n {
		for j, value := range d.Values[i*n:][:i] {
			switch {
			case math.IsNaN(float64(value)):
				return fmt.Errorf("%s is missing", d.pair(j, i))
			case value < 0 || value > math.MaxFloat32:
				return fmt.Errorf("%s is %v: it must be finite and not negative", d.pair(j, i), value)
			}
			longest = max(longest, value)
		}
	}
	for i := range n {
		if own := d.Values[i*n+i]; max(own, -own) > rounding*longest {
			return fmt.Errorf("%s is %v from itself: the table must hold distances, not similarities", quote(d.Names[i]), own)
		}
		d.Values[i*n+i] = 0
	}
	return nil
}
