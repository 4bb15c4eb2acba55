package mlflow

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"podium/store"
)

// MLflow's own limits, in characters. A longer key is refused, and a longer value cut.
const (
	maxKey        = 250
	maxName       = 500
	maxParamValue = 6000
	maxTagValue   = 8000
)

// An integer arrives as a number, or as the string that protobuf's JSON makes of one.
type integer int64

func (i *integer) UnmarshalJSON(text []byte) (err error) {
	if string(text) != "null" {
		*(*int64)(i), err = strconv.ParseInt(strings.Trim(string(text), `"`), 10, 64)
	}
	return err
}

// A number travels as a string if it is not finite.
type number float64

func (n *number) UnmarshalJSON(text []byte) (err error) {
	*(*float64)(n), err = strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	return err
}

func (n number) MarshalJSON() ([]byte, error) {
	switch value := float64(n); {
	case math.IsNaN(value):
		return []byte(`"NaN"`), nil
	case math.IsInf(value, 1):
		return []byte(`"Infinity"`), nil
	case math.IsInf(value, -1):
		return []byte(`"-Infinity"`), nil
	default:
		return strconv.AppendFloat(make([]byte, 0, 24), value, 'g', -1, 64), nil
	}
}

type metric struct {
	Key           string  `json:"key"`
	Value         *number `json:"value"`
	Timestamp     integer `json:"timestamp"`
	Step          integer `json:"step"`
	ModelID       string  `json:"model_id,omitempty"`
	RunID         string  `json:"run_id,omitempty"`
	DatasetName   string  `json:"dataset_name,omitempty"`
	DatasetDigest string  `json:"dataset_digest,omitempty"`
}

func metricOf(key string, point store.Point) metric {
	return metric{Key: key, Value: new(number(point.Bits.Float())), Timestamp: integer(point.Time), Step: integer(point.Step)}
}

// moment reads milliseconds since 1970.
func moment(field string, milliseconds integer) (time.Time, error) {
	at := time.UnixMilli(int64(milliseconds)).UTC()
	if milliseconds < 0 || at.Year() > 9999 {
		return at, invalid("%s is %d, which is not a time in milliseconds since 1970", field, milliseconds)
	}
	return at, nil
}

func stageOf(trashed bool) string {
	if trashed {
		return "deleted"
	}
	return "active"
}

// A view chooses between what is in the trash and what is not.
type view string

func (v *view) UnmarshalText(text []byte) error {
	if *v = view(text); !slices.Contains([]view{"ACTIVE_ONLY", "DELETED_ONLY", "ALL"}, *v) {
		return invalid("the view type %q is not ACTIVE_ONLY, DELETED_ONLY or ALL", text)
	}
	return nil
}

func (v view) shows(trashed bool) bool { return v == "ALL" || trashed == (v == "DELETED_ONLY") }

// clip cuts a value to so many characters, and drops the one character that PostgreSQL cannot hold.
func clip(value string, characters int) string {
	value = strings.ReplaceAll(value, "\x00", "")
	if len(value) > characters && utf8.RuneCountInString(value) > characters {
		return string([]rune(value)[:characters])
	}
	return value
}

func checkKey(key string) error {
	if key == "" || utf8.RuneCountInString(key) > maxKey || strings.ContainsFunc(key, unicode.IsControl) {
		return invalid("the key %.60q is not one line of 1 to %d characters", key, maxKey)
	}
	return nil
}

// tidyPairs checks the keys of some parameters or tags, and clips their values.
func tidyPairs(pairs []store.Pair, characters int) error {
	for i, pair := range pairs {
		if err := checkKey(pair.Key); err != nil {
			return err
		}
		pairs[i].Value = clip(pair.Value, characters)
	}
	return nil
}

func pairsOf(values map[string]string) (pairs []store.Pair) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, store.Pair{Key: key, Value: values[key]})
	}
	return pairs
}

// Paging is the part of a request that asks for one page of a list. A token is an offset.
type Paging struct {
	MaxResults integer `json:"max_results"`
	PageToken  string  `json:"page_token"`
}

const maxResults = 50_000

// bounds returns where the page starts, and its size or else the usual one.
func (p Paging) bounds(usual int) (offset, size int, err error) {
	if p.PageToken != "" {
		if offset, err = strconv.Atoi(p.PageToken); err != nil || offset < 0 {
			return 0, 0, invalid("the page token %.60q is not one that this server gave", p.PageToken)
		}
	}
	switch {
	case p.MaxResults < 0 || p.MaxResults > maxResults:
		return 0, 0, invalid("max_results is %d, and must be from 1 to %d", p.MaxResults, maxResults)
	case p.MaxResults == 0:
		return offset, usual, nil
	}
	return offset, int(p.MaxResults), nil
}

// page returns the items asked for, and a reply that has the next page's token if there is one.
func page[Item any](items []Item, paging Paging, usual int) ([]Item, object, error) {
	offset, size, err := paging.bounds(usual)
	if items = items[min(offset, len(items)):]; len(items) > size {
		return items[:size], object{"next_page_token": strconv.Itoa(offset + size)}, err
	}
	return items, object{}, err
}

// withList adds a list to a reply, unless it is empty.
func withList[Item any](reply object, name string, items []Item) object {
	if len(items) > 0 {
		reply[name] = items
	}
	return reply
}
