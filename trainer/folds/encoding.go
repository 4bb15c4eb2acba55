package folds

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
)

const magic = "podium folds 1\n"

var errEncoding = errors.New("the folds file is damaged, or from a newer version of Podium")

// Encode freezes splits as two bitmaps each, training rows then validation rows. Equal splits give equal bytes.
func Encode(splits []Split) []byte {
	size := 1
	for _, split := range splits {
		for _, rows := range [][]int32{split.Train, split.Valid} {
			if len(rows) > 0 {
				size = max(size, int(rows[len(rows)-1])/8+1)
			}
		}
	}
	data := binary.LittleEndian.AppendUint32([]byte(magic), uint32(len(splits)))
	data = binary.LittleEndian.AppendUint32(data, uint32(size))
	for _, split := range splits {
		data = append(append(data, bitmap(split.Train, size)...), bitmap(split.Valid, size)...)
	}
	return data
}

// Decode reads what Encode wrote.
func Decode(data []byte) ([]Split, error) {
	data, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok || len(data) < 8 {
		return nil, errEncoding
	}
	count, size := int(binary.LittleEndian.Uint32(data)), int(binary.LittleEndian.Uint32(data[4:]))
	if data = data[8:]; count > MaxCount || len(data) != 2*count*size {
		return nil, errEncoding
	}
	splits := make([]Split, count)
	for i := range splits {
		splits[i] = Split{Train: members(data[:size]), Valid: members(data[size : 2*size])}
		data = data[2*size:]
	}
	return splits, nil
}

func bitmap(rows []int32, size int) []byte {
	set := make([]byte, size)
	for _, row := range rows {
		set[row/8] |= 1 << (row % 8)
	}
	return set
}

func members(set []byte) []int32 {
	var rows []int32
	for i, b := range set {
		for ; b != 0; b &= b - 1 {
			rows = append(rows, int32(i*8+bits.TrailingZeros8(b)))
		}
	}
	return rows
}
