package siyuantest

import (
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// CPU is the processor time that the kernel has used, once it has done what it put off.
func (k *Kernel) CPU(t testing.TB) time.Duration {
	t.Helper()
	check(t, k.Flush(t.Context()))
	for last := k.cpu(t); ; {
		time.Sleep(time.Second)
		now := k.cpu(t)
		if now-last <= 2*tick {
			return now
		}
		last = now
	}
}

// tick is the unit of the times in /proc.
const tick = 10 * time.Millisecond

func (k *Kernel) cpu(t testing.TB) (used time.Duration) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", k.process))
	if err != nil {
		t.Skipf("only Linux tells the kernel's processor time: %v", err)
	}
	_, afterName, _ := strings.Cut(string(stat), ") ")
	for _, userOrSystem := range strings.Fields(afterName)[11:13] {
		ticks, err := strconv.Atoi(userOrSystem)
		check(t, err)
		used += time.Duration(ticks) * tick
	}
	return used
}

// Requests is a transport that lists the endpoints which are called.
type Requests struct {
	mu        sync.Mutex
	endpoints []string
}

// RoundTrip implements http.RoundTripper.
func (r *Requests) RoundTrip(request *http.Request) (*http.Response, error) {
	r.mu.Lock()
	r.endpoints = append(r.endpoints, strings.TrimPrefix(request.URL.Path, "/api/"))
	r.mu.Unlock()
	return http.DefaultTransport.RoundTrip(request)
}

// Take gives those since it was last called.
func (r *Requests) Take() (endpoints []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	endpoints, r.endpoints = r.endpoints, nil
	return endpoints
}
