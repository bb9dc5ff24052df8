package team

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"agentforge/agent/event"
)

// overlap reports whether one job writes what the other reads or writes. Case
// is ignored, as most file systems do.
func overlap(a, b event.Job) bool {
	shares := func(writes, touches []string) bool {
		return slices.ContainsFunc(writes, func(w string) bool {
			return slices.ContainsFunc(touches, func(p string) bool { return strings.EqualFold(w, p) })
		})
	}
	return shares(a.Files, b.Files) || shares(a.Files, b.Inputs) || shares(b.Files, a.Inputs)
}

// build runs every job, each after the earlier ones that it overlaps.
func (t *team) build(ctx context.Context) (event.Phase, error) {
	jobs := t.now().Jobs
	group, ctx := errgroup.WithContext(ctx)
	slots := make(chan struct{}, t.config.Parallel)
	settled := make([]chan struct{}, len(jobs))
	for i, job := range jobs {
		settled[i] = make(chan struct{})
		group.Go(func() error {
			defer close(settled[i])
			for _, earlier := range jobs[:i] {
				if !overlap(earlier, job) {
					continue
				}
				<-settled[earlier.ID-1]
				if t.job(earlier.ID).Stage == event.Rejected {
					return t.reject(job.ID, fmt.Sprintf("It depends on task %d.", earlier.ID))
				} else if t.job(earlier.ID).Stage != event.Accepted {
					return nil // the run is stopping, with that job's error
				}
			}
			slots <- struct{}{}
			defer func() { <-slots }()
			return t.work(ctx, job.ID)
		})
	}
	if err := group.Wait(); err != nil {
		return "", err
	}
	if slices.ContainsFunc(t.now().Jobs, func(job event.Job) bool { return job.Stage != event.Accepted }) {
		return event.Abandoned, nil
	}
	return event.Finishing, nil
}

func (t *team) job(id int) event.Job {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.run.Jobs[id-1]
}

// work takes one job from stage to stage. Every way back to coding uses up a
// round, or is the one that a lost dispute allows, so it ends.
func (t *team) work(ctx context.Context, id int) error {
	if err := t.locks.acquire(t.job(id)); err != nil {
		return err
	}
	defer t.locks.release(t.job(id))
	for {
		job, err := t.job(id), ctx.Err()
		switch {
		case err != nil:
		case job.Stage == event.Waiting:
			err = t.move(id, event.Coding)
		case job.Stage == event.Coding:
			err = t.code(ctx, job)
		case job.Stage == event.Reviewing:
			err = t.review(ctx, job)
		case job.Stage == event.Disputed:
			err = t.settle(ctx, job)
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (t *team) reject(job int, why string) error {
	return t.move(job, event.Rejected, event.Message{From: Rules, To: Planner, Kind: Rejection, Body: why})
}

// locks says which job may write each file. The schedule keeps jobs apart; a
// write still needs the lock, so a fault in the schedule cannot mix their work.
type locks struct{ holders sync.Map }

func (l *locks) acquire(job event.Job) error {
	for _, file := range job.Files {
		if holder, _ := l.holders.LoadOrStore(strings.ToLower(file), job.ID); holder != job.ID {
			return fmt.Errorf("task %d cannot lock %s, which task %d holds", job.ID, file, holder)
		}
	}
	return nil
}

func (l *locks) release(job event.Job) {
	for _, file := range job.Files {
		l.holders.CompareAndDelete(strings.ToLower(file), job.ID)
	}
}

func (l *locks) held(job int, file string) bool {
	holder, _ := l.holders.Load(strings.ToLower(file))
	return holder == job
}
