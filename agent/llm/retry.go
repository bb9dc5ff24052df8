package llm

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	firstBackoff = 500 * time.Millisecond
	// maxWait is the longest that someone is kept waiting. Asked for more, we
	// go on to the next model rather than come back early.
	maxWait = time.Minute
)

func (m *Models) retry(ctx context.Context, t *target, attempt func() error) error {
	for retries := 0; ; retries++ {
		err := attempt()
		failure, ok := errors.AsType[*Error](err)
		if !ok || !failure.passing || retries >= m.settings.Requests.Retries {
			return err
		}
		wait := backoff(retries)
		if failure.retryAfter != nil {
			wait = *failure.retryAfter
		}
		// A server that is not running will not be in a few seconds either.
		if wait > maxWait || failure.Unreachable && retries > 0 {
			return err
		}
		m.log.Warn("retrying the model", "model", t.model, "wait", wait, "err", err)
		if err := m.sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// backoff doubles, with jitter so that parallel requests do not return together.
func backoff(retries int) time.Duration {
	wait := min(firstBackoff<<retries, maxWait/2)
	return wait + rand.N(wait/2)
}

// retryAfter reads the header in either of its forms, seconds or a date.
func retryAfter(h http.Header, now time.Time) *time.Duration {
	value := h.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return new(time.Duration(min(seconds, 1e6) * float64(time.Second)))
	}
	if date, err := http.ParseTime(value); err == nil {
		return new(max(date.Sub(now), 0))
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
