package team

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"agentforge/agent/event"
	"agentforge/agent/llm"
	"agentforge/apps"
)

var config = apps.Team{
	Planner: "plan", Coder: "code", Reviewer: "review", Start: "start", Read: "read", Write: "write",
	Checks: []string{"check"}, Finish: "finish", Rounds: 3, Parallel: 3,
}

// desk hosts a team with a scripted model. Its hard rule is that no file says "broken".
type desk struct {
	plan   string
	answer func(member, matter string) []llm.Call
	user   bool // sides with the reviewer

	mu       sync.Mutex
	files    map[string]string
	saved    []event.Run
	asked    []string
	accuracy Accuracy
	decided  int
	finished bool
}

func newDesk(plan string, answer func(member, matter string) []llm.Call) *desk {
	return &desk{plan: plan, answer: answer, files: map[string]string{}, accuracy: Accuracy{}}
}

func calls(name, args string) []llm.Call {
	return []llm.Call{{ID: "1", Name: name, Args: json.RawMessage(args)}}
}

func write(path, content string) []llm.Call {
	return calls("write", fmt.Sprintf(`{"path":%q,"content":%q}`, path, content))
}

func (d *desk) Ask(_ context.Context, member string, r llm.Request) (*llm.Reply, error) {
	d.mu.Lock()
	d.asked = append(d.asked, member+": "+fmt.Sprint(r.Messages[1:]))
	d.mu.Unlock()
	if r.Tools[0].Name == "assign" {
		return &llm.Reply{Calls: calls("assign", d.plan)}, nil
	}
	made := d.answer(member, r.Messages[1].Text)
	if len(made) > 0 && made[0].Name == "outage" {
		return nil, errors.New("the provider is down")
	}
	return &llm.Reply{Calls: made}, nil
}

func (d *desk) Call(_ context.Context, c Call) (string, bool, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	args, _ := c.Args.(map[string]string)
	switch c.Tool {
	case "start":
		return "For everyone.\n\nFor the planner.", true, nil
	case "read":
		text, ok := d.files[args["path"]]
		return text, ok, nil
	case "write":
		d.files[args["path"]] = args["content"]
	case "check":
		if slices.ContainsFunc(c.Args.(map[string][]string)["files"], func(path string) bool { return strings.Contains(d.files[path], "broken") }) {
			return "It does not compile.", false, nil
		}
	case "finish":
		d.finished = true
	}
	return "Fine.", true, nil
}

func (*desk) Tools([]string) []llm.Tool { return nil }
func (*desk) Skills(string) []string    { return nil }

func (d *desk) Decide(context.Context, event.Job, string, string) (bool, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.decided++
	return d.user, nil
}

func (d *desk) Save(run event.Run) error { d.saved = append(d.saved, run); return nil }

func (d *desk) Accuracy(_ context.Context, change func(Accuracy)) (Accuracy, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if change != nil {
		change(d.accuracy)
	}
	return maps.Clone(d.accuracy), nil
}

func (d *desk) last() event.Run { return d.saved[len(d.saved)-1] }

func (d *desk) work(t *testing.T, run event.Run) string {
	t.Helper()
	report, err := Work(t.Context(), d, config, run)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func plan(files ...string) string {
	var tasks []string
	for i, file := range files {
		tasks = append(tasks, fmt.Sprintf(`{"title":"job%d","files":[%q],"criteria":["works"]}`, i+1, file))
	}
	return `{"tasks":[` + strings.Join(tasks, ",") + `]}`
}

func fileOf(matter string) string {
	_, rest, _ := strings.Cut(matter, "may be written: ")
	file, _, _ := strings.Cut(rest, "\n")
	return file
}

func agreeable(member, matter string) []llm.Call {
	if member == Coder {
		return write(fileOf(matter), "good")
	}
	return calls("accept", `{}`)
}

func TestOverlappingTasksWaitAndOthersRunSideBySide(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		var starts sync.Map
		d := newDesk(plan("a", "b", "./A"), func(member, matter string) []llm.Call {
			if member == Coder {
				starts.Store(fileOf(matter), time.Since(began))
				time.Sleep(time.Minute)
			}
			return agreeable(member, matter)
		})
		d.work(t, event.Run{Goal: "the goal"})
		for file, want := range map[string]time.Duration{"a": 0, "b": 0, "A": time.Minute} {
			if got, _ := starts.Load(file); got != want {
				t.Errorf("%s began at %v, want %v", file, got, want)
			}
		}
		for _, asked := range d.asked[1:] {
			if strings.Count(asked, "job") != 1 || strings.Contains(asked, "the goal") || strings.Contains(asked, "For the planner") {
				t.Errorf("a member saw more than their own task: %s", asked)
			}
		}
		for _, m := range d.last().Messages {
			if (m.To == Everyone) != (m.Kind == PhaseChange) || strings.Contains(m.Body, "good") {
				t.Errorf("a message is misaddressed, or carries contents: %+v", m)
			}
		}
	})
}

func TestAWriteOutsideTheTaskIsRefusedAndNothingIsFinished(t *testing.T) {
	d := newDesk(plan("a", "a"), func(string, string) []llm.Call { return write("x/../b", "mine now") })
	report := d.work(t, event.Run{})
	if len(d.files) > 0 || d.finished || !strings.Contains(report, "a has not been written") || !strings.Contains(report, "depends on task 1") {
		t.Errorf("files %v, finished %v:\n%s", d.files, d.finished, report)
	}
}

func TestDisputes(t *testing.T) {
	trusted := struct{ Right, Asked int }{18, 18}
	doubted := struct{ Right, Asked int }{0, 8}
	for name, tc := range map[string]struct {
		first, planner string
		accuracy       Accuracy
		user           bool
		want           string // the file, who settled it, and the record afterwards
	}{
		"a hard rule outranks any vote": {"broken", Coder, nil, false, "revised rules map[coder/rules:{0 1} reviewer/rules:{1 1}]"},
		"two outvote one":               {"first", Coder, nil, false, "first rules map[]"},
		"a good record outweighs two": {"first", Coder, Accuracy{"reviewer/style": trusted, "coder/style": doubted}, false,
			"revised rules map[coder/style:{0 8} reviewer/style:{18 18}]"},
		"a record on another topic does not": {"first", Coder, Accuracy{"reviewer/content": trusted}, false, "first rules map[reviewer/content:{18 18}]"},
		"a tie goes to the user":             {"first", "abstain", nil, true, "revised user map[coder/style:{0 1} reviewer/style:{1 1}]"},
	} {
		t.Run(name, func(t *testing.T) {
			sittings := 0
			d := newDesk(plan("a"), func(member, _ string) []llm.Call {
				switch member {
				case Reviewer:
					return calls("request_change", `{"kind":"style","request":"Make it blue."}`)
				case Planner:
					return calls("vote", `{"side":"`+tc.planner+`"}`)
				}
				sittings++
				return [][]llm.Call{write("a", tc.first), calls("dispute", `{"reason":"It is fine."}`), write("a", "revised")}[sittings-1]
			})
			maps.Copy(d.accuracy, tc.accuracy)
			d.user = tc.user
			d.work(t, event.Run{})
			verdict, _ := last(d.last(), 1, Verdict)
			if got := fmt.Sprint(d.files["a"], " ", verdict.From, " ", d.accuracy); got != tc.want || !d.finished {
				t.Errorf("got %s (finished: %v)\nwant %s", got, d.finished, tc.want)
			}
		})
	}
}

func TestARunResumesFromAnyCheckpointAndRepeatsNoAcceptedTask(t *testing.T) {
	whole := newDesk(plan("a", "b", "a"), agreeable)
	whole.work(t, event.Run{})
	for i, checkpoint := range whole.saved {
		var run event.Run
		stored, _ := json.Marshal(checkpoint)
		if err := json.Unmarshal(stored, &run); err != nil {
			t.Fatal(err)
		}
		d := newDesk(whole.plan, agreeable)
		maps.Copy(d.files, whole.files)
		if report := d.work(t, run); !strings.HasPrefix(report, "The team finished.") {
			t.Errorf("from checkpoint %d: %s", i, report)
		}
		for _, job := range run.Jobs {
			if job.Stage == event.Accepted && strings.Contains(fmt.Sprint(d.asked), job.Title) {
				t.Errorf("from checkpoint %d, %s was done again", i, job.Title)
			}
		}
	}
}

func TestWhateverTheMembersDoItEndsAndFinishesNothingBroken(t *testing.T) {
	moves := [][]llm.Call{
		nil, write("a", "broken"), write("a", "good"), write("b", "good"), write("b", "better"), calls("dispute", `{"reason":"No."}`), calls("accept", `{}`),
		calls("request_change", `{"kind":"content","request":"Again."}`), calls("vote", `{"side":"coder"}`), calls("vote", `{"side":7}`), calls("nonesuch", `{}`),
	}
	finished := 0
	for seed := range uint64(300) {
		var mu sync.Mutex
		r := rand.New(rand.NewPCG(seed, 1))
		d := newDesk(plan("a", "a"), func(string, string) []llm.Call {
			mu.Lock()
			defer mu.Unlock()
			if r.IntN(60) == 0 {
				return calls("outage", `{}`)
			}
			return moves[r.IntN(len(moves))]
		})
		for run := (event.Run{}); !run.Phase.Over(); run = d.last() {
			_, _ = Work(t.Context(), d, config, run) // an outage is followed by a retry
			if len(d.asked) > 200 {
				t.Fatalf("seed %d does not end", seed)
			}
		}
		if d.finished {
			if finished++; d.files["a"] != "good" || d.files["b"] != "" {
				t.Fatalf("seed %d finished with %v", seed, d.files)
			}
		}
	}
	if finished == 0 {
		t.Error("no run finished, so nothing was shown")
	}
}
