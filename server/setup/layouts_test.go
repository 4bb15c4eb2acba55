package setup_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"podium/store"
	"podium/trainer/table"
)

type row = []any

func day(i int) string {
	return time.Date(2020, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

// noise is a measurement that has nothing to do with any key.
func noise(i int) float64 { return float64(i*7919%101) + 0.5 }

func idAndNoise(i int) row { return row{i, noise(i)} }

func labelled(i int) row { return row{i, noise(i), i % 2} }

func sample(header string, rest ...any) string {
	return csv(header, 60, 80, func(i int) row { return append(row{i}, rest...) })
}

// layouts follow the naming habits of well-known competitions. Ids below 60 are train's.
var layouts = map[string]struct {
	files files
	// goal is the id, the targets, the task and the kind of folds.
	roles, goal, feature string
}{
	"labels apart, shuffled": {files{
		"training_set_features.csv": csv("respondent_id,age", 0, 60, idAndNoise),
		"training_set_labels.csv":   csv("respondent_id,h1n1,seasonal", 0, 60, func(i int) row { return row{59 - i, i % 2, i / 2 % 2} }),
		"test_set_features.csv":     csv("respondent_id,age", 60, 80, idAndNoise),
		"submission_format.csv":     sample("respondent_id,seasonal,h1n1", 0.5, 0.7),
	}, "submission_format=sample_submission test_set_features=test training_set_features=train training_set_labels=labels:respondent_id",
		"respondent_id [seasonal h1n1] binary stratified", "age"},
	"scored and unscored labels, and a table for train alone": {files{
		"train_features.csv":          csv("sig_id,g-0", 0, 60, idAndNoise),
		"train_targets_scored.csv":    csv("sig_id,a_agonist,b_blocker", 0, 60, func(i int) row { return row{i, i % 2, i / 2 % 2} }),
		"train_targets_nonscored.csv": csv("sig_id,c", 0, 60, func(i int) row { return row{i, i % 2} }),
		"train_drug.csv":              csv("sig_id,drug_id", 0, 60, func(i int) row { return row{i, i % 9} }),
		"test_features.csv":           csv("sig_id,g-0", 60, 80, idAndNoise),
		"sample_submission.csv":       sample("sig_id,a_agonist,b_blocker", 0.5, 0.5),
	}, "sample_submission=sample_submission test_features=test train_drug=unused train_features=train train_targets_nonscored=unused train_targets_scored=labels:sig_id",
		"sig_id [a_agonist b_blocker] binary stratified", "g-0"},
	"labels by position": {files{
		"X_train.csv": csv("a,b", 0, 60, idAndNoise), "X_test.csv": csv("a,b", 60, 80, idAndNoise),
		"y_train.csv": csv("price", 0, 60, func(i int) row { return row{noise(3 * i)} }),
	}, "X_test=test X_train=train y_train=labels", " [price] regression stratified", "b"},
	"two tables for each part, and solutions for train": {files{
		"TRAIN_CATEGORICAL.csv":  csv("participant_id,site", 0, 60, func(i int) row { return row{i, i % 3} }),
		"TEST_CATEGORICAL.csv":   csv("participant_id,site", 60, 80, func(i int) row { return row{i, i % 3} }),
		"TRAIN_QUANTITATIVE.csv": csv("participant_id,score", 0, 60, idAndNoise), "TEST_QUANTITATIVE.csv": csv("participant_id,score", 60, 80, idAndNoise),
		"TRAINING_SOLUTIONS.csv": csv("participant_id,Outcome,Sex_F", 0, 60, func(i int) row { return row{i, i % 2, i / 2 % 2} }),
		"SAMPLE_SUBMISSION.csv":  sample("participant_id,Outcome,Sex_F", 0, 0),
	}, "SAMPLE_SUBMISSION=sample_submission TEST_CATEGORICAL=features TEST_QUANTITATIVE=test TRAINING_SOLUTIONS=labels:participant_id TRAIN_CATEGORICAL=features:participant_id TRAIN_QUANTITATIVE=train",
		"participant_id [Outcome Sex_F] binary stratified", "site"},
	"statements, with one label for each customer": {files{
		"train_data.csv":        csv("customer_ID,S_2,P_2", 0, 180, func(i int) row { return row{i / 3, day(i % 3), noise(i)} }),
		"test_data.csv":         csv("customer_ID,S_2,P_2", 180, 240, func(i int) row { return row{i / 3, day(i % 3), noise(i)} }),
		"train_labels.csv":      csv("customer_ID,target", 0, 60, func(i int) row { return row{i, i % 2} }),
		"sample_submission.csv": sample("customer_ID,prediction", 0),
	}, "sample_submission=sample_submission test_data=history train_data=history:customer_ID/S_2 train_labels=train",
		"customer_ID [target] binary stratified", "history_P_2_last"},
	"sensor sequences": {files{
		"train.csv":             csv("sequence,step,sensor", 0, 180, func(i int) row { return row{i / 3, i % 3, noise(i)} }),
		"test.csv":              csv("sequence,step,sensor", 180, 240, func(i int) row { return row{i / 3, i % 3, noise(i)} }),
		"train_labels.csv":      csv("sequence,state", 0, 60, func(i int) row { return row{i, i % 2} }),
		"sample_submission.csv": sample("sequence,state", 0),
	}, "sample_submission=sample_submission test=history train=history:sequence/step train_labels=train", "sequence [state] binary stratified", "history_sensor_spread"},
	"one table of features for all": {files{
		"customers.csv": csv("id,x", 0, 80, idAndNoise), "train_labels.csv": csv("id,churn", 0, 60, func(i int) row { return row{i, i % 2} }),
		"sample_submission.csv": sample("id,churn", 0.5),
	}, "customers=features:id sample_submission=sample_submission train_labels=train", "id [churn] binary stratified", "x"},
	"applications, with a history of histories": {files{
		"application_train.csv":   csv("SK_ID_CURR,AMT_ANNUITY,TARGET", 0, 60, labelled),
		"application_test.csv":    csv("SK_ID_CURR,AMT_ANNUITY", 60, 80, idAndNoise),
		"bureau.csv":              csv("SK_ID_CURR,SK_ID_BUREAU,DAYS_CREDIT,AMT_ANNUITY", 0, 200, func(i int) row { return row{i % 70, 5000 + i, -i, noise(i)} }),
		"bureau_balance.csv":      csv("SK_ID_BUREAU,MONTHS_BALANCE,STATUS", 0, 400, func(i int) row { return row{5000 + i/2, -(i % 2), "C"} }),
		"columns_description.csv": "Table,Row\na,b\n", "sample_submission.csv": sample("SK_ID_CURR,TARGET", 0.5),
	}, "application_test=test application_train=train bureau=history:SK_ID_CURR/DAYS_CREDIT bureau_balance=history:SK_ID_BUREAU/MONTHS_BALANCE columns_description=unused sample_submission=sample_submission",
		"SK_ID_CURR [TARGET] binary stratified", "bureau_bureau_balance_count_mean"},
	"sessions that name the id otherwise, and a table about the target": {files{
		"train_users_2.csv":         csv("id,age,country", 0, 60, func(i int) row { return row{fmt.Sprint("u", i), noise(i), fmt.Sprint("c", i%3)} }),
		"test_users.csv":            csv("id,age", 60, 80, func(i int) row { return row{fmt.Sprint("u", i), noise(i)} }),
		"sessions.csv":              csv("user_id,secs", 0, 150, func(i int) row { return row{fmt.Sprint("u", 40+i%40), noise(i)} }),
		"countries.csv":             csv("country,km", 0, 3, func(i int) row { return row{fmt.Sprint("c", i), noise(i)} }),
		"sample_submission_NDF.csv": csv("id,country", 60, 80, func(i int) row { return row{fmt.Sprint("u", i), "c0"} }),
	}, "countries=unused sample_submission_NDF=sample_submission sessions=history:user_id test_users=test train_users_2=train", "id [country] multiclass stratified", "sessions_secs_max"},
	"tables that each call their own rows id": {files{
		"train.csv":    csv("id,store_id,y", 0, 60, func(i int) row { return row{i, i % 5, i % 2} }),
		"test.csv":     csv("id,store_id", 60, 80, func(i int) row { return row{i, i % 5} }),
		"stores.csv":   csv("id,size", 0, 5, idAndNoise),
		"payments.csv": csv("id,customer_id,amount", 0, 300, func(i int) row { return row{i, i % 80, noise(i)} }),
	}, "payments=history:customer_id stores=lookup:id test=test train=train", "id [y] binary stratified", "payments_amount_mean"},
	"people whose columns are named like train's": {files{
		"act_train.csv": csv("people_id,activity_id,char_1,outcome", 0, 60, func(i int) row { return row{i % 20, i, i % 4, i / 3 % 2} }),
		"act_test.csv":  csv("people_id,activity_id,char_1", 60, 80, func(i int) row { return row{i % 30, i, i % 4} }),
		"people.csv":    csv("people_id,char_1", 0, 30, func(i int) row { return row{i, i % 3} }), "sample_submission.csv": sample("activity_id,outcome", 0),
	}, "act_test=test act_train=train people=lookup:people_id sample_submission=sample_submission", "activity_id [outcome] binary stratified", "people_char_1"},
	"a forecast with shops, prices, holidays and takings": {files{
		"train.csv":             csv("Store,Date,Sales,Customers", 0, 300, func(i int) row { return row{i % 3, day(i / 3), i % 11, i} }),
		"test.csv":              csv("Id,Store,Date", 60, 80, func(i int) row { return row{i, i % 2, day(70 + i/2)} }),
		"store.csv":             csv("Store,Distance", 0, 3, idAndNoise),
		"oil.csv":               csv("date,price", 0, 55, func(i int) row { return row{day(2 * i), noise(i)} }),
		"holidays_events.csv":   csv("date,kind", 0, 26, func(i int) row { return row{day(i/2*8 + 5), fmt.Sprint("k", i%2)} }),
		"transactions.csv":      csv("Date,Store,takings", 0, 300, func(i int) row { return row{day(i / 3), i % 3, noise(i)} }),
		"sample_submission.csv": sample("Id,Sales", 0),
	}, "holidays_events=history:date oil=lookup:date sample_submission=sample_submission store=lookup:Store test=test train=train transactions=unused",
		"Id [Sales] regression time", "price"},
	"weather, by a key that a lookup brings": {files{
		"train.csv":             csv("building_id,timestamp,reading", 0, 400, func(i int) row { return row{i % 4, day(i / 4), noise(i)} }),
		"test.csv":              csv("row_id,building_id,timestamp", 60, 80, func(i int) row { return row{i, i % 4, day(85 + i/4)} }),
		"building_metadata.csv": csv("site_id,building_id,floors", 0, 4, func(i int) row { return row{i / 2, i, noise(i)} }),
		"air_train.csv":         csv("site_id,timestamp,heat", 0, 200, func(i int) row { return row{i % 2, day(i / 2), noise(i)} }),
		"air_test.csv":          csv("site_id,timestamp,heat", 200, 210, func(i int) row { return row{i % 2, day(i / 2), noise(i)} }),
		"sample_submission.csv": sample("row_id,reading", 0),
	}, "air_test=lookup air_train=lookup:site_id:timestamp building_metadata=lookup:building_id sample_submission=sample_submission test=test train=train",
		"row_id [reading] regression time", "heat"},
	"an id made of columns": {files{
		"train.csv":            csv("Store,Dept,Date,Weekly_Sales", 0, 400, func(i int) row { return row{i % 2, i / 2 % 2, day(i / 4), noise(i)} }),
		"test.csv":             csv("Store,Dept,Date", 400, 420, func(i int) row { return row{i % 2, i / 2 % 2, day(i / 4)} }),
		"features.csv":         csv("Store,Date,Fuel", 0, 210, func(i int) row { return row{i % 2, day(i / 2), noise(i)} }),
		"sampleSubmission.csv": csv("Id,Weekly_Sales", 400, 420, func(i int) row { return row{fmt.Sprintf("%d_%d_%s", i%2, i/2%2, day((819-i)/4)), 0} }),
	}, "features=lookup:Date:Store sampleSubmission=sample_submission test=test train=train", "Id [Weekly_Sales] regression time", "Fuel"},
	"a date for an id, and three amounts": {files{
		"train.csv":             csv("date_time,heat,co,benzene", 0, 100, func(i int) row { return row{day(i), noise(i), noise(2 * i), noise(3 * i)} }),
		"test.csv":              csv("date_time,heat", 100, 110, func(i int) row { return row{day(i), noise(i)} }),
		"sample_submission.csv": csv("date_time,co,benzene", 100, 110, func(i int) row { return row{day(i), 0, 0} }),
	}, "sample_submission=sample_submission test=test train=train", "date_time [co benzene] regression time", "date_time_value"},
	"files named for their subjects": {files{
		"searches.csv":             csv("id,product_uid,relevance", 0, 60, func(i int) row { return row{i, i % 9, noise(i)} }),
		"to_predict.csv":           csv("id,product_uid", 60, 80, func(i int) row { return row{i, i % 9} }),
		"product_descriptions.csv": csv("product_uid,words", 0, 9, idAndNoise), "sample_submission.csv": sample("id,relevance", 1),
	}, "product_descriptions=lookup:product_uid sample_submission=sample_submission searches=train to_predict=test", "id [relevance] regression stratified", "words"},
	"the original data beside a generated set": {files{
		"train.csv": csv("id,Fuel_Type,y", 0, 60, labelled), "test.csv": csv("id,Fuel_Type", 60, 80, idAndNoise),
		"cars.csv":      csv("FuelType,y", 0, 30, func(i int) row { return row{i, i % 2} }),
		"train_old.csv": csv("id,Fuel_Type,y", 0, 50, labelled), "README.txt": "Read me",
	}, "README=unused cars=extra_rows test=test train=train train_old=unused", "id [y] binary stratified", "Fuel_Type"},
}

func TestLayoutsAreInferred(t *testing.T) {
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			c := imported(t, layout.files)
			first := c.Data
			// Reading the files again, as every correction does, must change nothing.
			for range 2 {
				goal := fmt.Sprint(c.Data.ID, " ", c.Data.Targets, " ", c.Data.Task, " ", c.FoldSchemes[0].Kind)
				if c.roles() != layout.roles || goal != layout.goal || !slices.Contains(c.features(), layout.feature) {
					t.Fatalf("got  %s\nwant %s\ngoal %q, features %q\n%q", c.roles(), layout.roles, goal, c.features(), c.Survey.Notices)
				}
				c.must(c.add(nil))
			}
			if c.Data.Train != first.Train || c.Data.Test != first.Test || c.Data.Version != 1 {
				t.Errorf("the same files made version %d", c.Data.Version)
			}
			c.checkTestPlan()
		})
	}
}

// checkTestPlan checks that the raw files give the test table that runs read.
func (c *competition) checkTestPlan() {
	if c.Data.TestPlan == nil {
		return
	}
	train, want := c.tables()
	raw := c.File(store.Test)
	if raw == nil {
		raw = c.File(store.SampleSubmission)
	}
	got, err := c.Data.TestPlan.Read(c.folder.Path(raw.Hash), table.Options{Kinds: train.Kinds(), Verbatim: []string{c.Data.ID}}, func(name string) (string, error) {
		return c.folder.Path(c.Files[slices.IndexFunc(c.Files, func(f store.CompetitionFile) bool { return f.Name == name })].Hash), nil
	})
	c.must(err)
	for _, name := range want.Names() {
		for row := range want.Rows {
			if cells(got, name, row) != cells(want, name, row) {
				c.t.Fatalf("from raw files, row %d of %q is %q, want %q", row, name, cells(got, name, row), cells(want, name, row))
			}
		}
	}
}
