package shop

import (
	"strings"
	"testing"
)

var sink string

func BenchmarkRepeat(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = strings.Repeat("a", 64)
	}
}
