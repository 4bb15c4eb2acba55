package features

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"

	"podium/kernels"
	"podium/kernels/parallel"
)

// Scripts written without spaces: each character is a token, and bigrams stand in for words.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

func standsAlone(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '!' || r == '?' || r == '$' || r == '%' || r == '@' || r == '#'
	}
	return unicode.IsSymbol(r) || unicode.In(r, unspaced...)
}

// Tokenize yields a text's words, in lower case and in Unicode's compatibility form.
// Apostrophes are dropped, so that "don't" is "dont"; other punctuation ends a word.
func Tokenize(text string) iter.Seq[string] {
	text = strings.Map(func(r rune) rune {
		if r == '\'' || r == '’' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
	return func(yield func(string) bool) {
		start := 0
		for i, r := range text {
			alone := standsAlone(r)
			if !alone && (isLetter(r) || unicode.IsNumber(r)) {
				continue
			}
			end := i + utf8.RuneLen(r)
			if start < i && !yield(text[start:i]) || alone && !yield(text[i:end]) {
				return
			}
			start = end
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

// hashTokens calls visit with the hash of each word and, if the view has them, of each bigram.
// The word before is empty unless the hash is a bigram's.
func hashTokens(text string, view View, visit func(hash uint64, before, word string)) {
	var before string
	var beforeHash uint64
	for word := range Tokenize(text) {
		hash := xxhash.Sum64String(word)
		visit(hash, "", word)
		if view == wordsAndBigrams && before != "" {
			visit(kernels.Hash(beforeHash, hash), before, word)
		}
		before, beforeHash = word, hash
	}
}

// A corpus is a text column as sets of numbered tokens.
type corpus struct {
	tokens *index
	codes  []int32
	// documents holds the distinct tokens of each of the column's levels.
	documents [][]int32
}

func (c *corpus) document(row int32) []int32 {
	if code := c.codes[row]; code >= 0 {
		return c.documents[code]
	}
	return nil
}

func (s *Source) corpus(field Field, threads int) *corpus {
	return s.owner(field).corpora.get(field, func() *corpus {
		const batch = 1 << 14 // bounds the hashes held at once
		column := s.column(field.Column)
		c := &corpus{tokens: newIndex(nil), codes: column.Codes}
		var lastSeen []int
		for start := 0; start < len(column.Levels); start += batch {
			hashes := make([][]uint64, min(batch, len(column.Levels)-start))
			parallel.For(threads, len(hashes), func(i int) {
				text := column.Levels[start+i]
				hashes[i] = make([]uint64, 0, len(text)/2)
				hashTokens(text, field.View, func(hash uint64, _, _ string) { hashes[i] = append(hashes[i], hash) })
			})
			for _, document := range hashes {
				tokens := c.tokens.number(document)
				lastSeen = append(lastSeen, make([]int, len(c.tokens.keys)-len(lastSeen))...)
				distinct, stamp := tokens[:0], len(c.documents)+1
				for _, token := range tokens {
					if lastSeen[token] != stamp {
						lastSeen[token], distinct = stamp, append(distinct, token)
					}
				}
				c.documents = append(c.documents, distinct)
			}
		}
		return c
	})
}

// places returns, for each of the corpus's tokens, its position among the hashes, or -1.
func (c *corpus) places(hashes []uint64) []int32 {
	places := make([]int32, len(c.tokens.keys))
	for token := range places {
		places[token] = -1
	}
	for place, hash := range hashes {
		if token := c.tokens.find(hash); token >= 0 {
			places[token] = int32(place)
		}
	}
	return places
}

// spell returns the word or bigram of a text that has a hash.
func spell(text string, view View, hash uint64) (spelling string) {
	hashTokens(text, view, func(candidate uint64, before, word string) {
		if candidate == hash {
			spelling = strings.TrimSpace(before + " " + word)
		}
	})
	return spelling
}
