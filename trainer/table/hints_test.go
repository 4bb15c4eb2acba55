package table

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNumbersThatMayNotBeQuantitiesArePointedOut(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	content := "id,shop_id,manager,paid,year,salary,gain,sale_date\n"
	for row := range 1000 {
		content += fmt.Sprintf("%d,%d,%d,%d,%d,%d,%d,%d\n", row, random.IntN(50), 100_000+37*random.IntN(200), random.IntN(50),
			1950+random.IntN(70), 1000*(20+random.IntN(80)), max(0, 7919*(random.IntN(200)-150)), 45_000+random.IntN(365))
	}
	table := mustRead(t, content, Options{})
	checkNotice(t, table, `column "sale_date" is read as numbers`)
	if last := table.Notices[len(table.Notices)-1]; !strings.HasSuffix(last, ": shop_id,manager") || table.Column("manager").Kind != Numeric {
		t.Errorf("the last notice is %q", last)
	}
	checkNotice(t, mustRead(t, content, Options{Kinds: table.Kinds()}), "")
}
