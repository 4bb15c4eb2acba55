package recipe

import (
	"os"
	"regexp"
	"testing"
)

func TestTheManualNamesEveryFunctionAndItsExamplesRun(t *testing.T) {
	manual := must(os.ReadFile("../../docs/recipes.md"))
	for _, function := range Functions() {
		if !regexp.MustCompile("`" + function.Name + "[`(]").Match(manual) {
			t.Errorf("the manual lacks %s", function.Name)
		}
	}
	data := readCSV(t, `id,price,rooms,district,kind,1st floor,2nd floor,basement,built,listed,sold,cabin,origin,destination,hour,store,run_3,y
1_a,19.99,2,north,flat,50,0,,1990,2024-01-01,2024-02-01,F/123/S,A,B,7.5,1,0.2,3
1_b,2000,5,north,house,80,70,30,2001,2024-01-05,2024-02-02,G/4/P,A,C,9,1,0.7,8`)
	examples := regexp.MustCompile("(?s)```recipe\n(.*?)```").FindAllSubmatch(manual, -1)
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	for _, example := range examples {
		r, err := Parse(string(example[1]))
		if err == nil {
			_, err = r.Make(t.Context(), data, "y", data.Take([]int32{1}))
		}
		if err != nil {
			t.Errorf("%s%v", example[1], err)
		}
	}
}
