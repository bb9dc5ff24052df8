package timetext

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"agentforge/internal/phrase"
)

// reads checks texts, separated by "|", against what each key says: a value,
// choices joined by " or ", or "" for a refusal.
func reads(t *testing.T, kind Kind, purpose Purpose, cases map[string]string) {
	t.Helper()
	for want, texts := range cases {
		for text := range strings.SplitSeq(texts, "|") {
			var got []string
			value, err := kind.Parse(text, purpose)
			if refusal, ok := errors.AsType[*Error](err); ok {
				for _, choice := range refusal.Choices {
					got = append(got, choice.String())
				}
				if refusal.In(phrase.In("zh")) == refusal.In(phrase.In("en")) {
					t.Errorf("no Chinese for %q", refusal)
				}
			} else {
				got = []string{value.String()}
			}
			if got := strings.Join(got, " or "); got != want {
				t.Errorf("%q for %q gives %q (%v), want %q", text, purpose, got, err, want)
			}
		}
	}
}

func TestDurationsAreReadAsPeopleTypeThem(t *testing.T) {
	reads(t, Duration, Any, map[string]string{
		"90": "90| 90 |90 minutes|90min|90 Mins.|90m|90.0|1:30|01:30|1:30:00|1:30h|1h30|1h 30m|1 h 30|1 hr, 30 min|1 hour and 30 minutes|1.5h|1,5|1.5|1,5 hours|" +
			"1½ h|1 1/2 hours|1½|an hour and a half|hour and a half|one and a half hours|1 and a half hours|ninety minutes|one hour thirty|" +
			"一个半小时|1个半小时|一小时半|一个半钟头|九十分钟|1小时30分|一小时三十分钟|一点五小时|1.5个小时|９０|１：３０|９０分钟|一個半小時|90\u00a0min|+90",
		"120":  "2 hours|2h|2 HRS|two hours|2:00|两小时|两个小时|俩小时|二小时|2小时|一百二十分钟|一百二|a hundred and twenty minutes|about 2 hours|2-hour|2.0 h",
		"30":   "half an hour|half hour|a half-hour|1/2 hour|.5h|0,5|0:30|:30|半小时|半个小时|半个钟头|三十分|thirty",
		"15":   "quarter of an hour|a quarter hour|一刻钟|十五分钟|0.25|fifteen min",
		"45":   "three quarters of an hour|forty-five minutes|forty five|三刻钟|¾ h|0.75",
		"75":   "an hour and a quarter|1.25|一小时一刻",
		"65":   "1h05|1h5|一小时零五分",
		"60":   "an hour|hour|one hour|1 hour|一个钟头",
		"150":  "两个半小时|two and a half hours|2 hours and a half",
		"105":  "一百零五分钟",
		"2":    "2|2 min",
		"0":    "0|0 min|0:00|zero|零",
		"-20":  "-20|−20 minutes",
		"1200": "1,200|1,200 min",
		"1440": "1 day|a day|一天|24h|24:00",

		"90 or 78":   "1.30|1,30|1.30h",
		"120 or 2":   "2.0",
		"2700 or 45": "45:00",
		"": "| |no limit|unlimited|none|不限|lots|h|min|-|1-2 hours|两三个小时|十几分钟|1:75|1:3|1 30|30m 1h|1h 90m|1h 1h|1.5h 30|2.5 min|45.5|90 seconds|" +
			"2 months|2 hours a day|1e3|0x10|NaN|8pm|9999999999999999999|1.2.3|0.001h|3点|" + strings.Repeat("1", 999),
	})
}

func TestABudgetAsksWhetherASmallNumberIsHours(t *testing.T) {
	reads(t, Duration, Day, map[string]string{
		"120 or 2": "2|two", "120": "2h|120|2 hours a day|2h/day|每天两小时", "2": "2 min", "0": "0", "15": "15", "": "7 hours a week",
	})
	reads(t, Duration, Week, map[string]string{"600 or 10": "10", "420": "7 hours a week|每周七小时|一周7小时|420", "": "1 hour a day"})
}

func TestATimeIsGivenTheReadingThatAFamilyMeans(t *testing.T) {
	reads(t, TimeOfDay, Bedtime, map[string]string{
		"20:30": "8:30|20:30|20.30|8.30|8,30|830|2030|8 30|8.30pm|8:30 PM|8:30 p.m.|830pm|8:30p|20:30 pm|20h30|8h30|20:30:00|half past eight|half 8|" +
			"eight thirty|at 8:30 in the evening|8:30 at night|晚上八点半|八点半|8点30|20点30分|晚8:30|晚上 8:30|二十点三十|２０：３０|８：３０|8。30",
		"20:00": "8|20|8pm|eight|8 o'clock|20h|八点|八点钟|晚上8点整|20时|800",
		"20:45": "quarter to nine|a quarter to 9 pm|八点三刻|差一刻九点|九点差一刻|eight forty-five",
		"20:05": "five past eight|eight oh five|八点零五|8点5分",
		"22:15": "10:15|1015|十点一刻|quarter past ten",
		"00:00": "12|midnight|12am|0:00|0|晚上十二点|午夜|零点",
		"00:30": "12:30|半夜十二点半|0030",
		"01:00": "1|晚上一点|1 at night",
		"24:00": "24:00",
		"12:00": "noon|12 noon|12 pm|中午|中午12点",
		"13:00": "中午一点|下午1点",
		"08:30": "8:30 am|08:30|0830|早上八点半",

		"05:00 or 17:00": "5",
		"":               "|soon|late|24:01|25|30|99|20:60|8:3|8.5|13am|0pm|-1|8-9|8 to 9|2 hours|七八点|12345|晚上",
	})
	reads(t, TimeOfDay, Morning, map[string]string{"07:00": "7|07:00|7am|七点|700", "12:00": "12", "19:00": "7pm", "02:00 or 14:00": "2"})
	reads(t, TimeOfDay, Any, map[string]string{"08:30 or 20:30": "8:30|830", "10:00 or 22:00": "10", "10:15": "10:15", "07:00": "07:00"})
	reads(t, TimeOfDay, Exact, map[string]string{"08:30": "8:30", "12:00": "12:00"})
}

func TestHoursAreTakenToBeWhenPeopleAreUp(t *testing.T) {
	reads(t, HourRange, Any, map[string]string{
		"15:00-20:00": "3-8|3 - 8|3pm to 8|3 to 8pm|3p.m.-8p.m.|15-20|15:00–20:00|3-20|15-8|from 3 until 8|between three and eight|3~8|300-800|" +
			"下午三点到八点|下午3点至晚上8点|从3点到8点|１５：００－２０：００|3点——8点",
		"09:00-12:00, 14:00-18:00": "9-12, 2-6|9-noon and 2-6|9-12;2-6;|上午9点到12点，下午2点到6点|9-12、14-18|14:00-18:00, 09:00-12:00",
		"16:00-18:00, 19:00-20:00": "16:00-18:00, 19:00-20:00|4-6, 7-8",
		"08:00-10:00, 14:00-18:00": "8-10, 2-6",
		"09:00-17:00":              "9-5|9am-5",
		"10:00-14:00":              "10-2|10-2pm",
		"20:00-22:00":              "8-10pm|晚上8点到10点",
		"18:00-20:00":              "6-8",
		"07:00-20:00":              "7-20|07:00-8pm",
		"09:00-11:00":              "9-11|9-11am",
		"12:00-14:00":              "12-2",
		"15:45-18:00":              "quarter to 4 to 6",
		"22:00-24:00":              "22-0|10pm-12|10pm to midnight",
		"03:00-08:00":              "03:00-08:00|3am-8am",

		"08:00-10:00 or 20:00-22:00":                           "8-10",
		"09:00-11:00, 16:00-18:00 or 16:00-18:00, 21:00-23:00": "4-6, 9-11",
		"": "|,|16:00|1-2-3|16-late|after school|all day|20:00-16:00|10pm-2am|16-18, 17-19",
	})
}

func TestAQuestionNamesItsChoices(t *testing.T) {
	_, err := ParseHours("7-9", Any)
	if want := "Does “7-9” mean 7:00 am – 9:00 am or 7:00 pm – 9:00 pm?"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestWhatIsShownReadsBackTheSame(t *testing.T) {
	check := func(kind Kind, value Value, purpose Purpose, texts ...string) {
		t.Helper()
		for _, text := range append(texts, value.In(phrase.In("en")), value.In(phrase.In("zh"))) {
			if got, err := kind.Parse(text, purpose); err != nil || got.String() != value.String() {
				t.Fatalf("%q for %q gives %v, %v; want %v", text, purpose, got, err, value)
			}
		}
	}
	for c := Clock(0); c <= Midnight; c += 5 {
		check(TimeOfDay, c, Bedtime)
		check(TimeOfDay, c, Morning)
		check(TimeOfDay, c, Any, c.String())
		check(Duration, Minutes(c-100), Week)
		check(Duration, Minutes(c-100), Any, Minutes(c-100).String())
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		marks := random.Perm(49)[:2*(1+random.IntN(4))]
		slices.Sort(marks)
		var hours Hours
		for pair := range slices.Chunk(marks, 2) {
			hours = append(hours, Window{Clock(pair[0] * 30), Clock(pair[1] * 30)})
		}
		check(HourRange, hours, Exact, hours.String())
		check(HourRange, hours, Any)
	}
}
