package main

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The ideographs that BERT takes for a word each.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4dbf, Stride: 1},
		{Lo: 0x4e00, Hi: 0x9fff, Stride: 1},
		{Lo: 0xf900, Hi: 0xfaff, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1},
		{Lo: 0x2a700, Hi: 0x2ceaf, Stride: 1},
		{Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}

// tokenizer is BERT's WordPiece.
type tokenizer struct {
	ids         map[string]int
	prefix      string // Of a piece that continues a word.
	longestWord int    // A word of more characters is unknown, whatever its pieces.

	opening, closing, unknown               int
	lowers, stripsAccents, splitsIdeographs bool
	// The tokens that are cut out of a text before it is normalized, and those cut out after.
	verbatim, normalized addedTokens
}

// addedTokens are never split into pieces.
type addedTokens struct {
	ids     map[string]int
	starts  [256]bool // Whether any starts with a byte.
	longest int
}

func (a *addedTokens) add(text string, id int) {
	if text == "" {
		return
	}
	if a.ids == nil {
		a.ids = map[string]int{}
	}
	a.ids[text], a.starts[text[0]] = id, true
	if len(text) > a.longest {
		a.longest = len(text)
	}
}

// match is the length of the longest token that text starts with, or 0.
func (a *addedTokens) match(text string) int {
	for length := a.longest; length > 0 && a.starts[text[0]]; length-- {
		if length > len(text) {
			continue
		}
		if _, found := a.ids[text[:length]]; found {
			return length
		}
	}
	return 0
}

// encode gives the ids of the tokens in text, and those that plain gives for the text between them.
func (a *addedTokens) encode(text string, plain func(string) []int) (ids []int) {
	for at := 0; at < len(text); {
		if length := a.match(text[at:]); length > 0 {
			ids = append(append(ids, plain(text[:at])...), a.ids[text[at:at+length]])
			text, at = text[at+length:], 0
		} else {
			at++
		}
	}
	return append(ids, plain(text)...)
}

// encode gives the ids of text, between [CLS] and [SEP].
func (t *tokenizer) encode(text string) []int {
	ids := t.verbatim.encode(text, func(plain string) []int {
		return t.normalized.encode(t.normalize(plain), t.encodeWords)
	})
	return append(append([]int{t.opening}, ids...), t.closing)
}

// cut leaves at most so many of a text's ids. The closing [SEP] stays.
func cut(ids []int, most int) []int {
	if len(ids) <= most {
		return ids
	}
	return append(ids[:most-1], ids[len(ids)-1])
}

// normalize drops invisible characters. As the settings say, it also drops case and accents, and
// puts spaces around ideographs.
func (t *tokenizer) normalize(text string) string {
	if t.stripsAccents {
		text = norm.NFD.String(text)
	}
	var clean strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r' || unicode.Is(unicode.Z, r):
			clean.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		case t.stripsAccents && unicode.Is(unicode.Mn, r):
		case t.splitsIdeographs && unicode.Is(ideographs, r):
			clean.WriteString(" " + string(r) + " ")
		case t.lowers && r == 'İ': // The one letter whose lower case is two characters.
			clean.WriteString("i\u0307")
		case t.lowers:
			clean.WriteRune(unicode.ToLower(r))
		default:
			clean.WriteRune(r)
		}
	}
	return clean.String()
}

// encodeWords splits at spaces and around punctuation.
func (t *tokenizer) encodeWords(text string) (ids []int) {
	var spaced strings.Builder
	for _, r := range text {
		if unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	for _, word := range strings.Fields(spaced.String()) {
		ids = append(ids, t.pieces(word)...)
	}
	return ids
}

// pieces covers a word from the left, each time with the longest piece that fits.
func (t *tokenizer) pieces(word string) (ids []int) {
	unknown := []int{t.unknown}
	if utf8.RuneCountInString(word) > t.longestWord {
		return unknown
	}
	for prefix, end := "", len(word); word != ""; {
		if end == 0 {
			return unknown
		}
		if id, found := t.ids[prefix+word[:end]]; found {
			ids = append(ids, id)
			prefix, word, end = t.prefix, word[end:], len(word)-end
		} else {
			end--
		}
	}
	return ids
}
