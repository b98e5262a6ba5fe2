package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A word of more characters than this is unknown, whatever its pieces.
const longestWord = 100

var specialToken = regexp.MustCompile(`\[(CLS|SEP|PAD|UNK|MASK)\]`)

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

// tokenizer is uncased BERT's WordPiece. It maps each piece to its id, and a piece that continues a
// word starts with ##.
type tokenizer map[string]int

func loadTokenizer(folder string) (tokenizer, error) {
	text, err := os.ReadFile(filepath.Join(folder, "vocab.txt"))
	if err != nil {
		return nil, err
	}
	t := tokenizer{}
	for id, piece := range strings.Split(string(text), "\n") {
		t[strings.TrimSuffix(piece, "\r")] = id
	}
	for _, name := range []string{"[CLS]", "[SEP]", "[UNK]"} {
		if _, found := t[name]; !found {
			return nil, fmt.Errorf("vocab.txt has no %s", name)
		}
	}
	if _, found := t["The"]; found {
		return nil, fmt.Errorf("vocab.txt has capitals, but only uncased models will do")
	}
	return t, nil
}

// encode gives the ids of text, between [CLS] and [SEP].
func (t tokenizer) encode(text string) []int {
	ids := []int{t["[CLS]"]}
	specials := append(specialToken.FindAllString(text, -1), "[SEP]")
	for i, plain := range specialToken.Split(text, -1) {
		for _, word := range words(plain) {
			ids = append(ids, t.pieces(word)...)
		}
		ids = append(ids, t[specials[i]])
	}
	return ids
}

// words splits at spaces and around punctuation and ideographs. It drops case, accents and
// invisible characters.
func words(text string) []string {
	var spaced strings.Builder
	for _, r := range norm.NFD.String(text) {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			spaced.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Mn):
		case unicode.In(r, unicode.P, ideographs) || r < utf8.RuneSelf && unicode.IsSymbol(r):
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}

// pieces covers a word from the left, each time with the longest piece that fits.
func (t tokenizer) pieces(word string) (ids []int) {
	unknown := []int{t["[UNK]"]}
	if utf8.RuneCountInString(word) > longestWord {
		return unknown
	}
	for prefix, end := "", len(word); word != ""; {
		if end == 0 {
			return unknown
		}
		if id, found := t[prefix+word[:end]]; found {
			ids = append(ids, id)
			prefix, word, end = "##", word[end:], len(word)-end
		} else {
			end--
		}
	}
	return ids
}
