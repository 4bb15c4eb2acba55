package setup_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"podium/server/setup"
	"podium/store"
	"podium/trainer/join"
)

// shops has 60 rows to train on and 20 to predict, in six shops.
func shops(more files) files {
	all := files{
		"train.csv": csv("id,shop,x,y", 0, 60, func(i int) row { return row{i, i % 6, noise(i), i / 6 % 2} }),
		"test.csv":  csv("id,shop,x", 60, 80, func(i int) row { return row{i, i % 6, noise(i)} }),
	}
	maps.Copy(all, more)
	return all
}

func wantRefusal(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %q", err, cause)
	}
}

func TestLookupsNeverDropOrMultiplyRows(t *testing.T) {
	c := imported(t, shops(files{"shops.csv": "shop,town\n4,Oslo\n0,Rome\n1,Rome\n2,Bern\n3,Riga\n4,Oslo\n"}))
	if train, _ := c.tables(); train.Rows != 60 || cells(train, "town", 0, 4, 5) != "Rome|Oslo|" {
		t.Errorf("%d rows, in %s", train.Rows, cells(train, "town", 0, 4, 5))
	}
	c.wantNotice("no match for 10 rows of train and 3 rows of test")

	c = imported(t, shops(files{"shops.csv": "shop,town\n0,Rome\n1,Rome\n2,Bern\n3,Riga\n0,Oslo\n"}))
	c.wantNotice("would multiply rows")
	c.must(setup.ChangeRoles(c.Files, map[string]store.FileRole{"shops.csv": store.Lookup}))
	wantRefusal(t, c.add(nil), `different rows for shop "0" (rows 1 and 5), so looking it up would multiply rows`)
}

func TestLabelsThatDoNotFitSaySo(t *testing.T) {
	with := func(labels string) files {
		return files{"train.csv": csv("id,x", 0, 60, idAndNoise), "test.csv": csv("id,x", 60, 80, idAndNoise), "train_labels.csv": labels}
	}
	label := func(i int) row { return row{i, []string{"NO", "YES"}[i%2]} }
	c := imported(t, with(csv("id,y", 11, 62, label)))
	c.wantNotice("11 of train's 60 rows have no label")
	c.wantNotice("2 labels in train_labels.csv belong to no row")
	if train, _ := c.tables(); cells(train, "id", 0)+cells(train, "y", 0) != "11Yes" || !slices.Equal(c.Data.Classes, []string{"NO", "YES"}) {
		t.Errorf("classes %q, and the first row is %s", c.Data.Classes, cells(train, "id", 0))
	}
	wantRefusal(t, newCompetition(t).add(with(csv("id,y", 0, 60, label)+"7,NO\n")), `different labels for id "7"`)
	wantRefusal(t, newCompetition(t).add(with(csv("id,y", 100, 160, label))), "no row of train has a label")
	wantRefusal(t, newCompetition(t).add(with("y\n0\n1\n")), "has 2 rows for train's 60")
}

func TestSideTablesCannotGiveTheTargetAway(t *testing.T) {
	c := imported(t, shops(files{
		"details.csv": csv("id,Y,result,closed,size", 0, 80, func(i int) row {
			return row{i, 1 - i/6%2, i / 6 % 2, []any{noise(i), ""}[i/60], noise(2 * i)}
		}),
		"visits.csv": csv("id,y,length,left,refund", 0, 160, func(i int) row {
			return row{i / 2, i % 2, noise(i), i / 12 % 2, []any{noise(i), ""}[i/120]}
		}),
	}))
	features := strings.Join(c.features(), " ")
	if !strings.HasPrefix(features, "shop x size visits_count visits_length_count") || len(c.features()) != 12 {
		t.Errorf("features: %s", features)
	}
	c.wantNotice(`Left out for holding the target: "Y", "result"`)
}

func TestAHistoryEndsAtEachRowsOwnTime(t *testing.T) {
	c := imported(t, files{
		"train.csv":    csv("id,client_id,applied,y", 0, 60, func(i int) row { return row{i, i % 2, day(i / 2), i / 2 % 2} }),
		"test.csv":     csv("id,client_id,applied", 60, 80, func(i int) row { return row{i, i % 2, day(i % 30)} }),
		"payments.csv": "client_id,paid,amount\n0,2020-01-05,30\n0,2020-01-02,10\n0,,99\n1,2020-01-01,7\n0,2020-01-03,\n",
	})
	train, _ := c.tables()
	// Rows 2, 4, 8 and 10 are client 0's, on the 2nd, 3rd, 5th and 6th.
	for name, want := range map[string]string{
		"count": "0|1|2|3", "amount_count": "0|1|1|2", "amount_mean": "|10|10|20", "amount_last": "|10|10|30", "since_last": "|1|2|1",
	} {
		if got := cells(train, "payments_"+name, 2, 4, 8, 10); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	setup.Choose(&c.Competition, store.Choices{Joins: map[string]store.Link{"payments.csv": {Order: new(""), Before: new("")}}})
	c.must(c.add(nil))
	if train, _ = c.tables(); cells(train, "payments_count", 0)+" "+cells(train, "payments_amount_first", 0) != "4 30" {
		t.Errorf("without a limit: %s", c.roles())
	}
	setup.Choose(&c.Competition, store.Choices{Joins: map[string]store.Link{"payments.csv": {Keys: []join.Key{{Main: "y", Side: "client_id"}}}}})
	wantRefusal(t, c.add(nil), `its key "y" must be a column of both train and test, and not a target`)
}

func TestNearlyMatchingNamesAreOfferedAndMended(t *testing.T) {
	c := imported(t, files{
		"train_transaction.csv": csv("TransactionID,amount,card,isFraud", 0, 60, func(i int) row { return row{i, noise(i), "visa", i % 2} }),
		"test_transaction.csv":  csv("TransactionID,amuont,card", 60, 80, func(i int) row { return row{i, 500 + i, []string{"visa", "amex"}[i/75]} }),
		"train_identity.csv":    csv("TransactionID,id_01,id_02", 0, 30, func(i int) row { return row{2 * i, noise(i), i} }),
		"test_identity.csv":     csv("TransactionID,id-01,id_02", 30, 40, func(i int) row { return row{2 * i, noise(i), i} }),
	})
	want := []store.NearMatch{{Train: "amount", Test: "amuont"}, {Train: "id_01", Test: "id-01"}}
	if !slices.Equal(c.Survey.NearMatches, want) || !slices.Equal(c.features(), []string{"card", "id_02"}) {
		t.Fatalf("near matches %v, features %q", c.Survey.NearMatches, c.features())
	}
	setup.Choose(&c.Competition, store.Choices{Renames: map[string]string{"amuont": "amount", "id-01": "id_01"}})
	c.must(c.add(nil))
	if len(c.Survey.NearMatches) > 0 || len(c.features()) != 4 {
		t.Fatalf("after the fix: near matches %v, features %q", c.Survey.NearMatches, c.features())
	}
	if amount, card := c.Survey.Columns[1].Test, c.Survey.Columns[2].Test; amount.Drift != 1 || card.Drift != 0.25 || card.Unseen != 0.25 || card.UnseenValues[0] != "amex" {
		t.Errorf("amount %+v, card %+v", amount, card)
	}
	c.checkTestPlan()
}

func TestFeatureTablesMakeVersionsOnTheSameFolds(t *testing.T) {
	c := imported(t, shops(nil))
	first, folds := c.Data, c.FoldSchemes[0].Hash
	made := func(i int) row { return row{i, i % 6, noise(i), i * i} }
	c.must(c.add(files{"train_fe.csv": csv("id,shop,x,square", 0, 60, made)}))
	if c.Data.Train != first.Train {
		t.Errorf("a table for train alone was joined: %s", c.roles())
	}
	c.must(c.add(files{"test_fe.csv": csv("id,shop,x,square", 60, 80, made)}))
	if !slices.Equal(c.features(), []string{"shop", "x", "square"}) || c.Data.Version != 2 || c.FoldSchemes[0].Hash != folds ||
		!setup.SameTarget(first, c.Data) || !first.SameTestRows(c.Data) {
		t.Errorf("%s gave version %d with %q", c.roles(), c.Data.Version, c.features())
	}
	c.must(setup.ChangeRoles(c.Files, map[string]store.FileRole{"train_fe.csv": store.Unused}))
	if c.must(c.add(nil)); c.Data.Version != 1 {
		t.Errorf("without it the version is %d", c.Data.Version)
	}

	c = imported(t, files{"train.csv": csv("id,x,y", 0, 60, labelled), "test.csv": csv("id,x", 0, 20, idAndNoise), "more.csv": csv("id,z", 0, 60, idAndNoise)})
	if note := c.Files[0].Survey.Note; !strings.Contains(note, "20 of the same ids") {
		t.Errorf("one file for ids that train and test share: %q", note)
	}
}

func TestExtraRowsLeaveOutTrainsOwn(t *testing.T) {
	c := imported(t, shops(files{
		"original.csv": csv("y,x,shop", 55, 100, func(i int) row { return row{[]any{i / 6 % 2, 7}[i/98], noise(i), i % 6} }),
		"shops.csv":    csv("shop,size", 0, 6, idAndNoise),
	}))
	train, _ := c.tables()
	extra, err := setup.ReadExtra(c.folder.Path(c.Data.Extra), "extra", train)
	c.must(err)
	if extra.Rows != 38 || !slices.Equal(extra.Names(), []string{"shop", "x", "y", "size"}) || cells(extra, "size", 0) != "0.5" {
		t.Errorf("%d extra rows of %q", extra.Rows, extra.Names())
	}
	c.wantNotice("copies of train's: 5 rows. Dropped for a missing or unknown target: 2 rows")
}

func TestFoldsShareOutEveryTargetsRareClass(t *testing.T) {
	rare := func(i int) row { return row{i, noise(i), i % 2, i % 97 / 96, i % 89 / 88} }
	c := imported(t, files{"train.csv": csv("id,x,a,b,c", 0, 500, rare), "test.csv": csv("id,x", 500, 510, idAndNoise)})
	train, _ := c.tables()
	for _, split := range c.splits() {
		valid := train.Take(split.Valid)
		for _, name := range []string{"b", "c"} {
			if !slices.Contains(valid.Column(name).Float64, 1) {
				t.Errorf("a fold has none of the 5 rows where %s is 1", name)
			}
		}
	}
}

func TestFilesMayComeInAnyOrder(t *testing.T) {
	c, all := newCompetition(t), layouts["a forecast with shops, prices, holidays and takings"].files
	c.ID, c.NeverRun = 1, true
	for _, name := range []string{"store.csv", "train.csv", "sample_submission.csv", "test.csv"} {
		c.must(c.add(files{name: all[name]}))
	}
	if c.roles() != "store=lookup:Store train=train sample_submission=sample_submission test=test" || c.FoldSchemes[0].Kind != "time" {
		t.Errorf("%s, on %s folds", c.roles(), c.FoldSchemes[0].Kind)
	}
}
