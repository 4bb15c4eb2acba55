package setup

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"podium/store"
)

const (
	sampleTrainRows = 6000
	sampleTestRows  = 2000
	sampleHeader    = "id,joined,plan,region,monthly_fee,hours_watched,support_calls,days_since_login,age,autopay"
)

// AddSample gives an empty competition generated files: which of a streaming service's invented customers will leave.
func AddSample(intake *Intake, c *store.Competition) error {
	random := rand.New(rand.NewPCG(1, 2))
	train := bytes.NewBufferString(sampleHeader + ",churned\n")
	test := bytes.NewBufferString(sampleHeader + "\n")
	sample := bytes.NewBufferString("id,churned\n")
	solution := bytes.NewBufferString("id,churned,Usage\n")
	for id := 1; id <= sampleTrainRows+sampleTestRows; id++ {
		cells, churned := customer(random)
		if id <= sampleTrainRows {
			fmt.Fprintf(train, "%d,%s,%d\n", id, cells, churned)
		} else {
			fmt.Fprintf(test, "%d,%s\n", id, cells)
			fmt.Fprintf(sample, "%d,0.5\n", id)
			usage := "Private"
			if id%10 < 3 {
				usage = "Public"
			}
			fmt.Fprintf(solution, "%d,%d,%s\n", id, churned, usage)
		}
	}
	intake.Title, c.Choices.Metric = "Sample: customer churn", "auc"
	return errors.Join(
		intake.Add("train.csv", store.Train, train),
		intake.Add("test.csv", store.Test, test),
		intake.Add("sample_submission.csv", store.SampleSubmission, sample),
		intake.Add("solution.csv", store.Solution, solution),
		intake.Finish(),
	)
}

// customer draws one row. The risk has steps, a wave and interactions, so that bins and depth both matter.
func customer(random *rand.Rand) (cells string, churned int) {
	days, plan, region := random.IntN(1400), random.IntN(3), random.IntN(24)
	fee := 7 + 5*float64(plan) + 4*random.Float64()
	hours := 18 * random.ExpFloat64()
	calls, idleDays := int(1.2*random.ExpFloat64()), int(12*random.ExpFloat64())
	age, autopay := 18+random.IntN(60), random.IntN(5) < 3

	risk := -1.2 + 0.5*math.Sin(float64(region)) + 0.8*math.Sin(3*fee) - 0.03*hours + 0.25*float64(calls*plan) + 0.0006*float64(days)
	if idleDays > 30 {
		risk += 2
	}
	if !autopay && age < 30 {
		risk += 1.3
	}
	if random.Float64() < 1/(1+math.Exp(-1.5*risk)) {
		churned = 1
	}

	statedAge := strconv.Itoa(age)
	if random.IntN(12) == 0 {
		statedAge = ""
	}
	joined := time.Date(2021, time.January, 1+days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	return fmt.Sprintf("%s,%s,R%02d,%.2f,%.1f,%d,%d,%s,%t",
		joined, []string{"basic", "standard", "premium"}[plan], region+1, fee, hours, calls, idleDays, statedAge, autopay), churned
}
