package event

// A Run is a team's work on one goal, at one moment. It is both the checkpoint
// that a run resumes from and the board that the user sees.
type Run struct {
	Goal     string    `json:"goal"`
	Brief    string    `json:"brief,omitempty"` // what the app's start tool said
	Phase    Phase     `json:"phase"`
	Jobs     []Job     `json:"jobs,omitempty"`
	Messages []Message `json:"messages,omitempty"`
	Usage    Usage     `json:"usage"`
}

// Phase is how far a run has come.
type Phase string

// The phases.
const (
	Planning  Phase = "planning"
	Building  Phase = "building"
	Finishing Phase = "finishing"
	Finished  Phase = "finished"
	Abandoned Phase = "abandoned" // a job failed, or the result was not taken
)

// Over reports whether nothing is left to resume.
func (p Phase) Over() bool { return p == Finished || p == Abandoned }

// A Job is one task of the planner's.
type Job struct {
	ID           int      `json:"id"` // from 1
	Title        string   `json:"title"`
	Instructions string   `json:"instructions,omitempty"`
	Inputs       []string `json:"inputs,omitempty"`  // files to read
	Files        []string `json:"files"`             // files that it may write
	Outputs      []string `json:"outputs,omitempty"` // files that it must deliver
	Criteria     []string `json:"criteria"`
	Stage        Stage    `json:"stage"`
	Round        int      `json:"round,omitempty"` // how often it has been sent back
	// Final marks a job that lost its dispute: only the hard rules judge its next delivery.
	Final bool `json:"final,omitempty"`
}

// Stage is where a job is on the board.
type Stage string

// The stages.
const (
	Waiting   Stage = "waiting"
	Coding    Stage = "coding"
	Reviewing Stage = "reviewing"
	Disputed  Stage = "disputed"
	Accepted  Stage = "accepted"
	Rejected  Stage = "rejected"
)

// A Message goes from one member of a team to another. It names artefacts and
// never holds them.
type Message struct {
	Job       int      `json:"job,omitempty"`
	From      string   `json:"from"`
	To        string   `json:"to"`
	Kind      string   `json:"kind"`
	Artefacts []string `json:"artefacts,omitempty"` // each "path@digest"
	Topic     string   `json:"topic,omitempty"`     // the kind of question that a change request raises
	Body      string   `json:"body,omitempty"`
}
